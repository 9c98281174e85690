warpglass_test(gpu warpglass_run)
