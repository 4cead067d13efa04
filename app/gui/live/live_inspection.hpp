#pragma once

#include "live/live_kernel.hpp"

namespace warpbench::gui {

/// Disassembles the shown build and applies the rules to it. Of a library, it takes only the chosen kernel.
class LiveInspection : public QObject {
    Q_OBJECT

public:
    /// The instructions of a build whose disassembly is still under way.
    struct Preview {
        std::shared_ptr<const Build> build;
        SassProgram sass;
    };

    LiveInspection(const LiveBuild& builds, const LiveKernel& kernel);

    /// The latest inspection, or null. It arrives a moment after its build, and until then is the previous build's.
    const std::shared_ptr<const Inspection>& current() const { return current_; }
    /// The section of `current` that holds the chosen function, or null.
    const SassCode* sassCode() const;
    /// The preview is null unless it is of a newer build than `current`.
    const std::shared_ptr<const Preview>& preview() const { return preview_; }
    /// The PTX of the shown build, or of a library the PTX of the part that has been inspected.
    const std::shared_ptr<const PtxProgram>& ptx() const;

    /// The numbers of the attempts that `current` and the last preview are of.
    std::uint64_t currentNumber() const { return currentNumber_; }
    std::uint64_t previewNumber() const { return previewNumber_; }

    bool isDisassembling() const { return sassLane_.isBusy(); }
    /// The shown build is a library, whose kernels are inspected as they are chosen.
    bool isReadInParts() const { return readsInParts_; }

signals:
    void changed();
    void previewChanged();
    /// The PTX of a part of a library has arrived. Any other PTX changes with the shown build.
    void ptxChanged();

private:
    void follow();
    void clear();
    void askForPreview();
    void disassemble();

    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    std::shared_ptr<const Build> build_;
    bool readsInParts_ = false;
    std::shared_ptr<const Inspection> current_;
    std::shared_ptr<const Preview> preview_;
    std::uint64_t buildNumber_ = 0;
    std::uint64_t currentNumber_ = 0;
    std::uint64_t previewNumber_ = 0;
    LiveLanes sassLane_{Urgency::analysis};
    JobLane previewLane_{Urgency::first_paint};
};

}  // namespace warpbench::gui
