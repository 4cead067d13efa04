#include "live/live_trace.hpp"

#include <algorithm>
#include <set>

namespace warpbench::gui {

LiveTrace::LiveTrace(const LaunchChoice& launch, const LiveBuild& builds, const LiveKernel& kernel,
                     const LiveInspection& inspections, const LiveProvisional& provisional)
    : launch_(launch), builds_(builds), kernel_(kernel), inspections_(inspections), provisional_(provisional) {
    connect(&provisional, &LiveProvisional::tracedChanged, this, &LiveTrace::changed);
    connect(&launch, &LaunchChoice::changed, this, &LiveTrace::follow);
    connect(&inspections, &LiveInspection::changed, this, &LiveTrace::follow);
    connect(&kernel, &LiveKernel::changed, this, [this] {
        // A newly chosen kernel must not wait for all the others.
        if (isTracing() && !current_.contains(chosenName())) traceNext();
    });
}

void LiveTrace::follow() {
    if (inspection_ != inspections_.current()) {
        takeInspection();
    } else {
        takeOrders();
    }
}

void LiveTrace::takeInspection() {
    if (inspection_ && inspection_->build == builds_.previous()) previous_ = current_;
    inspection_ = inspections_.current();
    if (!inspection_) previous_.clear();
    orders_ = inspection_ ? traceOrdersFor(*inspection_->build, launch_) : std::vector<TraceOrder>{};

    // All traces become stale. Of two for one kernel, `merge` keeps the one in `current_`, which is the newer.
    current_.merge(stale_);
    stale_ = std::move(current_);
    current_.clear();
    std::set<std::string_view> names;
    for (const TraceOrder& order : orders_) names.insert(order.kernel->stable_name);
    std::erase_if(stale_, [&names](const auto& entry) { return !names.contains(entry.first); });
    traceNext();
    emit changed();
}

void LiveTrace::takeOrders() {
    if (!inspection_) return;
    std::vector<TraceOrder> orders = traceOrdersFor(*inspection_->build, launch_);
    if (orders == orders_) return;
    for (std::size_t i = 0; i < orders.size(); ++i) {
        if (orders[i] == orders_[i]) continue;
        const std::string& name = orders[i].kernel->stable_name;
        stale_.insert(current_.extract(name));
        // A change of launch must not be shown as the effect of an edit.
        previous_.erase(name);
    }
    orders_ = std::move(orders);
    traceNext();
    emit changed();
}

void LiveTrace::traceNext() {
    const std::string first = chosenName();
    std::vector<TraceOrder> due;
    for (const TraceOrder& order : orders_) {
        if (current_.contains(order.kernel->stable_name)) continue;
        if (order.kernel->stable_name == first) {
            due = {order};
            break;
        }
        due.push_back(order);
    }
    lane_.cancel();
    if (due.empty()) return;

    TraceRecords earlier;
    for (const auto& [name, trace] : stale_) {
        if (trace) earlier[name] = trace.value()->record;
    }
    lane_.submit([inspection = inspection_, due,
                  earlier](const std::stop_token& stop) { return traceAsOrdered(*inspection, due, stop, earlier); },
                 [this, due](const Result<KernelTraces>& traces) {
                     for (const TraceOrder& order : due) {
                         const std::string& name = order.kernel->stable_name;
                         current_.insert_or_assign(name, traces ? traces->at(name) : KernelTrace(fail(traces.error())));
                         stale_.erase(name);
                     }
                     traceNext();
                     emit changed();
                 });
}

std::string LiveTrace::chosenName() const {
    const Function* function = kernel_.function();
    if (function == nullptr || !inspection_) return {};
    if (function->inside.empty()) return function->stable_name;
    const auto& kernels = inspection_->build->kernels;
    const auto holder = std::ranges::find(kernels, function->inside, &Function::name);
    return holder != kernels.end() ? holder->stable_name : std::string();
}

const KernelTrace* LiveTrace::of(const Function& kernel) const {
    return named(kernel.stable_name);
}

const KernelTrace* LiveTrace::ofChosen() const {
    return named(chosenName());
}

bool LiveTrace::isProvisional() const {
    const LiveProvisional::Traced* traced = provisional_.traced();
    if (traced == nullptr) return false;
    const std::uint64_t number = traced->kernel->number;
    if (number == inspections_.currentNumber()) return !current_.contains(chosenName());
    return number > inspections_.currentNumber();
}

const KernelTrace* LiveTrace::named(const std::string& stableName) const {
    if (isProvisional()) {
        // The two names differ after an edit of the kernel's parameters.
        const LiveProvisional::Traced& traced = *provisional_.traced();
        if (stableName == traced.kernel->function->stable_name || stableName == chosenName()) return &traced.trace;
    }
    for (const KernelTraces* traces : {&current_, &stale_}) {
        if (const auto found = traces->find(stableName); found != traces->end()) return &found->second;
    }
    return nullptr;
}

std::shared_ptr<const TracedKernel> LiveTrace::chosen() const {
    const KernelTrace* trace = ofChosen();
    return trace != nullptr ? trace->value_or(nullptr) : nullptr;
}

bool LiveTrace::isStale() const {
    if (ofChosen() == nullptr || isProvisional()) return false;
    return builds_.isStale() || inspections_.isDisassembling() || !current_.contains(chosenName());
}

const TracedKernel* LiveTrace::previous() const {
    const bool isAhead = isProvisional() && provisional_.kernel() != nullptr;
    const Function* before = isAhead ? provisional_.previousFunction() : kernel_.previousFunction();
    const auto& build = isAhead ? builds_.rested() : builds_.previous();
    if (before == nullptr) return nullptr;
    // Until the next inspection has come, the traces of the build before are still the current ones.
    for (const KernelTraces* traces : {&previous_, &current_}) {
        const auto found = traces->find(before->stable_name);
        if (found != traces->end() && found->second && found->second.value()->build == build)
            return found->second->get();
    }
    return nullptr;
}

}  // namespace warpbench::gui
