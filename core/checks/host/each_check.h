// The host checks, one to a file. The context and the report outlive them.
#pragma once

#include "core/checks/context.h"
#include "core/checks/host/report.h"

#include <memory>

namespace warpglass::checks {

class HostCheck : public events::HostObserver {
public:
    HostCheck(const Context& context, HostReport& report) : context_(context), report_(report) {}

protected:
    const Context& context_;
    HostReport& report_;
};

[[nodiscard]] std::unique_ptr<HostCheck> make_launch_check(const Context&, HostReport&);
[[nodiscard]] std::unique_ptr<HostCheck> make_copy_check(const Context&, HostReport&);
[[nodiscard]] std::unique_ptr<HostCheck> make_free_check(const Context&, HostReport&);
[[nodiscard]] std::unique_ptr<HostCheck> make_host_fault_check(const Context&, HostReport&);
[[nodiscard]] std::unique_ptr<HostCheck> make_sync_check(const Context&, HostReport&);
[[nodiscard]] std::unique_ptr<HostCheck> make_margin_check(const Context&, HostReport&);
[[nodiscard]] std::unique_ptr<HostCheck> make_leak_check(const Context&, HostReport&);
[[nodiscard]] std::unique_ptr<HostCheck> make_error_code_check(const Context&, HostReport&);

} // namespace warpglass::checks
