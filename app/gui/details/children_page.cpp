#include "app/gui/details/children_page.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"

#include <QHeaderView>

namespace warpglass::gui {

void ChildrenModel::show(std::shared_ptr<const Recording> recording, Filter filter, bool told) {
    beginResetModel();
    recording_ = std::move(recording);
    told_ = told;
    rows_.clear();
    for (LaunchId id = 0; recording_ && id < recording_->launches.size(); ++id) {
        const Launch& launch = recording_->launches[id];
        if (launch.parent && (filter == Filter::all || launch.started == (filter == Filter::ran))) {
            rows_.push_back(id);
        }
    }
    endResetModel();
}

int ChildrenModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ChildrenModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 3;
}

QString ChildrenModel::text_of(const Launch& child, int column) const {
    if (column == 0) {
        return launch_title(child.kernel, child.shape);
    }
    if (column == 1) {
        const LaunchParent origin = child.parent.value_or(LaunchParent{});
        return thread_name(recording_->launches[origin.launch].shape, origin.thread);
    }
    if (!told_) {
        return {};
    }
    return child.started ? tr("ran") : tr("refused: %1").arg(qt_text(child.error_name));
}

QVariant ChildrenModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Launch& child = recording_->launches[launch_at(index.row())];
    const bool refused = told_ && !child.started;
    if (role == Qt::DisplayRole) {
        return text_of(child, index.column());
    }
    if (role == Qt::ToolTipRole) {
        return plain_tip(text_of(child, index.column()));
    }
    if (role == Qt::DecorationRole && index.column() == 0) {
        return refused ? tinted_icon("refused", theme().wrong)
                       : tinted_icon("launch", theme().accent);
    }
    if (role == Qt::FontRole) {
        return index.column() == 0 ? code_font(12) : text_font(12);
    }
    return role == Qt::ForegroundRole && refused ? QVariant(theme().wrong) : QVariant();
}

ChildrenPage::ChildrenPage(Inspection& inspection)
    : inspection_(inspection), model_(new ChildrenModel(this)),
      table_(make_table("children", tr("Child launches"))), filter_(new QComboBox),
      tally_(new ElidedLabel("muted")) {
    table_->setModel(model_);
    table_->horizontalHeader()->hide();
    tally_->setObjectName("children_tally");
    filter_->setObjectName("children_filter");
    filter_->setAccessibleName(tr("Which child launches to list"));
    filter_->addItems({tr("All"), tr("Ran"), tr("Refused")});
    auto* header = new QHBoxLayout;
    header->addWidget(tally_, 1);
    header->addWidget(filter_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 4, 0, 0);
    column->setSpacing(2);
    column->addLayout(header);
    column->addWidget(table_, 1);
    const auto open = [this](const QModelIndex& index) {
        inspection_.show_launch(model_->launch_at(index.row()));
    };
    connect(table_, &QTableView::clicked, this, open);
    connect(table_, &QTableView::activated, this, open);
    connect(filter_, &QComboBox::currentIndexChanged, this, &ChildrenPage::refresh);
}

void ChildrenPage::refresh() {
    const bool told = inspection_.disclosure().tells(FindingKind::child_launch_failed);
    std::uint64_t ran = 0;
    std::uint64_t refused = 0;
    std::uint64_t listed = 0;
    if (const Recording* recording = inspection_.recording()) {
        for (const Launch& launch : recording->launches) {
            ran += launch.parent ? 0 : launch.children_started;
            refused += launch.parent ? 0 : launch.children_failed;
            listed += launch.parent ? 1 : 0;
        }
    }
    total_ = ran + refused;
    const auto filter = static_cast<ChildrenModel::Filter>(told ? filter_->currentIndex() : 0);
    model_->show(inspection_.shared(), filter, told);
    table_->resizeColumnToContents(0);
    table_->resizeColumnToContents(1);
    filter_->setVisible(told);
    QString tally = told
                        ? tr("%1 ran, %2 refused.").arg(count_text(ran), count_text(refused))
                        : tr("%1 asked for. Click one to see its threads.").arg(count_text(total_));
    if (listed < total_) {
        tally += ' ' + tr("The recording lists %1.").arg(count_text(listed));
    }
    tally_->set_text(tally);
}

} // namespace warpglass::gui
