#include "app/gui/common/background.h"

#include "app/gui/common/text.h"

#include <utility>

namespace warpglass::gui {

Background::Background() {
    pool_.setMaxThreadCount(1);
}

Background::~Background() {
    stop_.request_stop();
    pool_.clear();
    pool_.waitForDone();
}

void Background::tell(const std::stop_token& stop, std::function<void()> news) {
    const auto unless_stopped = [stop, news = std::move(news)] {
        if (!stop.stop_requested()) {
            news();
        }
    };
    QMetaObject::invokeMethod(this, unless_stopped, Qt::QueuedConnection);
}

void Background::cancel() {
    stop_.request_stop();
    pool_.clear();
    set_busy(false);
}

void Background::begin(std::function<std::function<void()>(const std::stop_token&)> work) {
    std::exchange(stop_, {}).request_stop();
    pool_.clear();
    pool_.start([this, work = std::move(work), stop = stop_.get_token()] {
        std::function<void()> finish;
        try {
            finish = work(stop);
        } catch (const std::exception& error) {
            finish = [this, reason = message_text(error.what())] { emit failed(reason); };
        }
        tell(stop, [this, finish] {
            busy_ = false;
            finish();
            emit busy_changed();
        });
    });
    set_busy(true);
}

void Background::set_busy(bool busy) {
    if (std::exchange(busy_, busy) != busy) {
        emit busy_changed();
    }
}

} // namespace warpglass::gui
