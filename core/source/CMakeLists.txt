warpglass_library(source PUBLIC warpglass_base)
