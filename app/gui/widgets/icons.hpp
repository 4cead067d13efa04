#pragma once

#include "widgets/theme.hpp"

#include <QIcon>

namespace warpbench::gui {

/// Returns resources/icons/NAME.svg in a colour of whichever theme is current when the icon is painted.
QIcon icon(const QString& name, QColor Theme::* color = &Theme::muted);
QIcon icon(Severity severity);

/// Returns the icon of a finding. A warning has a shape of its own, to tell it from the compiler's warnings.
QIcon findingIcon(Severity severity);

}  // namespace warpbench::gui
