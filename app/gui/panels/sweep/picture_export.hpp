#pragma once

#include "support/files.hpp"

#include <QWidget>

namespace warpbench::gui {

/// Writes a page as SVG if the name ends in .svg, and else as PNG.
Result<> exportPicture(QWidget& page, const QString& title, const fs::path& path);

}  // namespace warpbench::gui
