#include "app/gui/outputs/printed_panel.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"

#include <QHeaderView>

namespace warpglass::gui {

void PrintedModel::show(const Output* output) {
    beginResetModel();
    output_ = output;
    rows_.clear();
    if (output != nullptr) {
        const std::size_t lines =
            std::max(output->actual_lines.size(), output->expected_lines.size());
        for (std::size_t line = 0; line < lines; ++line) {
            if (std::ranges::binary_search(output->wrong_indices, line)) {
                rows_.push_back({line, Row::Kind::wrong});
                rows_.push_back({line, Row::Kind::expected});
            } else {
                rows_.push_back({line, Row::Kind::right});
            }
        }
    }
    endResetModel();
}

int PrintedModel::next_wrong_row(int row) const {
    for (int step = 1; step <= rowCount(); ++step) {
        const int candidate = (row + step) % rowCount();
        if (rows_[candidate].kind == Row::Kind::wrong) {
            return candidate;
        }
    }
    return row;
}

int PrintedModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QString PrintedModel::text_of(Row row) const {
    constexpr std::size_t longest_shown = 2000;
    const bool expected = row.kind == Row::Kind::expected;
    const std::vector<std::string>& lines =
        expected ? output_->expected_lines : output_->actual_lines;
    const QString text = row.line < lines.size()
                             ? qt_text(std::string_view(lines[row.line]).substr(0, longest_shown))
                             : tr("(no line)");
    return expected ? tr("%1  (expected)").arg(text) : text;
}

QVariant PrintedModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Row row = rows_.at(index.row());
    const bool wrong = row.kind == Row::Kind::wrong;
    const bool expected = row.kind == Row::Kind::expected;
    switch (role) {
    case Qt::DisplayRole:
        return text_of(row);
    case Qt::ToolTipRole:
        return plain_tip(text_of(row));
    case Qt::DecorationRole:
        return wrong ? tinted_icon("cross", theme().wrong)
                     : tinted_icon(expected ? "right" : "check",
                                   expected ? theme().muted : theme().right);
    case Qt::ForegroundRole:
        return wrong ? theme().wrong : (expected ? theme().muted : theme().text);
    case Qt::BackgroundRole:
        return wrong ? QVariant(theme().wrong_soft) : QVariant();
    case Qt::FontRole:
        return code_font(12, wrong ? QFont::Bold : QFont::Normal);
    default:
        return {};
    }
}

PrintedPanel::PrintedPanel(Inspection& inspection)
    : Card(tr("Printed text")), inspection_(inspection), model_(new PrintedModel(this)),
      table_(make_table("printed", tr("Printed and expected lines"))),
      tally_(new ElidedLabel("caption")), next_wrong_(new QToolButton) {
    table_->setModel(model_);
    table_->horizontalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(19);
    next_wrong_->setText(tr("Next wrong"));
    QLabel* heading = make_label("heading", tr("Printed text"));
    heading->setMinimumHeight(24);
    auto* footer = new QHBoxLayout;
    footer->addWidget(tally_, 1);
    footer->addWidget(next_wrong_);
    column()->addWidget(heading);
    column()->addWidget(table_, 1);
    column()->addLayout(footer);
    connect(&inspection, &Inspection::changed, this, &PrintedPanel::reload);
    connect(next_wrong_, &QToolButton::clicked, this,
            [this] { table_->selectRow(model_->next_wrong_row(table_->currentIndex().row())); });
    hide();
}

void PrintedPanel::reload() {
    const Output* printed = nullptr;
    if (const Recording* recording = inspection_.recording()) {
        const auto found = std::ranges::find_if(recording->outputs, &Output::is_text);
        printed = found != recording->outputs.end() ? &*found : nullptr;
    }
    model_->show(printed);
    setVisible(printed != nullptr);
    if (printed != nullptr) {
        const std::size_t wrong = printed->wrong_indices.size();
        tally_->set_text(wrong == 0 ? tr("all right") : tr("%1 wrong").arg(count_text(wrong)));
        next_wrong_->setVisible(wrong > 0);
    }
}

} // namespace warpglass::gui
