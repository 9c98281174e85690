warpglass_library(ptx PUBLIC warpglass_events)
