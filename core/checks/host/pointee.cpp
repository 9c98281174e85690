#include "core/checks/host/pointee.h"

namespace warpglass::checks {
namespace {

// Linux maps nothing this low, so these are a null pointer plus an index.
constexpr Address null_reach = 0x10000;

// Memory that was only registered goes back to being the host's, and a real driver gives the
// addresses of freed buffers back to the system.
bool is_the_hosts_again(const Context& context, const Buffer& buffer, Address address) {
    return buffer.freed && (buffer.kind == BufferKind::pinned || context.engine == Engine::gpu) &&
           context.host_memory.is_mapped(address);
}

} // namespace

Pointee pointee_of(const Context& context, Address address) {
    using Kind = Pointee::Kind;
    if (address < null_reach) {
        return {Kind::null, address};
    }
    const BufferId id = context.buffers.containing(address);
    if (id != no_buffer && !is_the_hosts_again(context, context.buffers[id], address)) {
        return {host_can_touch(context.buffers[id].kind) ? Kind::either : Kind::device, address,
                id};
    }
    if (context.host_memory.is_mapped(address)) {
        return {Kind::host, address, no_buffer, context.host_memory.locate(address)};
    }
    const BufferId near = context.buffers.nearest(address);
    return {near == no_buffer ? Kind::wild : Kind::stray, address, near};
}

BufferId buffer_behind(const Context& context, const Pointee& pointee) {
    if (pointee.kind != Pointee::Kind::host || pointee.address % alignof(Address) != 0) {
        return no_buffer;
    }
    const Address held = *reinterpret_cast<const volatile Address*>(pointee.address);
    const BufferId id = context.buffers.containing(held);
    return id != no_buffer && !context.buffers[id].freed ? id : no_buffer;
}

} // namespace warpglass::checks
