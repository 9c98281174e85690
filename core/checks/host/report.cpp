#include "core/checks/host/report.h"

#include <algorithm>

namespace warpglass::checks {
namespace {

Finding finding_on_stack(const std::vector<SourceLine>& lines, FindingKind kind,
                         std::string variant) {
    Finding finding;
    finding.kind = kind;
    finding.variant = std::move(variant);
    if (lines.empty()) {
        return finding;
    }
    finding.line = lines.front();
    // A helper that wraps a call is rarely where the mistake is.
    const auto caller =
        std::ranges::find_if(lines, [&](SourceLine line) { return line != finding.line; });
    if (caller != lines.end()) {
        relate_line(finding, *caller, "caller");
    }
    return finding;
}

} // namespace

void HostReport::add(Finding finding) {
    latest_ = finding.call;
    const auto [entry, is_new] =
        index_.try_emplace({finding.kind, finding.line, finding.variant}, findings_.size());
    if (is_new) {
        findings_.push_back(std::move(finding));
    } else {
        findings_[entry->second].count += finding.count;
    }
}

Finding finding_at(const events::Call& call, FindingKind kind, std::string variant) {
    Finding finding = finding_on_stack(call.lines, kind, std::move(variant));
    finding.call = call.index;
    finding.facts["call"] = call.name;
    if (call.error != CudaError::success) {
        finding.facts["error"] = call.error_name;
    }
    return finding;
}

Finding finding_at(const events::HostFault& fault, FindingKind kind, std::string variant) {
    Finding finding = finding_on_stack(fault.lines, kind, std::move(variant));
    finding.call = fault.call;
    finding.facts["verb"] = fault.is_write ? "writes" : "reads";
    finding.facts["fault"] = fault.what;
    return finding;
}

void relate_line(Finding& finding, SourceLine line, std::string role) {
    if (line.known()) {
        finding.related.push_back({line, std::move(role), {}});
    }
}

void concern_buffer(Finding& finding, BufferId id, const Buffer& buffer) {
    finding.buffer = id;
    if (buffer.freed) {
        relate_line(finding, buffer.freed_at, "freed");
    }
    relate_line(finding, buffer.allocated_at, "allocated");
}

void concern_object(Finding& finding, const events::HostObject& object) {
    finding.facts["object"] = object.name;
    finding.facts["object_bytes"] = std::to_string(object.bytes);
    if (object.freed) {
        relate_line(finding, object.freed_at, "object_freed");
    }
    relate_line(finding, object.allocated_at, "object");
}

} // namespace warpglass::checks
