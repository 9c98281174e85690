if(TARGET warpglass_sim AND TARGET warpglass_run)
  warpglass_test(proof warpglass_sim warpglass_run)
endif()
