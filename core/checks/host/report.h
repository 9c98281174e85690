// Where the host checks put their findings, and how they start one.
#pragma once

#include "core/events/host_events.h"
#include "core/recording/finding.h"

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace warpglass::checks {

class HostReport {
public:
    // A mistake that a loop repeats is kept once, and counted.
    void add(Finding finding);

    [[nodiscard]] bool explains(const events::Call& call) const { return latest_ == call.index; }
    [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

private:
    std::vector<Finding> findings_;
    std::map<std::tuple<FindingKind, SourceLine, std::string>, std::size_t> index_;
    std::optional<std::uint32_t> latest_;
};

[[nodiscard]] Finding finding_at(const events::Call& call, FindingKind kind, std::string variant);
[[nodiscard]] Finding finding_at(const events::HostFault& fault, FindingKind kind,
                                 std::string variant);

// Does nothing for an unknown line.
void relate_line(Finding& finding, SourceLine line, std::string role);
// These say which memory the finding is about, and where it was allocated and freed.
void concern_buffer(Finding& finding, BufferId id, const Buffer& buffer);
void concern_object(Finding& finding, const events::HostObject& object);

} // namespace warpglass::checks
