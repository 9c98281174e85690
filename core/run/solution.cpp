#include "core/run/solution.h"

#include "core/run/pass.h"
#include "core/run/profiles.h"
#include "core/run/settings.h"

namespace warpglass::run {

std::vector<SolutionLaunch> solution_launches(const compile::Toolkit& toolkit,
                                              const Request& request, unsigned architecture,
                                              const std::stop_token& stop) {
    const source::Program& solution = *request.solution;
    const compile::Build build =
        compile::build(toolkit, solution, {architecture, BuildKind::optimised}, stop);
    std::vector<SolutionLaunch> launches;
    if (build.succeeded()) {
        probe::Settings shapes = settings_for(solution, build);
        shapes.mode = probe::Mode::shapes_only;
        shapes.device = load_profile(request.device);
        shapes.records = false;
        Pass pass(pass_command(toolkit, build, solution, {}, shapes.mode));
        pass.start(shapes);
        for (const Launch& launch :
             pass.finish(request.limits, stop, nullptr, [](const events::Progress&) {}).launches) {
            launches.push_back({launch.kernel, launch.shape});
        }
    }
    return launches;
}

} // namespace warpglass::run
