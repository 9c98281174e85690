warpglass_library(report PUBLIC warpglass_recording
                  PRIVATE warpglass_explain warpglass_source nlohmann_json::nlohmann_json fmt::fmt)
