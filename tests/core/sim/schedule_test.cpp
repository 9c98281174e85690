// One program and seed give one result, and one series of events, on any number of cores.
#include "core/recording/named.h"
#include "tests/core/sim/trial.h"
#include "tests/support/sanitized.h"

#include <set>
#include <thread>

namespace warpglass::sim::test {
namespace {

// Makes a block long enough for other cores to be worth waking.
std::string delay() {
    const std::string turns = warpglass::test::is_sanitized ? "20" : "1500";
    return "DELAY: add.u32 %r15, %r15, 1; setp.lt.u32 %p7, %r15, " + turns + "; @%p7 bra DELAY;\n";
}

struct Pattern {
    const char* name;
    const char* body;
};

class OnAnyCores : public testing::TestWithParam<Pattern> {
protected:
    static Trial trial_with(std::uint64_t seed) {
        return {.body = delay() + GetParam().body + "\nbar.sync 0;",
                .before = ".global .u32 counters[64];",
                .threads = 40,
                .blocks = 200,
                .words = 8200,
                .seed = seed};
    }
};

TEST_P(OnAnyCores, TheOutcomeIsThatOfOne) {
    for (const std::uint64_t seed : {0, 7}) {
        Trial trial = trial_with(seed);
        const Outcome serial = run(trial);
        for (const unsigned cores : {2, 5}) {
            trial.cores = cores;
            const Outcome parallel = run(trial);
            EXPECT_GT(parallel.log.observers, cores) << "it never left one core";
            EXPECT_EQ(parallel.result.error, serial.result.error);
            EXPECT_TRUE(parallel.out == serial.out) << cores << " cores, seed " << seed;
            EXPECT_TRUE(parallel.log.lines == serial.log.lines) << cores << " cores, seed " << seed;
        }
    }
}

TEST_P(OnAnyCores, CoresMayBeTakenAndGivenBackAtAnyTime) {
    Trial trial = trial_with(0);
    const Outcome serial = run(trial);
    events::Progress progress;
    progress.shares_cores = true;
    trial.progress = &progress;
    trial.cores = 2;
    EXPECT_EQ(run(trial).log.observers, serial.log.observers) << "its half is one core";

    const std::jthread other_pass([&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
            progress.shares_cores = !progress.shares_cores;
        }
    });
    trial.cores = 4;
    const Outcome shared = run(trial);
    EXPECT_TRUE(shared.out == serial.out);
    EXPECT_TRUE(shared.log.lines == serial.log.lines);
}

// Elsewhere the two meet only in the learner's process, where no sanitizer of ours can watch them.
TEST_P(OnAnyCores, TheChecksFindAndRecordWhatTheyDoOnOne) {
    Trial trial = trial_with(0);
    const Checked serial = run_checked(trial);
    trial.cores = 4;
    const Checked parallel = run_checked(trial);
    EXPECT_FALSE(serial.trace.records.empty());
    EXPECT_TRUE(named::encode(parallel.trace) == named::encode(serial.trace));
    EXPECT_TRUE(named::encode(parallel.findings) == named::encode(serial.findings));
}

constexpr std::array<Pattern, 11> patterns{{
    {"Independent", "st.u32 [%mine], %g;"},
    {"ReadsItsOwnBytes",
     "st.u8 [%mine+1], %g; ld.u32 %r0, [%mine]; add.u32 %r0, %r0, 1; st.u32 [%mine], %r0;"},
    {"ReadsTheBlockBefore", "ld.u32 %r0, [%mine]; add.u32 %r0, %r0, %g; st.u32 [%mine+160], %r0;"},
    {"SeldomConflicts",
     R"(rem.u32 %r0, %g, 1777; setp.eq.u32 %p0, %r0, 1776; selp.b64 %d0, -200, 0, %p0;
        add.s64 %d0, %d0, %mine; ld.u32 %r1, [%d0]; add.u32 %r1, %r1, %g; st.u32 [%mine], %r1;)"},
    {"RacesOnOneWord", "st.u32 [%out], %g;"},
    {"LosesUpdates", "ld.u32 %r0, [%out]; add.u32 %r0, %r0, 1; st.u32 [%out], %r0;"},
    {"UpdatesRowsOfATile",
     R"(and.b32 %r0, %t, 16; mul.wide.u32 %d0, %r0, 8; add.s64 %d0, %d0, %mine;
        ld.u32 %r1, [%d0]; add.u32 %r1, %r1, %g; st.u32 [%d0], %r1;)"},
    {"SumsFloats", "cvt.rn.f32.u32 %f0, %g; sqrt.rn.f32 %f0, %f0; red.add.f32 [%out], %f0; "
                   "red.add.u32 [%out+4], %t;"},
    {"ReadsWhatItSums", "red.add.u32 [counters], 1; setp.lt.u32 %p0, %b, 90; @!%p0 ld.u32 %r0, "
                        "[counters]; st.u32 [%mine], %r0;"},
    {"DrawsTickets", "atom.add.u32 %r0, [counters], 1; st.u32 [%mine], %r0;"},
    {"Faults", "st.u32 [%mine], 1; setp.eq.u32 %p0, %b, 150; @%p0 st.u32 [0], 1;"},
}};

INSTANTIATE_TEST_SUITE_P(Patterns, OnAnyCores, testing::ValuesIn(patterns),
                         [](const auto& each) { return each.param.name; });

TEST(StoreWinner, FollowsTheProfile) {
    Trial trial{.body = "st.u32 [%out], %t;", .threads = 5, .words = 1};
    EXPECT_EQ(run(trial).out, Words{0});
    trial.winner = StoreWinner::highest_lane;
    EXPECT_EQ(run(trial).out, Words{4});
}

std::set<std::uint32_t> outcomes_over_seeds(Trial trial) {
    std::set<std::uint32_t> outcomes;
    for (trial.seed = 1; trial.seed <= 40; ++trial.seed) {
        outcomes.insert(run(trial).out.front());
    }
    return outcomes;
}

TEST(Seeds, VaryTheWinningLaneAndTheLastBlock) {
    const std::set<std::uint32_t> all{0, 1, 2, 3};
    EXPECT_EQ(outcomes_over_seeds({.body = "st.u32 [%out], %t;", .threads = 4}), all);
    EXPECT_EQ(outcomes_over_seeds({.body = "st.u32 [%out], %b;", .threads = 1, .blocks = 4}), all);
}

TEST(Seeds, InterleaveWarpsSoThatUpdatesAreLost) {
    const Trial trial{.body = "ld.u32 %r0, [%out]; add.u32 %r0, %r0, 1; st.u32 [%out], %r0;",
                      .threads = 64};
    EXPECT_EQ(run(trial).out.front(), 2);
    EXPECT_EQ(outcomes_over_seeds(trial), (std::set<std::uint32_t>{1, 2}));
}

TEST(Seeds, InterleaveBlocksSoThatUpdatesAreLost) {
    const Trial trial{.body = "ld.u32 %r0, [%out]; add.u32 %r0, %r0, 1; st.u32 [%out], %r0;",
                      .threads = 1,
                      .blocks = 3};
    EXPECT_EQ(run(trial).out.front(), 3);
    EXPECT_EQ(outcomes_over_seeds(trial), (std::set<std::uint32_t>{1, 2, 3}));
}

TEST(Seeds, LoseAnUpdateThatComesAfterManyOtherAccesses) {
    const Trial trial{.body = R"(
        AGAIN: ld.u32 %r1, [%out+4]; add.u32 %r2, %r2, 1; setp.lt.u32 %p0, %r2, 50; @%p0 bra AGAIN;
        ld.u32 %r0, [%out]; add.u32 %r0, %r0, 1; st.u32 [%out], %r0;)",
                      .threads = 1,
                      .blocks = 2};
    EXPECT_EQ(outcomes_over_seeds(trial), (std::set<std::uint32_t>{1, 2}));
}

} // namespace
} // namespace warpglass::sim::test
