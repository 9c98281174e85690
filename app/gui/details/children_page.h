// The launches that kernels made: which ran and which were refused. A click opens a child's grid.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/state/inspection.h"

#include <QAbstractTableModel>

namespace warpglass::gui {

class ChildrenModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum class Filter : std::uint8_t { all, ran, refused };

    using QAbstractTableModel::QAbstractTableModel;

    // Unless `told`, it does not say which were refused.
    void show(std::shared_ptr<const Recording> recording, Filter filter, bool told);
    [[nodiscard]] LaunchId launch_at(int row) const { return rows_.at(row); }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    [[nodiscard]] QString text_of(const Launch& child, int column) const;

    std::shared_ptr<const Recording> recording_;
    std::vector<LaunchId> rows_;
    bool told_ = true;
};

class ChildrenPage : public QWidget {
    Q_OBJECT

public:
    explicit ChildrenPage(Inspection& inspection);

    [[nodiscard]] bool has_children() const { return total_ != 0; }
    void refresh();

private:
    Inspection& inspection_;
    ChildrenModel* model_;
    QTableView* table_;
    QComboBox* filter_;
    ElidedLabel* tally_;
    std::uint64_t total_ = 0;
};

} // namespace warpglass::gui
