#include "core/checks/host/host_checks.h"

#include "core/checks/host/each_check.h"

namespace warpglass::checks {
namespace {

class AllHostChecks final : public HostChecks {
public:
    explicit AllHostChecks(const Context& context) : context_(context) {
        // The error-code check is last, as it speaks only where the others had nothing to say.
        for (const auto make :
             {make_launch_check, make_copy_check, make_free_check, make_host_fault_check,
              make_sync_check, make_margin_check, make_leak_check, make_error_code_check}) {
            checks_.push_back(make(context_, report_));
        }
    }

    [[nodiscard]] std::vector<Finding> findings() const override { return report_.findings(); }

    void on_allocate(const events::Call& call, BufferId buffer, std::uint64_t bytes) override {
        tell(&HostObserver::on_allocate, call, buffer, bytes);
    }
    void on_free(const events::Call& call, Address address) override {
        tell(&HostObserver::on_free, call, address);
    }
    void before_copy(const events::Call& call, const events::Copy& copy) override {
        tell(&HostObserver::before_copy, call, copy);
    }
    void on_copy(const events::Call& call, const events::Copy& copy) override {
        tell(&HostObserver::on_copy, call, copy);
    }
    void on_fill(const events::Call& call, const events::Fill& fill) override {
        tell(&HostObserver::on_fill, call, fill);
    }
    void on_launch(const events::Call& call, const events::HostLaunch& launch,
                   const events::LaunchEffects& effects) override {
        tell(&HostObserver::on_launch, call, launch, effects);
    }
    void on_synchronise(const events::Call& call, const events::Synchronisation& step) override {
        tell(&HostObserver::on_synchronise, call, step);
    }
    void on_call(const events::Call& call) override { tell(&HostObserver::on_call, call); }
    void on_host_fault(const events::HostFault& fault) override {
        tell(&HostObserver::on_host_fault, fault);
    }
    void on_program_exit() override { tell(&HostObserver::on_program_exit); }

private:
    template <typename Event, typename... Details>
    void tell(Event event, const Details&... details) {
        for (const auto& check : checks_) {
            (*check.*event)(details...);
        }
    }

    Context context_;
    HostReport report_;
    std::vector<std::unique_ptr<HostCheck>> checks_;
};

} // namespace

std::unique_ptr<HostChecks> make_host_checks(const Context& context) {
    return std::make_unique<AllHostChecks>(context);
}

} // namespace warpglass::checks
