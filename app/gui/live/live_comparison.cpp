#include "document/live_comparison.hpp"

#include "experiment/causes.hpp"
#include "widgets/strings.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

using Shared = Result<std::shared_ptr<const Comparison>>;

/// The launch and the user's block size are today's, so they hold for both sides. Launch bounds are each side's own.
Reading baselineReading(const Inspection& baseline, const std::map<std::string, BlockShape>& liveShapes) {
    Reading reading = read_with_launches(baseline, {}, {}, {});
    for (const auto& [name, shape] : liveShapes) {
        if (shape.origin != BlockShape::Origin::launch_bounds) reading.shapes.erase(name);
    }
    return reading;
}

}  // namespace

LiveComparison::LiveComparison(const LiveBuild& builds, const LiveReading& reading, const LiveBaseline& baseline)
    : builds_(builds), reading_(reading), baseline_(baseline) {
    connect(&baseline, &LiveBaseline::choiceChanged, this, [this] {
        // A new baseline starts as side A. Typing a second config's flags makes no new one.
        const bool second = std::holds_alternative<ConfigBaseline>(baseline_.choice());
        swapped_ = std::exchange(hasSecondConfig_, second) && second && swapped_;
    });
    connect(&baseline, &LiveBaseline::changed, this, &LiveComparison::refresh);
    connect(&reading, &LiveReading::findingsChanged, this, &LiveComparison::refresh);
    connect(&builds, &LiveBuild::shownChanged, this, [this] {
        refresh();
        emit changed();
    });
}

void LiveComparison::swapSides() {
    swapped_ = !swapped_;
    refresh();
}

Result<std::optional<LiveComparison::Inputs>> LiveComparison::inputs() const {
    if (baseline_.error()) return fail(*baseline_.error());
    Inputs found{.live = builds_.inspection(), .baseline = baseline_.inspection(), .swapped = swapped_};
    if (!found.live || !found.baseline) return std::nullopt;
    found.shapes = reading_.shapesOf(*found.live);
    if (const auto* other = std::get_if<KernelBaseline>(&baseline_.choice());
        other != nullptr && builds_.function() != nullptr) {
        const auto& kernels = found.live->build->kernels;
        found.liveKernel = find_counterpart(kernels, *builds_.function());
        found.baselineKernel = find_counterpart(found.baseline->build->kernels, other->kernel);
        if (found.baselineKernel == nullptr)
            return fail(ErrorKind::bad_input, "the build no longer has the kernel {}", other->kernel.short_name);
        if (found.liveKernel != nullptr && *found.liveKernel == *found.baselineKernel)
            return fail(ErrorKind::bad_input, "{} is the baseline itself; choose another kernel to hold against it",
                        other->kernel.short_name);
        if (found.liveKernel == nullptr)
            return fail(ErrorKind::bad_input, "{} is no kernel; choose one to hold against {}",
                        builds_.function()->short_name, other->kernel.short_name);
    }
    // A file that was chosen for its one kernel is meant for this file's one, whatever their names.
    const auto& theirs = found.baseline->build->kernels;
    const auto& ours = found.live->build->kernels;
    if (std::holds_alternative<FileBaseline>(baseline_.choice()) && theirs.size() == 1 && ours.size() == 1)
        std::tie(found.baselineKernel, found.liveKernel) = std::pair(theirs.data(), ours.data());
    return found;
}

void LiveComparison::refresh() {
    const auto wanted = inputs();
    if (!wanted || !*wanted) {
        const bool hadSomething = comparison_ || error_ || !wanted;
        compareLane_.cancel();
        causeLane_.cancel();
        started_.reset();
        comparison_ = nullptr;
        error_ = wanted ? std::nullopt : std::optional(wanted.error());
        if (hadSomething) emit changed();
    } else if (const Inputs& next = **wanted; started_ != next) {
        // A second config is a step behind or ahead for a moment after each edit, which is no difference of source.
        const bool outOfStep = std::holds_alternative<ConfigBaseline>(baseline_.choice()) &&
                               (next.live->build->snapshot != next.baseline->build->snapshot ||
                                !edited_files(*next.live->build, *next.baseline->build).empty());
        if (!outOfStep) start(next);
    }
    emit stateChanged();
}

void LiveComparison::start(const Inputs& inputs) {
    started_ = inputs;
    causeLane_.cancel();
    const auto* pinned = std::get_if<BuildHistory::Entry>(&baseline_.choice());
    const std::string older =
        pinned != nullptr ? fmt::format("the text of build {}", pinned->number) : "the file on disk";
    compareLane_.submit(
        [inputs, older](const std::stop_token& stop) -> Shared {
            const std::string newer = "the text in the editor";
            const bool sameFile = inputs.live->build->snapshot.path == inputs.baseline->build->snapshot.path;
            Reading live = read_with_launches(*inputs.live, {}, {}, {});
            live.shapes = inputs.shapes;
            Reading baseline = baselineReading(*inputs.baseline, inputs.shapes);
            WB_TRY(made, inputs.swapped
                             ? compare(std::move(live), std::move(baseline),
                                       {inputs.liveKernel, inputs.baselineKernel, newer, older, sameFile}, stop)
                             : compare(std::move(baseline), std::move(live),
                                       {inputs.baselineKernel, inputs.liveKernel, older, newer, sameFile}, stop));
            return std::make_shared<const Comparison>(std::move(made));
        },
        [this, swapped = inputs.swapped](const Shared& made) {
            comparison_ = made.value_or(nullptr);
            error_ = made ? std::nullopt : std::optional(made.error());
            liveIsA_ = swapped;
            findCauses();
            emit changed();
        });
}

void LiveComparison::findCauses() {
    if (!comparison_ || comparison_->causes_are_known || compareLane_.isBusy()) return;
    causeProgress_.clear();
    causeLane_.submit(
        [this, first = comparison_](const std::stop_token& stop) -> Shared {
            Comparison deeper = *first;
            const CauseOptions options{.progress = [&](int done, const std::string& what) {
                const QString text = tr("build %1: %2").arg(done + 1).arg(toQt(what));
                QMetaObject::invokeMethod(this, [this, text, stop] {
                    if (stop.stop_requested()) return;
                    causeProgress_ = text;
                    emit stateChanged();
                });
            }};
            WB_CHECK(find_causes(deeper, options, stop));
            WB_CHECK(add_pressure_changes(deeper, {}, stop));
            return std::make_shared<const Comparison>(std::move(deeper));
        },
        [this](const Shared& deeper) {
            comparison_ = deeper.value_or(comparison_);
            emit changed();
        });
    emit stateChanged();
}

void LiveComparison::cancelCauses() {
    causeLane_.cancel();
    emit stateChanged();
}

const KernelPair* LiveComparison::pair() const {
    const Function* chosen = builds_.function();
    if (!comparison_ || chosen == nullptr) return nullptr;
    const auto& kernels = (liveIsA_ ? comparison_->a : comparison_->b).inspection.build->kernels;
    // A device function's copy is compared as part of its kernel.
    const auto holder = std::ranges::find(kernels, chosen->inside, &Function::name);
    const Function* kernel = holder != kernels.end() ? &*holder : find_counterpart(kernels, *chosen);
    const auto found = std::ranges::find(
        comparison_->pairs, kernel, [this](const KernelPair& pair) { return &(liveIsA_ ? pair.a : pair.b)->kernel; });
    return found == comparison_->pairs.end() ? nullptr : &*found;
}

std::optional<Rival> LiveComparison::rival() const {
    const KernelPair* chosen = pair();
    if (chosen == nullptr) return std::nullopt;
    const Inspection& inspection = (liveIsA_ ? comparison_->b : comparison_->a).inspection;
    return Rival{inspection.toolkit, inspection.build, (liveIsA_ ? chosen->b : chosen->a)->kernel, !liveIsA_};
}

}  // namespace warpbench::gui
