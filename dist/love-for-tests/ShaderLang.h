// Stands in for glslang, with which LÖVE checks a shader before the driver does. It finds no fault.
#pragma once

struct TBuiltInResource {};
enum EShLanguage {
    EShLangVertex,
    EShLangFragment,
    EShLangCount
};
enum EProfile {
    ENoProfile
};
enum EShMessages {
    EShMsgDefault,
    EShMsgSuppressWarnings
};

namespace glslang {
struct Agreeable {
    template <class... Any> bool parse(Any...) {
        return true;
    }
    bool link(EShMessages) {
        return true;
    }
    const char *getInfoLog() {
        return "";
    }
    const char *getInfoDebugLog() {
        return "";
    }
};

class TShader : public Agreeable {
  public:
    TShader(EShLanguage) {
    }
    void setStringsWithLengths(const char *const *, const int *, int) {
    }
};

class TProgram : public Agreeable {
  public:
    void addShader(TShader *) {
    }
};

inline bool InitializeProcess() {
    return true;
}
inline void FinalizeProcess() {
}
} // namespace glslang
