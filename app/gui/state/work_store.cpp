#include "app/gui/state/work_store.h"

#include "app/gui/common/text.h"
#include "core/base/errors.h"
#include "core/base/files.h"

#include <utility>

namespace warpglass::gui {

progress::Store& WorkStore::Ledger::store() {
    if (!opened) {
        opened.emplace(data_folder(), mode);
    }
    return *opened;
}

void WorkStore::Ledger::write() {
    for (; !unsaved.empty(); unsaved.pop_front()) {
        met_other_edits = store().save(unsaved.front()) || met_other_edits;
    }
    if (unsaved_targets) {
        store().set_last_open(*unsaved_targets);
        unsaved_targets.reset();
    }
}

WorkStore::WorkStore(progress::Store::Mode mode) : ledger_{mode} {
    writer_.setMaxThreadCount(1);
    retry_.setSingleShot(true);
    retry_.setInterval(std::chrono::seconds(10));
    connect(&retry_, &QTimer::timeout, this, &WorkStore::refresh);
}

WorkStore::~WorkStore() {
    refresh(); // the last chance for what is unsaved
    writer_.waitForDone();
}

void WorkStore::save(progress::Change change, const QStringList& targets) {
    std::vector<std::string> names;
    for (const QString& target : targets) {
        names.push_back(target.toStdString());
    }
    writer_.start([this, change = std::move(change), names = std::move(names)] {
        ledger_.unsaved_targets = names;
        std::deque<progress::Change>& unsaved = ledger_.unsaved;
        if (!unsaved.empty() && unsaved.back().key == change.key && change.put_aside.empty()) {
            unsaved.back().after = change.after;
        } else if (change.after != change.before || !change.put_aside.empty()) {
            unsaved.push_back(change);
        }
    });
    refresh();
}

void WorkStore::refresh() {
    writer_.start([this] {
        QMetaObject::invokeMethod(
            this, [this, outcome = settle()] { take(outcome); }, Qt::QueuedConnection);
    });
}

WorkStore::Outcome WorkStore::settle() {
    Outcome outcome;
    const auto attempt = [&outcome](const auto& action) {
        try {
            action();
        } catch (const InputError& error) {
            outcome.problem = message_text(error.what());
        }
    };
    attempt([&] { ledger_.write(); });
    attempt([&] {
        for (progress::Entry& entry : ledger_.store().load_all()) {
            outcome.overview[entry.key] = std::move(entry.work);
        }
    });
    for (const progress::Change& change : ledger_.unsaved) {
        outcome.overview[change.key] = change.after;
    }
    outcome.met_other_edits = std::exchange(ledger_.met_other_edits, false);
    return outcome;
}

void WorkStore::take(Outcome outcome) {
    if (outcome.problem.isEmpty() && !problem_.isEmpty()) {
        emit notice(tr("Your work is being saved again."));
    } else if (outcome.problem != problem_) {
        report(outcome.problem);
    }
    problem_ = outcome.problem;
    if (!problem_.isEmpty()) {
        retry_.start();
    }
    if (outcome.met_other_edits) {
        emit notice(tr("Another window changed this code too. Its version is kept under "
                       "Learn › Earlier Versions."));
    }
    if (outcome.overview != overview_) {
        overview_ = std::move(outcome.overview);
        emit overview_changed();
    }
}

void WorkStore::report(const QString& problem) {
    emit notice(tr("%1. Until that is mended, new work is kept only while this window is open; "
                   "Save As keeps a copy.")
                    .arg(problem));
}

progress::Entry WorkStore::load(const std::string& key) {
    writer_.waitForDone();
    progress::Entry entry{.key = key};
    try {
        entry = ledger_.store().load(key);
        const std::map<std::string, std::string>& unread = ledger_.store().unread();
        if (const auto found = unread.find(key); found != unread.end()) {
            emit notice(tr("Your earlier work could not be read, and is left as it is: %1.")
                            .arg(qt_text(found->second)));
        }
    } catch (const InputError& error) {
        problem_ = message_text(error.what());
    }
    if (!problem_.isEmpty()) {
        report(problem_);
    }
    for (const progress::Change& change : ledger_.unsaved) {
        if (change.key == key) {
            progress::apply_change(entry, change, progress::now());
        }
    }
    return entry;
}

std::optional<QStringList> WorkStore::load_last() {
    std::optional<QStringList> targets;
    use([&targets](progress::Store& store) {
        if (const auto names = store.last_open()) {
            targets.emplace();
            for (const std::string& name : *names) {
                *targets << qt_text(name);
            }
        }
    });
    return targets;
}

progress::Store WorkStore::copy() {
    writer_.waitForDone();
    progress::Store store(data_folder(), progress::Store::Mode::scratch);
    for (const progress::Change& change : ledger_.unsaved) {
        store.save(change);
    }
    return store;
}

void WorkStore::use(const std::function<void(progress::Store&)>& action) {
    writer_.waitForDone();
    ledger_.write();
    action(ledger_.store());
    refresh();
}

} // namespace warpglass::gui
