// Lines of the learner's source, under their numbers.
#pragma once

#include "app/cli/report/terminal.h"
#include "core/base/source.h"

namespace warpglass::report {

// Nothing if the line is unknown.
[[nodiscard]] std::string source_row(const std::vector<SourceFile>& files, SourceLine line,
                                     const Terminal& terminal);

// The lines that the edits remove and add.
[[nodiscard]] std::string edit_rows(const std::vector<SourceFile>& files,
                                    const std::vector<TextEdit>& edits, const Terminal& terminal);

} // namespace warpglass::report
