// Crashes, the sanitizer's reports, and the end of the time limit. The handlers do far more than is
// safe in general. It works because the probe has its own heap, which the program's code never
// holds a lock on, and because the journal is already whole up to the last API call if it does not.
#include "core/probe/api_scope.h"

#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace warpglass::probe {
namespace {

constexpr std::chrono::milliseconds wait_for_lock{500};
constexpr unsigned seconds_for_last_words = 10;

struct FaultContext {
    bool is_write = false;
    bool is_stack_overflow = false;
};

FaultContext context_of([[maybe_unused]] const siginfo_t& info,
                        [[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
    constexpr Address page = 4096;
    constexpr greg_t write_bit = 2;
    const greg_t* registers = context.uc_mcontext.gregs;
    const Address address = address_of(info.si_addr);
    const auto stack_pointer = static_cast<Address>(registers[REG_RSP]);
    const auto frame_pointer = static_cast<Address>(registers[REG_RBP]);
    // A frame with a huge array reaches from the one far below the stack to the other within it.
    const Address frame_end =
        frame_pointer - stack_pointer < Address{1} << 36U ? frame_pointer : stack_pointer;
    return {(registers[REG_ERR] & write_bit) != 0, info.si_signo == SIGSEGV &&
                                                       address + page >= stack_pointer &&
                                                       address < frame_end + page};
#else
    return {};
#endif
}

void on_crash(int signal, siginfo_t* info, void* context) {
    Session& session = *running_session();
    alarm(seconds_for_last_words);
    const bool in_runtime = ApiScope::Inside::now();
    if (session.mutex().try_lock_for(wait_for_lock)) {
        const FaultContext fault = context_of(*info, *static_cast<ucontext_t*>(context));
        const std::string name = std::string("SIG") + sigabbrev_np(signal);
        const bool has_address = signal == SIGSEGV || signal == SIGBUS;
        session.launches().end_host_launch();
        session.on_host_fault(fault.is_stack_overflow ? "stack-overflow" : name.c_str(),
                              has_address ? address_of(info->si_addr) : 0, fault.is_write);
        if (!in_runtime) {
            session.before_runtime_goes();
        }
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

// In an API call, the simulator or the end of that call notices the time instead.
void on_time_up(int) {
    Session& session = *running_session();
    if (!ApiScope::Inside::now() && session.mutex().try_lock()) {
        const std::vector<SourceLine> lines = session.current_lines();
        session.end_program(
            {Ending::Kind::host_hang, "", lines.empty() ? SourceLine{} : lines.front()});
    }
}

void on_sanitizer_report(const char* what, Address address, bool is_write) {
    Session& session = *running_session();
    // The simulator's and the driver's own threads have no line of the learner's on their stacks.
    if (!ApiScope::Inside::now() && !session.current_lines().empty()) {
        const std::scoped_lock lock(session.mutex());
        session.on_host_fault(what, address, is_write);
    }
}

} // namespace

void watch_for_faults() {
    // A stack overflow leaves no room on the stack to handle it.
    alignas(64) static std::array<char, std::size_t{1} << 20U> spare_stack;
    const stack_t spare{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
    sigaltstack(&spare, nullptr);

    struct sigaction crash {};
    crash.sa_sigaction = on_crash;
    crash.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        sigaction(signal, &crash, nullptr);
    }
    std::signal(time_up_signal, on_time_up);
    hear_sanitizer(on_sanitizer_report);
}

} // namespace warpglass::probe
