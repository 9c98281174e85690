// Streams, events and waiting: the program's own ordering of its work.
#include "core/probe/api_scope.h"

using namespace warpglass;
using namespace warpglass::probe;
using Step = events::Synchronisation::Kind;

namespace {

// A wait that reports a kernel's fault has waited all the same.
template <typename Call>
cudaError_t observe_step(const char* name, Step step, cudaStream_t stream, cudaEvent_t event,
                         Call call) {
    const bool waits = step == Step::device || step == Step::stream || step == Step::event;
    return observe(
        name, waits ? ApiCall::Kind::sync : ApiCall::Kind::other, stream, [&](ApiScope& scope) {
            if (scope.returned(call()) || is_sticky(scope.call().error)) {
                scope.synchronised(step, event != nullptr ? scope.session().event_id(event) : 0);
            }
        });
}

template <typename Create>
cudaError_t observe_new_stream(const char* name, cudaStream_t* holder, unsigned flags,
                               Create create) {
    return observe(name, ApiCall::Kind::other, nullptr, [&](ApiScope& scope) {
        if (scope.returned(create())) {
            scope.set_stream(scope.session().stream_id(*holder, true));
            scope.synchronised((flags & cudaStreamNonBlocking) != 0 ? Step::new_unblocked_stream
                                                                    : Step::new_stream);
        }
    });
}

template <typename Create>
cudaError_t observe_new_event(const char* name, cudaEvent_t* holder, Create create) {
    return observe(name, ApiCall::Kind::other, nullptr, [&](ApiScope& scope) {
        if (scope.returned(create())) {
            static_cast<void>(scope.session().event_id(*holder, true));
        }
    });
}

// The checks hear one call at a time, so in a checked pass a host function runs here and now, once
// the stream's work is done. That is one of the orders that the program allows.
template <typename Enqueue, typename Run>
cudaError_t observe_callback(const char* name, cudaStream_t stream, Enqueue enqueue, Run run) {
    return observe(name, ApiCall::Kind::other, stream, [&](ApiScope& scope) {
        const Mode mode = scope.session().settings().mode;
        if (mode == Mode::untouched || (mode == Mode::traced && is_being_captured(stream))) {
            scope.returned(enqueue());
            return;
        }
        scope.synchronised(Step::enter_callback);
        if (mode == Mode::traced) {
            if (scope.returned(WARPGLASS_NEXT(cudaStreamSynchronize)(stream))) {
                run();
            }
        } else {
            scope.returned(enqueue());
        }
        scope.synchronised(Step::leave_callback);
    });
}

} // namespace

WARPGLASS_EXPORT cudaError_t cudaDeviceSynchronize() {
    return observe_step(__func__, Step::device, nullptr, nullptr,
                        WARPGLASS_NEXT(cudaDeviceSynchronize));
}

WARPGLASS_EXPORT cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return observe_step(__func__, Step::stream, stream, nullptr,
                        [&] { return WARPGLASS_NEXT(cudaStreamSynchronize)(stream); });
}

WARPGLASS_EXPORT cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return observe_step(__func__, Step::stream, stream, nullptr,
                        [&] { return WARPGLASS_NEXT(cudaStreamQuery)(stream); });
}

WARPGLASS_EXPORT cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return observe_step(__func__, Step::event, nullptr, event,
                        [&] { return WARPGLASS_NEXT(cudaEventSynchronize)(event); });
}

WARPGLASS_EXPORT cudaError_t cudaEventQuery(cudaEvent_t event) {
    return observe_step(__func__, Step::event, nullptr, event,
                        [&] { return WARPGLASS_NEXT(cudaEventQuery)(event); });
}

WARPGLASS_EXPORT cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return observe_step(__func__, Step::record_event, stream, event,
                        [&] { return WARPGLASS_NEXT(cudaEventRecord)(event, stream); });
}

WARPGLASS_EXPORT cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream,
                                                      unsigned flags) {
    return observe_step(__func__, Step::record_event, stream, event, [&] {
        return WARPGLASS_NEXT(cudaEventRecordWithFlags)(event, stream, flags);
    });
}

WARPGLASS_EXPORT cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                                 unsigned flags) {
    return observe_step(__func__, Step::wait_for_event, stream, event,
                        [&] { return WARPGLASS_NEXT(cudaStreamWaitEvent)(stream, event, flags); });
}

WARPGLASS_EXPORT cudaError_t cudaStreamCreate(cudaStream_t* holder) {
    return observe_new_stream(__func__, holder, 0,
                              [&] { return WARPGLASS_NEXT(cudaStreamCreate)(holder); });
}

WARPGLASS_EXPORT cudaError_t cudaStreamCreateWithFlags(cudaStream_t* holder, unsigned flags) {
    return observe_new_stream(__func__, holder, flags, [&] {
        return WARPGLASS_NEXT(cudaStreamCreateWithFlags)(holder, flags);
    });
}

WARPGLASS_EXPORT cudaError_t cudaStreamCreateWithPriority(cudaStream_t* holder, unsigned flags,
                                                          int priority) {
    return observe_new_stream(__func__, holder, flags, [&] {
        return WARPGLASS_NEXT(cudaStreamCreateWithPriority)(holder, flags, priority);
    });
}

WARPGLASS_EXPORT cudaError_t cudaEventCreate(cudaEvent_t* holder) {
    return observe_new_event(__func__, holder,
                             [&] { return WARPGLASS_NEXT(cudaEventCreate)(holder); });
}

WARPGLASS_EXPORT cudaError_t cudaEventCreateWithFlags(cudaEvent_t* holder, unsigned flags) {
    return observe_new_event(
        __func__, holder, [&] { return WARPGLASS_NEXT(cudaEventCreateWithFlags)(holder, flags); });
}

WARPGLASS_EXPORT cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function,
                                                void* data) {
    return observe_callback(
        __func__, stream,
        [&] { return WARPGLASS_NEXT(cudaLaunchHostFunc)(stream, function, data); },
        [&] { function(data); });
}

WARPGLASS_EXPORT cudaError_t cudaStreamAddCallback(cudaStream_t stream,
                                                   cudaStreamCallback_t function, void* data,
                                                   unsigned flags) {
    return observe_callback(
        __func__, stream,
        [&] { return WARPGLASS_NEXT(cudaStreamAddCallback)(stream, function, data, flags); },
        [&] { function(stream, cudaSuccess, data); });
}
