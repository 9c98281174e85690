// What a pointer that was handed to the runtime really points at.
#pragma once

#include "core/checks/context.h"

#include <optional>

namespace warpglass::checks {

struct Pointee {
    enum class Kind : std::uint8_t {
        null,
        device, // only kernels and copies can reach it
        either, // managed or pinned
        host,
        stray, // outside every buffer, but near `buffer`
        wild,
    };
    Kind kind = Kind::wild;
    Address address = 0;
    BufferId buffer = no_buffer;
    std::optional<events::HostObject> object; // of host memory, if the sanitizer knows it
};

[[nodiscard]] Pointee pointee_of(const Context& context, Address address);

// For `&pointer` written in place of `pointer`: the live buffer that the variable points to.
[[nodiscard]] BufferId buffer_behind(const Context& context, const Pointee& pointee);

[[nodiscard]] constexpr bool host_can_touch(BufferKind kind) {
    return kind == BufferKind::managed || kind == BufferKind::pinned;
}

// A 32-bit size that went negative, once it has been widened to size_t.
[[nodiscard]] constexpr bool is_negative_size(std::uint64_t bytes) {
    return static_cast<std::int64_t>(bytes) < 0;
}

} // namespace warpglass::checks
