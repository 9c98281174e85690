warpglass_test(trace warpglass_trace)
