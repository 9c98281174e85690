// Divergence, reconvergence, waiting, and calls.
#include "tests/core/sim/trial.h"

#include <thread>

namespace warpglass::sim::test {
namespace {

using FaultKind = events::DeviceFault::Kind;
using testing::Contains;
using testing::Each;

constexpr const char* store_active_mask = "activemask.b32 %r9; st.global.u32 [%mine], %r9;";

TEST(Reconvergence, FollowsABranchWhateverTheOrderOfTheText) {
    const Outcome outcome = run({.body = std::string(R"(
        setp.lt.u32 %p0, %t, 4;
        @%p0 bra FEW;
    JOIN:)") + store_active_mask + R"(
        ret;
    FEW: membar.gl;
        bra JOIN;)"});
    EXPECT_THAT(outcome.out, Each(all_lanes));
    EXPECT_THAT(outcome.log.lines, Contains("diverge 0 4294967295 15"));
    EXPECT_THAT(outcome.log.lines, Contains("fence 0 15"));
}

TEST(Reconvergence, FollowsALoopOfUnevenLength) {
    const Outcome outcome = run({.body = std::string(R"(
    LOOP: add.u32 %r0, %r0, 1;
        setp.lt.u32 %p0, %r0, %t;
        @%p0 bra LOOP;)") + store_active_mask});
    EXPECT_THAT(outcome.out, Each(all_lanes));
}

TEST(Reconvergence, HappensInEachRoundOfALoopThatSomeLanesContinue) {
    const Outcome outcome = run({.body = R"(
    LOOP: activemask.b32 %r1;
        add.u32 %r0, %r0, 1;
        setp.eq.u32 %p0, %r0, 3;
        @%p0 bra DONE;
        setp.lt.u32 %p1, %t, 16;
        @%p1 bra LOOP;
        membar.gl;
        bra LOOP;
    DONE: st.global.u32 [%mine], %r1;)"});
    EXPECT_THAT(outcome.out, Each(all_lanes));
}

TEST(Branches, TakeAnIndexedTarget) {
    const Outcome outcome = run({.body = R"(
    LIST: .branchtargets A, B;
        and.b32 %r0, %t, 1;
        brx.idx %r0, LIST;
    A: st.global.u32 [%mine], 10; ret;
    B: st.global.u32 [%mine], 20;)",
                                 .threads = 4});
    EXPECT_EQ(outcome.out, (Words{10, 20, 10, 20}));
}

constexpr const char* locked_increment = R"(
    SPIN: atom.global.cas.b32 %r0, [%out], 0, 1;
        setp.ne.u32 %p0, %r0, 0;
        @%p0 bra SPIN;
        ld.global.u32 %r1, [%out+4];
        add.u32 %r1, %r1, 1;
        st.global.u32 [%out+4], %r1;
        atom.global.exch.b32 %r2, [%out], 0;)";

TEST(Waiting, ASpinLockEndsInsideAWarpUnderEverySeed) {
    for (const std::uint64_t seed : {0, 1, 2}) {
        const Outcome outcome =
            run({.body = locked_increment, .threads = 96, .blocks = 5, .words = 2, .seed = seed});
        EXPECT_EQ(outcome.out, (Words{0, 480})) << seed;
    }
}

// Each block waits for the one after it.
constexpr const char* wait_for_next_block = R"(
        sub.u32 %r0, %nctaid.x, 1;
        setp.eq.u32 %p0, %b, %r0;
        @%p0 bra GO;
    WAIT: ld.volatile.global.u32 %r1, [%mine+4];
        setp.eq.u32 %p1, %r1, 0;
        @%p1 bra WAIT;
    GO: add.u32 %r1, %r1, 1;
        st.volatile.global.u32 [%mine], %r1;)";

TEST(Waiting, ABlockGivesWayToALaterOne) {
    const Outcome outcome =
        run({.body = wait_for_next_block, .threads = 1, .blocks = 5, .cores = 2});
    EXPECT_EQ(outcome.out, (Words{5, 4, 3, 2, 1}));
}

Outcome run_until_time_is_up(Trial trial) {
    events::Progress progress;
    trial.progress = &progress;
    const std::jthread timer([&] {
        while (progress.threads_launched == 0) {
            std::this_thread::yield();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        progress.time_is_up = true;
    });
    return run(trial);
}

TEST(Waiting, MoreBlocksThanFitCannotWaitForEachOtherUnlessCooperative) {
    const Trial trial{.body = wait_for_next_block, .threads = 1, .blocks = 40};
    EXPECT_TRUE(run_until_time_is_up(trial).result.hung);
    Trial cooperative = trial;
    cooperative.cooperative = true;
    EXPECT_EQ(run(cooperative).out.front(), 40);
}

TEST(Waiting, AnEndlessLoopIsReportedWithItsLanes) {
    const Outcome outcome = run_until_time_is_up({.body = R"(
        setp.ge.u32 %p0, %t, 2;
        @%p0 exit;
        .loc 1 7 0
    EVER: bra EVER;)"});
    EXPECT_TRUE(outcome.result.hung);
    ASSERT_EQ(outcome.log.faults.size(), 1);
    EXPECT_EQ(outcome.log.faults[0].kind, FaultKind::interrupted);
    ASSERT_FALSE(outcome.log.faults[0].stuck.empty());
    EXPECT_EQ(outcome.log.faults[0].stuck[0].lanes, 3);
    EXPECT_EQ(outcome.log.faults[0].stuck[0].line.line, 7);
}

TEST(Barriers, DoNotWaitForThreadsThatHaveExited) {
    const Outcome outcome = run({.body = R"(
        setp.ge.u32 %p0, %t, 40;
        @%p0 ret;
        setp.lt.u32 %p1, %t, 35;
        bar.red.popc.u32 %r0, 0, %p1;
        bar.red.and.pred %p2, 0, !%p0;
        selp.u32 %r0, %r0, 0, %p2;
        st.global.u32 [%mine], %r0;)",
                                 .threads = 96});
    EXPECT_EQ(outcome.out, words_of(96, [](unsigned t) { return t < 40 ? 35 : 0; }));
}

TEST(Barriers, AtDifferentInstructionsMeet) {
    const Outcome outcome = run({.body = R"(
        setp.eq.u32 %p0, %t, 63;
        @%p0 bra LAST;
        bar.sync 0;
        ld.global.u32 %r0, [%out+252];
        st.global.u32 [%mine], %r0;
        ret;
    LAST: st.global.u32 [%mine], 7;
        bar.sync 0;)",
                                 .threads = 64});
    EXPECT_THAT(outcome.out, Each(7));
}

TEST(Barriers, WithACountLetAProducerGoOn) {
    const Outcome outcome = run({.body = R"(
        setp.ge.u32 %p0, %t, 64;
        @%p0 ret;
        setp.ge.u32 %p0, %t, 32;
        @%p0 bra PRODUCE;
        bar.sync 1, 64;
        ld.global.u32 %r0, [%mine+128];
        st.global.u32 [%mine], %r0;
        ret;
    PRODUCE: st.global.u32 [%mine], %t;
        bar.arrive 1, 64;)",
                                 .threads = 96});
    EXPECT_EQ(outcome.out[3], 35);
}

TEST(Barriers, InSharedMemoryHoldEachPhaseUntilAllHaveArrived) {
    const Outcome outcome = run({.body = R"(
        .shared .b64 gate;
        setp.eq.u32 %p0, %t, 0;
        @%p0 mbarrier.init.shared.b64 [gate], 64;
        bar.sync 0;
    ROUND: red.global.add.u32 [%out+256], 1;
        mbarrier.arrive.shared.b64 %d0, [gate];
    FULL: mbarrier.try_wait.shared.b64 %p1, [gate], %d0;
        @!%p1 bra FULL;
        ld.global.u32 %r1, [%out+256];
        add.u32 %r2, %r2, %r1;
        mbarrier.arrive.shared.b64 _, [gate];
    READ: mbarrier.test_wait.parity.shared.b64 %p1, [gate], 1;
        @!%p1 bra READ;
        setp.lt.u32 %p2, %r1, 128;
        @%p2 bra ROUND;
        st.global.u32 [%mine], %r2;)",
                                 .threads = 64,
                                 .words = 65});
    EXPECT_EQ(outcome.out, words_of(65, [](unsigned t) { return t < 64 ? 64 + 128 : 128; }));
}

TEST(Barriers, OfDifferentNumbersDeadlock) {
    const Outcome outcome = run({.body = "bar.sync %warpid;", .threads = 64});
    EXPECT_TRUE(outcome.result.hung);
    ASSERT_EQ(outcome.log.faults.size(), 1);
    EXPECT_EQ(outcome.log.faults[0].kind, FaultKind::deadlock);
    EXPECT_EQ(outcome.log.faults[0].stuck.size(), 2);
}

TEST(Meetings, JoinShufflesOnBothSidesOfABranch) {
    const Outcome outcome = run({.body = R"(
        setp.lt.u32 %p0, %t, 16;
        @%p0 bra LOW;
        add.u32 %r0, %t, 100;
        shfl.sync.bfly.b32 %r1, %r0, 16, 31, -1;
        bra DONE;
    LOW: shfl.sync.bfly.b32 %r1, %t, 16, 31, -1;
    DONE: st.global.u32 [%mine], %r1;)"});
    EXPECT_EQ(outcome.out, words_of(32, [](unsigned t) { return t < 16 ? t + 116 : t - 16; }));
    EXPECT_THAT(outcome.log.lines, Contains("meet 0 4294967295 4294967295"));
}

TEST(Meetings, GoOnWithoutLanesThatWaitAtABarrier) {
    const Outcome outcome = run({.body = R"(
        setp.lt.u32 %p0, %t, 4;
        @%p0 vote.sync.ballot.b32 %r0, %p0, -1;
        bar.sync 0;
        st.global.u32 [%mine], %r0;)"});
    EXPECT_EQ(outcome.out[0], 15);
    EXPECT_THAT(outcome.log.lines, Contains("meet 0 15 4294967295"));
}

TEST(Meetings, KeepGroupsWithDifferentMasksApart) {
    const Outcome outcome = run({.body = R"(
        setp.lt.u32 %p0, %t, 4;
        selp.b32 %r0, 15, -16, %p0;
        redux.sync.add.u32 %r1, %t, %r0;
        st.global.u32 [%mine], %r1;)"});
    EXPECT_EQ(outcome.out, words_of(32, [](unsigned t) { return t < 4 ? 6 : 490; }));
}

std::string fibonacci() {
    return R"(.func (.param .b32 result) fib(.param .b32 n) {
        .reg .b32 %r<6>; .reg .pred %p;
        ld.param.u32 %r0, [n];
        setp.lt.u32 %p, %r0, 2;
        @%p bra END;
        sub.u32 %r1, %r0, 1;)" +
           call("b32 %r2", "fib", {"b32 %r1"}) + "sub.u32 %r3, %r0, 2;" +
           call("b32 %r4", "fib", {"b32 %r3"}) + R"(add.u32 %r0, %r2, %r4;
    END: st.param.b32 [result], %r0;
        ret; })";
}

TEST(Calls, RecurToADifferentDepthInEachLane) {
    const Outcome outcome =
        run({.body = call("b32 %r0", "fib", {"b32 %t"}) + "st.global.u32 [%mine], %r0;",
             .before = fibonacci(),
             .threads = 12});
    EXPECT_EQ(outcome.out, (Words{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89}));
}

TEST(Calls, OverflowTheStack) {
    const Outcome outcome =
        run({.body = call("b32 %r0", "fib", {"b32 5000"}), .before = fibonacci()});
    ASSERT_EQ(outcome.log.faults.size(), 1);
    EXPECT_EQ(outcome.log.faults[0].kind, FaultKind::stack_overflow);
    EXPECT_TRUE(is_sticky(outcome.result.error));
}

TEST(Calls, GoThroughPointersAndAcrossModules) {
    const Outcome outcome = run(
        {.body = R"(
        and.b32 %r0, %t, 1;
        mad.wide.u32 %d0, %r0, 8, table;
        ld.global.u64 %d1, [%d0];)" +
                 call("b32 %r1", "%d1", {"b32 %t"}) + "st.global.u32 [%mine], %r1;",
         .before = fibonacci() + R"(
        .extern .func (.param .b32 result) twice(.param .b32 n);
        .global .u64 table[2] = {twice, fib};)",
         .threads = 8,
         .other_modules = {module_text(R"(.visible .func (.param .b32 result) twice(.param .b32 n) {
            .reg .b32 %r; ld.param.u32 %r, [n]; add.u32 %r, %r, %r; st.param.b32 [result], %r; ret; })")}});
    EXPECT_EQ(outcome.out, (Words{0, 1, 4, 2, 8, 5, 12, 13}));
}

TEST(Calls, ThroughAWildPointerFault) {
    const Outcome outcome = run({.body = call("", "%out", {})});
    EXPECT_EQ(outcome.result.error, CudaError::illegal_address);
}

TEST(Calls, ReadArgumentsInOtherPiecesThanTheyWereWritten) {
    const Outcome outcome =
        run({.body = R"({
        .param .align 4 .b8 a[4]; .param .b32 back;
        st.param.v2.b8 [a], {1, 2}; st.param.b16 [a+2], 0x0403;
        call (back), whole, (a);
        ld.param.u8 %r0, [back+2]; }
        st.global.u32 [%mine], %r0;)",
             .before = R"(.func (.param .b32 result) whole(.param .align 4 .b8 bytes[4]) {
        .reg .b32 %r; ld.param.u32 %r, [bytes]; st.param.b32 [result], %r; ret; })",
             .threads = 1});
    EXPECT_EQ(outcome.out, Words{3});
}

TEST(Unsupported, IsNamedWithItsLineOnlyWhenReached) {
    const std::string body =
        "setp.eq.u32 %p0, %t, 40;\n.loc 1 9 0\n@%p0 wmma.load.a.sync {%r0}, [%out];";
    EXPECT_FALSE(run({.body = body}).result.unsupported.has_value());
    const Unsupported met =
        run({.body = body, .threads = 64}).result.unsupported.value_or(Unsupported{});
    EXPECT_EQ(met.feature, "the instruction wmma.load.a.sync");
    EXPECT_EQ(met.line.line, 9);
}

TEST(Unsupported, CoversUnknownModifiersRegistersAndFunctions) {
    const auto feature = [](const std::string& body) {
        return run({.body = body}).result.unsupported.value_or(Unsupported{}).feature;
    };
    EXPECT_EQ(feature("add.tf32 %r0, %t, %t;"), "the instruction add.tf32");
    EXPECT_EQ(feature("add.u32 %p0, %t;"), "the instruction add.u32");
    EXPECT_EQ(feature("mov.u32 %r0, %pm0;"), "the special register %pm0");
    EXPECT_EQ(feature(call("", "__cudaCDP2Memset3DAsync", {})),
              "the device function cudaMemset3DAsync");
}

} // namespace
} // namespace warpglass::sim::test
