#include "core/base/errors.h"
#include "core/experiment/comparison.h"
#include "core/experiment/seeds.h"
#include "core/experiment/sweep.h"
#include "tests/support/made_runs.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace warpglass::experiment {
namespace {

using testing::ElementsAre;

RunAtValue failing_when(const std::function<bool(double)>& fails) {
    return [fails](double value) { return Outcome{fails(value) ? Result::fails : Result::works}; };
}

Boundary boundary_of(const SweepRange& range, const RunAtValue& run_at) {
    return sweep(range, run_at).boundary.value_or(Boundary{-1, -1});
}

TEST(Sweep, FindsAnyThresholdExactlyInFewRuns) {
    std::mt19937 random(11);
    for (int trial = 0; trial < 200; ++trial) {
        const auto first_failing = static_cast<double>(2 + (random() % 4'194'303 >> trial % 20));
        const Sweep found = sweep({1, 4'194'304, 1, trial % 2 == 0},
                                  failing_when([&](double n) { return n >= first_failing; }));
        const Boundary boundary = found.boundary.value_or(Boundary{});
        ASSERT_EQ(boundary.fails, first_failing);
        ASSERT_EQ(boundary.works, first_failing - 1);
        ASSERT_TRUE(boundary.exact && boundary.only);
        ASSERT_LE(found.points.size(), 36U);
    }
}

TEST(Sweep, FindsAFailureAtTheLowEndAndKeepsToTheStep) {
    const Boundary boundary = boundary_of({32, 1030, 32}, failing_when([](double size) {
                                              EXPECT_EQ(static_cast<int>(size) % 32, 0);
                                              return size < 200;
                                          }));
    EXPECT_EQ(boundary.fails, 192);
    EXPECT_EQ(boundary.works, 224);
}

TEST(Sweep, NarrowsAFloatToItsLastDigit) {
    const Boundary boundary =
        boundary_of({0, 2, 0}, failing_when([](double dt) { return dt > 0.5; }));
    EXPECT_EQ(sweep_text(boundary.works), "0.5");
    EXPECT_EQ(sweep_text(boundary.fails), "0.5000001");
}

TEST(Sweep, TurnsToTheChecksWhenTheResultsAreAlwaysRight) {
    const Boundary boundary = boundary_of({1, 1000}, [](double n) {
        Outcome outcome{.result = Result::works, .mistakes = {FindingKind::uninitialized_read}};
        if (n > 256) {
            outcome.mistakes.insert(FindingKind::out_of_bounds);
        }
        return outcome;
    });
    EXPECT_EQ(boundary.fails, 257);
    EXPECT_EQ(boundary.mistake, FindingKind::out_of_bounds);
}

TEST(Sweep, DoesNotTakeALimitOrAStopForAFailure) {
    const auto slow = [](double n) { return Outcome{n > 500 ? Result::undecided : Result::works}; };
    EXPECT_FALSE(sweep({1, 1000}, slow).boundary);

    std::stop_source stop;
    const Sweep stopped =
        sweep({1, 1000}, failing_when([&](double n) { return n > 100 && stop.request_stop(); }),
              stop.get_token());
    EXPECT_EQ(stopped.points.size(), 2U);
    EXPECT_FALSE(stopped.boundary);
}

TEST(Sweep, RefusesARangeThatMakesNoSense) {
    EXPECT_THROW(std::ignore = sweep_values({5, 5}), InputError);
    EXPECT_THROW(std::ignore = sweep_values({0, 5, 1, true}), InputError);
    EXPECT_THAT(sweep_values({1, 3}), ElementsAre(1, 2, 3));
}

TEST(Outcome, CountsARefusedLaunchAsAFailureAndHasNoTimeOfItsOwn) {
    Recording run = made::writing_run({{1}, {8}}, 8);
    EXPECT_EQ(outcome_of(run).result, Result::works);
    EXPECT_EQ(outcome_of(run).gpu_milliseconds, std::nullopt);
    run.launches[0].started = false;
    EXPECT_EQ(outcome_of(run).result, Result::fails);
    run.status = Status::limit;
    EXPECT_EQ(outcome_of(run).result, Result::undecided);
}

TEST(Seeds, GroupsRunsByTheirResultAndLabelsWhereTheyDiffer) {
    SeedTally tally;
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        Recording run = made::writing_run({{1}, {8}}, 8);
        run.seed = seed;
        if (seed != 1) {
            made::spoil(run, 6, 99);
        }
        tally.add(run);
    }
    const std::vector<SeedGroup> groups = tally.groups();
    ASSERT_EQ(groups.size(), 2U);
    EXPECT_THAT(groups[0].seeds, ElementsAre(0, 2, 3, 4));
    EXPECT_EQ(groups[0].label, "out[6] = 99");
    EXPECT_EQ(groups[1].label, "out[6] = 6");
    EXPECT_EQ(groups[1].outcome.result, Result::works);
}

TEST(Seeds, ALoneWrongResultIsNotShownByItsRightValues) {
    Recording run = made::writing_run({{1}, {8}}, 8);
    made::spoil(run, 6, 99);
    SeedTally tally;
    tally.add(run);
    EXPECT_EQ(tally.groups().at(0).label, outcome_of(run).headline);
}

TEST(Seeds, ResultsThatBeginAlikeAreToldApartFurtherOn) {
    SeedTally tally;
    const std::vector<std::vector<std::uint64_t>> spoiled{{}, {0, 1, 2}, {6}, {7}};
    for (const std::vector<std::uint64_t>& indices : spoiled) {
        Recording run = made::writing_run({{1}, {8}}, 8);
        for (const std::uint64_t index : indices) {
            made::spoil(run, index, 99);
        }
        tally.add(run);
    }
    std::vector<std::string> labels;
    for (const SeedGroup& group : tally.groups()) {
        labels.push_back(group.label);
    }
    EXPECT_THAT(labels,
                ElementsAre("all right", "3 wrong: out[0] = 99", "1 wrong: out[0] = 0, out[6] = 99",
                            "1 wrong: out[0] = 0, out[6] = 6, out[7] = 99"));
}

TEST(Comparison, ListsWhatDiffersAndKeepsBackUntoldFindings) {
    Recording left = made::writing_run({{1}, {8}}, 8);
    Recording right = made::writing_run({{2}, {8}}, 10);
    left.standard_output = "same\nsum 1\n";
    right.standard_output = "same\nsum 2\n";
    made::spoil(right, 3, -1);
    right.findings = {{.kind = FindingKind::race, .title = "A race"}};
    EXPECT_THAT(held_against(left, 0, right).wrong_indices, ElementsAre(3, 8, 9));

    const auto differing = [&](bool told) {
        std::vector<std::string> rights;
        for (const Fact& fact : compare_runs(left, right, [told](FindingKind) { return told; })) {
            if (fact.differs() && fact.topic != Fact::Topic::result) {
                rights.push_back(fact.right);
            }
        }
        return rights;
    };
    EXPECT_THAT(differing(false),
                ElementsAre("fill<<<2, 8>>>", "3 of 10 differ; [3] is -1", "… sum 2"));
    EXPECT_EQ(differing(true).back(), "A race");
}

TEST(Comparison, PairsBuffersOfOneNameInOrderAndPassesOverTheRest) {
    Recording left = made::writing_run({{1}, {8}}, 8);
    Recording right = left;
    left.buffers.resize(3, Buffer(left.buffers[0]));
    right.buffers.resize(2, Buffer(right.buffers[0]));
    right.buffers[1].contents[0] ^= 1U;

    std::vector<bool> differs;
    for (const Fact& fact : compare_runs(left, right, [](FindingKind) { return true; })) {
        if (fact.topic == Fact::Topic::values) {
            differs.push_back(fact.differs());
        }
    }
    EXPECT_THAT(differs, ElementsAre(false, true));
}

} // namespace
} // namespace warpglass::experiment
