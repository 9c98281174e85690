// The order between whole grids and copies: the program's streams and events, and for launches from
// kernels, the rules of dynamic parallelism.
//
// A child follows what its parent thread knew at the launch. Children of one block follow each
// other in its default stream, and a tail launch follows all else of its parent grid. Streams that
// a kernel creates cannot be told apart, so one thread's launches into them count as ordered.
#pragma once

#include "core/checks/device/race/moment.h"
#include "core/checks/host/stream_order.h"

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace warpglass::checks::device {

class GridOrder {
public:
    // A grid, or a copy or fill.
    struct Work {
        BlockSerial first_block = 0;
        std::optional<events::GridId> grid;
        LaunchShape shape;
        std::string name; // the kernel's symbol, or the call's name
        SourceLine line;
        StreamOrder::Work queued; // of the host's call that it stems from

        // Of a child.
        std::uint32_t depth = 0;
        std::size_t parent = 0;
        ThreadId launcher;
        Horizon known;
        events::ChildStream stream = events::ChildStream::block_default;
    };

    explicit GridOrder(const events::BufferTable& buffers) : streams_(buffers) {}

    [[nodiscard]] StreamOrder& streams() { return streams_; }
    void on_synchronise(const events::Call& call, const events::Synchronisation& step);
    // Whether work in this stream is ordered with all other work, earlier or later.
    [[nodiscard]] bool orders_all(StreamId stream) const { return stream == 0 && !has_unblocked_; }
    // Forgets all work if it must be over before any more can start. Gives whether it did.
    bool settle();

    // Each begin_ makes its work the current one. A transfer that nothing can overlap is left out,
    // and gives false.
    bool begin_transfer(const events::Call& call, StreamOrder::Work queued);
    void expect_host_grid(const events::Call& call);
    void begin_grid(const events::Grid& grid);
    void on_launch_point(WarpSerial warp, LaneMask lanes, Horizon known);
    void on_child_launch(const events::ChildLaunch& launch);

    [[nodiscard]] const Work& current() const { return works_.back(); }
    [[nodiscard]] const Work& work_of(BlockSerial block) const { return works_[index_of(block)]; }
    [[nodiscard]] bool is_current(BlockSerial block) const {
        return block >= current().first_block;
    }
    // Whether it stems from the same call of the host as the current work.
    [[nodiscard]] bool is_kin(BlockSerial block) const { return block >= family_start_; }
    [[nodiscard]] bool has_untold_children() const { return !children_.empty(); }
    // Whether a moment of earlier work comes before all of the current.
    [[nodiscard]] bool precedes(Moment moment) const;

private:
    void push(Work work);
    [[nodiscard]] std::size_t index_of(BlockSerial block) const;
    [[nodiscard]] bool kin_precedes(std::size_t earlier, Moment moment) const;

    StreamOrder streams_;
    bool has_unblocked_ = false;
    std::map<StreamId, StreamOrder::Work> latest_;
    std::vector<Work> works_;
    BlockSerial next_block_ = 0;
    BlockSerial family_start_ = 0;
    Work host_grid_;
    std::unordered_map<events::GridId, Work> children_; // launched, and not yet begun
    std::multimap<std::pair<WarpSerial, unsigned>, Horizon> launch_points_;
};

} // namespace warpglass::checks::device
