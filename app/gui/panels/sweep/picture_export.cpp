#include "panels/sweep/picture_export.hpp"

#include "support/text.hpp"
#include "widgets/theme.hpp"

#include <QBuffer>
#include <QHeaderView>
#include <QImage>
#include <QPaintDevice>
#include <QPainter>
#include <QScopeGuard>
#include <QSvgGenerator>
#include <QTableView>

namespace warpbench::gui {

namespace {

/// Returns the size at which a page is readable and whole. A table would otherwise show only the rows in sight.
QSize sizeForPicture(const QWidget& page) {
    QSize size = page.size().expandedTo({820, 460});
    if (const auto* table = qobject_cast<const QTableView*>(&page)) {
        const QHeaderView& columns = *table->horizontalHeader();
        const int frame = 2 * table->frameWidth();
        size =
            size.expandedTo({columns.length() + frame, columns.height() + table->verticalHeader()->length() + frame});
    }
    return size;
}

}  // namespace

Result<> exportPicture(QWidget& page, const QString& title, const fs::path& path) {
    // A PNG has twice as many pixels, and Qt paints no more than 32,767 in a direction.
    constexpr int longestSide = 16'000;
    const QSize size = sizeForPicture(page);
    if (std::max(size.width(), size.height()) > longestSide)
        return fail(ErrorKind::bad_input, "the picture would be over {} pixels long; export the table as .csv",
                    longestSide);

    // The page has that size only while it is painted.
    const QSize onScreen = page.size();
    const auto restoreSize = qScopeGuard([&page, onScreen] { page.resize(onScreen); });
    page.resize(size);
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
