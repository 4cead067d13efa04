#include "live/live_provisional.hpp"

#include "compile/listings.hpp"
#include "compile/provisional.hpp"
#include "inspect/edited_builds.hpp"
#include "parse/pairing.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

template <class Code>
std::vector<std::string> labelsOf(const Code* code) {
    return code != nullptr ? numbered_labels(*code->section) : std::vector<std::string>{};
}

}  // namespace

LiveProvisional::LiveProvisional(const ConfigChoice& config, const Machine& machine, const LaunchChoice& launch,
                                 const LiveBuild& builds, const LiveKernel& kernel, const BuildHistory& history,
                                 const LiveInspection& inspections)
    : config_(config),
      machine_(machine),
      launch_(launch),
      builds_(builds),
      chosen_(kernel),
      history_(history),
      inspections_(inspections) {
    connect(&builds, &LiveBuild::startedOnFastPath, this, &LiveProvisional::compile);
    connect(&builds, &LiveBuild::finished, this, &LiveProvisional::followBuild);
    connect(&kernel, &LiveKernel::changed, this, &LiveProvisional::followChoice);
    connect(&inspections, &LiveInspection::changed, this, &LiveProvisional::followInspection);
    connect(&launch, &LaunchChoice::changed, this, &LiveProvisional::dropTrace);
}

const LiveProvisional::Kernel* LiveProvisional::kernel() const {
    return kernel_ && kernel_->number > builds_.lastEnded() ? kernel_.get() : nullptr;
}

const Function* LiveProvisional::previousFunction() const {
    if (!kernel_ || !builds_.rested()) return nullptr;
    return find_counterpart(builds_.rested()->kernels, *kernel_->function);
}

const LiveProvisional::Inspected* LiveProvisional::inspected() const {
    return inspected_ && inspected_->kernel->number > inspections_.currentNumber() ? &*inspected_ : nullptr;
}

/// For a long kernel that is most of its file, a provisional build saves no time and doubles the memory.
bool LiveProvisional::isWorthwhile() const {
    constexpr std::int64_t mostInstructionsOfAShortOne = 8192;
    if (chosen_.kernel() == nullptr || !builds_.parkedTools() || !builds_.shown()->snapshot.traits().is_cuda)
        return false;
    const Build& build = *builds_.shown();
    const std::int64_t own = build.with_callees(*chosen_.kernel(), &Resources::instructions);
    std::int64_t all = 0;
    for (const auto* functions : {&build.kernels, &build.functions}) {
        for (const Function& function : *functions) all += function.resources.instructions.value_or(0);
    }
    return own <= mostInstructionsOfAShortOne || 2 * own <= all;
}

void LiveProvisional::compile() {
    if (!isWorthwhile() || preparedTools_.lock() != builds_.parkedTools()) return;
    // A provisional build would be no quicker for a text that is in the history. Either an edit was undone, and the
    // cache has the whole build, or only the flags have changed, and no tools are parked for them yet.
    const auto input = config_.input();
    const auto isOfThisText = [&input](const BuildHistory::Entry& entry) {
        return entry.build->snapshot == input.snapshot;
    };
    if (std::ranges::any_of(history_.entries(), isOfThisText)) return;

    struct Made {
        std::shared_ptr<const Kernel> kernel;
        bool hasEarlierCode = false;
    };
    const auto earlier = builds_.shown();
    compileLane_.submit(
        [input, choices = config_.choices(), setup = machine_.setup(), earlier, function = *chosen_.kernel(),
         tools = builds_.parkedTools(), labels = labelsOf(builds_.ptx()->code_of(*chosen_.kernel())),
         number = builds_.lastStarted()](const std::stop_token& stop) -> Result<Made> {
            WB_CHECK(choices);
            WB_TRY(request, resolve(input, *choices, setup, stop));
            WB_TRY(made, compile_provisionally(request.toolkit(), request.snapshot(), request.config(), *earlier,
                                               function, {.parked_tools = tools}, stop));
            const auto build = std::make_shared<const Build>(std::move(made.build));
            const Function& alone = *std::ranges::find(build->kernels, made.kernel, &Function::name);
            Listing listing = ptx_listing(*build);
            restore_labels(listing, alone.name, labels);
            const auto ptx = std::make_shared<const PtxProgram>(std::move(listing));
            const auto kernel = std::make_shared<const Kernel>(
                Kernel{number, request.toolkit(), build, ptx, &alone, hash_of_kernel(*build, alone)});
            return Made{kernel, kernel->codeHash == hash_of_kernel(*earlier, function)};
        },
        [this, earlier](const Result<Made>& made) {
            // An error is not shown, because the whole build will report whatever is wrong with the text.
            if (made) take(made->kernel, made->hasEarlierCode && earlier == builds_.shown());
        });
}

void LiveProvisional::take(const std::shared_ptr<const Kernel>& made, bool hasShownCode) {
    if (made->number <= builds_.lastEnded()) return;
    // An edit that leaves the kernel's code as it is must not make anything blink.
    // The last provisional kernel may stay if it is still displayed, or if the shown build has confirmed it.
    const bool mayKeepLast = kernel_ && (hasShownCode || kernel() != nullptr);
    if (mayKeepLast && kernel_->codeHash == made->codeHash) return;
    if (hasShownCode) {
        clear();
        return;
    }
    kernel_ = made;
    inspect();
    emit kernelChanged();
}

void LiveProvisional::inspect() {
    inspectLane_.submit(
        [kernel = kernel_, tools = builds_.parkedTools(),
         labels = labelsOf(inspections_.sassCode())](const std::stop_token& stop) -> Result<Inspected> {
            const Build& build = *kernel->build;
            auto listing = preview_sass(kernel->toolkit, build, {.parked_tools = tools}, stop);
            if (!listing) {
                WB_TRY(disassembled, disassembled_listing(kernel->toolkit, build, {.cache = std::nullopt}, stop));
                listing = std::move(disassembled);
            }
            restore_labels(*listing, kernel->function->name, labels);
            return Inspected{kernel, std::make_shared<const Inspection>(inspect_listing(
                                         kernel->toolkit, kernel->build, kernel->ptx, std::move(*listing)))};
        },
        [this](const Result<Inspected>& inspected) {
            if (!inspected) return;
            inspected_ = *inspected;
            trace(*inspected);
            emit inspectedChanged();
        });
}

void LiveProvisional::trace(const Inspected& inspected) {
    const Kernel& made = *inspected.kernel;
    const std::vector orders{traceOrderFor(*made.function, launch_, launch_.parametersFor(*made.build))};
    traceLane_.submit([inspected, orders](
                          const std::stop_token& stop) { return traceAsOrdered(*inspected.inspection, orders, stop); },
                      [this, kernel = inspected.kernel](const Result<KernelTraces>& traces) {
                          if (!traces) return;
                          traced_ = Traced{kernel, traces->at(kernel->function->stable_name)};
                          emit tracedChanged();
                      });
}

void LiveProvisional::followBuild() {
    if (builds_.lastEnded() == builds_.lastStarted()) compileLane_.cancel();
    if (!kernel_ || kernel() != nullptr) return;
    const Function* confirmed = builds_.hasFailed() ? nullptr : chosen_.kernel();
    if (confirmed == nullptr || confirmed->resources != kernel_->function->resources) clear();
}

void LiveProvisional::followChoice() {
    const std::string name = chosen_.kernel() != nullptr ? chosen_.kernel()->stable_name : "";
    if (subject_ == name) return;
    subject_ = name;
    compileLane_.cancel();
    clear();
}

void LiveProvisional::followInspection() {
    if (kernel_ && kernel_->number <= inspections_.currentNumber()) inspectLane_.cancel();
    // Parking takes about as long as a build, so it waits until the cores are free.
    if (builds_.isBuilding() || inspections_.isDisassembling() || !isWorthwhile()) return;
    preparedTools_ = builds_.parkedTools();
    prepareLane_.submit(
        [toolkit = builds_.toolkit(), build = builds_.shown(), function = *chosen_.kernel(),
         tools = builds_.parkedTools()](const std::stop_token& stop) -> Result<> {
            prepare_for_provisional_builds(toolkit, *build, function, {.parked_tools = tools}, stop);
            return {};
        },
        // A failure only leaves the next edit without a provisional build.
        [](const Result<>& /*prepared*/) {});
}

void LiveProvisional::clear() {
    inspectLane_.cancel();
    if (!kernel_) return;
    kernel_ = nullptr;
    inspected_.reset();
    dropTrace();
    emit kernelChanged();
    emit inspectedChanged();
}

void LiveProvisional::dropTrace() {
    traceLane_.cancel();
    if (!traced_) return;
    traced_.reset();
    emit tracedChanged();
}

}  // namespace warpbench::gui
