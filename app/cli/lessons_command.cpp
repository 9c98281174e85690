#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/report/json.h"
#include "core/base/files.h"
#include "core/lesson/library.h"

#include <algorithm>

namespace warpglass::cli {
namespace {

std::string pack_text(const lesson::Pack& pack, const report::Terminal& terminal) {
    using report::Style;
    std::size_t id_width = 0;
    for (const lesson::Lesson& lesson : pack.lessons) {
        id_width = std::max(id_width, lesson.id.size());
    }
    std::string text = terminal.styled(pack.title, Style::strong) + "\n";
    for (const lesson::Lesson& lesson : pack.lessons) {
        text += "  " + report::padded(terminal.styled(lesson.id, Style::accent), id_width + 2);
        text += terminal.styled(lesson.title) + "\n";
        text += terminal.paragraph(lesson.summary, id_width + 4, Style::faint);
    }
    return text + "\n";
}

} // namespace

int lessons_command(const LessonsOptions& options) {
    const lesson::Library library = lesson::load_library();
    std::ranges::for_each(library.problems, complain);
    for (const lesson::Pack& pack : library.packs) {
        std::ranges::for_each(pack.warnings, complain);
        for (const lesson::Lesson& lesson : pack.lessons) {
            std::ranges::for_each(lesson.warnings, complain);
        }
    }
    if (options.json == "-") {
        print(report::lessons_json(library.packs));
    } else if (!options.json.empty()) {
        write_file(options.json, report::lessons_json(library.packs));
    } else {
        for (const lesson::Pack& pack : library.packs) {
            print(pack_text(pack, output_terminal()));
        }
        print("Open one with `warpglass open ID`, or run it here with `warpglass run ID`.\n");
    }
    return library.problems.empty() ? 0 : 2;
}

} // namespace warpglass::cli
