#include "core/inspect/branches.h"
#include "core/inspect/contents.h"
#include "core/inspect/faults.h"
#include "core/inspect/fetching.h"
#include "core/inspect/stepping.h"
#include "tests/core/inspect/tour.h"

namespace warpglass::inspect {
namespace {

using testing::ElementsAre;
using State = Contents::State;

class Stepping : public Tour {
protected:
    std::vector<Moment> stops(Stride stride) {
        std::vector<Moment> all;
        for (auto at = step_forward(*timeline, {}, stride); at;
             at = step_forward(*timeline, at, stride)) {
            all.push_back(*at);
        }
        return all;
    }

    Values values_at(const Moment& moment, const std::string& name, std::uint64_t block = 0) {
        return {recording.buffers[buffer(name)].element.scalar,
                contents_at(*timeline, moment, buffer(name), block).bytes};
    }

    Moment first_on(const std::string& code) {
        for (const Moment& moment : stops(Stride::line)) {
            if (code_at(timeline->line_at(moment)) == code) {
                return moment;
            }
        }
        throw std::logic_error("no thread came to " + code);
    }
};

TEST_F(Stepping, BackRetracesForwardInEveryStride) {
    for (const bool steps : {false, true}) {
        run(TourScene::reduce, {.steps = steps});
        for (const Stride stride : {Stride::line, Stride::warp, Stride::barrier, Stride::call}) {
            const std::vector<Moment> forward = stops(stride);
            EXPECT_TRUE(std::ranges::is_sorted(forward, comes_before));
            std::optional<Moment> at;
            for (std::size_t index = forward.size(); index-- > 0;) {
                at = step_back(*timeline, at, stride);
                ASSERT_EQ(at, forward[index]);
            }
            EXPECT_EQ(step_back(*timeline, at, stride), at);
        }
        EXPECT_EQ(stops(Stride::call).size(), recording.calls.size());
        // Three blocks with no barrier, and two with seven.
        EXPECT_EQ(stops(Stride::barrier).size(), recording.calls.size() + 3 + 2 * 8);
    }
}

TEST_F(Stepping, MemoryRewinds) {
    run(TourScene::reduce);
    EXPECT_EQ(contents_at(*timeline, Moment{0}, buffer("out")).state, State::not_allocated);
    EXPECT_TRUE(contents_at(*timeline, Moment{3}, buffer("in")).unwritten.at(0));
    EXPECT_EQ(values_at({4}, "in").number(7), 7);
    EXPECT_EQ(values_at({5}, "out").number(1), 1);
    EXPECT_EQ(values_at({7}, "out").bytes, recording.buffers[buffer("out")].contents);
    EXPECT_EQ(contents_at(*timeline, Moment{9}, buffer("in")).state, State::freed);

    const Moment first = first_on("out[i] = in[i] * in[i];");
    EXPECT_THAT(std::ranges::count(contents_at(*timeline, first, buffer("out")).unwritten, false),
                recording.engine == Engine::sim ? testing::Matcher<long>(128) : testing::Le(128));
    // Replaying a launch's writes arrives where the copy taken after it is.
    for (const Moment& end : {Moment{5}, Moment{7}}) {
        EXPECT_EQ(values_at(*step_back(*timeline, end, Stride::line), "out"),
                  values_at(end, "out"));
    }
    EXPECT_EQ(values_at({7}, "part", 1).number(0), values_at({7}, "out").number(1));
}

TEST_F(Stepping, AtomicsRewindToo) {
    run(TourScene::count);
    EXPECT_EQ(values_at(first_on("if (in[threadIdx.x] > 1) {"), "total").number(0), 0);
    EXPECT_EQ(values_at(first_on("atomicAdd(total, 2);"), "total").number(0), 6);
}

TEST_F(Stepping, ALargeBufferIsKeptWhenAskedFor) {
    constexpr int n = 300'000;
    run(TourScene::reduce, {}, n);
    EXPECT_EQ(contents_at(*timeline, Moment{5}, buffer("out")).state, State::unknown);
    run(TourScene::reduce, lacking(*timeline, {.buffers = {buffer("out")}}), n);
    EXPECT_EQ(values_at({5}, "out").number(3), 9);
}

TEST_F(Stepping, LanesAreMaskedOffOrWait) {
    run(TourScene::reduce, {.steps = true});
    const Moment arrival = first_on("__syncthreads();");
    EXPECT_EQ(timeline->lanes_at(arrival, 1, 0), LaneStates{.waiting = all_lanes});
    EXPECT_EQ(timeline->lanes_at(arrival, 1, 1), LaneStates{.not_started = all_lanes});
    EXPECT_EQ(timeline->lanes_at(arrival, 0, 5), LaneStates{.finished = all_lanes});

    std::vector<LaneMask> active;
    const Attention attention{1, ThreadId{0, 0}};
    for (auto at = step_forward(*timeline, {}, Stride::line, attention);
         timeline->tick_at(*at)->warp == 0;
         at = step_forward(*timeline, at, Stride::line, attention)) {
        const LaneStates lanes = timeline->lanes_at(*at, 1, 0);
        if (code_at(timeline->line_at(*at)) == "part[t] += part[t + half];") {
            EXPECT_EQ(lanes.masked_off, ~lanes.active);
            active.push_back(lanes.active);
        }
    }
    EXPECT_THAT(active, ElementsAre(all_lanes, 0xffff, 0xff, 0xf, 3, 1));
}

TEST_F(Stepping, WaitingIsWorkedOutFromAccessesAlone) {
    run(TourScene::reduce);
    const std::vector<Moment> all = stops(Stride::barrier);
    const Moment filled = *std::ranges::find(all, std::optional<LaunchId>(1), &Moment::launch);
    const std::uint64_t running = timeline->tick_at(filled)->warp;
    EXPECT_EQ(timeline->lanes_at(filled, 1, running).active, all_lanes);
    EXPECT_EQ(timeline->lanes_at(filled, 1, running ^ 1U).waiting, all_lanes);
}

TEST_F(Stepping, TheFirstFaultIsTheRoundOfTheLoopThatStrays) {
    run(TourScene::window, {.steps = true}, 64);
    const Fault fault = first_fault(*timeline, [](const Finding&) { return true; }).value();
    EXPECT_EQ(fault.thread, (ThreadId{0, 63}));
    const Trace& trace = recording.launches[0].trace;
    EXPECT_EQ(trace.records.at(timeline->tick_at(fault.moment)->records_end - 1).first_offset,
              64 * 4);
    run(TourScene::refused);
    EXPECT_EQ(first_fault(*timeline, [](const Finding&) { return true; }).value().moment,
              Moment{5});
}

TEST_F(Stepping, TheFirstFaultOfARaceIsTheAccessThatCollides) {
    run(TourScene::rounds);
    const Fault fault = first_fault(*timeline, [](const Finding&) { return true; }).value();
    // The first round's store, before any barrier, races with nothing.
    EXPECT_EQ(timeline->tick_at(fault.moment)->epoch, 1U);
    EXPECT_TRUE(fault.thread.has_value());
}

TEST_F(Stepping, ThreadsAreSortedByTheLinesThatTheyReached) {
    run(TourScene::mixture, {.steps = true});
    const Branches branches(recording.launches[0], *timeline->order(0));
    EXPECT_EQ(branches.way_count(), 2);
    EXPECT_EQ(branches.way_of({0, 2}), 0);
    EXPECT_EQ(code_at(branches.own_lines(branches.way_of({0, 3}).value()).at(0)), "sum = -1;");
}

TEST_F(Stepping, StepsOfALateBlockAreFetchedAndTheMomentIsKept) {
    constexpr int n = 1 << 16;
    run(TourScene::square, {}, n);
    const Recording coarse = recording;
    const Timeline before(coarse);
    const Moment moment = before.moment_of_record(0, coarse.launches[0].trace.records.size() - 1);
    const std::uint64_t block = before.tick_at(moment)->warp / 4;
    const Focus wanted{.blocks = {{0, block, 1}}, .steps = true};
    run(TourScene::square, lacking(before, wanted), n);
    EXPECT_EQ(lacking(*timeline, wanted), Focus{});
    EXPECT_TRUE(timeline->order(0)->has_steps(block));
    EXPECT_FALSE(timeline->order(0)->has_steps(block ^ 1U));
    const Tick same = timeline->tick_at(timeline->moment_like(moment, before).value()).value();
    EXPECT_EQ(same.warp, before.tick_at(moment)->warp);
    EXPECT_EQ(same.line, before.line_at(moment));
}

TEST_F(Stepping, ARepeatKeepsTheFindingsOnlyIfItsResultIsTheSame) {
    run(TourScene::square);
    Recording shown = recording;
    shown.findings.push_back({.kind = FindingKind::missing_sync});
    Recording repeat = recording;
    adopt_findings(repeat, shown);
    EXPECT_EQ(repeat.findings.back().kind, FindingKind::missing_sync);

    shown.buffers[buffer("out")].contents[4 * 3 + 3] ^= 0x80U;
    const Difference found = difference(shown, recording).value();
    EXPECT_EQ(found.place + " " + found.first + " " + found.second, "out[3] -9 9");
    adopt_findings(recording, shown);
    EXPECT_THAT(recording.remarks, ElementsAre(testing::HasSubstr("gave another result")));
    EXPECT_EQ(recording.findings.size() + 1, shown.findings.size());
}

TEST_F(Stepping, OnlyAGpuHasTimes) {
    run(TourScene::square);
    for (const ApiCall& call : recording.calls) {
        EXPECT_EQ(call.host_time.has_value(), recording.engine == Engine::gpu);
        EXPECT_EQ(call.device_time.has_value(),
                  recording.engine == Engine::gpu && (call.launch || !call.transfers.empty()));
        if (call.device_time) {
            EXPECT_GT(call.device_time->duration, 0);
            EXPECT_NEAR(call.device_time->start, call.host_time->start, 50);
        }
    }
}

} // namespace
} // namespace warpglass::inspect
