#include "panels/sweep/point_actions.hpp"

#include "compile/instances.hpp"
#include "document/config_choice.hpp"
#include "document/kernel_choice.hpp"
#include "document/launch_choice.hpp"
#include "document/machine.hpp"
#include "files/source_file.hpp"
#include "live/live_baseline.hpp"
#include "live/live_build.hpp"
#include "live/live_comparison.hpp"
#include "live/live_sweep.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/pairing.hpp"
#include "support/shell_words.hpp"
#include "sweep/sweep_plan.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

Function kernelOf(const SweepRow& row) {
    return names_of_stored({row.kernel, 1}).front();
}

}  // namespace

PointActions::PointActions(const Sources& sources)
    : source_(sources.source),
      machine_(sources.machine),
      config_(sources.config),
      kernelChoice_(sources.kernelChoice),
      launch_(sources.launch),
      builds_(sources.builds),
      baseline_(sources.baseline),
      comparison_(sources.comparison),
      sweep_(sources.sweep) {}

Result<SecondConfig> PointActions::configOf(const SweepRow& row) const {
    const ToolkitSet* toolkits = machine_.toolkits();
    const std::string wanted = row.value(axis::toolkit);
    const Toolkit* toolkit = toolkits != nullptr ? find_toolkit(*toolkits, wanted) : nullptr;
    if (toolkit == nullptr)
        return fail(ErrorKind::missing_toolkit, "that point needs CUDA {}, which Build > Toolkits can install", wanted);
    const Target target = Target::parse(row.value(axis::target)).value();
    if (!toolkit->supports(target))
        return fail(ErrorKind::bad_input, "CUDA {} does not support {}", toolkit->version, target.name());
    // Flags that cannot be split are refused before any of the point is applied.
    WB_CHECK(split_shell_words(row.point->flags));
    if (sweep_.isRecorded()) WB_CHECK(check_trust_of_point(*row.point, source_.project(), *machine_.setup()));
    return SecondConfig{toolkit->root, target, toQt(row.point->flags)};
}

void PointActions::instantiate(const SweepRow& row) {
    const std::string name = row.point->instance.empty() ? row.value(axis::kernel) : row.point->instance;
    const auto& build = builds_.shown();
    if (!is_instance_name(name) || !row.point->at.contains(axis::kernel)) return;
    if (build && find_kernel(build->kernels, name)) return;
    // The name is checked, because it is compiled as a part of the source, and the results file may come from anyone.
    if (check_instance(name)) source_.tryInstance(build ? qualified_instance(name, build->templates) : name);
}

void PointActions::applyParameters(const SweepRow& row) {
    QStringList assignments;
    for (const auto& typed : launch_.assignments()) {
        if (!row.point->at.contains(axis::parameter + std::string(trim(before(typed, "=")))))
            assignments << toQt(typed);
    }
    for (const auto& [key, value] : row.point->at) {
        if (key.starts_with(axis::parameter)) assignments << toQt(axis::label(key, value));
    }
    launch_.setParameters(assignments.join(' '));
}

Result<> PointActions::open(const SweepRow& row) {
    WB_TRY(config, configOf(row));
    if (row.point->config != config_.projectConfig() && source_.project().config(row.point->config))
        config_.setProjectConfig(row.point->config);
    sweep_.noteAppliedFlags(config.flags);
    config_.setToolkit(config.toolkit);
    config_.setFlags(config.flags);
    config_.setTarget(config.target);
    applyParameters(row);
    if (row.kernel == nullptr) return {};
    instantiate(row);
    kernelChoice_.choose(kernelOf(row));
    if (row.point->at.contains(axis::block)) launch_.chooseBlock(kernelOf(row), {row.kernel->block});
    return {};
}

Result<> PointActions::compare(const SweepRow& a, const SweepRow& b) {
    if (a.kernel == nullptr || b.kernel == nullptr)
        return fail(ErrorKind::bad_input, "a point that was not built cannot be compared");
    WB_TRY(ofA, configOf(a));
    WB_TRY(ofB, configOf(b));
    const bool sameKernel = a.kernel->short_name == b.kernel->short_name;
    const bool sameConfig = ofA.toolkit == ofB.toolkit && ofA.target == ofB.target && ofA.flags == ofB.flags;
    if (sameKernel && sameConfig)
        return fail(ErrorKind::bad_input, "those two points have the same build, so their code does not differ");
    if (!sameKernel && !sameConfig)
        return fail(ErrorKind::bad_input,
                    "those points differ in both kernel and config; choose two that differ in only one of these");
    WB_CHECK(open(b));
    instantiate(a);
    baseline_.choose(sameKernel ? BaselineChoice(ofA) : AnotherKernel{kernelOf(a)});
    if (comparison_.isSwapped()) comparison_.swapSides();
    return {};
}

}  // namespace warpbench::gui
