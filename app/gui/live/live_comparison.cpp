#include "live/live_comparison.hpp"

#include "compare/causes.hpp"
#include "parse/pairing.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

using SharedComparison = Result<std::shared_ptr<const Comparison>>;

}  // namespace

LiveComparison::LiveComparison(const SourceFile& source, const LaunchChoice& launch, const LiveKernel& kernel,
                               const LiveInspection& inspections, const LiveBaseline& baseline)
    : source_(source), launch_(launch), kernel_(kernel), inspections_(inspections), baseline_(baseline) {
    connect(&baseline, &LiveBaseline::choiceChanged, this, [this] {
        // A new baseline starts as side A. A second config whose flags are being typed does not count as new.
        const bool hasSecondConfig = std::holds_alternative<SecondConfig>(baseline_.choice());
        if (!hasSecondConfig || !hadSecondConfig_) swapped_ = false;
        hadSecondConfig_ = hasSecondConfig;
    });
    // The baseline also announces each new inspection of the live build.
    connect(&baseline, &LiveBaseline::changed, this, &LiveComparison::refresh);
    connect(&launch, &LaunchChoice::changed, this, &LiveComparison::refresh);
    connect(&kernel, &LiveKernel::changed, this, [this] {
        refresh();
        emit changed();
    });
}

void LiveComparison::swapSides() {
    swapped_ = !swapped_;
    refresh();
}

bool LiveComparison::isComparing() const {
    return compareLane_.isBusy() || baseline_.isBuilding() || (baseline_.isSet() && inspections_.isDisassembling());
}

/// The result has the baseline as side A.
Result<PairingChoice> LiveComparison::chosenKernels(const Build& baseline, const Build& live) const {
    const auto* other = std::get_if<AnotherKernel>(&baseline_.choice());
    const Function* chosen = kernel_.function();
    const auto* file = std::get_if<AnotherFile>(&baseline_.choice());
    if (file != nullptr && !file->instance.empty() && kernel_.kernel() != nullptr) {
        // The only kernel is the instance, even if its name has default arguments that the user left out.
        const KernelWish instance = baseline.kernels.size() == 1 ? KernelWish() : KernelWish(file->instance);
        return choose_pairing(baseline, live, {instance, *chosen});
    }
    if (other == nullptr || chosen == nullptr) {
        // If another file and this one have one kernel each, the two are paired whatever their names.
        return choose_pairing(baseline, live, {.pairs_lone_kernels = file != nullptr});
    }

    const std::string& otherName = other->kernel.short_name;
    if (find_counterpart(live.kernels, *chosen) == nullptr)
        return fail(ErrorKind::bad_input, "{} is not a kernel; choose a kernel to compare with {}", chosen->short_name,
                    otherName);
    WB_TRY(kernels, choose_pairing(baseline, live, {other->kernel, *chosen}));
    if (*kernels.a == *kernels.b)
        return fail(ErrorKind::bad_input, "{} is the baseline itself; choose another kernel to compare with it",
                    otherName);
    return kernels;
}

LiveComparison::Shapes LiveComparison::ownShapesOfBaseline(const Inspection& baseline) const {
    const auto& project = baseline_.project();
    if (!project) return {};
    const auto parameters =
        project->parameters_with(used_by(*project, launch_.assignments()), baseline.build->options.macros);
    if (!parameters) return {};

    Shapes shapes;
    for (const Function& kernel : baseline.build->kernels) {
        const auto launch = choose_launch(project->launches, kernel, launch_.wish());
        if (!launch || block_in_source(*baseline.build, kernel, *baseline.ptx, launch_.blockOf(kernel), launch))
            continue;
        const auto shape = block_shape(kernel, *baseline.ptx, launch_.blockOf(kernel), launch, *parameters);
        if (shape && shape->has_value()) shapes[kernel.stable_name] = shape->value();
    }
    return shapes;
}

Result<std::optional<LiveComparison::Inputs>> LiveComparison::inputs() const {
    if (baseline_.error()) return fail(*baseline_.error());
    const auto live = inspections_.current();
    const auto baseline = baseline_.inspection();
    if (!live || !baseline) return std::nullopt;

    WB_TRY(kernels, chosenKernels(*baseline->build, *live->build));
    Inputs inputs{.live = live,
                  .baseline = baseline,
                  .liveShapes = launch_.shapesOf(*live),
                  .baselineShapes = ownShapesOfBaseline(*baseline),
                  .liveKernel = kernels.b,
                  .baselineKernel = kernels.a,
                  .liveSide = swapped_ ? Side::a : Side::b};
    orderTraces(inputs);
    const auto& ownProject = baseline_.project();
    inputs.liveIgnoredRules = source_.project().ignored_rules;
    inputs.baselineIgnoredRules = ownProject ? ownProject->ignored_rules : inputs.liveIgnoredRules;
    inputs.baselineText = nameOfBaselineText();
    if (baseline_.revision()) inputs.caveats = baseline_.revision()->caveats;
    return inputs;
}

std::string LiveComparison::nameOfBaselineText() const {
    if (baseline_.revision()) return baseline_.revision()->label;
    const auto* pinned = std::get_if<BuildHistory::Entry>(&baseline_.choice());
    return pinned != nullptr ? "the text of " + pinned->name() : "the file on disk";
}

/// Both sides are traced with the launch that is chosen now, unless the baseline's kernel has a launch of its own.
void LiveComparison::orderTraces(Inputs& inputs) const {
    const Build& baseline = *inputs.baseline->build;
    inputs.liveTraces = traceOrdersFor(*inputs.live->build, launch_);
    inputs.baselineTraces = traceOrdersFor(baseline, launch_);

    if (inputs.liveKernel != nullptr && inputs.baselineKernel != nullptr) {
        std::erase_if(inputs.liveTraces, [&](const TraceOrder& order) { return order.kernel != inputs.liveKernel; });
        std::erase_if(inputs.baselineTraces,
                      [&](const TraceOrder& order) { return order.kernel != inputs.baselineKernel; });
        const auto launch = launch_.launchOf(*inputs.liveKernel);
        for (TraceOrder& order : inputs.baselineTraces) {
            if (order.block == BlockChoice{}) order.block = launch_.blockOf(*inputs.liveKernel);
            if (launch && !order.launch)
                order.setLaunch(applied_to(*launch, *order.kernel), launch_.parametersFor(baseline));
        }
    }

    const auto& project = baseline_.project();
    if (!project) return;
    const auto parameters = project->parameters_with(used_by(*project, launch_.assignments()), baseline.options.macros);
    for (TraceOrder& order : inputs.baselineTraces) {
        if (auto own = choose_launch(project->launches, *order.kernel, launch_.wish()))
            order.setLaunch(std::move(own), parameters);
    }
}

/// After each edit, the live build and a second config's build are of different texts for a moment. They are not
/// compared then, because the edit would be reported as a difference between the sides.
bool LiveComparison::isOutOfStep(const Inputs& inputs) const {
    if (!std::holds_alternative<SecondConfig>(baseline_.choice())) return false;
    const Build& live = *inputs.live->build;
    const Build& baseline = *inputs.baseline->build;
    return live.snapshot != baseline.snapshot || !edited_files(live, baseline).empty();
}

void LiveComparison::refresh() {
    const auto wanted = inputs();
    if (!wanted) {
        clear(wanted.error());
    } else if (const std::optional<Inputs>& next = *wanted; !next) {
        clear(std::nullopt);
    } else if (started_ != next && !isOutOfStep(*next)) {
        start(*next);
    }
    emit stateChanged();
}

void LiveComparison::clear(const std::optional<Error>& error) {
    const bool hasChanged = comparison_ || error_ || error;
    compareLane_.cancel();
    causeLane_.cancel();
    started_.reset();
    comparison_ = nullptr;
    error_ = error;
    if (hasChanged) emit changed();
}

Result<KernelTraces> LiveComparison::KeptTraces::of(const std::shared_ptr<const Inspection>& wanted,
                                                    const std::vector<TraceOrder>& wantedOrders,
                                                    const std::stop_token& stop) {
    if (wanted == inspection && wantedOrders == orders) return traces;
    WB_TRY(made, traceAsOrdered(*wanted, wantedOrders, stop));
    *this = {wanted, wantedOrders, std::move(made)};
    return traces;
}

Result<Comparison> LiveComparison::compareInputs(const Inputs& inputs, const std::stop_token& stop) {
    InspectionWithBlocks live = with_blocks(*inputs.live, {}, {}, {});
    live.shapes = inputs.liveShapes;
    live.source_shapes.clear();

    // The chosen launch and the user's block size apply to both sides. For those kernels the baseline's blocks are
    // erased, because `compare` gives a kernel with no blocks those of the other side. Each side keeps the blocks from
    // its own launch bounds and launch sites, and another file keeps those from its own launches.
    InspectionWithBlocks baseline = with_blocks(*inputs.baseline, {}, {}, {});
    for (const auto& [name, shape] : inputs.liveShapes) {
        if (shape.origin == BlockShape::Origin::launch_bounds || shape.origin == BlockShape::Origin::source) continue;
        baseline.shapes.erase(name);
        baseline.source_shapes.erase(name);
    }
    for (const auto& [name, shape] : inputs.baselineShapes) {
        baseline.shapes[name] = shape;
        baseline.source_shapes.erase(name);
    }

    WB_TRY(liveTraces, liveTraces_.of(inputs.live, inputs.liveTraces, stop));
    WB_TRY(baselineTraces, baselineTraces_.of(inputs.baseline, inputs.baselineTraces, stop));
    live.traces = std::move(liveTraces);
    baseline.traces = std::move(baselineTraces);
    live.ignored_rules = inputs.liveIgnoredRules;
    baseline.ignored_rules = inputs.baselineIgnoredRules;

    const bool isOneFile = inputs.live->build->snapshot.path == inputs.baseline->build->snapshot.path;
    PairingChoice kernels{inputs.baselineKernel, inputs.liveKernel, inputs.baselineText, "the text in the editor",
                          isOneFile};
    if (inputs.liveSide == Side::b) return compare(std::move(baseline), std::move(live), kernels, stop);

    std::swap(kernels.a, kernels.b);
    std::swap(kernels.text_a, kernels.text_b);
    return compare(std::move(live), std::move(baseline), kernels, stop);
}

void LiveComparison::start(const Inputs& inputs) {
    started_ = inputs;
    causeLane_.cancel();
    compareLane_.submit(
        [this, inputs](const std::stop_token& stop) -> SharedComparison {
            WB_TRY(made, compareInputs(inputs, stop));
            made.caveats.insert(made.caveats.end(), inputs.caveats.begin(), inputs.caveats.end());
            return std::make_shared<const Comparison>(std::move(made));
        },
        [this, side = inputs.liveSide](const SharedComparison& made) {
            comparison_ = made.value_or(nullptr);
            error_ = errorOf(made);
            liveSide_ = side;
            findCauses();
            emit changed();
        });
}

void LiveComparison::findCauses() {
    if (!comparison_ || comparison_->causes_are_known || compareLane_.isBusy()) return;
    causeProgress_.clear();
    causeLane_.submit(
        [this, first = comparison_](const std::stop_token& stop) -> SharedComparison {
            const auto showProgress = [this, &stop](int done, const std::string& what) {
                const QString text = tr("build %1: %2").arg(done + 1).arg(toQt(what));
                QMetaObject::invokeMethod(this, [this, text, stop] {
                    if (stop.stop_requested()) return;
                    causeProgress_ = text;
                    emit stateChanged();
                });
            };
            Comparison deeper = *first;
            WB_CHECK(find_causes(deeper, {.progress = showProgress}, stop));
            WB_CHECK(add_pressure_changes(deeper, {}, stop));
            return std::make_shared<const Comparison>(std::move(deeper));
        },
        [this](const SharedComparison& deeper) {
            if (deeper) {
                comparison_ = *deeper;
            } else {
                Comparison withCaveat = *comparison_;
                withCaveat.caveats.push_back("the search for causes failed: " + deeper.error().message);
                comparison_ = std::make_shared<const Comparison>(std::move(withCaveat));
            }
            emit changed();
        });
    emit stateChanged();
}

void LiveComparison::cancelCauses() {
    causeLane_.cancel();
    emit stateChanged();
}

const KernelPair* LiveComparison::pair() const {
    if (!comparison_ || kernel_.function() == nullptr) return nullptr;
    return comparison_->pair_with(liveSide_, *kernel_.function());
}

}  // namespace warpbench::gui
