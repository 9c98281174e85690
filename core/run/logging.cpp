#include "core/run/logging.h"

#include "core/base/files.h"

#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace warpglass::run {

void start_logging(bool verbose) {
    constexpr std::size_t file_bytes = std::size_t{1} << 20U;
    constexpr std::size_t old_files = 3;
    const auto logger = std::make_shared<spdlog::logger>("warpglass");
    if (verbose) {
        logger->sinks().push_back(std::make_shared<spdlog::sinks::stderr_sink_mt>());
    }
    try {
        logger->sinks().push_back(std::make_shared<spdlog::sinks::rotating_file_sink_mt>(
            (state_folder() / "warpglass.log").string(), file_bytes, old_files));
    } catch (
        const spdlog::spdlog_ex& error) { // a home that cannot be written is no reason not to run
        logger->warn("there is no log file: {}", error.what());
    }
    logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %P %l: %v");
    logger->set_level(spdlog::level::debug);
    logger->flush_on(spdlog::level::debug);
    spdlog::set_default_logger(logger);
}

} // namespace warpglass::run
