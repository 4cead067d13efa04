#pragma once

#include "model/kernel_template.hpp"
#include "support/files.hpp"
#include "widgets/labels.hpp"

#include <QFrame>
#include <vector>

class QLineEdit;

namespace warpbench::gui {

class LiveBaseline;
class LiveKernel;

/// Asks which instance of another file's template to compare with. It is shown while the baseline is a file whose
/// templates have no instance for the chosen kernel, and stays once one has been named.
class InstanceBar : public QFrame {
    Q_OBJECT

public:
    InstanceBar(LiveBaseline& baseline, const LiveKernel& kernel);

private:
    void refresh();
    void apply();

    LiveBaseline& baseline_;
    const LiveKernel& kernel_;
    /// The templates of `file_`. They are kept when a wrong instance makes the baseline's build fail.
    std::vector<KernelTemplate> templates_;
    fs::path file_;
    QLineEdit* instance_;
    Label* problem_ = new Label(Tone::error);
};

}  // namespace warpbench::gui
