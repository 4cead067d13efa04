#include "document/launch_choice.hpp"

#include "widgets/strings.hpp"

namespace warpbench::gui {

LaunchChoice::LaunchChoice(const SourceFile& source) : source_(source) {
    connect(&source, &SourceFile::opened, this, [this] {
        name_.clear();
        parameters_.clear();
        blocks_.clear();
    });
    connect(&source, &SourceFile::projectChanged, this, &LaunchChoice::changed);
}

void LaunchChoice::setLaunch(const std::string& name) {
    name_ = name;
    emit changed();
    emit launchPicked();
}

std::optional<LaunchSpec> LaunchChoice::launchOf(const Function& kernel) const {
    return choose_launch(source_.project().launches, kernel, wish());
}

void LaunchChoice::setParameters(const QString& text) {
    parameters_ = text;
    emit changed();
}

std::vector<std::string> LaunchChoice::assignments() const {
    return splitAssignments(parameters_);
}

Result<Parameters> LaunchChoice::parametersFor(const Build& build) const {
    return source_.project().parameters_with(assignments(), build.options.macros);
}

BlockChoice LaunchChoice::blockOf(const Function& kernel) const {
    const auto found = blocks_.find(kernel.short_name);
    return found == blocks_.end() ? BlockChoice{} : found->second;
}

void LaunchChoice::chooseBlock(const Function& kernel, const BlockChoice& choice) {
    blocks_[kernel.short_name] = choice;
    emit changed();
}

Result<std::optional<BlockShape>> LaunchChoice::shapeOf(const Build& build, const PtxProgram& ptx,
                                                        const Function& kernel) const {
    const auto launch = launchOf(kernel);
    if (const auto inSource = block_in_source(build, kernel, ptx, blockOf(kernel), launch)) return inSource;
    if (!launch) return block_shape(kernel, ptx, blockOf(kernel), std::nullopt, {});

    WB_TRY(values, parametersFor(build));
    return block_shape(kernel, ptx, blockOf(kernel), launch, values);
}

std::map<std::string, BlockShape> LaunchChoice::shapesOf(const Inspection& inspection) const {
    std::map<std::string, BlockShape> shapes;
    for (const Function& kernel : inspection.build->kernels) {
        const auto shape = shapeOf(*inspection.build, *inspection.ptx, kernel).value_or(std::nullopt);
        if (shape) shapes[kernel.stable_name] = *shape;
    }
    return shapes;
}

}  // namespace warpbench::gui
