if(NOT TARGET warpglass)
  return()
endif()
warpglass_test(cli warpglass_report warpglass_lesson nlohmann_json::nlohmann_json NEEDS warpglass)
