#include "core/sim/library/library_call.h"

#include "core/ptx/names.h"
#include "core/sim/library/thread_call.h"

namespace warpglass::sim {
namespace {

constexpr std::string_view runtime_prefix = "__cudaCDP2";

const std::vector<LibraryFunction>& library_functions() {
    // Never destroyed: the program's own static objects may launch kernels while it exits.
    static const auto* functions = [] {
        auto* all = new std::vector(c_library_functions());
        const std::vector<LibraryFunction> more = device_runtime_functions();
        all->insert(all->end(), more.begin(), more.end());
        return all;
    }();
    return *functions;
}

std::string_view without_stream_suffix(std::string_view symbol) {
    constexpr std::string_view suffix = "_ptsz";
    return symbol.ends_with(suffix) ? symbol.substr(0, symbol.size() - suffix.size()) : symbol;
}

const Op* call_library(const Op* op, Warp& warp) {
    const LibraryFunction& function = library_functions()[op->mode];
    for_each_lane(warp.active(), [&](unsigned lane) {
        const ThreadCall call(op, warp, lane);
        call.set_result(function.run(call));
    });
    return op + 1;
}

} // namespace

std::optional<std::uint32_t> library_function_index(std::string_view symbol,
                                                    std::size_t arguments) {
    const std::vector<LibraryFunction>& functions = library_functions();
    for (std::uint32_t index = 0; index < functions.size(); ++index) {
        if (functions[index].symbol == without_stream_suffix(symbol) &&
            functions[index].arguments == arguments) {
            return index;
        }
    }
    return std::nullopt;
}

std::string library_function_title(std::string_view symbol) {
    if (symbol.starts_with(runtime_prefix)) {
        return "cuda" + std::string(without_stream_suffix(symbol.substr(runtime_prefix.size())));
    }
    return ptx::kernel_name(symbol);
}

Handler library_call_handler() {
    return call_library;
}

} // namespace warpglass::sim
