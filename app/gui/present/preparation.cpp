#include "app/gui/present/preparation.h"

#include "app/gui/common/text.h"
#include "core/base/errors.h"
#include "core/scenes/running.h"

namespace warpglass::gui {

Preparation::Preparation(Shell& shell, Lecture& lecture)
    : QObject(&shell), shell_(shell), lecture_(lecture) {
    connect(&lecture, &Lecture::class_changed, this, [this] {
        if (lecture_.open_class() == nullptr) {
            worker_.request_stop();
            busy_ = false;
        }
    });
}

void Preparation::start() {
    if (busy_ || lecture_.open_class() == nullptr) {
        return;
    }
    busy_ = true;
    lecture_.start_afresh();
    worker_ =
        std::jthread([this, lecture = *lecture_.open_class(), library = shell_.library(),
                      engine = shell_.workbench().options().engine](const std::stop_token& stop) {
            report(rehearse(lecture, library, engine, stop), true, stop);
        });
}

QString Preparation::rehearse(const scenes::Class& lecture, const lesson::Library& library,
                              std::optional<Engine> engine, const std::stop_token& stop) {
    scenes::Rehearsal rehearsal{.aim = scenes::Rehearsal::Aim::prepare, .engine = engine};
    rehearsal.before_each = [&](const std::string& /*id*/, std::size_t done, std::size_t all) {
        report(tr("Preparing the class: program %1 of %2…").arg(done + 1).arg(all), false, stop);
    };
    try {
        QStringList problems;
        for (const std::string& problem : scenes::rehearse(lecture, library, rehearsal, stop)) {
            problems << qt_text(problem);
        }
        return problems.isEmpty()
                   ? tr("The class is ready: all its programs are compiled. Until you close it, "
                        "lessons open with clean code, and your own work on them is kept aside.")
                   : tr("Not all of the class is ready. %1").arg(problems.join("; "));
    } catch (const Unavailable& error) {
        return tr("Recorded scenes will replay, but none can go live here: %1")
            .arg(message_text(error.what()));
    } catch (const std::exception& error) {
        return tr("Warpglass itself failed to prepare the class: %1")
            .arg(message_text(error.what()));
    }
}

void Preparation::report(const QString& text, bool last, const std::stop_token& stop) {
    QMetaObject::invokeMethod(this, [this, text, last, stop] {
        if (!stop.stop_requested()) {
            busy_ = !last;
            emit shell_.workbench().notice(text);
        }
    });
}

} // namespace warpglass::gui
