#include "app/gui/common/text.h"

#include "core/explain/language.h"

#include "app/gui/theme/theme.h"

#include <QFile>
#include <QLocale>
#include <QRegularExpression>
#include <QStringList>

namespace warpglass::gui {

QString qt_text(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QString message_text(const std::string& english) {
    return qt_text(explain::translated(english));
}

QString qt_path(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

std::filesystem::path std_path(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

QString typed_number(const QString& text) {
    return text.trimmed().replace(QLocale().decimalPoint(), ".");
}

QString count_text(std::uint64_t count) {
    constexpr std::uint64_t first_grouped = 1'000'000;
    const auto number = static_cast<qulonglong>(count);
    return count < first_grouped ? QString::number(number)
                                 : QLocale(QLocale::English).toString(number);
}

QString prose_text(std::string_view text) {
    return qt_text(text).remove('`');
}

QString prose_html(std::string_view text) {
    // The text font draws an x between digits as a times sign.
    static const QRegularExpression hexadecimal(R"(\b(0x[0-9a-fA-F]+))");
    QString html;
    bool code = false;
    for (const QString& part : qt_text(text).split('`')) {
        html +=
            code ? code_html(part) : part.toHtmlEscaped().replace(hexadecimal, code_html("\\1"));
        code = !code;
    }
    return html.replace('\n', "<br>");
}

QString code_html(const QString& text) {
    return QString("<span style=\"font-family:'%1'; white-space:pre-wrap\">%2</span>")
        .arg(code_font(1).family(), text.toHtmlEscaped());
}

QString colored_html(const QString& html, const QColor& color) {
    return QString("<span style=\"color:%1\">%2</span>").arg(color.name(), html);
}

QString link_html(const QString& target, const QString& html) {
    return QString("<a href=\"%1\" style=\"text-decoration:none; color:%2\">%3</a>")
        .arg(target, theme().accent.name(), html);
}

QString plain_tip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString plain_caption(QString text) {
    return text.replace('&', "&&");
}

} // namespace warpglass::gui
