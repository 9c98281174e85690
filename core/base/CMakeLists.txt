warpglass_library(base PUBLIC Threads::Threads)
