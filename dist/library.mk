# Builds the library NAME, from libraries.mk or tools.mk, for the platform FOR. Its sources must be
# there already, since patterns are matched as this file is read.

include dist/platforms.mk dist/libraries.mk dist/tools.mk

.DELETE_ON_ERROR:
.DEFAULT_GOAL := $(BUILT)/$(NAME).a
Q := $(if $(V),,@)

source := $(call source_of,$(NAME))
folder := $(BUILT)/$(NAME)
made := $(folder)/made

matching = $(foreach file,$(sort $(wildcard $(addprefix $(source)/,$1))),\
    $(if $(call is_excepted,$(file)),,$(file)))
is_excepted = $(strip $(foreach part,$($(NAME).except),$(findstring $(part),$(1:$(source)%=%))))

FILES := $(call matching,$($(NAME).files))
JOINED := $(filter-out $(FILES),$(call matching,$($(NAME).joined)))
OWN := $(wildcard dist/config/$(NAME)/*.c)

OBJECTS := $(FILES:$(source)/%=$(folder)/%.o) $(OWN:dist/config/$(NAME)/%=$(folder)/own/%.o)
OBJECTS += $(if $(JOINED),$(folder)/joined.o)

COMPILER := $($(FOR).cc)
FLAGS := $(DIST_CFLAGS) -w -DNDEBUG -D_GNU_SOURCE -fPIC -fvisibility=hidden -ffunction-sections
FLAGS += $(if $(filter windows-%,$(FOR)),,-fdata-sections)
FLAGS += $(call interface_of,$(call with_uses,$(NAME))) $($(NAME).flags)

# Dates say nothing here, since checkouts may share the cache. So all is built again when this text
# changes, and only then.
RECIPE := $(notdir $(COMPILER)) $(FLAGS) $(FILES) $(JOINED) $(value $(NAME).prepare) \
    $(shell find $(wildcard $(addprefix dist/config/,$(call with_uses,$(NAME)))) /dev/null -type f \
    | sort | xargs cat | cksum)
ifneq ($(strip $(RECIPE)),$(file <$(folder)/recipe))
.PHONY: $(folder)/recipe
endif

$(folder)/recipe: export TEXT := $(strip $(RECIPE))
$(folder)/recipe:
	@echo "LIB  $(NAME) for $(FOR)"
	$Qrm -rf $(folder) && mkdir -p $(made)
	$Q$($(NAME).prepare)
	$Qprintf '%s' "$$TEXT" >$@

$(folder)/%.o: $(source)/% $(folder)/recipe
	@mkdir -p $(@D)
	$Q$(COMPILER) $(FLAGS) $($(NAME).flags.$(notdir $<)) -c $< -o $@

$(folder)/own/%.o: $(folder)/recipe
	@mkdir -p $(@D)
	$Q$(COMPILER) $(FLAGS) -c dist/config/$(NAME)/$* -o $@

$(folder)/joined.o: $(folder)/recipe
	$Qprintf '#include "%s"\n' $(JOINED) >$(@:.o=.c)
	$Q$(COMPILER) $(FLAGS) -c $(@:.o=.c) -o $@

$(BUILT)/$(NAME).a: $(OBJECTS)
	$Qrm -f $@ && $($(call system_of,$(FOR)).ar) qcs $@ $^
