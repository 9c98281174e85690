#include "app/gui/lab/places.h"

#include "app/gui/common/text.h"
#include "app/gui/lab/place_dialog.h"
#include "core/base/errors.h"
#include "core/remote/places.h"

#include <algorithm>

namespace warpglass::gui {
namespace {

constexpr const char* host_preference = "lab/host";
constexpr const char* slurm_preference = "lab/slurm";

} // namespace

Places::Places(Workbench& workbench, Preferences& preferences)
    : workbench_(workbench), preferences_(preferences) {
    const RunControl* runs = &workbench.runs();
    connect(this, &Places::chosen, runs, &RunControl::send_to);
    restore_choice();
    connect(runs, &RunControl::recorded, this, &Places::list_gpus);
    // Its first GPU may be why a run failed. A host that failed is not called again unasked.
    connect(runs, &RunControl::failed, this, [this] {
        if (workbench_.runs().destination().place.is_here()) {
            list_gpus();
        }
    });
}

std::vector<remote::Place> Places::remembered() const {
    try {
        return remote::remembered_places();
    } catch (const InputError& error) {
        emit workbench_.notice(message_text(error.what()));
        return {};
    }
}

std::vector<remote::Place> Places::all() const {
    std::vector<remote::Place> places = remembered();
    std::erase_if(places, [](const remote::Place& place) { return place.is_here(); });
    places.emplace(places.begin());
    return places;
}

void Places::restore_choice() {
    const std::string host = preferences_.value(host_preference).toString().toStdString();
    const bool uses_slurm = preferences_.value(slurm_preference).toBool();
    if (host.empty() && !uses_slurm) {
        return;
    }
    for (const remote::Place& place : all()) {
        if (place.host == host && !place.is_here()) {
            emit chosen({place});
        }
    }
}

void Places::choose(const run::Destination& destination) {
    if (destination.place != workbench_.runs().destination().place) {
        listing_.cancel();
        gpus_.clear();
        has_asked_for_gpus_ = false;
        preferences_.set(host_preference, qt_text(destination.place.host));
        preferences_.set(slurm_preference, destination.place.uses_slurm);
    }
    emit chosen(destination);
    workbench_.set_options(workbench_.options()); // which runs it again
}

void Places::list_gpus() {
    const remote::Place& place = workbench_.runs().destination().place;
    const Recording* shown = workbench_.inspection().recording();
    if (place.uses_slurm || (shown != nullptr && shown->stopped) ||
        std::exchange(has_asked_for_gpus_, true)) {
        return;
    }
    listing_.start(
        [runner = &runner_, place](const std::stop_token& stop) {
            runner->send_to({place});
            return runner->gpu_names(stop);
        },
        [this](std::vector<std::string> names) { gpus_ = std::move(names); });
}

void Places::open_settings(QWidget* parent) {
    const std::vector<remote::Place> places = all();
    const remote::Place& now = workbench_.runs().destination().place;
    auto* dialog = new PlaceDialog({places.begin() + 1, places.end()},
                                   now.is_here() ? places.back() : now, trials_, parent);
    connect(dialog, &PlaceDialog::chosen, this,
            [this](const remote::Place& place) { choose({place}); });
    connect(dialog, &PlaceDialog::forgotten, this, [this](const std::string& host) {
        if (const remote::Place& place = workbench_.runs().destination().place;
            place.host == host && !place.is_here()) {
            choose({});
        }
    });
    dialog->open();
}

} // namespace warpglass::gui
