#pragma once

#include "document/document.hpp"
#include "widgets/panel.hpp"

namespace warpbench::gui {

/// A panel that shows something of the live build.
class BuildPanel : public Panel {
    Q_OBJECT

public:
    BuildPanel(Document& document, const QString& name, const QString& title);

protected:
    /// If there is no function to show, says why and returns true.
    bool showWhyNoFunction();
    /// The same for the function's SASS.
    bool showWhyNoSass();
    /// For the header: says "Stale" while the shown build is older than a failed one.
    Label* staleMark();

    Document& document_;
};

}  // namespace warpbench::gui
