warpglass_library(lesson PUBLIC warpglass_expect warpglass_source
                  PRIVATE warpglass_compile tomlplusplus::tomlplusplus fmt::fmt)
