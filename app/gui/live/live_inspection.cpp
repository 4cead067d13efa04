#include "live/live_inspection.hpp"

#include "compile/listings.hpp"
#include "inspect/build_parts.hpp"
#include "jobs/freed_elsewhere.hpp"

namespace warpbench::gui {

LiveInspection::LiveInspection(const LiveBuild& builds, const LiveKernel& kernel) : builds_(builds), kernel_(kernel) {
    connect(&kernel, &LiveKernel::changed, this, &LiveInspection::follow);
}

void LiveInspection::follow() {
    const bool isNewBuild = build_ != builds_.shown();
    build_ = builds_.shown();
    if (!build_) {
        clear();
    } else if (isNewBuild) {
        buildNumber_ = builds_.lastEnded();
        readsInParts_ = !can_be_read_whole(*build_);
        askForPreview();
        disassemble();
    } else if (readsInParts_) {
        disassemble();
    }
}

void LiveInspection::clear() {
    sassLane_.cancel();
    previewLane_.cancel();
    readsInParts_ = false;
    current_ = nullptr;
    preview_ = nullptr;
    emit changed();
}

void LiveInspection::askForPreview() {
    if (!builds_.parkedTools()) return;

    using MaybePreview = Result<std::shared_ptr<const Preview>>;
    const CompileOptions options{.parked_tools = builds_.parkedTools()};
    previewLane_.submit(
        [toolkit = builds_.toolkit(), build = build_, options](const std::stop_token& stop) -> MaybePreview {
            auto listing = preview_sass(toolkit, *build, options, stop);
            if (!listing) return nullptr;
            return std::shared_ptr<const Preview>(
                new Preview{build, SassProgram(std::move(*listing), build->config.target)});
        },
        [this, number = buildNumber_](const MaybePreview& preview) {
            // Without a preview, the listing waits for the disassembly, which reports any failure.
            if (!preview || *preview == nullptr) return;
            preview_ = *preview;
            previewNumber_ = number;
            emit previewChanged();
        });
}

void LiveInspection::disassemble() {
    if (readsInParts_) {
        // The old inspection is of another part of the library, so it must not be shown while the new one is made.
        sassLane_.cancel();
        current_ = nullptr;
    }

    using Inspected = Result<std::shared_ptr<const Inspection>>;
    const auto work = [toolkit = builds_.toolkit(), build = build_, ptx = readsInParts_ ? nullptr : builds_.ptx(),
                       function = kernel_.copyOfFunction()](const std::stop_token& stop) -> Inspected {
        WB_TRY(done, inspect(toolkit, readable_part_around(build, function), ptx, {}, stop));
        giveBackMemoryAfter(done.build->cubin.size());
        if (done.sass) done.sass = freedElsewhere(std::move(done.sass));
        return std::make_shared<const Inspection>(std::move(done));
    };
    const Inspection withoutSass{builds_.toolkit(), build_, builds_.ptx()};
    sassLane_.submit(work, [this, withoutSass, number = buildNumber_](const Inspected& inspected) {
        currentNumber_ = number;
        if (number >= previewNumber_) preview_ = nullptr;
        if (number == buildNumber_) previewLane_.cancel();
        if (inspected) {
            current_ = *inspected;
        } else {
            // The panels show this as the reason why there is no SASS.
            Inspection failed = withoutSass;
            failed.sass_error = inspected.error();
            current_ = std::make_shared<const Inspection>(std::move(failed));
        }
        if (readsInParts_) emit ptxChanged();
        emit changed();
    });
    if (readsInParts_) emit changed();
}

const SassCode* LiveInspection::sassCode() const {
    if (!current_ || !current_->sass || kernel_.function() == nullptr) return nullptr;
    return current_->sass->code_of(*kernel_.function());
}

const std::shared_ptr<const PtxProgram>& LiveInspection::ptx() const {
    return readsInParts_ && current_ ? current_->ptx : builds_.ptx();
}

}  // namespace warpbench::gui
