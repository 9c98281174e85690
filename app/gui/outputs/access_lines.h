// Lines from the selected threads to the values that they read and write, drawn over the panels.
// A write is a solid line with its arrow at the value; a read is dashed, with its arrow at the
// thread.
#pragma once

#include "app/gui/grid/grid_view.h"
#include "app/gui/outputs/values_view.h"

#include <QPointer>

namespace warpglass::gui {

class AccessLines : public QWidget {
    Q_OBJECT

public:
    struct Line {
        QRectF thread; // all in this widget
        QRectF value;
        bool write = false;
        QRectF threads_area; // of the views that hold the two
        QRectF values_area;
    };

    // `over` holds the grid, and every view that is added.
    AccessLines(QWidget& over, GridView& grid, const Inspection& inspection);

    void add_view(ValuesView& view);
    void set_wanted(bool wanted);

    // Only those with both ends in view, thinned out if there are too many to follow.
    [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void watch(Canvas& canvas);
    void find_lines();
    void add_lines_to(const ValuesView& view);

    GridView& grid_;
    const Inspection& inspection_;
    QList<QPointer<ValuesView>> views_;
    bool wanted_ = true;
    std::vector<Line> lines_;
    QTimer soon_;
};

} // namespace warpglass::gui
