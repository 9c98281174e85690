warpglass_test(base warpglass_base)
