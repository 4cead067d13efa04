#include "live/live_pressure.hpp"

#include "compile/listings.hpp"

namespace warpbench::gui {

LivePressure::LivePressure(const LiveKernel& kernel, const LiveInspection& inspections) : inspections_(inspections) {
    connect(&kernel, &LiveKernel::changed, this, &LivePressure::follow);
    connect(&inspections, &LiveInspection::changed, this, &LivePressure::follow);
}

void LivePressure::setEnabled(bool enabled) {
    enabled_ = enabled;
    cancel();
    if (awaitsRequest() && code_->instructions.size() <= longestUnasked) count();
}

void LivePressure::follow() {
    if (inspection_ != inspections_.current()) {
        inspection_ = inspections_.current();
        known_.clear();
        code_ = nullptr;
    }
    if (code_ != nullptr && code_ == inspections_.sassCode()) return;
    code_ = inspections_.sassCode();
    error_.reset();
    cancel();
    // Nothing is counted while the next build is being disassembled, because this inspection is about to be replaced.
    if (awaitsRequest() && code_->instructions.size() <= longestUnasked && !inspections_.isDisassembling()) count();
}

void LivePressure::count() {
    if (!awaitsRequest()) return;
    error_.reset();
    lane_.submit(
        [inspection = inspection_, code = code_](const std::stop_token& stop) {
            return count_live_registers(inspection->toolkit, *inspection->build, code->section->name, {}, stop)
                .map([code](const LiveRegisters& live) { return std::make_shared<const Pressure>(*code, live); });
        },
        [this, code = code_](const Result<std::shared_ptr<const Pressure>>& pressure) {
            if (pressure) known_[code] = *pressure;
            error_ = errorOf(pressure);
            emit changed();
        });
    emit changed();
}

void LivePressure::cancel() {
    lane_.cancel();
    emit changed();
}

std::shared_ptr<const Pressure> LivePressure::of(const SassCode* code) const {
    if (!enabled_ || inspection_ != inspections_.current()) return nullptr;
    const auto found = known_.find(code);
    return found != known_.end() ? found->second : nullptr;
}

}  // namespace warpbench::gui
