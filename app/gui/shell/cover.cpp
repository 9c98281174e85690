#include "app/gui/shell/cover.h"

#include "app/gui/common/text.h"

namespace warpglass::gui {

Cover::Cover(Workbench& workbench)
    : Card(tr("Prediction")), badge_(make_label("badge", tr("Predict"))),
      reveal_(make_button("reveal", tr("Reveal the outcome"))), question_(make_label("question")) {
    setObjectName("cover");
    setFocusPolicy(Qt::ClickFocus); // one with none cannot be given a place in the order of Tab
    question_->setObjectName("cover_question");
    question_->setTextFormat(Qt::RichText);
    question_->setWordWrap(true);
    column()->setContentsMargins(28, 12, 28, 12);
    column()->setSpacing(12);
    column()->addStretch(2);
    column()->addWidget(badge_, 0, Qt::AlignLeft);
    column()->addWidget(question_);
    column()->addWidget(reveal_, 0, Qt::AlignLeft);
    column()->addStretch(3);
    connect(reveal_, &QPushButton::clicked, this, [&workbench] { workbench.set_veiled(false); });
    ask({}, {});
    hide();
}

void Cover::ask(const std::string& question, const std::vector<std::string>& choices) {
    QString html = "<b>" +
                   (question.empty() ? tr("What will this program do?").toHtmlEscaped()
                                     : prose_html(question)) +
                   "</b>";
    if (!choices.empty()) {
        html += "<table cellspacing='6' style='margin-top:8px'>";
        char letter = 'A';
        for (const std::string& choice : choices) {
            html += QString("<tr><td width='30'><b>%1</b></td><td>%2</td></tr>")
                        .arg(QChar(letter++), prose_html(choice));
        }
        html += "</table>";
    }
    show_text(html, true);
}

void Cover::tell(const std::vector<std::string>& points) {
    QString html = "<table cellspacing='10'>";
    for (const std::string& point : points) {
        html += "<tr><td>•</td><td>" + prose_html(point) + "</td></tr>";
    }
    show_text(html + "</table>", false);
}

void Cover::add_below_question(QWidget* widget) {
    column()->insertWidget(column()->indexOf(reveal_), widget);
}

void Cover::show_text(const QString& html, bool asking) {
    question_->setText(html);
    badge_->setVisible(asking);
    reveal_->setVisible(asking);
}

} // namespace warpglass::gui
