// C++ highlighting and completion, with CUDA's words, in the theme's colours.
#pragma once

#include <Qsci/qscilexercpp.h>

namespace warpglass::gui {

class CudaLexer : public QsciLexerCPP {
public:
    explicit CudaLexer(QObject* parent);

    [[nodiscard]] const char* keywords(int set) const override;
    [[nodiscard]] QColor defaultColor(int style) const override;
    [[nodiscard]] QColor defaultPaper(int style) const override;
    [[nodiscard]] QFont defaultFont(int style) const override;
    // None: nothing here knows a type's members, so `.` and `->` offer no list.
    [[nodiscard]] QStringList autoCompletionWordSeparators() const override { return {}; }
};

} // namespace warpglass::gui
