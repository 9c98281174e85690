#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/base/errors.h"
#include "core/run/logging.h"

#include <filesystem>

namespace warpglass::cli {
namespace {

int dispatch(const Invocation& invocation) {
    if (const auto* help = std::get_if<PrintText>(&invocation.command)) {
        print(help->text);
        return 0;
    }
    run::start_logging(invocation.verbose);
    if (const auto* options = std::get_if<RunOptions>(&invocation.command)) {
        return run_command(*options);
    }
    if (const auto* options = std::get_if<OpenOptions>(&invocation.command)) {
        return open_command(*options, invocation.verbose);
    }
    if (const auto* options = std::get_if<LessonsOptions>(&invocation.command)) {
        return lessons_command(*options);
    }
    return doctor_command();
}

} // namespace
} // namespace warpglass::cli

int main(int count, char** arguments) {
    using namespace warpglass;
    try {
        return cli::dispatch(cli::parse_arguments({arguments + 1, arguments + count}));
    } catch (const InputError& error) {
        cli::complain(error.what());
        return 2;
    } catch (const std::filesystem::filesystem_error& error) {
        cli::complain(error.what());
        return 2;
    } catch (const Unavailable& error) {
        cli::complain(error.what());
        return 3;
    } catch (const std::exception& error) {
        cli::complain(std::string("this is a fault in Warpglass, not in your program: ") +
                      error.what());
        return 3;
    }
}
