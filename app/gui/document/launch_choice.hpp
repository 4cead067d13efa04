#pragma once

#include "files/source_file.hpp"
#include "inspect/inspection.hpp"
#include "launch/launch_choice.hpp"

namespace warpbench::gui {

/// How the user wants kernels to be launched: which of the project's launches, with which parameters, and with which
/// blocks for the occupancy. All three start afresh with each source.
class LaunchChoice : public QObject {
    Q_OBJECT

public:
    explicit LaunchChoice(const SourceFile& source);

    /// A kernel that has no launch of this name takes its first.
    void setLaunch(const std::string& name);
    const std::string& launchName() const { return name_; }
    LaunchWish wish() const { return {name_}; }
    /// The launch in use among those that were written for a kernel.
    std::optional<LaunchSpec> launchOf(const Function& kernel) const;

    /// Assignments such as "N=1024 addend=2", which override the project's parameters.
    const QString& parameters() const { return parameters_; }
    void setParameters(const QString& text);
    std::vector<std::string> assignments() const;
    /// The project's parameters, with the assignments and the defines of a build.
    Result<Parameters> parametersFor(const Build& build) const;

    BlockChoice blockOf(const Function& kernel) const;
    void chooseBlock(const Function& kernel, const BlockChoice& choice);
    /// Works out the blocks of a kernel of `build`. The result is unset when nothing says how large they are.
    Result<std::optional<BlockShape>> shapeOf(const Build& build, const PtxProgram& ptx, const Function& kernel) const;
    /// The blocks of all the kernels for which they are known, by stable name.
    std::map<std::string, BlockShape> shapesOf(const Inspection& inspection) const;

signals:
    /// The launch's name, the parameters, a kernel's blocks or the project has changed.
    void changed();
    /// The user has picked a launch. This follows `changed`.
    void launchPicked();

private:
    const SourceFile& source_;
    std::string name_;
    QString parameters_;
    /// The key is the kernel's short name, which stays the same when the kernel's parameters are edited.
    std::map<std::string, BlockChoice> blocks_;
};

}  // namespace warpbench::gui
