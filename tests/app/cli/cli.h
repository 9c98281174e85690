// Runs the real `warpglass` and reads its JSON.
#pragma once

#include "core/base/files.h"
#include "core/base/process.h"
#include "tests/support/engine.h"

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace warpglass::cli {

using Arguments = std::vector<std::string>;

inline std::string test_engine() {
    return std::string(name_of(test::engine_under_test()));
}

inline Command warpglass_command(Arguments arguments) {
    arguments.insert(arguments.begin(), (program_folder() / "warpglass").string());
    return {arguments};
}

inline ProcessResult warpglass(const Arguments& arguments) {
    return run_process(warpglass_command(arguments), {.time = std::chrono::seconds(500)});
}

struct Report {
    int status = 0;
    nlohmann::json json;

    [[nodiscard]] std::string printed() const { return json.at("stdout"); }
    [[nodiscard]] const nlohmann::json& launch() const { return json.at("launches").at(0); }
    [[nodiscard]] const nlohmann::json& output(std::size_t index = 0) const {
        return json.at("outputs").at(index);
    }
    [[nodiscard]] int wrong(std::size_t index = 0) const { return output(index).at("wrong"); }

    // The kinds of the errors and warnings that follow from no other.
    [[nodiscard]] std::vector<std::string> causes() const {
        std::vector<std::string> kinds;
        for (const auto& finding : json.at("findings")) {
            if (finding.at("severity") != "note" && finding.at("follows_from").is_null()) {
                kinds.push_back(finding.at("kind"));
            }
        }
        return kinds;
    }
};

// `warpglass run ARGUMENTS`. It throws unless standard output is one JSON value and nothing else.
inline Report run_report(Arguments arguments, const std::string& engine = test_engine()) {
    arguments.insert(arguments.begin(), {"run", "--json", "-", "--engine", engine});
    const ProcessResult result = warpglass(arguments);
    if (result.output.empty()) {
        throw std::runtime_error("no report: " + result.errors);
    }
    return {result.code, nlohmann::json::parse(result.output)};
}

} // namespace warpglass::cli
