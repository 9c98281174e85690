// What a stray access was meant for: out-of-bounds, misaligned-access, use-after-free,
// host-pointer-on-device, or an index that overflowed.
#pragma once

#include "core/checks/device/block_log.h"
#include "core/checks/device/report.h"

namespace warpglass::checks::device {

class AddressCheck {
public:
    AddressCheck(const Context& context, Report& report) : context_(context), report_(report) {}

    void before_launch(const events::HostLaunch& launch);
    // `warp` is numbered as in its launch; `start` is the address of the access's buffer.
    void on_stray(const ArrayAccess& access, std::uint64_t warp, Address start);
    void on_local_overrun(const LocalOverrun& overrun, std::uint64_t warp);
    // Whether the latest launch has had a finding here, which a fault would only repeat.
    [[nodiscard]] bool has_spoken() const { return has_spoken_; }

private:
    // A word among the launch's arguments, which may be a pointer.
    struct Argument {
        Address value = 0;
        std::size_t position = 0; // from 1
    };

    // These give null for memory that is no buffer, and not the host's. Kernels rightly use such
    // memory (string literals, tables of virtual functions), so only a fault can condemn it.
    Cause* judge_shared(const AccessHead& head, Address start);
    Cause* judge_global(const AccessHead& head);
    Cause* judge_unknown(const AccessHead& head);
    Cause* judge_wrapped_index(const AccessHead& head);
    Cause* judge_host_pointer(const AccessHead& head);
    Cause& misaligned(const AccessHead& head, Address start);
    Cause& outside(const AccessHead& head, Address start);

    const Context& context_;
    Report& report_;
    std::vector<Argument> arguments_;
    std::set<Address> unknown_pages_; // judged already
    bool has_spoken_ = false;
};

} // namespace warpglass::checks::device
