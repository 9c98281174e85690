warpglass_test(recording warpglass_events PkgConfig::zstd)
