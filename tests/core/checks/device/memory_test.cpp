#include "tests/core/checks/device/stage.h"

#include <cstring>

namespace warpglass::checks::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using Addresses = Stage;
using Unwritten = Stage;

Bytes pointer_argument(Address address) {
    Bytes bytes(sizeof address);
    std::memcpy(bytes.data(), &address, sizeof address);
    return bytes;
}

TEST_F(Addresses, AMissingGuardIsOneFinding) {
    const Address costs = allocate("costs", 1000);
    const Address prices = allocate("prices", 1000);
    launch(32, 32, [&](std::uint32_t number) {
        read({.line = 4, .base = costs + number * 128});
        write({.line = 5, .base = prices + number * 128});
    });
    EXPECT_THAT(found(), ElementsAre("out-of-bounds.past-end@5"));
    EXPECT_EQ(fact("threads"), "threads 1000 to 1023");
    EXPECT_EQ(fact("places"), "`prices[1000]` to `prices[1023]`");
    EXPECT_EQ(checks->take_grids().at(0).trace.runs.back().summary.out_of_bounds, 0xffffff00U);
}

TEST_F(Addresses, EachKindOfStrayHasItsName) {
    const Address data = allocate("data", 32);
    const Address gone = allocate("gone", 32);
    buffers[buffers.containing(gone)].freed = true;
    arguments = {pointer_argument(data), pointer_argument(host_data)};
    std::uint32_t line = 0;
    for (const Address address : {data - 4, data + 2, gone, host_data, Address{16}, tile + 256,
                                  data + Address{0xffffffff} * 4}) {
        launch(1, 1, [&](auto) { read({.line = ++line, .base = address, .lanes = 1}); });
    }
    EXPECT_THAT(found(), ElementsAre("out-of-bounds.before-start@1", "misaligned-access@2",
                                     "use-after-free.kernel@3", "host-pointer-on-device.argument@4",
                                     "out-of-bounds.null@5", "out-of-bounds.past-shared@6",
                                     "out-of-bounds.unsigned-index@7"));
}

TEST_F(Addresses, MemoryThatIsNoBufferIsWrongOnlyIfItFaults) {
    constexpr Address literal = Address{1} << 45U;
    begin_launch();
    begin_grid(1, 1, grids++);
    run_block(0, [&](auto) { read({.base = literal, .lanes = 1}); });
    EXPECT_THAT(found(), IsEmpty());
    checks->on_fault({.line = {0, 1}, .address = literal});
    EXPECT_THAT(found(), ElementsAre("out-of-bounds.fault@1"));
}

TEST_F(Addresses, AnIndexPastTheLargestIntIsAnOverflow) {
    const Address data = allocate("data", 3'000'000'000);
    arguments = {pointer_argument(data)};
    launch(1, 1, [&](auto) { write({.base = data - (Address{4} << 31U), .lanes = 1}); });
    EXPECT_THAT(found(), ElementsAre("integer-overflow.index@1"));
    EXPECT_EQ(fact("meant"), "2147483648");
}

TEST_F(Addresses, LanesMayBeInDifferentArrays) {
    const Address first = allocate("first", 1);
    const Address second = allocate("second", 1);
    launch(1, 2, [&](auto) { write({.lanes = 3, .addresses = {first, second}}); });
    EXPECT_THAT(found(), IsEmpty());
    EXPECT_THAT(checks->effects().written, SizeIs(2));
}

TEST_F(Unwritten, AnAtomicNeedsAStartingValue) {
    const Address counter = allocate("counter", 1, false);
    launch(2, 32, [&](auto) { atomic({.base = counter, .stride = 0}); });
    EXPECT_THAT(found(), ElementsAre("uninitialized-read.atomic@1"));
}

TEST_F(Unwritten, SharedMemoryStartsAfreshInEachBlock) {
    launch(2, 32, [&](std::uint32_t number) {
        write({.line = 2, .base = tile, .lanes = number == 0 ? all_lanes : 0xffU});
        barrier();
        read({.line = 4, .base = tile});
    });
    EXPECT_THAT(found(), ElementsAre("uninitialized-read.shared@4"));
    EXPECT_EQ(fact("threads"), "threads 40 to 63");
}

TEST_F(Unwritten, AReadThatRacesAheadIsOnlyARace) {
    launch(1, 64, [&](auto) {
        read({.line = 4, .base = tile});
        write({.line = 2, .base = tile, .warp = 1});
    });
    EXPECT_THAT(found(), ElementsAre("race.block@2"));
}

TEST_F(Unwritten, OnlyTheCopiedPartOfAnOutputCounts) {
    const Address out = allocate("out", 40, false);
    launch(1, 32, [&](auto) { write({.base = out}); });
    copy_back(out, 32);
    EXPECT_THAT(found(), IsEmpty());
    copy_back(out, 40);
    EXPECT_THAT(found(), ElementsAre("unwritten-output.tail@99"));
    EXPECT_EQ(fact("places"), "`out[32]` to `out[39]`");
}

TEST_F(Unwritten, TheSpareRoomOfAListIsOnlyANote) {
    const Address length = allocate("length", 1);
    const Address list = allocate("list", 40, false);
    launch(1, 32, [&](auto) {
        atomic({.base = length, .stride = 0});
        write({.base = list});
    });
    copy_back(list, 40);
    ASSERT_THAT(found(), ElementsAre("unwritten-output.spare@99"));
    EXPECT_EQ(checks->findings()[0].severity, Severity::note);
}

TEST_F(Unwritten, AGridToldInPartLeavesAGapAndNoAlarm) {
    const Address out = allocate("out", 64, false);
    begin_launch();
    begin_grid(2, 32, grids++);
    run_block(0, [&](auto) { write({.base = out}); });
    end_grid(false);
    copy_back(out, 64);
    EXPECT_THAT(found(), IsEmpty());
    EXPECT_THAT(checks->gaps(), SizeIs(1));
}

// Instructions are numbered from 0.
constexpr const char* halo_ptx = R"(
.version 8.0
.target sm_90
.address_size 64
.visible .entry kernel() {
    .reg .pred %p<2>;
    .reg .f32 %f<6>;
    .reg .b64 %rd<4>;
    ld.global.f32 %f1, [%rd1];
    st.shared.f32 [%rd2], %f1;
    ld.shared.f32 %f2, [%rd2];
    add.f32 %f3, %f2, %f2;
    @%p1 bra SKIP;
    st.global.f32 [%rd3], %f3;
SKIP:
    ld.shared.f32 %f4, [%rd2];
    selp.f32 %f5, %f4, 0f00000000, %p1;
    st.global.f32 [%rd3], %f5;
    ret;
})";

TEST_F(Unwritten, AValueIsFollowedThroughATileToWhereItIsUsed) {
    ptx = {halo_ptx};
    const Address in = allocate("in", 32, false);
    const Address out = allocate("out", 32);
    launch(1, 32, [&](auto) { write({.base = in, .lanes = 0xffff, .site = 50}); });
    const auto smooth = [&](LaneMask storing) {
        launch(1, 32, [&](auto) {
            read({.line = 10, .base = in, .site = 0});
            write({.line = 10, .base = tile, .site = 1});
            read({.line = 12, .base = tile, .site = 2});
            write({.line = 13, .base = out, .lanes = storing, .site = 5});
            read({.line = 14, .base = tile, .site = 6});
            write({.line = 14, .base = out, .site = 8});
        });
    };
    smooth(0xffff);
    EXPECT_THAT(found(), IsEmpty());
    smooth(0x1ffff);
    EXPECT_THAT(found(), ElementsAre("uninitialized-read.global@10"));
    EXPECT_EQ(fact("places"), "`in[16]`");
}

} // namespace
} // namespace warpglass::checks::test
