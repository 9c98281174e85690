// Qt 6.4's SVG generator cannot clip, so a scrolled view would spill over its neighbours. Each
// widget is therefore drawn by itself, and the pieces are joined here, each inside its own clip.
#include "app/gui/common/exportable.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"
#include "core/base/files.h"

#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <QPainter>
#include <QPointer>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSvgGenerator>
#include <QToolButton>

namespace warpglass::gui {
namespace {

constexpr const char* offered_property = "exportable";
constexpr const char* left_out_property = "not_exported";

struct PicturePiece {
    QWidget* widget = nullptr;
    QPoint corner; // both in the view
    QRect visible;
};

bool is_pictured(const QWidget& widget) {
    return !widget.isHidden() && !widget.isWindow() &&
           !widget.property(left_out_property).toBool() &&
           qobject_cast<const QScrollBar*>(&widget) == nullptr &&
           qobject_cast<const QToolButton*>(&widget) == nullptr;
}

void collect_pieces(const PicturePiece& piece, std::vector<PicturePiece>& pieces) {
    pieces.push_back(piece);
    for (QWidget* child : piece.widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        const QRect box = child->geometry().translated(piece.corner);
        if (is_pictured(*child) && box.intersects(piece.visible)) {
            collect_pieces({child, box.topLeft(), box & piece.visible}, pieces);
        }
    }
}

// From back to front.
std::vector<PicturePiece> pieces_of(QWidget& view) {
    std::vector<PicturePiece> pieces;
    collect_pieces({&view, {}, view.rect()}, pieces);
    return pieces;
}

// XML has no way to write most control characters, which a program may well print.
QString fit_for_xml(QString text) {
    static const QRegularExpression forbidden(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
    return text.replace(forbidden, QString(QChar::ReplacementCharacter));
}

// The drawing alone, without the document around it.
QString svg_drawing_of(QWidget& widget, const QString& id_prefix) {
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(widget.size());
    generator.setResolution(widget.logicalDpiY());
    QPainter painter(&generator);
    widget.render(&painter, {}, {}, {});
    painter.end();
    QString text = QString::fromUtf8(buffer.data());
    const qsizetype start = text.indexOf("<defs>");
    text = text.mid(start, text.lastIndexOf("</svg>") - start);
    text.replace("id=\"gradient", "id=\"" + id_prefix + "gradient");
    return text.replace("=\"url(#gradient", "=\"url(#" + id_prefix + "gradient");
}

// A reader that lacks our fonts should still get ones of the same kind.
QString with_fallback_fonts(QString svg) {
    for (const auto& [font, kind] :
         {std::pair{code_font(1), "monospace"}, std::pair{text_font(1), "sans-serif"}}) {
        svg.replace(QString("font-family=\"%1\"").arg(font.family()),
                    QString("font-family=\"'%1', %2\"").arg(font.family(), kind));
    }
    return svg;
}

} // namespace

void Exportable::offer(QWidget& view) {
    view.setProperty(offered_property, true);
}

void Exportable::leave_out(QWidget& control) {
    control.setProperty(left_out_property, true);
}

std::vector<Exportable> Exportable::all_in(const QWidget& window) {
    std::vector<Exportable> views;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (widget->isVisible() && widget->property(offered_property).toBool()) {
            views.emplace_back(*widget);
        }
    }
    return views;
}

QString Exportable::title() const {
    return view_->accessibleName();
}

QImage Exportable::image() const {
    constexpr int scale = 2;
    QImage image(view_->size() * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    image.fill(theme().card);
    QPainter painter(&image);
    for (const PicturePiece& piece : pieces_of(*view_)) {
        piece.widget->render(&painter, piece.visible.topLeft(),
                             piece.visible.translated(-piece.corner), {});
    }
    painter.end();
    return image;
}

QByteArray Exportable::svg() const {
    QString svg = QString("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" "
                          "xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
                          "width=\"%1\" height=\"%2\" viewBox=\"0 0 %1 %2\">\n"
                          "<title>%3</title>\n<rect width=\"%1\" height=\"%2\" fill=\"%4\"/>\n")
                      .arg(QString::number(view_->width()), QString::number(view_->height()),
                           title().toHtmlEscaped(), theme().card.name());
    int number = 0;
    for (const PicturePiece& piece : pieces_of(*view_)) {
        const QString id = QString("piece%1").arg(++number);
        const QRect clip = piece.visible.translated(-piece.corner);
        svg += QString("<defs><clipPath id=\"%1\"><rect x=\"%2\" y=\"%3\" width=\"%4\" "
                       "height=\"%5\"/></clipPath></defs>\n"
                       "<g transform=\"translate(%6 %7)\" clip-path=\"url(#%1)\">\n")
                   .arg(id)
                   .arg(clip.x())
                   .arg(clip.y())
                   .arg(clip.width())
                   .arg(clip.height())
                   .arg(piece.corner.x())
                   .arg(piece.corner.y());
        svg += svg_drawing_of(*piece.widget, id) + "</g>\n";
    }
    return fit_for_xml(with_fallback_fonts(svg) + "</svg>\n").toUtf8();
}

void Exportable::save(const std::filesystem::path& path) const {
    const QString ending = qt_path(path.extension()).toLower();
    QByteArray bytes;
    if (ending == ".svg") {
        bytes = svg();
    } else if (ending == ".png") {
        QBuffer buffer(&bytes);
        image().save(&buffer, "PNG");
    } else {
        throw InputError(
            tr("%1: a picture's name must end in .png or .svg").arg(qt_path(path)).toStdString());
    }
    write_file(path, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

void Exportable::ask_to_save() const {
    static const QRegularExpression not_in_a_name(R"([^\w]+)");
    QFileDialog dialog(view_->window(), tr("Export a Picture of %1").arg(title()));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({tr("PNG image (*.png)"), tr("SVG drawing (*.svg)")});
    dialog.setDefaultSuffix("png");
    dialog.selectFile(title().toLower().replace(not_in_a_name, "-"));
    QObject::connect(&dialog, &QFileDialog::filterSelected, [&dialog](const QString& filter) {
        dialog.setDefaultSuffix(filter.contains("*.svg") ? "svg" : "png");
    });
    const QPointer<QWidget> alive(view_);
    if (dialog.exec() != QDialog::Accepted || alive.isNull()) {
        return;
    }
    try {
        save(std_path(dialog.selectedFiles().value(0)));
    } catch (const InputError& error) {
        QMessageBox::warning(view_->window(), tr("The Picture Was Not Saved"),
                             plain_tip(message_text(error.what())));
    }
}

} // namespace warpglass::gui
