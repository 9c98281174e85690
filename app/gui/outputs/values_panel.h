// One buffer's values, with a chooser of buffers and a jump to the next wrong one.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/outputs/values_view.h"

namespace warpglass::gui {

class ValuesPanel : public Card {
    Q_OBJECT

public:
    explicit ValuesPanel(Inspection& inspection);

    [[nodiscard]] ValuesView* view() const { return view_; }
    // Whether the learner may say what to expect: a lesson has its own reference.
    void set_expectations_editable(bool editable);

signals:
    void expectation_wanted();

private:
    void reload();
    void follow_selection();
    void show_series(int index);
    [[nodiscard]] int series_to_open() const;

    Inspection& inspection_;
    ValuesView* view_;
    QComboBox* chooser_;
    ElidedLabel* key_;
    ElidedLabel* tally_;
    QToolButton* expect_;
    QToolButton* next_wrong_;
    std::vector<ValueSeries> all_;
    QString chosen_; // the name that the learner picked, which outlasts a run
};

} // namespace warpglass::gui
