// The values of one buffer as cells, actual above expected. Only the rows in view are drawn.
#pragma once

#include "app/gui/outputs/value_series.h"

#include <QAbstractScrollArea>

#include <set>

namespace warpglass::gui {

class ValuesView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit ValuesView(Inspection& inspection);

    // Keeps its place if the series has the same name. `why_empty` stands in for missing values.
    void show_series(const ValueSeries& series, const QString& why_empty);
    void go_to_wrong(bool backwards);

    [[nodiscard]] const ValueSeries& series() const { return series_; }
    // In the viewport.
    [[nodiscard]] QRectF box_of(std::uint64_t index) const;
    // The values that the selected thread touched.
    [[nodiscard]] const std::set<std::uint64_t>& lit_values() const { return lit_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void find_lit_values();
    void follow_selection();
    void lay_out();
    void bring_into_view(std::uint64_t index);
    void choose(std::uint64_t index);
    void paint_value(QPainter& painter, std::uint64_t index) const;
    void paint_map(QPainter& painter) const;
    [[nodiscard]] qsizetype longest_text() const;
    [[nodiscard]] std::uint64_t rows_in_view() const;
    // Where a long series shows, at a glance, which of its parts are wrong. Empty for a short one.
    [[nodiscard]] QRectF map_box() const;

    Inspection& inspection_;
    ValueSeries series_;
    QString why_empty_;
    bool hexadecimal_ = false;
    std::uint64_t columns_ = 1;
    QSizeF pitch_{1, 1};
    int value_pixels_ = 13; // one size of text for every cell
    std::optional<std::uint64_t> cursor_;
    std::set<std::uint64_t> lit_;
};

} // namespace warpglass::gui
