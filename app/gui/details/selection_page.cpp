#include "app/gui/details/selection_page.h"

#include "app/gui/common/text.h"
#include "app/gui/details/links.h"
#include "app/gui/grid/launch_picture.h"
#include "app/gui/theme/theme.h"

#include <set>

namespace warpglass::gui {
namespace {

constexpr std::size_t most_rows_shown = 200;

QString heading_html(QString html) {
    html[0] = html[0].toUpper();
    return "<p style='margin:4px 0 3px 0; font-size:14px'><b>" + html + "</b></p>";
}

QString aside_html(const QString& html) {
    return "<p style='margin:0 0 4px 0'>" + colored_html(html, theme().muted) + "</p>";
}

QString row_html(const QStringList& cells) {
    const QString open = "<td style='padding:1px 8px 1px 0'>";
    return "<tr>" + open + cells.join("</td>" + open) + "</td></tr>";
}

QString verb_of(AccessKind kind) {
    if (kind == AccessKind::atomic) {
        return SelectionPage::tr("atomic");
    }
    return kind == AccessKind::read ? SelectionPage::tr("read") : SelectionPage::tr("wrote");
}

bool is_traced_whole(const Launch& launch) {
    return !launch.started || (launch.trace.complete && launch.trace.summarised);
}

} // namespace

SelectionPage::SelectionPage(Inspection& inspection)
    : Page("selection", tr("Selection")), inspection_(inspection) {
    connect(&inspection, &Inspection::changed, this, &SelectionPage::refresh);
    connect(&inspection, &Inspection::selection_changed, this, &SelectionPage::refresh);
    connect(
        this, &Page::anchorClicked, this,
        [this](const QUrl& link) { follow_link(inspection_, link); }, Qt::QueuedConnection);
    refresh();
}

void SelectionPage::refresh() {
    if (const SelectedThread* thread = inspection_.thread()) {
        setHtml(thread_html(*thread));
    } else if (const SelectedElement* element = inspection_.element()) {
        setHtml(element_html(*element));
    } else {
        setHtml(heading_html(tr("Nothing selected")) +
                aside_html(tr("Click a thread to see what it read and wrote, or a value to see "
                              "which threads touched it.")));
    }
}

QString SelectionPage::thread_html(const SelectedThread& selected) const {
    const Launch& launch = inspection_.recording()->launches[selected.launch];
    const LaunchShape& shape = launch.shape;
    const ThreadId thread = selected.thread;
    const int rank = std::max(shape.grid.rank(), shape.block.rank());
    QStringList facts{
        tr("global index %1").arg(qt_text(position_text(shape.global_index(thread), rank))),
        tr("warp %1").arg(thread.warp()), tr("lane %1").arg(thread.lane())};
    if (const std::optional<unsigned> sm = sm_of(launch, thread.block)) {
        facts << tr("SM %1").arg(*sm);
    }
    const ThreadState state = shown_state(launch, thread, inspection_.disclosure());
    if (look_of(state).fault) {
        facts << "<b>" + colored_html(state_name(state), theme().wrong) + "</b>";
    }
    QString html = heading_html(thread_name(shape, thread)) + aside_html(facts.join(" · ")) +
                   accesses_html() + children_html(selected);
    if (state == ThreadState::not_run) {
        html += aside_html(tr("It did not run."));
    } else if (!is_traced_whole(launch)) {
        html += aside_html(tr("This launch outgrew the trace, so accesses may be missing here."));
    } else if (state == ThreadState::idle) {
        html += aside_html(tr("It ran, and neither read nor wrote a buffer."));
    }
    return html;
}

QString SelectionPage::children_html(const SelectedThread& selected) const {
    const Recording& recording = *inspection_.recording();
    const bool told = inspection_.disclosure().tells(FindingKind::child_launch_failed);
    QString html;
    std::size_t rows = 0;
    for (const LaunchId id : children_of(recording, selected.launch)) {
        const Launch& child = recording.launches[id];
        if (child.parent && child.parent->thread == selected.thread && ++rows <= most_rows_shown) {
            const QString refusal = colored_html(
                tr("refused: %1").arg(qt_text(child.error_name).toHtmlEscaped()), theme().wrong);
            html += "<p style='margin:0 0 2px 0'>" + line_link(recording, child.line) + " &nbsp;" +
                    launch_link(recording, id) + ' ' + (told && !child.started ? refusal : "") +
                    "</p>";
        }
    }
    return html;
}

QString SelectionPage::element_html(const SelectedElement& selected) const {
    const Recording& recording = *inspection_.recording();
    const Buffer& buffer = recording.buffers[selected.buffer];
    Access element{.buffer = selected.buffer, .offset = selected.offset, .size = selected.size};
    QString title = qt_text(place_text(recording, element));
    if (static_cast<std::size_t>(selected.offset) + selected.size <= buffer.contents.size()) {
        const auto first = buffer.contents.begin() + selected.offset;
        element.value.assign(first, first + selected.size);
        title += " = " + qt_text(value_text(recording, element));
    }
    return heading_html(code_html(title)) + aside_html(writers_text(selected.buffer)) +
           accesses_html();
}

QString SelectionPage::writers_text(BufferId buffer) const {
    const Recording& recording = *inspection_.recording();
    std::set<std::pair<LaunchId, ThreadId>> writers;
    for (const Access& access : inspection_.accesses()) {
        if (access.kind != AccessKind::read) {
            writers.emplace(access.launch, access.thread);
        }
    }
    const bool whole = std::ranges::all_of(recording.launches, is_traced_whole) &&
                       inspection_.accesses().size() < Inspection::most_accesses;
    if (!whole) {
        return tr("Threads that wrote it, in the part of the run that was traced: %1.")
            .arg(count_text(writers.size()));
    }
    if (!writers.empty()) {
        return writers.size() == 1 ? tr("One thread wrote it.")
                                   : tr("%1 threads wrote it.").arg(count_text(writers.size()));
    }
    using Kind = ApiCall::Kind;
    const BufferKind kind = recording.buffers[buffer].kind;
    const bool host_may_have =
        kind != BufferKind::device ||
        std::ranges::any_of(recording.calls, [&](const ApiCall& call) {
            return call.buffer == buffer && (call.kind == Kind::copy_in ||
                                             call.kind == Kind::copy || call.kind == Kind::fill);
        });
    return host_may_have ? tr("Nobody wrote it in a kernel: it is as the host left it.")
                         : tr("Nobody wrote it.");
}

QString SelectionPage::accesses_html() const {
    const Recording& recording = *inspection_.recording();
    const std::vector<Access>& accesses = inspection_.accesses();
    QString rows;
    for (std::size_t index = 0; index < std::min(accesses.size(), most_rows_shown); ++index) {
        const Access& access = accesses[index];
        const QString verb = verb_of(access.kind);
        const QString line = line_link(recording, access.line);
        const QString value = code_html(qt_text(value_text(recording, access)));
        const char* arrow = access.kind == AccessKind::read ? "→&nbsp;" : "←&nbsp;";
        rows += inspection_.thread() != nullptr
                    ? row_html({line, verb, element_link(recording, access), arrow + value})
                    : row_html({thread_link(recording, access.launch, access.thread),
                                verb + "&nbsp;" + value, line});
    }
    QString html = rows.isEmpty() ? rows : "<table cellspacing='0'>" + rows + "</table>";
    if (accesses.size() > most_rows_shown) {
        html += aside_html(tr("and %1 more").arg(count_text(accesses.size() - most_rows_shown)));
    }
    return html;
}

} // namespace warpglass::gui
