// For tests that run real programs. They use the simulator, or the GPU if
// WARPGLASS_TEST_ENGINE=gpu.
#pragma once

#include "core/run/runner.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace warpglass::test {

inline Engine engine_under_test() {
    const char* wanted = std::getenv("WARPGLASS_TEST_ENGINE");
    return wanted != nullptr && std::string_view(wanted) == "gpu" ? Engine::gpu : Engine::sim;
}

// Skips, saying why, where its engine is the GPU and there is none.
class EngineTest : public testing::Test {
protected:
    explicit EngineTest(Engine engine = engine_under_test()) { request_.engine = engine; }

    void SetUp() override {
        if (request_.engine == Engine::gpu) {
            if (const auto choice = runner_.choose_engine(std::nullopt);
                choice.engine != Engine::gpu) {
                GTEST_SKIP() << "This test needs a GPU. " << choice.reason;
            }
        }
    }

    run::Runner runner_;
    run::Request request_;
};

} // namespace warpglass::test
