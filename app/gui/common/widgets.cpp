#include "app/gui/common/widgets.h"

#include "app/gui/common/exportable.h"
#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyle>
#include <QStylePainter>

#include <algorithm>
#include <utility>

namespace warpglass::gui {
namespace {

// From the whole of a launch's or a buffer's title to the least that is still of use.
QStringList shorter_titles(const QString& title) {
    QStringList forms{title, QString(title).remove("dim3").remove("__shared__ ")};
    forms << QString(forms.back()).replace(", ", ",");
    forms << forms.back().section(": ", 0, 0);
    if (const qsizetype shape = forms.back().indexOf("<<<"); shape > 0) {
        forms << forms.back().mid(shape);
    }
    return forms;
}

// A plain combo box cuts a long entry off in the middle of a letter.
class ElidingChooser : public QComboBox {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option,
                                                    QStyle::SC_ComboBoxEditField, this);
        const auto fits = [&](const QString& text) {
            return width() >= sizeHint().width() ||
                   fontMetrics().horizontalAdvance(text) <= field.width() - 2;
        };
        const QStringList forms = shorter_titles(option.currentText);
        const auto fitting = std::ranges::find_if(forms, fits);
        setProperty("cut_off", fitting == forms.end());
        option.currentText =
            fitting != forms.end()
                ? *fitting
                : fontMetrics().elidedText(forms.back(), Qt::ElideRight, field.width() - 2);
        QStylePainter painter(this);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

} // namespace

Card::Card(const QString& accessible_name) : column_(new QVBoxLayout(this)) {
    setProperty("role", "card");
    setAccessibleName(accessible_name);
    Exportable::offer(*this);
    column_->setContentsMargins(14, 8, 10, 8);
    column_->setSpacing(4);
}

QLabel* Card::make_optional_heading(const QString& text) {
    optional_heading_ = make_label("heading", text);
    return optional_heading_;
}

void Card::shed_card(const QString& prefix) {
    setProperty("role", QVariant());
    column_->setContentsMargins(0, 4, 0, 0);
    delete std::exchange(optional_heading_, nullptr);
    for (QWidget* part : findChildren<QWidget*>()) {
        if (!part->objectName().isEmpty() && !part->objectName().startsWith("qt_")) {
            part->setObjectName(prefix + part->objectName());
        }
    }
}

void Card::resizeEvent(QResizeEvent* /*event*/) {
    if (optional_heading_ != nullptr) {
        optional_heading_->setVisible(width() >= 350);
    }
}

ElidedLabel::ElidedLabel(const char* role, Overflow overflow) : overflow_(overflow) {
    setProperty("role", role);
    setProperty("dispensable", overflow == Overflow::vanish);
    setTextFormat(Qt::PlainText);
}

void ElidedLabel::set_text(const QString& text) {
    setText(text);
    setToolTip(plain_tip(text));
}

QSize ElidedLabel::minimumSizeHint() const {
    return {0, fontMetrics().height()};
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const bool fits = fontMetrics().horizontalAdvance(text()) <= width();
    if (!fits && overflow_ == Overflow::vanish) {
        return;
    }
    painter.drawText(rect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                     fits ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

Page::Page(const char* name, const QString& accessible_name) {
    setObjectName(name);
    setAccessibleName(accessible_name);
    setOpenLinks(false);
    setFrameShape(QFrame::NoFrame);
    setMinimumSize(120, 40);
    document()->setDocumentMargin(0);
    document()->setIndentWidth(20);
}

void Page::refresh_html(const QString& html) {
    const int position = verticalScrollBar()->value();
    setHtml(html);
    verticalScrollBar()->setValue(position);
}

QVariant Page::loadResource(int /*type*/, const QUrl& /*name*/) {
    // With no answer at all, the document would go and read the file by itself.
    QImage blank(1, 1, QImage::Format_ARGB32);
    blank.fill(Qt::transparent);
    return blank;
}

QLabel* make_label(const char* role, const QString& text) {
    auto* label = new QLabel;
    label->setProperty("role", role);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QPushButton* make_button(const char* name, const QString& text) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setFocusPolicy(Qt::TabFocus);
    button->setAutoDefault(true); // so that Enter presses it, outside dialogs too
    return button;
}

void tab_from(QWidget* before, const QWidget& container) {
    QList<QWidget*> stops;
    for (QWidget* next = container.nextInFocusChain(); next != &container;
         next = next->nextInFocusChain()) {
        if (container.isAncestorOf(next) && (next->focusPolicy() & Qt::TabFocus) != 0 &&
            next->focusProxy() == nullptr) {
            stops << next;
        }
    }
    for (QWidget* stop : stops) {
        QWidget::setTabOrder(std::exchange(before, stop), stop);
    }
}

QToolButton* make_icon_button(const char* name, const QString& icon, const QString& purpose) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setIcon(tinted_icon(icon, theme().muted));
    button->setToolTip(purpose);
    button->setAccessibleName(purpose);
    return button;
}

QToolButton* make_menu_button(const char* name, const QString& purpose, QMenu* menu) {
    QToolButton* button = make_icon_button(name, "down", purpose);
    button->setProperty("role", "choice");
    button->setIconSize({10, 10});
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setLayoutDirection(Qt::RightToLeft); // the arrow goes after the text
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(menu);
    return button;
}

QActionGroup* add_choices(QMenu* menu, const QStringList& texts,
                          const std::function<void(int)>& chosen) {
    auto* group = new QActionGroup(menu);
    for (int index = 0; index < texts.size(); ++index) {
        QAction* action = menu->addAction(texts[index], menu, [chosen, index] { chosen(index); });
        action->setCheckable(true);
        group->addAction(action);
    }
    return group;
}

QSpinBox* make_number_box(const char* name, const QString& accessible_name, const QString& prefix) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setAccessibleName(accessible_name);
    box->setToolTip(accessible_name);
    box->setPrefix(prefix);
    box->setKeyboardTracking(false);
    return box;
}

QComboBox* make_chooser(const char* name, const QString& accessible_name) {
    auto* chooser = new ElidingChooser;
    chooser->setObjectName(name);
    chooser->setAccessibleName(accessible_name);
    chooser->setProperty("role", "code");
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    chooser->setMinimumWidth(60);
    chooser->setMaxVisibleItems(16);
    return chooser;
}

void fill_chooser(QComboBox* chooser, const QStringList& entries, int current) {
    chooser->clear();
    chooser->addItems(entries);
    chooser->setCurrentIndex(current);
    chooser->setEnabled(entries.size() > 1);
    chooser->setVisible(!entries.isEmpty());
    chooser->setToolTip(plain_tip(chooser->currentText()));
    chooser->view()->setMinimumWidth(std::min(chooser->sizeHint().width(), 640));
}

QSplitter* make_splitter(Qt::Orientation orientation, const QList<QWidget*>& parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(panel_gap);
    splitter->setChildrenCollapsible(false);
    for (QWidget* part : parts) {
        splitter->addWidget(part);
    }
    return splitter;
}

QTableView* make_table(const char* name, const QString& accessible_name) {
    auto* table = new QTableView;
    set_up_table(*table, name, accessible_name);
    return table;
}

void set_up_table(QTableView& table, const char* name, const QString& accessible_name) {
    table.setObjectName(name);
    table.setAccessibleName(accessible_name);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTabKeyNavigation(false);
    table.setMinimumSize(80, 40);
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table.setIconSize({13, 13});
    table.verticalHeader()->hide();
    table.verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table.verticalHeader()->setMinimumSectionSize(16);
    table.verticalHeader()->setDefaultSectionSize(21);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setStretchLastSection(true);
    table.horizontalHeader()->setResizeContentsPrecision(100);
    table.setEditTriggers(QAbstractItemView::NoEditTriggers);
}

void set_tone(QWidget* widget, const char* tone) {
    widget->setProperty("tone", tone);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

} // namespace warpglass::gui
