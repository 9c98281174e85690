// The run that values and times come from. It never waits for a kernel where the program does not,
// since that would print output which the program loses, and hide its races with the host.
#include "core/probe/backend.h"
#include "core/probe/session.h"

namespace warpglass::probe {
namespace {

constexpr std::size_t most_timed_launches = 2000;

class UntouchedBackend final : public Backend {
public:
    explicit UntouchedBackend(Session& session) : session_(session) {}

    LaunchOutcome launch(const PendingLaunch& pending) override {
        Stopwatch watch{pending.launch.id};
        // Asking about the kernel loads it, which would otherwise count as its time.
        cudaFuncAttributes attributes;
        const bool timed =
            watches_.size() < most_timed_launches && !is_being_captured(pending.stream) &&
            WARPGLASS_NEXT(cudaFuncGetAttributes)(&attributes, pending.function) == cudaSuccess &&
            WARPGLASS_NEXT(cudaEventCreate)(&watch.start) == cudaSuccess &&
            WARPGLASS_NEXT(cudaEventCreate)(&watch.stop) == cudaSuccess &&
            WARPGLASS_NEXT(cudaEventRecord)(watch.start, pending.stream) == cudaSuccess;
        const cudaError_t returned = pending.start(pending.arguments);
        if (timed && returned == cudaSuccess &&
            WARPGLASS_NEXT(cudaEventRecord)(watch.stop, pending.stream) == cudaSuccess) {
            watches_.push_back(watch);
        }
        return {returned};
    }

    bool read(Address from, std::span<std::uint8_t> to) override { return read_from_gpu(from, to); }

    void release_device() override {
        for (const Stopwatch& watch : watches_) {
            float milliseconds = 0;
            if (WARPGLASS_NEXT(cudaEventSynchronize)(watch.stop) == cudaSuccess &&
                WARPGLASS_NEXT(cudaEventElapsedTime)(&milliseconds, watch.start, watch.stop) ==
                    cudaSuccess) {
                session_.journal().add(Entry::time, watch.launch, double{milliseconds});
            }
        }
        watches_.clear();
    }

private:
    struct Stopwatch {
        events::GridId launch = 0;
        cudaEvent_t start = nullptr;
        cudaEvent_t stop = nullptr;
    };

    Session& session_;
    std::vector<Stopwatch> watches_;
};

} // namespace

std::unique_ptr<Backend> make_untouched_backend(Session& session) {
    return std::make_unique<UntouchedBackend>(session);
}

bool read_from_gpu(Address from, std::span<std::uint8_t> to) {
    return WARPGLASS_NEXT(cudaDeviceSynchronize)() == cudaSuccess &&
           WARPGLASS_NEXT(cudaMemcpy)(to.data(), reinterpret_cast<const void*>(from), to.size(),
                                      cudaMemcpyDefault) == cudaSuccess;
}

bool is_being_captured(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return stream != nullptr &&
           WARPGLASS_NEXT(cudaStreamIsCapturing)(stream, &status) == cudaSuccess &&
           status != cudaStreamCaptureStatusNone;
}

} // namespace warpglass::probe
