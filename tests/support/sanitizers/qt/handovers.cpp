// The system's Qt is not instrumented, and locks with bare futexes. So ThreadSanitizer cannot see
// that a job starts after QThreadPool::start, or a queued call after it was posted, and takes all
// that they capture for raced. To suppress by Qt's frames would hide every race of the window's
// thread, which always has them on its stack. Instead the linker sends the three ways in which the
// window hands work over through here, where the order that Qt promises is told to the sanitizer.
//
// This file is not instrumented itself. The names are those of Qt 6.4.
#include <QObject>
#include <QThreadPool>

#include <sanitizer/tsan_interface.h>

#include <functional>
#include <utility>

namespace warpglass::test {
namespace {

using Slot = QtPrivate::QSlotObjectBase;

class PooledJob final : public QRunnable {
public:
    PooledJob(QThreadPool* pool, std::function<void()> work) : pool_(pool), work_(std::move(work)) {
        __tsan_release(this);
    }
    // Qt destroys a job before it starts the thread's next one, or counts the pool as done.
    ~PooledJob() override {
        __tsan_acquire(this);
        work_ = nullptr;
        __tsan_release(pool_);
    }

    void run() override {
        __tsan_acquire(this);
        __tsan_acquire(pool_);
        work_();
    }

private:
    QThreadPool* pool_;
    std::function<void()> work_;
};

class PostedCall final : public Slot {
public:
    explicit PostedCall(Slot* slot) : Slot(&perform), slot_(slot) { __tsan_release(this); }

private:
    // Either thread may be the one that destroys it.
    static void perform(int operation, Slot* base, QObject* receiver, void** arguments, bool*) {
        auto* self = static_cast<PostedCall*>(base);
        __tsan_acquire(self);
        if (operation == Call) {
            self->slot_->call(receiver, arguments);
            __tsan_release(self);
        } else if (operation == Destroy) {
            self->slot_->destroyIfLastRef();
            delete self;
        }
    }

    Slot* slot_;
};

} // namespace

#define START "_ZN11QThreadPool5startESt8functionIFvvEEi"
#define WAIT "_ZN11QThreadPool11waitForDoneEi"
#define INVOKE                                                                                     \
    "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTy" \
    "peEPv"

void told_start(QThreadPool*, std::function<void()>, int) asm("__wrap_" START);
bool told_wait(QThreadPool*, int) asm("__wrap_" WAIT);
bool real_wait(QThreadPool*, int) asm("__real_" WAIT);
bool told_invoke(QObject*, Slot*, Qt::ConnectionType, void*) asm("__wrap_" INVOKE);
bool real_invoke(QObject*, Slot*, Qt::ConnectionType, void*) asm("__real_" INVOKE);

void told_start(QThreadPool* pool, std::function<void()> work, int priority) {
    pool->start(new PooledJob(pool, std::move(work)), priority);
}

bool told_wait(QThreadPool* pool, int milliseconds) {
    const bool done = real_wait(pool, milliseconds);
    if (done) {
        __tsan_acquire(pool);
    }
    return done;
}

bool told_invoke(QObject* receiver, Slot* slot, Qt::ConnectionType type, void* result) {
    return real_invoke(receiver, new PostedCall(slot), type, result);
}

} // namespace warpglass::test

// These only pass over what the libraries themselves ask of the C library (malloc, memcpy, close),
// under locks that the sanitizer cannot see. Our own code is still checked when they call it.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_suppressions() {
    return "called_from_lib:libQt6Core.so\n"
           "called_from_lib:libQt6Gui.so\n" // it fills large pictures on a pool of its own
           "called_from_lib:libQt6XcbQpa.so\n"
           "called_from_lib:libxcb.so\n"
           "called_from_lib:libglib-2.0.so\n";
}
