#include "app/gui/editor/source_tabs.h"

#include "app/gui/common/text.h"

#include <QScopedValueRollback>

namespace warpglass::gui {
namespace {

QString tag_for(const Inspection& inspection, const std::vector<const Access*>& accesses) {
    if (inspection.element() != nullptr) {
        std::set<std::pair<LaunchId, ThreadId>> threads;
        for (const Access* access : accesses) {
            threads.emplace(access->launch, access->thread);
        }
        const bool all = inspection.accesses().size() < Inspection::most_accesses;
        return threads.size() == 1
                   ? SourceTabs::tr("1 thread")
                   : (all ? SourceTabs::tr("%1 threads") : SourceTabs::tr("at least %1 threads"))
                         .arg(count_text(threads.size()));
    }
    if (accesses.size() > 3) {
        return SourceTabs::tr("%1 accesses").arg(count_text(accesses.size()));
    }
    const Access& last = *accesses.back();
    const Recording& recording = *inspection.recording();
    const QString place = qt_text(place_text(recording, last));
    if (last.kind == AccessKind::atomic) {
        return SourceTabs::tr("atomic on %1").arg(place);
    }
    return place + (last.kind == AccessKind::read ? " → " : " ← ") +
           qt_text(value_text(recording, last));
}

} // namespace

SourceTabs::SourceTabs(const char* name) {
    setObjectName(name);
    setTabBarAutoHide(true);
    setDocumentMode(true);
}

void SourceTabs::load(const std::vector<SourceFile>& files, bool read_only) {
    read_only_ = read_only;
    shown_fault_ = {};
    change_to({});
    change_to(files);
}

void SourceTabs::change_to(const std::vector<SourceFile>& files) {
    const QScopedValueRollback changing(changing_, true);
    for (std::size_t index = 0; index < std::max(files.size(), names_.size());) {
        const int tab = static_cast<int>(index);
        if (index == names_.size()) {
            auto* added = new CodeEditor(qt_text(files[index].name), files[index].text);
            added->setReadOnly(read_only_);
            connect(added, &CodeEditor::textChanged, this, [this] {
                if (!changing_) {
                    emit typed();
                }
            });
            connect(added, &CodeEditor::cursorPositionChanged, this, [this, added](int row) {
                emit line_entered({static_cast<std::uint32_t>(indexOf(added)),
                                   static_cast<std::uint32_t>(row + 1)});
            });
            addTab(added, plain_caption(qt_text(files[index].name)));
            names_.push_back(files[index].name);
            ++index;
        } else if (index < files.size() && files[index].name == names_[index]) {
            editor(tab)->change_to(files[index++].text);
        } else {
            delete widget(tab);
            names_.erase(names_.begin() + tab);
        }
    }
}

std::vector<SourceFile> SourceTabs::files() const {
    std::vector<SourceFile> all;
    all.reserve(names_.size());
    for (int tab = 0; tab < count(); ++tab) {
        all.push_back({names_.at(tab), editor(tab)->contents()});
    }
    return all;
}

CodeEditor* SourceTabs::editor(int file) const {
    return qobject_cast<CodeEditor*>(widget(file));
}

bool SourceTabs::is_unchanged(const Recording& recording, SourceLine line) const {
    const CodeEditor* holder = editor(static_cast<int>(line.file));
    return line.known() && holder != nullptr &&
           holder->text(static_cast<int>(line.line) - 1).trimmed() ==
               qt_text(line_text(recording.sources, line)).trimmed();
}

void SourceTabs::show_findings(const Inspection* inspection) {
    const Recording* recording = inspection != nullptr ? inspection->recording() : nullptr;
    std::vector<std::map<int, CodeEditor::Note>> notes(count());
    SourceLine fault;
    for (std::size_t index = 0; recording != nullptr && index < recording->findings.size();
         ++index) {
        const Finding& finding = recording->findings[index];
        if (finding.follows_from || !inspection->disclosure().tells(finding.kind) ||
            !is_unchanged(*recording, finding.line)) {
            continue;
        }
        const bool in_full = finding.kind == FindingKind::compile_error || finding.title.empty();
        notes[finding.line.file].try_emplace(
            static_cast<int>(finding.line.line),
            CodeEditor::Note{finding.severity,
                             prose_text(in_full ? finding.message : finding.title)});
        if (!fault.known() && finding.severity != Severity::note) {
            fault = finding.line;
        }
    }
    for (int tab = 0; tab < count(); ++tab) {
        editor(tab)->set_notes(notes[tab]);
    }
    const bool settled = recording != nullptr && !recording->checks_pending;
    if ((fault.known() || settled) && std::exchange(shown_fault_, fault) != fault) {
        go_to(fault);
    }
}

void SourceTabs::show_selection(const Inspection* inspection) {
    std::map<SourceLine, std::vector<const Access*>> by_line;
    if (inspection != nullptr) {
        for (const Access& access : inspection->accesses()) {
            by_line[access.line].push_back(&access);
        }
    }
    std::vector<std::map<int, QString>> tags(count());
    for (const auto& [line, accesses] : by_line) {
        if (is_unchanged(*inspection->recording(), line)) {
            tags[line.file][static_cast<int>(line.line)] = tag_for(*inspection, accesses);
        }
    }
    for (int tab = 0; tab < count(); ++tab) {
        editor(tab)->light_lines(tags[tab]);
    }
}

void SourceTabs::show_moment(const Inspection* inspection) {
    SourceLine line;
    if (inspection != nullptr) {
        if (const std::optional<inspect::Moment>& moment = inspection->moment()) {
            line = inspection->timeline()->line_at(*moment);
        }
    }
    const bool shown = line.known() && is_unchanged(*inspection->recording(), line);
    if (const CodeEditor* holder = editor(static_cast<int>(line.file));
        shown && holder != nullptr && !holder->is_current(static_cast<int>(line.line))) {
        go_to(line);
    }
    for (int tab = 0; tab < count(); ++tab) {
        const bool here = shown && tab == static_cast<int>(line.file);
        editor(tab)->set_current_line(here ? static_cast<int>(line.line) : 0);
    }
}

void SourceTabs::show_counts(const Recording* recording,
                             const std::map<SourceLine, CodeEditor::Count>& counts) {
    std::vector<std::map<int, CodeEditor::Count>> by_file(count());
    for (const auto& [line, count] : counts) {
        if (recording != nullptr && is_unchanged(*recording, line)) {
            by_file[line.file][static_cast<int>(line.line)] = count;
        }
    }
    for (int tab = 0; tab < count(); ++tab) {
        editor(tab)->set_counts(by_file[tab]);
    }
}

// The cursor comes along, to be ready there, unless the user is typing with it.
void SourceTabs::point_at(SourceLine line) {
    go_to(line);
    for (int tab = 0; tab < count(); ++tab) {
        const int here = tab == static_cast<int>(line.file) ? static_cast<int>(line.line) : 0;
        if (here > 0 && here <= editor(tab)->lines() && !editor(tab)->hasFocus()) {
            editor(tab)->setCursorPosition(here - 1, 0);
        }
        editor(tab)->point_at(here);
    }
}

void SourceTabs::go_to(SourceLine line) {
    if (CodeEditor* holder = editor(static_cast<int>(line.file));
        holder != nullptr && line.known()) {
        setCurrentWidget(holder);
        holder->go_to_line(static_cast<int>(line.line));
    }
}

} // namespace warpglass::gui
