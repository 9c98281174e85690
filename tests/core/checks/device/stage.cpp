#include "tests/core/checks/device/stage.h"

namespace warpglass::checks::test {

void Stage::restart(BuildKind build, std::uint64_t detail_bytes) {
    block.reset();
    buffers = {};
    buffers.set_declared_types({{"tile", {"float", 4, Scalar::f32}}});
    grids = 0;
    stamp_ = 0;
    checks = make_device_checks({buffers, *this, profile, Engine::sim, build, ptx}, detail_bytes);
    block = checks->make_block_observer();
}

Address Stage::allocate(const std::string& name, std::uint64_t floats, bool filled) {
    const Address start = 0x7000000000 + (Address{buffers.size()} << 32U);
    buffers.add({name, {"float", 4, Scalar::f32}, BufferKind::device, start, floats * 4});
    if (filled) {
        checks->on_fill(next_call(), {{start, floats * 4}});
        synchronise(events::Synchronisation::Kind::device, 0);
    }
    return start;
}

void Stage::copy_back(Address start, std::uint64_t floats) {
    checks->on_copy(next_call(), {{host_data, floats * 4}, {start, floats * 4}});
}

void Stage::synchronise(events::Synchronisation::Kind kind, StreamId stream) {
    checks->on_synchronise(next_call(stream), {kind});
}

void Stage::launch(std::uint32_t blocks, std::uint32_t threads,
                   const std::function<void(std::uint32_t)>& body, StreamId stream) {
    begin_launch(stream);
    begin_grid(blocks, threads, grids++);
    for (std::uint32_t number = 0; number < blocks; ++number) {
        run_block(number, body);
    }
    end_grid();
    checks->on_launch({}, {}, checks->effects());
}

void Stage::begin_launch(StreamId stream) {
    checks->before_launch(next_call(stream), {.id = grids, .arguments = arguments});
}

void Stage::begin_grid(std::uint32_t blocks, std::uint32_t threads, events::GridId id) {
    grid = {id, "kernel", {{blocks}, {threads}}, {{"tile", tile, 256}}};
    checks->begin_grid(grid);
}

void Stage::run_block(std::uint32_t number, const std::function<void(std::uint32_t)>& body) {
    block->begin_block(grid, number, number % 7);
    body(number);
    block->end_block();
    if ((number + 1) % blocks_per_commit == 0) {
        block->commit();
    }
}

void Stage::end_grid(bool whole) {
    block->commit();
    checks->end_grid(grid, whole);
}

void Stage::access(const Op& op, AccessKind kind) {
    std::array<std::uint8_t, 256> values{};
    stamp_ += 37;
    for_each_lane(op.lanes, [&](unsigned lane) {
        std::fill_n(&values.at(lane * op.size), op.size, op.value.value_or(stamp_ + lane));
    });
    const Address first = op.addresses.empty() ? op.base : op.addresses.front();
    block->on_access(
        {.site = {op.site.value_or(op.line * 3 + static_cast<unsigned>(kind)), {0, op.line}},
         .warp = op.warp,
         .lanes = op.lanes,
         .kind = kind,
         .space = first - tile / 2 < tile ? events::Space::shared : events::Space::global,
         .ordering =
             kind == AccessKind::atomic ? events::Ordering::relaxed : events::Ordering::weak,
         .size = op.size,
         .base = op.base,
         .stride = op.stride,
         .addresses = op.addresses.empty() ? nullptr : op.addresses.data(),
         .values = values.data()});
}

void Stage::barrier() {
    for (unsigned warp = 0; warp < grid.shape.warps_per_block(); ++warp) {
        block->on_barrier_arrive({}, warp, grid.shape.lanes_of(warp), 0);
    }
    block->on_barrier_release(0);
}

void Stage::sync_warp(unsigned warp, LaneMask lanes) {
    block->on_warp_sync({}, warp, lanes, lanes, true);
}

std::vector<std::string> Stage::found() const {
    std::vector<std::string> names;
    for (const Finding& finding : checks->findings()) {
        names.push_back(std::string(name_of(finding.kind)) + (finding.variant.empty() ? "" : ".") +
                        finding.variant + "@" + std::to_string(finding.line.line));
    }
    return names;
}

std::string Stage::fact(const std::string& name) const {
    return checks->findings().at(0).facts.at(name);
}

events::Call Stage::next_call(StreamId stream) {
    return {.name = "call", .index = ++calls_, .lines = {{0, 99}}, .stream = stream};
}

} // namespace warpglass::checks::test
