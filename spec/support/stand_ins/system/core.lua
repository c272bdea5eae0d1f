-- What busted uses of luasystem's C module, for platforms where that is not installed.
local native = require("spec.native")

return { gettime = native.now, monotime = native.now, sleep = native.sleep }
