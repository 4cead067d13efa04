#pragma once

#include "report/trace/lane_picture.hpp"

#include <QWidget>

namespace warpbench::gui {

/// Draws the lanes of one request over the sectors or the banks that they use.
class LanesView : public QWidget {
    Q_OBJECT

public:
    LanesView();

    void setSample(const AccessSample& sample);
    void setDimmed(bool dimmed);
    const LanePicture& picture() const { return picture_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    LanePicture picture_;
    MemorySpace space_ = MemorySpace::global;
    bool dimmed_ = false;
};

}  // namespace warpbench::gui
