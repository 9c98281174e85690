warpglass_library(compile PUBLIC warpglass_recording PRIVATE fmt::fmt)
