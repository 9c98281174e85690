// The probe's first and last moments: before the program's own initialisers, and after its last
// destructor.
#include "core/base/files.h"
#include "core/probe/api_scope.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpglass::probe {
namespace {

Session* the_session = nullptr;
pid_t the_process = 0;

void wait_for_go(const std::filesystem::path& lifeline) {
    // Opened without blocking, so that a runner which has already gone reads as the end.
    const int end = open(lifeline.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    fcntl(end, F_SETFL, 0);
    char go = 0;
    if (read(end, &go, 1) != 1) {
        _exit(EXIT_FAILURE);
    }
    fcntl(end, F_SETOWN, getpid());
    fcntl(end, F_SETSIG, SIGKILL);
    fcntl(end, F_SETFL, O_ASYNC);
}

// As on a terminal, so that a crash loses no finished line.
void buffer_output_by_line() {
    static std::array<char, 4096> buffer;
    std::setvbuf(stdout, buffer.data(), _IOLBF, buffer.size());
}

void start_probe() {
    const char* folder_name = std::getenv(folder_variable);
    if (folder_name == nullptr) {
        return;
    }
    try {
        const std::filesystem::path folder = folder_name;
        // A program of plain C++ files may have no runtime at all.
        if (std::getenv(warm_variable) != nullptr && WARPGLASS_NEXT(cudaFree) != nullptr) {
            WARPGLASS_NEXT(cudaFree)(nullptr);
        }
        // What the program starts in turn, such as system("pause"), is none of our business.
        for (const char* variable : {"LD_PRELOAD", folder_variable, warm_variable}) {
            unsetenv(variable);
        }
        const rlimit no_core_file{0, 0};
        setrlimit(RLIMIT_CORE, &no_core_file);
        wait_for_go(folder / "lifeline");

        auto settings = wire::decode<Settings>(read_file(folder / "settings"));
        for (const Assignment& assignment : settings.assignments) {
            std::memcpy(reinterpret_cast<void*>(program_base() + assignment.address),
                        &assignment.bits, assignment.bytes);
        }
        buffer_output_by_line();
        the_process = getpid();
        the_session = new Session(std::move(settings), folder);
        watch_for_faults();
        errno = 0;
    } catch (const std::exception& error) {
        fail_probe(error);
    }
}

using MainFunction = int (*)(int, char**, char**);

__attribute__((destructor)) void stop_probe() {
    if (the_session != nullptr && getpid() == the_process) {
        the_session->on_program_exit();
    }
}

} // namespace

Session* running_session() {
    return the_session;
}

} // namespace warpglass::probe

// The C library calls the program's initialisers from here, and every library is ready by now: a
// constructor of ours might run before the runtime's own, or before this library's static objects.
WARPGLASS_EXPORT int __libc_start_main(warpglass::probe::MainFunction main, int count,
                                       char** arguments, void (*init)(), void (*fini)(),
                                       void (*loader_fini)(), void* stack_end) {
    warpglass::probe::start_probe();
    return WARPGLASS_NEXT(__libc_start_main)(main, count, arguments, init, fini, loader_fini,
                                             stack_end);
}
