pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
warpglass_library(expect PUBLIC warpglass_recording
                  PRIVATE warpglass_source PkgConfig::muparser fmt::fmt)
