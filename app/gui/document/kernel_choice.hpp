#pragma once

#include "model/function.hpp"

#include <QObject>
#include <optional>

namespace warpbench::gui {

/// The kernel or device function that the user has asked to look at. `LiveKernel` finds it in each build.
class KernelChoice : public QObject {
    Q_OBJECT

public:
    /// The function may be one of an earlier build, or of one that is still to come.
    void choose(const Function& function) {
        picked_ = function;
        emit changed();
    }
    /// Asks for the first kernel that a coming build has and the shown one lacks.
    void chooseNextNewKernel() {
        picked_.reset();
        emit changed();
    }

    /// The last function that was asked for. It is unset when the next new kernel was.
    const std::optional<Function>& picked() const { return picked_; }

    /// While it is locked, the choice does not follow the editor's cursor.
    bool isLocked() const { return isLocked_; }
    void setLocked(bool locked) {
        if (isLocked_ == locked) return;
        isLocked_ = locked;
        emit lockChanged();
    }

signals:
    void changed();
    void lockChanged();

private:
    std::optional<Function> picked_;
    bool isLocked_ = false;
};

}  // namespace warpbench::gui
