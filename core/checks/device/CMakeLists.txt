warpglass_library(checks_device FOLDERS code memory race recorder
                  PUBLIC warpglass_checks_host warpglass_ptx)
