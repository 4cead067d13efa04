#include "panels/sweep/picture_export.hpp"

#include "support/text.hpp"
#include "widgets/theme.hpp"

#include <QBuffer>
#include <QImage>
#include <QPaintDevice>
#include <QPainter>
#include <QScopeGuard>
#include <QSvgGenerator>

namespace warpbench::gui {

Result<> exportPicture(QWidget& page, const QString& title, const fs::path& path) {
    // The panel may be too small to make a readable picture, so the page is enlarged while it is painted.
    const QSize onScreen = page.size();
    const auto restoreSize = qScopeGuard([&page, onScreen] { page.resize(onScreen); });
    page.resize(onScreen.expandedTo({820, 460}));
    const auto paintOn = [&page](QPaintDevice& device) {
        QPainter painter(&device);
        painter.fillRect(page.rect(), theme().base);
        page.render(&painter, {}, {}, QWidget::DrawChildren);
    };
    QBuffer bytes;
    if (to_lower(path.extension().string()) == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setSize(page.size());
        svg.setViewBox(page.rect());
        svg.setResolution(page.logicalDpiX());
        svg.setTitle(title.toHtmlEscaped());
        paintOn(svg);
    } else {
        QImage image(page.size() * 2, QImage::Format_RGB32);
        image.setDevicePixelRatio(2);
        paintOn(image);
        image.save(&bytes, "PNG");
    }
    return write_file(path, bytes.data().toStdString());
}

}  // namespace warpbench::gui
