#include "core/recording/validate.h"

#include "core/base/errors.h"

#include <algorithm>
#include <bit>

namespace warpglass {
namespace {

void require(bool holds, const char* part) {
    if (!holds) {
        throw InputError(std::string("it is damaged: ") + part + " does not fit the rest");
    }
}

bool within(std::optional<std::uint32_t> index, std::size_t size) {
    return !index || *index < size;
}

void validate_launch(const Recording& recording, LaunchId id) {
    const Launch& launch = recording.launches[id];
    const Trace& trace = launch.trace;
    require(!launch.parent || launch.parent->launch < id, "a launch's parent");
    require(launch.shape.block.count() != 0 || (trace.runs.empty() && trace.records.empty()),
            "a launch's shape");
    require(std::ranges::is_sorted(trace.runs, {}, &WarpRun::first), "a launch's threads");
    for (const WarpRecord& record : trace.records) {
        const auto lanes = static_cast<std::uint64_t>(std::popcount(record.lanes));
        require(record.kind <= AccessKind::atomic &&
                    record.values_at + lanes * record.size <= trace.values.size() &&
                    (record.offsets_at == WarpRecord::consecutive ||
                     record.offsets_at + lanes <= trace.offsets.size()) &&
                    (record.buffer == no_buffer || record.buffer < recording.buffers.size()),
                "an access");
    }
}

void validate_finding(const Recording& recording, const Finding& finding) {
    require(finding.kind <= FindingKind::unsupported && finding.severity <= Severity::note &&
                within(finding.launch, recording.launches.size()) &&
                within(finding.buffer, recording.buffers.size()) &&
                within(finding.follows_from, recording.findings.size()),
            "a finding");
    if (finding.edit) {
        for (const TextEdit& edit : finding.edit->edits) {
            require(edit.file < recording.sources.size() &&
                        edit.offset <= recording.sources[edit.file].text.size(),
                    "an offered edit");
        }
    }
}

} // namespace

void validate(const Recording& recording) {
    require(recording.status <= Status::unsupported && recording.engine <= Engine::gpu &&
                recording.build <= BuildKind::as_written,
            "its status");
    for (const Buffer& buffer : recording.buffers) {
        require(buffer.element.size != 0 && buffer.element.scalar <= Scalar::f64 &&
                    buffer.kind <= BufferKind::device_heap,
                "a buffer");
    }
    for (LaunchId id = 0; id < recording.launches.size(); ++id) {
        validate_launch(recording, id);
    }
    for (const ApiCall& call : recording.calls) {
        require(call.kind <= ApiCall::Kind::other &&
                    within(call.buffer, recording.buffers.size()) &&
                    within(call.launch, recording.launches.size()),
                "an API call");
    }
    for (const Output& output : recording.outputs) {
        require(within(output.buffer, recording.buffers.size()) &&
                    output.actual.type <= Scalar::f64 && output.expected.type <= Scalar::f64 &&
                    std::ranges::is_sorted(output.wrong_indices),
                "an output");
    }
    for (const Finding& finding : recording.findings) {
        validate_finding(recording, finding);
    }
}

} // namespace warpglass
