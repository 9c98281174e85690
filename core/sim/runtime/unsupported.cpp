#include "core/sim/runtime/unsupported.h"

#include "core/sim/runtime/context.h"

#include <array>
#include <string>

namespace warpglass::sim::runtime {
namespace {

struct Feature {
    std::string_view part_of_name;
    std::string_view description;
};

// The first that matches wins.
constexpr auto features = std::to_array<Feature>({
    {"Graphics", "graphics interoperability"},
    {"GL", "graphics interoperability"},
    {"VDPAU", "graphics interoperability"},
    {"Graph", "CUDA graphs"},
    {"Capture", "CUDA graphs"},
    {"UserObject", "CUDA graphs"},
    {"Texture", "textures"},
    {"ChannelDesc", "textures"},
    {"Surface", "surfaces"},
    {"Array", "CUDA arrays and textures"},
    {"Cluster", "thread block clusters"},
    {"DriverEntryPoint", "the driver API"},
    {"ExportTable", "the driver API"},
    {"ProcAddress", "the driver API"},
    {"FuncBySymbol", "the driver API"},
    {"Library", "loading device code at run time"},
    {"Ipc", "memory shared between processes"},
    {"External", "memory shared with other APIs"},
    {"MultiDevice", "several GPUs"},
    {"P2P", "several GPUs"},
});

} // namespace

void stop_at_unsupported_call(std::string_view function) {
    const std::string name(function);
    for (const Feature& feature : features) {
        if (function.find(feature.part_of_name) != std::string_view::npos) {
            Context::get().stop({std::string(feature.description) + " (" + name + ")"});
        }
    }
    Context::get().stop({"the runtime function " + name});
}

} // namespace warpglass::sim::runtime
