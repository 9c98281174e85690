#include "core/sim/library/thread_call.h"

#include "core/sim/instructions/access.h"

namespace warpglass::sim {

Address ThreadCall::place_of(unsigned slot) const {
    return stack_base + warp_.frames[lane_] + op_->frame + slot * argument_room(1);
}

// Null for a stray near a shared array.
std::uint8_t* ThreadCall::byte_at(Address address, Region*& region) const {
    const Area area = locate(warp_, address);
    region = area.region;
    address -= area.window;
    if (address - area.begin < area.bytes) {
        return area.kind == Area::Kind::stack ? warp_.local.byte(lane_, address - area.begin)
                                              : area.base() + address;
    }
    if (area.kind == Area::Kind::memory) {
        return nullptr;
    }
    events::DeviceFault wild = fault(events::DeviceFault::Kind::illegal_address);
    wild.address = address;
    throw Halt{std::move(wild)};
}

void ThreadCall::read_bytes(Address address, std::span<std::uint8_t> to) const {
    Overlay* overlay = block().overlay();
    for (std::uint8_t& byte : to) {
        Region* region = nullptr;
        const std::uint8_t* host = byte_at(address++, region);
        if (region != nullptr && overlay != nullptr && overlay->note_load(*region)) {
            overlay->read(host, 1, &byte);
        } else {
            byte = host != nullptr ? *host : 0;
        }
    }
}

void ThreadCall::write_bytes(Address address, std::span<const std::uint8_t> from) const {
    for (const std::uint8_t byte : from) {
        Region* region = nullptr;
        std::uint8_t* host = byte_at(address++, region);
        if (region != nullptr) {
            block().insist_on_turn();
        }
        if (host != nullptr) {
            *host = byte;
        }
    }
}

std::string ThreadCall::read_text(Address address, std::size_t most) const {
    std::string text;
    while (text.size() < most) {
        const char next = read<char>(address++);
        if (next == '\0') {
            break;
        }
        text += next;
    }
    return text;
}

} // namespace warpglass::sim
