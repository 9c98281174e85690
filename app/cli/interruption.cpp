#include "app/cli/interruption.h"

#include <pthread.h>

namespace warpglass::cli {

Interruption::Interruption() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGQUIT);
    struct sigaction hangup {};
    if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) { // not nohup
        sigaddset(&signals_, SIGHUP);
    }
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    watcher_ = std::thread([this] {
        int signal = 0;
        sigwait(&signals_, &signal);
        if (!closing_) {
            received_ = signal;
            stop_.request_stop();
        }
    });
}

Interruption::~Interruption() {
    closing_ = true;
    pthread_kill(watcher_.native_handle(), SIGINT); // only to wake it
    watcher_.join();
    if (received_ != 0) {
        std::signal(received_, SIG_DFL);
        std::raise(received_);
    }
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
}

} // namespace warpglass::cli
