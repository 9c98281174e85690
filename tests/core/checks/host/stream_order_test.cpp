#include "core/checks/host/stream_order.h"

#include <gtest/gtest.h>

namespace warpglass::checks {
namespace {

using Step = events::Synchronisation::Kind;

class StreamOrderTest : public testing::Test {
protected:
    static constexpr Address on_device = 0x100000;
    static constexpr Address pinned = 0x200000;
    static constexpr Address pageable = 0x900000;

    StreamOrderTest() {
        buffers_.add({.kind = BufferKind::device, .address = on_device, .bytes = 64});
        buffers_.add({.kind = BufferKind::pinned, .address = pinned, .bytes = 64});
    }

    StreamOrder::Work launch(StreamId stream) { return order_.on_launch({.stream = stream}); }
    void step(Step kind, StreamId stream) { order_.on_synchronise({.stream = stream}, {kind}); }
    void copy(Address to, bool asynchronous) {
        order_.on_copy({}, {{to, 8}, {on_device, 8}, events::Direction::inferred, asynchronous});
    }

    events::BufferTable buffers_;
    StreamOrder order_{buffers_};
};

TEST_F(StreamOrderTest, AStreamSyncCoversOnlyThatStream) {
    const auto first = launch(1);
    const auto second = launch(2);
    EXPECT_FALSE(order_.precedes(first, 2));
    step(Step::stream, 1);
    EXPECT_TRUE(order_.host_waited_for(first));
    EXPECT_FALSE(order_.host_waited_for(second));
}

TEST_F(StreamOrderTest, TheDefaultStreamOrdersAllButUnblockedStreams) {
    step(Step::new_unblocked_stream, 2);
    const auto blocking = launch(1);
    const auto unblocked = launch(2);
    launch(0);
    launch(3);
    EXPECT_TRUE(order_.precedes(blocking, 3));
    EXPECT_FALSE(order_.precedes(unblocked, 3));
}

TEST_F(StreamOrderTest, AnEventCarriesOnlyTheWorkBeforeIt) {
    const auto before = launch(1);
    step(Step::record_event, 1);
    const auto after = launch(1);
    step(Step::wait_for_event, 2);
    launch(2);
    EXPECT_TRUE(order_.precedes(before, 2));
    EXPECT_FALSE(order_.precedes(after, 2));
    EXPECT_FALSE(order_.host_waited_for(before));
}

TEST_F(StreamOrderTest, OnlySomeCopiesWait) {
    const auto work = launch(0);
    copy(on_device + 8, false);
    copy(pinned, true);
    EXPECT_FALSE(order_.host_waited_for(work));
    copy(pageable, true);
    EXPECT_TRUE(order_.host_waited_for(work));
}

TEST_F(StreamOrderTest, ACallbackSeesItsStreamsWorkOnlyWhileItRuns) {
    const auto work = launch(1);
    step(Step::enter_callback, 1);
    EXPECT_TRUE(order_.host_waited_for(work));
    step(Step::leave_callback, 1);
    EXPECT_FALSE(order_.host_waited_for(work));
}

} // namespace
} // namespace warpglass::checks
