#pragma once

#include "widgets/search_picker.hpp"

#include <memory>

namespace warpbench {
struct Build;
struct Function;
}  // namespace warpbench

namespace warpbench::gui {

class KernelChoice;
class LiveBuild;
class LiveKernel;

/// Names the chosen function, and lists the others. A name that does not fit is cut so that it still differs from them.
class KernelPicker : public SearchPicker {
    Q_OBJECT

public:
    KernelPicker(KernelChoice& choice, const LiveBuild& builds, const LiveKernel& kernel);

    /// The current name as it is painted.
    const QString& shownText() const { return shownText_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void list(const Build& build);
    void refresh();
    void fitName();

    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    /// The build that `functions_` points into. `functions_` is in the order of the list's items.
    std::shared_ptr<const Build> listed_;
    std::vector<const Function*> functions_;
    QString shownText_;
};

}  // namespace warpbench::gui
