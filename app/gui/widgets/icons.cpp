#include "widgets/icons.hpp"

#include "widgets/strings.hpp"

#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

namespace warpbench::gui {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QByteArray svg, QColor Theme::* color) : svg_(std::move(svg)), color_(color) {}

    QIconEngine* clone() const override { return new TintedIcon(svg_, color_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor color = mode == QIcon::Disabled ? theme().faint : theme().*color_;
        QSvgRenderer(QByteArray(svg_).replace("currentColor", color.name().toLatin1())).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    QByteArray svg_;
    QColor Theme::* color_;
};

}  // namespace

QIcon icon(const QString& name, QColor Theme::* color) {
    return QIcon(new TintedIcon(resourceBytes(QStringLiteral(":/icons/%1.svg").arg(name)), color));
}

QIcon icon(Severity severity) {
    QColor Theme::* color = &Theme::change;
    if (severity == Severity::error) color = &Theme::error;
    if (severity == Severity::warning) color = &Theme::warning;
    return icon(toQt(to_string(severity)), color);
}

QIcon findingIcon(Severity severity) {
    return severity == Severity::note ? icon(severity) : icon("finding", &Theme::warning);
}

}  // namespace warpbench::gui
