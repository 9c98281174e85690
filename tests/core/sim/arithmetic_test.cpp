// What the decoder makes of arithmetic. Single instructions are held against a GPU in tests/proof.
#include "tests/core/sim/trial.h"

#include <cfenv>

namespace warpglass::sim::test {
namespace {

// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 if it is rounded once, and 0 if twice.
Trial almost_cancelling(const std::string& rounding) {
    return {.body = "mov.f32 %f0, 0f3F800800; mul" + rounding + R"(.f32 %f1, %f0, %f0;
        sub.f32 %f2, %f1, 0f3F801000;
        st.global.f32 [%mine], %f2;)",
            .threads = 1};
}

TEST(Fusion, HappensOnlyInOptimisedCodeThatNamesNoRounding) {
    EXPECT_EQ(run(almost_cancelling("")).out, Words{0x33800000});
    EXPECT_EQ(run(almost_cancelling(".rn")).out, Words{0});
    Trial as_written = almost_cancelling("");
    as_written.debug = true;
    EXPECT_EQ(run(as_written).out, Words{0});
}

TEST(Host, KeepsItsRoundingModeOutOfKernels) {
    std::fesetround(FE_UPWARD);
    const Outcome outcome =
        run({.body = "add.f32 %f0, 0f3F800000, 0f30000000; st.f32 [%mine], %f0;", .threads = 1});
    const volatile float one = 1;
    const volatile float sum = one + 0x1p-31F;
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(outcome.out, Words{0x3f800000});
    EXPECT_GT(sum, 1.0F);
}

TEST(Copies, KeepTheValueOfTheirTime) {
    const Outcome outcome = run({.body = R"(
        mov.u32 %r0, 1;
    LOOP: mov.u32 %r1, %r0;
        cvt.s64.s32 %d0, %r0;
        add.u32 %r0, %r0, 1;
        shl.b64 %d1, %d0, 2;
        add.s64 %d2, %out, %d1;
        st.u32 [%d2], %r1;
        setp.lt.u32 %p0, %r0, 4;
        @%p0 bra LOOP;
        st.u32 [%out], %r1;)",
                                 .threads = 1,
                                 .words = 4});
    EXPECT_EQ(outcome.out, (Words{3, 1, 2, 3}));
}

TEST(Registers, ThatNothingWroteAreZeroInEveryBlock) {
    const Outcome outcome =
        run({.body = "st.u32 [%mine], %r0; add.u32 %r0, %g, 5; st.u32 [%out+8], %r0;",
             .threads = 1,
             .blocks = 2,
             .words = 3});
    EXPECT_EQ(outcome.out, (Words{0, 0, 6}));
}

TEST(Video, WorksOnEachPart) {
    const Outcome outcome = run({.body = R"(
        vabsdiff4.u32.u32.u32.add %r0, 0x01020304, 0x04030201, 100;
        vadd2.s32.s32.s32.sat %r1, 0x7fff8000, 0x0001ffff, 0;
        vset4.u32.u32.lt %r2, 0x00ff0102, 0x01010202, 0;
        vshr.u32.u32.u32.clamp.add %r3, 64, 3, 1;
        st.v4.u32 [%out], {%r0, %r1, %r2, %r3};)",
                                 .threads = 1,
                                 .words = 4});
    EXPECT_EQ(outcome.out, (Words{108, 0x7fff8000, 0x01000100, 9}));
}

} // namespace
} // namespace warpglass::sim::test
