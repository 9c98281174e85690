// The small parts that the panels are made of. A role picks a look in resources/themes/widgets.qss.
#pragma once

#include <QActionGroup>
#include <QBoxLayout>
#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QTableView>
#include <QTextBrowser>
#include <QToolButton>

#include <functional>

namespace warpglass::gui {

inline constexpr int panel_gap = 8;

// A white panel with rounded corners, whose children go in a column.
class Card : public QFrame {
public:
    explicit Card(const QString& accessible_name);

    [[nodiscard]] QVBoxLayout* column() const { return column_; }
    // For a copy of a panel inside another card: it loses its frame and its heading, and the names
    // of its parts get a prefix.
    void shed_card(const QString& prefix);

protected:
    // A heading that leaves its room to its neighbours when the card is narrow.
    [[nodiscard]] QLabel* make_optional_heading(const QString& text);
    void resizeEvent(QResizeEvent* event) override;

private:
    QVBoxLayout* column_;
    QLabel* optional_heading_ = nullptr;
};

// One line of plain text that gives way when there is no room, and then shows in its tool tip.
class ElidedLabel : public QLabel {
public:
    enum class Overflow : std::uint8_t { elide, vanish };

    explicit ElidedLabel(const char* role, Overflow overflow = Overflow::elide);

    void set_text(const QString& text);
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Overflow overflow_;
};

// Rich text that loads nothing, neither from the network nor from disk, and follows no link itself.
class Page : public QTextBrowser {
public:
    Page(const char* name, const QString& accessible_name);

    // Keeps the scroll position.
    void refresh_html(const QString& html);
    QVariant loadResource(int type, const QUrl& name) override;
};

// Its text is never taken for HTML.
[[nodiscard]] QLabel* make_label(const char* role, const QString& text = {});
[[nodiscard]] QPushButton* make_button(const char* name, const QString& text);
// Tab reaches widgets in the order of their making. This puts those that came late in their place.
void tab_from(QWidget* before, const QWidget& container);
[[nodiscard]] QToolButton* make_icon_button(const char* name, const QString& icon,
                                            const QString& purpose);
// Small and quiet, for a panel's header.
[[nodiscard]] QToolButton* make_menu_button(const char* name, const QString& purpose, QMenu* menu);
// Entries of which one is checked. `chosen` gets its place in `texts`.
QActionGroup* add_choices(QMenu* menu, const QStringList& texts,
                          const std::function<void(int)>& chosen);
// It tells of a typed number only once that is entered.
[[nodiscard]] QSpinBox* make_number_box(const char* name, const QString& accessible_name,
                                        const QString& prefix);
// A choice among names from the program. With only one entry it looks like a label.
[[nodiscard]] QComboBox* make_chooser(const char* name, const QString& accessible_name);
void fill_chooser(QComboBox* chooser, const QStringList& entries, int current);
[[nodiscard]] QSplitter* make_splitter(Qt::Orientation orientation, const QList<QWidget*>& parts);
// Rows of one height, so that a model of any length costs only what is visible.
[[nodiscard]] QTableView* make_table(const char* name, const QString& accessible_name);
void set_up_table(QTableView& table, const char* name, const QString& accessible_name);

// "right", "wrong" or "".
void set_tone(QWidget* widget, const char* tone);

} // namespace warpglass::gui
