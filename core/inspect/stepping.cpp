#include "core/inspect/stepping.h"

#include <algorithm>

namespace warpglass::inspect {
namespace {

bool has_ticks(const Launch& launch) {
    return !launch.trace.records.empty() || !launch.trace.steps.empty();
}

bool is_stop(const LaunchOrder& order, std::size_t index, Stride stride) {
    const std::vector<Tick>& ticks = order.ticks();
    if (stride == Stride::line || index + 1 == ticks.size()) {
        return true;
    }
    const Tick& tick = ticks[index];
    const Tick& next = ticks[index + 1];
    return tick.epoch != next.epoch ||
           (stride == Stride::warp ? tick.warp != next.warp
                                   : order.block_of(tick) != order.block_of(next));
}

// Looks for the next stop in one direction.
class Stepper {
public:
    Stepper(const Timeline& timeline, Stride stride, const std::optional<Attention>& attention,
            int direction)
        : timeline_(timeline), recording_(timeline.recording()), stride_(stride),
          attention_(attention), direction_(direction) {}

    // The first stop from tick `from` on, which may lie just outside the launch.
    [[nodiscard]] std::optional<Moment> in_launch(LaunchId id, std::int64_t from) const {
        if (stride_ == Stride::call || !has_ticks(recording_.launches[id])) {
            return std::nullopt;
        }
        const auto order = timeline_.order(id);
        const auto count = static_cast<std::int64_t>(order->ticks().size());
        from = direction_ < 0 ? std::min(from, count - 1) : from;
        for (std::int64_t at = followed_tick(id, *order, from).value_or(from);
             at >= 0 && at < count; at += direction_) {
            if (is_stop(*order, at, stride_)) {
                return Moment{timeline_.call_of(id), id, static_cast<std::uint32_t>(at)};
            }
        }
        return std::nullopt;
    }

    // In the launches of one call, from this one on.
    [[nodiscard]] std::optional<Moment> in_family(std::uint32_t call, std::int64_t id) const {
        for (; id >= 0 && id < std::ssize(recording_.launches) && timeline_.call_of(id) == call;
             id += direction_) {
            if (const auto found = in_launch(id, direction_ > 0 ? 0 : last_tick)) {
                return found;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Moment> in_call(std::uint32_t call) const {
        std::optional<std::int64_t> start;
        if (call >= recording_.calls.size() || recording_.calls[call].launch) {
            for (LaunchId id = 0; id < recording_.launches.size(); ++id) {
                if (timeline_.call_of(id) == call && (!start || direction_ < 0)) {
                    start = id;
                }
            }
        }
        return start ? in_family(call, *start) : std::nullopt;
    }

    [[nodiscard]] std::optional<Moment> beside(const Moment& moment, LaunchId launch) const {
        const auto found = in_launch(launch, std::int64_t{moment.tick} + direction_);
        return found ? found : in_family(moment.call, std::int64_t{launch} + direction_);
    }

private:
    static constexpr std::int64_t last_tick = 0xffffffffU;

    [[nodiscard]] std::optional<std::int64_t> followed_tick(LaunchId id, const LaunchOrder& order,
                                                            std::int64_t from) const {
        if (stride_ != Stride::line || !attention_ || !attention_->thread ||
            attention_->launch != id) {
            return std::nullopt;
        }
        const auto own =
            order.ticks_of(recording_.launches[id].shape.warp_number(*attention_->thread));
        const auto next =
            std::lower_bound(own.begin(), own.end(), direction_ > 0 ? from : from + 1);
        if (direction_ > 0 ? next == own.end() : next == own.begin()) {
            return std::nullopt;
        }
        return *(direction_ > 0 ? next : next - 1);
    }

    const Timeline& timeline_;
    const Recording& recording_;
    Stride stride_;
    const std::optional<Attention>& attention_;
    int direction_;
};

std::optional<Moment> forward_from_call(const Timeline& timeline, const Stepper& stepper,
                                        std::uint32_t first) {
    const std::vector<ApiCall>& calls = timeline.recording().calls;
    for (std::uint32_t call = first; call <= calls.size(); ++call) {
        if (const auto inside = stepper.in_call(call)) {
            return inside;
        }
        if (call < calls.size() && is_worth_a_stop(calls[call])) {
            return Moment{call};
        }
    }
    return std::nullopt;
}

} // namespace

bool is_worth_a_stop(const ApiCall& call) {
    return call.kind != ApiCall::Kind::other || call.error != CudaError::success;
}

std::optional<Moment> first_moment(const Timeline& timeline) {
    return forward_from_call(timeline, Stepper(timeline, Stride::line, std::nullopt, 1), 0);
}

std::optional<Moment> step_forward(const Timeline& timeline, const std::optional<Moment>& from,
                                   Stride stride, const std::optional<Attention>& attention) {
    const Stepper stepper(timeline, stride, attention, 1);
    if (!from) {
        const bool has_launch =
            attention && attention->launch < timeline.recording().launches.size();
        const auto inside = has_launch ? stepper.in_launch(attention->launch, 0) : std::nullopt;
        return inside ? inside : forward_from_call(timeline, stepper, 0);
    }
    if (!from->launch) {
        return forward_from_call(timeline, stepper, from->call + 1);
    }
    if (const auto inside = stepper.beside(*from, *from->launch)) {
        return inside;
    }
    return timeline.holds({from->call}) ? std::optional(Moment{from->call}) : std::nullopt;
}

std::optional<Moment> step_back(const Timeline& timeline, const std::optional<Moment>& from,
                                Stride stride, const std::optional<Attention>& attention) {
    const std::vector<ApiCall>& calls = timeline.recording().calls;
    const Stepper stepper(timeline, stride, attention, -1);
    const Moment start = from.value_or(Moment{static_cast<std::uint32_t>(calls.size())});
    if (const auto inside =
            start.launch ? stepper.beside(start, *start.launch) : stepper.in_call(start.call)) {
        return inside;
    }
    for (std::uint32_t call = start.call; call-- > 0;) {
        if (is_worth_a_stop(calls[call])) {
            return Moment{call};
        }
    }
    return from;
}

} // namespace warpglass::inspect
