warpglass_test(ptx warpglass_ptx rapidcheck)
