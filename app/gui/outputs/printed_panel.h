// The program's printed text, with the expected line under each wrong one.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/state/inspection.h"

#include <QAbstractListModel>

namespace warpglass::gui {

class PrintedModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    void show(const Output* output);
    // The row of the next wrong line after `row`, going round at the end.
    [[nodiscard]] int next_wrong_row(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Row {
        std::size_t line = 0;
        enum class Kind : std::uint8_t { right, wrong, expected } kind = Kind::right;
    };

    [[nodiscard]] QString text_of(Row row) const;

    const Output* output_ = nullptr;
    std::vector<Row> rows_;
};

// It hides itself while no printed text is expected.
class PrintedPanel : public Card {
    Q_OBJECT

public:
    explicit PrintedPanel(Inspection& inspection);

private:
    void reload();

    Inspection& inspection_;
    PrintedModel* model_;
    QTableView* table_;
    ElidedLabel* tally_;
    QToolButton* next_wrong_;
};

} // namespace warpglass::gui
