// Copies and fills with a wrong pointer, direction or size. Each is judged by what its pointers
// point at, not by its error code: the runtime accepts some wrong ones and crashes on others.
#include "core/checks/host/each_check.h"
#include "core/checks/host/pointee.h"

#include <set>

namespace warpglass::checks {
namespace {

// One end of a copy, or the target of a fill.
struct CopyEnd {
    enum class Claim : std::uint8_t { host, device, none };

    events::Region region;
    Pointee pointee;
    Claim claim = Claim::none;
    bool is_target = false;

    [[nodiscard]] bool is_host_for_device() const {
        return claim == Claim::device && pointee.kind == Pointee::Kind::host;
    }
    [[nodiscard]] bool is_device_for_host() const {
        return claim == Claim::host && pointee.kind == Pointee::Kind::device;
    }
};

CopyEnd::Claim claim_of(events::Direction direction, events::Direction makes_it_device) {
    if (direction == events::Direction::inferred) {
        return CopyEnd::Claim::none;
    }
    return direction == makes_it_device || direction == events::Direction::on_device
               ? CopyEnd::Claim::device
               : CopyEnd::Claim::host;
}

std::string direction_constant(bool from_device, bool to_device) {
    return std::string("cudaMemcpy") + (from_device ? "Device" : "Host") + "To" +
           (to_device ? "Device" : "Host");
}

class CopyCheck final : public HostCheck {
public:
    using HostCheck::HostCheck;

    void on_launch(const events::Call&, const events::HostLaunch&,
                   const events::LaunchEffects& effects) override {
        holding_results_.insert(effects.written.begin(), effects.written.end());
    }

    void before_copy(const events::Call& call, const events::Copy& copy) override {
        if (copy.to.span() == 0) {
            return;
        }
        const CopyEnd to{copy.to, pointee_of(context_, copy.to.start),
                         claim_of(copy.direction, events::Direction::to_device), true};
        const CopyEnd from{copy.from, pointee_of(context_, copy.from.start),
                           claim_of(copy.direction, events::Direction::to_host), false};
        for (const auto& finding :
             {judge_pointer(call, to), judge_pointer(call, from), judge_direction(call, to, from),
              judge_size(call, to), judge_size(call, from), judge_host_size(call, to),
              judge_host_size(call, from)}) {
            if (finding) {
                report_.add(*finding);
                return;
            }
        }
    }

    void on_fill(const events::Call& call, const events::Fill& fill) override {
        if (fill.to.span() == 0) {
            return;
        }
        const CopyEnd to{fill.to, pointee_of(context_, fill.to.start), CopyEnd::Claim::device,
                         true};
        if (auto bad_pointer = judge_pointer(call, to)) {
            report_.add(std::move(*bad_pointer));
        } else if (to.is_host_for_device()) {
            report_.add(about(call, to, "fill-host"));
        } else if (auto bad_size = judge_size(call, to)) {
            report_.add(std::move(*bad_size));
        }
    }

private:
    [[nodiscard]] Finding about(const events::Call& call, const CopyEnd& end, std::string variant,
                                FindingKind kind = FindingKind::bad_copy) const {
        Finding finding = finding_at(call, kind, std::move(variant));
        finding.facts["end"] = end.is_target ? "destination" : "source";
        finding.facts["verb"] = end.is_target ? "writes" : "reads";
        finding.facts["bytes"] = std::to_string(end.region.span());
        if (end.pointee.buffer != no_buffer) {
            concern_buffer(finding, end.pointee.buffer, context_.buffers[end.pointee.buffer]);
        } else if (end.pointee.object) {
            concern_object(finding, *end.pointee.object);
        }
        return finding;
    }

    [[nodiscard]] std::optional<Finding> judge_pointer(const events::Call& call,
                                                       const CopyEnd& end) const {
        const Pointee& pointee = end.pointee;
        const bool names_symbol =
            call.name.find(end.is_target ? "ToSymbol" : "FromSymbol") != std::string::npos;
        if (names_symbol && !is_variable(pointee.buffer)) {
            return about(call, end, "not-a-symbol");
        }
        switch (pointee.kind) {
        case Pointee::Kind::null:
            return about(call, end, "null");
        case Pointee::Kind::wild:
            return about(call, end, "wild");
        case Pointee::Kind::stray:
            return about(call, end, "outside");
        case Pointee::Kind::host:
            return judge_host_pointer(call, end);
        default:
            break;
        }
        if (context_.buffers[pointee.buffer].freed) {
            return about(call, end, "call", FindingKind::use_after_free);
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Finding> judge_host_pointer(const events::Call& call,
                                                            const CopyEnd& end) const {
        if (end.pointee.object && end.pointee.object->freed) {
            return about(call, end, "call-host", FindingKind::use_after_free);
        }
        const BufferId meant =
            end.is_host_for_device() ? buffer_behind(context_, end.pointee) : no_buffer;
        if (meant == no_buffer) {
            return std::nullopt;
        }
        Finding finding = about(call, end, "pointer-address");
        concern_buffer(finding, meant, context_.buffers[meant]);
        return finding;
    }

    [[nodiscard]] std::optional<Finding>
    judge_direction(const events::Call& call, const CopyEnd& to, const CopyEnd& from) const {
        const bool to_is_wrong = to.is_host_for_device() || to.is_device_for_host();
        const bool from_is_wrong = from.is_host_for_device() || from.is_device_for_host();
        if (!to_is_wrong && !from_is_wrong) {
            return std::nullopt;
        }
        const bool to_device = to.pointee.kind == Pointee::Kind::device;
        const bool from_device = from.pointee.kind == Pointee::Kind::device;
        const CopyEnd& wrong = to_is_wrong ? to : from;
        Finding finding =
            about(call, wrong, wrong.is_host_for_device() ? "host-end" : "device-end");
        if (to_is_wrong && from_is_wrong && to_device != from_device) {
            // Either the pointers or the constant are the wrong way round. Results are more
            // likely on their way out, and anything else on its way in.
            const CopyEnd& on_device = to_device ? to : from;
            const bool meant_to_host = holding_results_.contains(on_device.pointee.buffer);
            finding = about(call, on_device, meant_to_host == to_device ? "swapped" : "direction");
        }
        if (to_device && from_device) {
            finding.severity = Severity::warning; // today's runtimes copy all the same
        }
        finding.facts["claimed"] = direction_constant(from.claim == CopyEnd::Claim::device,
                                                      to.claim == CopyEnd::Claim::device);
        finding.facts["fitting"] = direction_constant(from_device, to_device);
        return finding;
    }

    [[nodiscard]] std::optional<Finding> judge_size(const events::Call& call,
                                                    const CopyEnd& end) const {
        const events::Region& region = end.region;
        if (is_negative_size(region.width)) {
            Finding finding = about(call, end, "negative-size", FindingKind::integer_overflow);
            finding.facts["value"] = std::to_string(static_cast<std::int64_t>(region.width));
            return finding;
        }
        if (region.rows > 1 && region.width > region.pitch) {
            Finding finding = about(call, end, "pitch");
            finding.facts["width"] = std::to_string(region.width);
            finding.facts["pitch"] = std::to_string(region.pitch);
            return finding;
        }
        if (end.pointee.buffer == no_buffer) {
            return std::nullopt;
        }
        const Buffer& buffer = context_.buffers[end.pointee.buffer];
        const std::uint64_t offset = region.start - buffer.address;
        if (region.span() <= buffer.bytes - offset) {
            return std::nullopt;
        }
        Finding finding = about(call, end, "too-large");
        finding.facts["room"] = std::to_string(buffer.bytes - offset);
        if (offset != 0) {
            finding.facts["offset"] = std::to_string(offset);
        } else if (region.span() == buffer.bytes * buffer.element.size) {
            finding.variant = "sizeof-twice";
        }
        return finding;
    }

    [[nodiscard]] std::optional<Finding> judge_host_size(const events::Call& call,
                                                         const CopyEnd& end) const {
        const auto& object = end.pointee.object;
        if (!object || end.region.start < object->start ||
            end.region.start + end.region.span() <= object->start + object->bytes) {
            return std::nullopt;
        }
        return about(call, end, "host-too-small");
    }

    [[nodiscard]] bool is_variable(BufferId id) const {
        return id != no_buffer && (context_.buffers[id].kind == BufferKind::variable ||
                                   context_.buffers[id].kind == BufferKind::constant ||
                                   context_.buffers[id].kind == BufferKind::managed);
    }

    std::set<BufferId> holding_results_;
};

} // namespace

std::unique_ptr<HostCheck> make_copy_check(const Context& context, HostReport& report) {
    return std::make_unique<CopyCheck>(context, report);
}

} // namespace warpglass::checks
