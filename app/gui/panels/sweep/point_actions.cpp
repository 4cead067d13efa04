#include "sweep/point_actions.hpp"

#include "compile/instances.hpp"
#include "project/trust.hpp"
#include "support/shell_words.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

Result<ConfigBaseline> configOf(const Document& document, const SweepRow& row) {
    const ToolkitSet* toolkits = document.machine.toolkits();
    const std::string wanted = row.value(axis::toolkit);
    const Toolkit* toolkit = toolkits != nullptr ? find_toolkit(*toolkits, wanted) : nullptr;
    if (toolkit == nullptr)
        return fail(ErrorKind::missing_toolkit, "that point needs CUDA {}, which Build > Toolkits can install", wanted);
    const Target target = Target::parse(row.value(axis::target)).value();
    if (!toolkit->supports(target))
        return fail(ErrorKind::bad_input, "CUDA {} has no {}", toolkit->version, target.name());
    // A results file may be anybody's.
    WB_TRY(flags, split_shell_words(row.point->flags));
    if (document.sweep.isRecorded())
        WB_CHECK(check_trust(document.source.project(), {.flags = flags}, *toolkits,
                             document.machine.settings().value_or(Settings{})));
    return ConfigBaseline{toolkit->root, target, toQt(row.point->flags)};
}

Function kernelOf(const SweepRow& row) {
    return {row.kernel->name, row.kernel->display_name, row.kernel->short_name};
}

/// An instance that only the sweep compiled.
void instantiate(Document& document, const SweepRow& row) {
    const std::string name = row.value(axis::kernel);
    const auto& build = document.builds.shown();
    if (is_instance_name(name) && row.point->at.contains(axis::kernel) && build && !find_kernel(build->kernels, name))
        document.source.tryInstance(qualified_instance(name, build->templates));
}

}  // namespace

Result<> openPoint(Document& document, const SweepRow& row) {
    WB_TRY(config, configOf(document, row));
    if (row.point->config != document.config.projectConfig() && document.source.project().config(row.point->config))
        document.config.setProjectConfig(row.point->config);
    document.sweep.noteAppliedFlags(config.flags);
    document.config.setToolkit(config.toolkit);
    document.config.setFlags(config.flags);
    document.config.setTarget(config.target);
    QStringList assignments;
    for (const auto& typed : splitAssignments(document.timing.parameters())) {
        if (!row.point->at.contains(axis::parameter + std::string(trim(before(typed, "=")))))
            assignments << toQt(typed);
    }
    for (const auto& [key, value] : row.point->at) {
        if (key.starts_with(axis::parameter)) assignments << toQt(axis::label(key, value));
    }
    document.timing.setParameters(assignments.join(' '));
    if (row.kernel == nullptr) return {};
    instantiate(document, row);
    document.builds.choose(kernelOf(row));
    if (row.point->at.contains(axis::block)) document.reading.chooseBlock({row.kernel->block});
    return {};
}

Result<> comparePoints(Document& document, const SweepRow& a, const SweepRow& b) {
    if (a.kernel == nullptr || b.kernel == nullptr)
        return fail(ErrorKind::bad_input, "a point that was not built cannot be compared");
    WB_TRY(ofA, configOf(document, a));
    WB_TRY(ofB, configOf(document, b));
    const bool sameKernel = a.kernel->short_name == b.kernel->short_name;
    const bool sameConfig =
        std::tie(ofA.toolkit, ofA.target, ofA.flags) == std::tie(ofB.toolkit, ofB.target, ofB.flags);
    if (sameKernel && sameConfig)
        return fail(ErrorKind::bad_input, "those two points are one build, so there is no code to compare");
    if (!sameKernel && !sameConfig)
        return fail(ErrorKind::bad_input, "choose two points of one kernel, or two kernels with one config");
    WB_CHECK(openPoint(document, b));
    instantiate(document, a);
    document.baseline.choose(sameKernel ? BaselineChoice(ofA) : KernelBaseline{kernelOf(a)});
    if (document.comparison.isSwapped()) document.comparison.swapSides();
    return {};
}

}  // namespace warpbench::gui
