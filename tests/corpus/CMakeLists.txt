warpglass_test(corpus warpglass_run nlohmann_json::nlohmann_json spdlog::spdlog)
