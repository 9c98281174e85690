#include "app/gui/state/run_queue.h"

#include "app/gui/common/text.h"

#include "core/base/errors.h"

namespace warpglass::gui {

RunQueue::RunQueue() : worker_([this](const std::stop_token& closing) { serve(closing); }) {}

RunQueue::~RunQueue() {
    abandon();
}

void RunQueue::start(RequestMaker make_request, Finisher finish) {
    abandon();
    stop_ = {};
    busy_ = true;
    const std::scoped_lock lock(mutex_);
    waiting_ = Job{std::move(make_request), std::move(finish), stop_.get_token(), newest_};
    wake_.notify_one();
}

void RunQueue::stop() {
    stop_.request_stop();
}

void RunQueue::abandon() {
    ++newest_;
    busy_ = false;
    stop_.request_stop();
    const std::scoped_lock lock(mutex_);
    waiting_.reset();
}

void RunQueue::serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, closing, [this] { return waiting_.has_value(); })) {
        const Job job = *std::exchange(waiting_, std::nullopt);
        lock.unlock();
        perform(job);
        lock.lock();
    }
}

void RunQueue::perform(const Job& job) {
    const auto fail = [&](RunFailure::Kind kind, const std::exception& error) {
        deliver(job, [this, failure = RunFailure{kind, message_text(error.what())}] {
            busy_ = false;
            emit failed(failure);
        });
    };
    run::Listener listener;
    listener.on_progress = [&](const run::Progress& progress) {
        deliver(job, [this, progress] { emit progressed(progress); });
    };
    listener.on_first_picture = [&](const Recording& recording) {
        deliver(job, [this, copy = std::make_shared<const Recording>(recording)] {
            emit first_picture(copy);
        });
    };
    try {
        const auto recording = std::make_shared<Recording>(
            runner_.run(job.make_request(job.stop), job.stop, listener));
        if (job.finish) {
            job.finish(*recording);
        }
        deliver(job, [this, recording] {
            busy_ = false;
            emit finished(recording);
        });
    } catch (const InputError& error) {
        fail(RunFailure::Kind::bad_input, error);
    } catch (const Unavailable& error) {
        fail(RunFailure::Kind::unavailable, error);
    } catch (const std::exception& error) {
        fail(RunFailure::Kind::our_bug, error);
    }
}

void RunQueue::deliver(const Job& job, std::function<void()> news) {
    const auto if_newest = [this, number = job.number, news = std::move(news)] {
        if (number == newest_) {
            news();
        }
    };
    QMetaObject::invokeMethod(this, if_newest, Qt::QueuedConnection);
}

} // namespace warpglass::gui
