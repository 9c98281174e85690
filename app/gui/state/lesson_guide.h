// A learner's way through one lesson: which steps are open, and how much of a run may be shown.
//
// Each step with hints sets a bug. A bug is *told* once the learner asks for its cause or mends it.
// Values that merely avoid a bug do not mend it: it must be gone under conditions (parameters,
// device and build) that showed it before, or under those that the lesson opens with.
#pragma once

#include "app/gui/state/disclosure.h"
#include "core/lesson/lesson.h"

#include <map>
#include <memory>
#include <set>
#include <string>

namespace warpglass::gui {

struct LessonProgress {
    std::size_t step = 0;
    std::size_t bugs_told = 0;
    std::map<std::size_t, std::size_t> hints; // how many each step has given
    bool solved = false;

    bool operator==(const LessonProgress&) const = default;
};

class LessonGuide {
public:
    LessonGuide(std::shared_ptr<const lesson::Lesson> lesson, LessonProgress progress);

    [[nodiscard]] const lesson::Lesson& lesson() const { return *lesson_; }
    [[nodiscard]] const LessonProgress& progress() const { return progress_; }

    [[nodiscard]] bool is_open(std::size_t step) const;
    [[nodiscard]] std::size_t hints_given() const;
    [[nodiscard]] Disclosure disclosure_of(const Recording* recording) const;

    // A step that is not open is opened: going there is asking.
    void go_to(std::size_t step);
    void give_hint();
    void tell_cause(const Recording* recording);
    void tell_everything();
    // `right` is the verdict on this finished run of the learner's own code.
    void observe(const Recording& recording, bool right, const std::string& conditions);

private:
    struct Bug {
        std::size_t step = 0;
        std::optional<FindingKind> kind;
        std::set<std::string> seen_under;
        bool introduced = false; // its step has been gone to
    };

    [[nodiscard]] std::size_t bugs_before(std::size_t step) const;
    [[nodiscard]] std::optional<std::size_t> first_bug_in(const Recording* recording) const;

    std::shared_ptr<const lesson::Lesson> lesson_;
    LessonProgress progress_;
    std::vector<Bug> bugs_;
};

// The conditions of a run of these files, as one text to compare.
[[nodiscard]] std::string conditions_of(const lesson::Lesson& lesson,
                                        const std::vector<SourceFile>& files,
                                        const std::string& device, BuildKind build);

} // namespace warpglass::gui
