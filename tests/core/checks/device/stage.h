// Plays both the probe and an engine, so that a test can tell the checks what a kernel did.
#pragma once

#include "core/checks/device/device_checks.h"

#include <functional>
#include <gmock/gmock.h>

namespace warpglass::checks::test {

// One instruction of a warp. Only a test with PTX needs to give its site.
struct Op {
    std::uint32_t line = 1;
    Address base = 0;
    std::int64_t stride = 4;
    LaneMask lanes = all_lanes;
    unsigned warp = 0;
    std::uint8_t size = 4;
    std::optional<std::uint8_t> value; // of every byte; by default they differ between threads
    std::vector<Address> addresses;
    std::optional<std::uint32_t> site;
};

class Stage : public testing::Test, public events::HostMemory {
public:
    static constexpr Address tile = 0x1000; // a shared array of 64 floats
    static constexpr Address host_data = 0x5500000000;

    explicit Stage(BuildKind build = BuildKind::optimised) { restart(build); }

    void restart(BuildKind build, std::uint64_t detail_bytes = std::uint64_t{64} << 20U);
    Address allocate(const std::string& name, std::uint64_t floats, bool filled = true);
    void copy_back(Address start, std::uint64_t floats);
    void synchronise(events::Synchronisation::Kind kind, StreamId stream);

    // Tells `body` for each block, with a commit after every `blocks_per_commit`.
    void launch(std::uint32_t blocks, std::uint32_t threads,
                const std::function<void(std::uint32_t)>& body, StreamId stream = 0);
    void begin_launch(StreamId stream = 0);
    void begin_grid(std::uint32_t blocks, std::uint32_t threads, events::GridId id);
    void run_block(std::uint32_t number, const std::function<void(std::uint32_t)>& body);
    void end_grid(bool whole = true);

    void read(const Op& op) { access(op, AccessKind::read); }
    void write(const Op& op) { access(op, AccessKind::write); }
    void atomic(const Op& op) { access(op, AccessKind::atomic); }
    void access(const Op& op, AccessKind kind);
    void barrier();
    void sync_warp(unsigned warp, LaneMask lanes);

    // "race.block@3", for each finding.
    [[nodiscard]] std::vector<std::string> found() const;
    [[nodiscard]] std::string fact(const std::string& name) const;

    [[nodiscard]] bool is_mapped(Address address) const override {
        return address - host_data < 4096;
    }
    [[nodiscard]] std::optional<events::HostObject> locate(Address) const override { return {}; }
    void poison(Address, std::uint64_t) override {}
    void unpoison(Address, std::uint64_t) override {}

    events::BufferTable buffers;
    DeviceProfile profile{.threads_per_block = 1024,
                          .max_block = {1024, 1024, 64},
                          .max_grid = {65535, 65535, 65535}};
    std::vector<std::string> ptx;
    std::unique_ptr<DeviceChecks> checks;
    std::unique_ptr<events::BlockObserver> block;
    events::Grid grid;
    events::GridId grids = 0;
    std::vector<Bytes> arguments;
    std::uint32_t blocks_per_commit = 1;

private:
    events::Call next_call(StreamId stream = 0);

    std::uint32_t calls_ = 0;
    std::uint8_t stamp_ = 0;
};

} // namespace warpglass::checks::test
