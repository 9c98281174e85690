warpglass_test(sim warpglass_sim)
