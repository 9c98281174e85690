// The run on show, and the one cursor into it. Panels follow this, and do not know each other.
#pragma once

#include "app/gui/state/disclosure.h"
#include "core/recording/queries.h"
#include "core/recording/recording.h"

#include <QObject>

#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace warpglass::gui {

struct SelectedThread {
    LaunchId launch = 0;
    ThreadId thread;

    bool operator==(const SelectedThread&) const = default;
};

// One value of a buffer. Offset and size are in bytes.
struct SelectedElement {
    BufferId buffer = no_buffer;
    std::int64_t offset = 0;
    std::uint32_t size = 0;

    bool operator==(const SelectedElement&) const = default;
};

using Selection = std::variant<std::monostate, SelectedThread, SelectedElement>;

class Inspection : public QObject {
    Q_OBJECT

public:
    // An element that more accesses touch is shown with only this many.
    static constexpr std::size_t most_accesses = 100'000;

    // Keeps the launch and the selection where the new run has them too. Null shows nothing.
    void show(std::shared_ptr<const Recording> recording, Disclosure disclosure = {},
              bool of_solution = false);
    void set_disclosure(const Disclosure& disclosure);
    void show_launch(LaunchId launch);
    void select(const Selection& selection);
    void point_at(SourceLine line) { emit line_wanted(line); }

    [[nodiscard]] const Recording* recording() const { return recording_.get(); }
    [[nodiscard]] const std::shared_ptr<const Recording>& shared() const { return recording_; }
    [[nodiscard]] bool of_solution() const { return of_solution_; }
    [[nodiscard]] bool revealed() const { return disclosure_.revealed; }
    [[nodiscard]] const Disclosure& disclosure() const { return disclosure_; }

    [[nodiscard]] LaunchId launch_id() const { return launch_; }
    // Null if the run launched nothing.
    [[nodiscard]] const Launch* launch() const;

    [[nodiscard]] const SelectedThread* thread() const;
    [[nodiscard]] const SelectedElement* element() const;
    // Those of the selected thread, or those to the selected element.
    [[nodiscard]] const std::vector<Access>& accesses() const { return accesses_; }

signals:
    void changed(); // the recording, or how much of it may be shown
    void launch_changed();
    void selection_changed();
    void line_wanted(warpglass::SourceLine line);

private:
    [[nodiscard]] bool selection_exists() const;
    void find_accesses();

    std::shared_ptr<const Recording> recording_;
    bool of_solution_ = false;
    Disclosure disclosure_;
    LaunchId launch_ = 0;
    Selection selection_;
    std::vector<Access> accesses_;
};

// "square<<<2, 128>>>".
[[nodiscard]] QString launch_title(const std::string& kernel, const LaunchShape& shape);
// "thread (3, 1) of block 2"; the only block goes unnamed.
[[nodiscard]] QString thread_name(const LaunchShape& shape, ThreadId thread);
// "line 12", or "util.cuh:12" in a program of several files.
[[nodiscard]] QString line_name(const Recording& recording, SourceLine line);

} // namespace warpglass::gui
