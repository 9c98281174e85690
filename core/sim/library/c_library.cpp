// printf, assert, malloc and free.
#include "core/sim/library/device_library.h"
#include "core/sim/library/thread_call.h"

namespace warpglass::sim {
namespace {

std::uint64_t print_for_thread(const ThreadCall& call) {
    const auto format = call.argument<Address>(0);
    if (format == 0) {
        return ~std::uint64_t{0};
    }
    const Formatted formatted =
        format_text(call, call.read_text(format), call.argument<Address>(1));
    call.block().print(formatted.text);
    const Warp& warp = call.warp();
    if (call.block().observer() != nullptr && call.lane() == first_lane(warp.active())) {
        call.block().observer()->on_print(call.site(), warp.index(), warp.active());
    }
    return formatted.arguments;
}

std::string bracketed(Dim3 position) {
    return "[" + std::to_string(position.x) + "," + std::to_string(position.y) + "," +
           std::to_string(position.z) + "]";
}

// The first lane speaks for all that failed with it, since it ends the launch.
std::uint64_t fail_assertion(const ThreadCall& call) {
    Halt halt{call.fault(events::DeviceFault::Kind::assertion)};
    halt.fault.text = call.read_text(call.argument<Address>(0));
    const std::string place = call.read_text(call.argument<Address>(1)) + ":" +
                              std::to_string(call.argument<std::uint32_t>(2)) + ": " +
                              call.read_text(call.argument<Address>(3));
    const LaunchShape& shape = call.machine().grid.shape;
    for_each_lane(call.warp().active(), [&](unsigned lane) {
        halt.assertion +=
            place + ": block: " + bracketed(shape.grid.position_of(call.block().index())) +
            ", thread: " +
            bracketed(shape.block.position_of(call.warp().index() * warp_size + lane)) +
            " Assertion `" + halt.fault.text + "` failed.\n";
    });
    throw std::move(halt);
}

void tell_heap_call(const ThreadCall& call, bool is_free, Address address, std::uint64_t bytes) {
    if (events::DeviceObserver* observer = call.machine().setup.observer) {
        call.block().commit();
        observer->on_heap_call({call.thread(), call.site().line, is_free, address, bytes});
    }
}

} // namespace

Address allocate_on_heap(const ThreadCall& call, std::uint64_t bytes) {
    call.block().insist_on_turn();
    const Address address = call.machine().library.heap().allocate(bytes);
    tell_heap_call(call, false, address, bytes);
    return address;
}

void free_on_heap(const ThreadCall& call, Address address) {
    if (address != 0) {
        call.block().insist_on_turn();
        call.machine().library.heap().release(address);
        tell_heap_call(call, true, address, 0);
    }
}

std::vector<LibraryFunction> c_library_functions() {
    return {
        {"vprintf", 2, print_for_thread},
        {"__assertfail", 5, fail_assertion},
        {"malloc", 1,
         [](const ThreadCall& call) {
             return allocate_on_heap(call, call.argument<std::uint64_t>(0));
         }},
        {"free", 1,
         [](const ThreadCall& call) {
             free_on_heap(call, call.argument<Address>(0));
             return std::uint64_t{0};
         }},
    };
}

} // namespace warpglass::sim
