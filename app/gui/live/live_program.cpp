#include "live/live_program.hpp"

#include "capture/capture_store.hpp"
#include "names/names.hpp"
#include "support/hash.hpp"
#include "whole_project/captured_source.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

/// A capture of the same launch of the same program takes the place of the last, so that they do not pile up.
Result<fs::path> placeForCapture(const UserProgram& program, const CaptureWish& wish, const GpuChoice& gpu) {
    KeyBuilder key;
    for (const std::string& word : program.command) key.add("word", word);
    key.add("folder", program.folder).add("kernel", wish.kernel).add("gpu", gpu.connection.name);
    key.add("shape", launch_shape_text({wish.grid.value(), wish.block.value()}));
    const std::string qualified(before(named_function(wish.kernel).short_name, "<"));
    std::string name = qualified.substr(qualified.rfind(':') + 1, 48);
    std::ranges::replace_if(name, std::not_fn(is_word_char), '_');
    WB_TRY(folder, kept_captures_folder());
    return folder / fmt::format("{}-{}{}", name, key.key().substr(0, 6), capture_extension);
}

}  // namespace

template <class Work, class Done>
void LiveProgram::start(const QString& step, const Work& work, const Done& done) {
    captured_.reset();
    swapped_.reset();
    error_.reset();
    step_ = step;
    finish_ = {};
    if (!machine_.isGpuAvailableFor(GpuUse::program)) {
        const auto& gpu = machine_.gpu();
        error_ = gpu && !*gpu ? gpu->error() : Error{ErrorKind::missing_gpu, "the GPU has not answered yet"};
        emit changed();
        return;
    }
    lease_ = machine_.leaseGpu(GpuUse::program, [this] { finishRun(); });
    const ToolkitSet* toolkits = machine_.toolkits();
    ProgramControl control{.finish = finish_.get_token()};
    if (toolkits != nullptr && !toolkits->toolkits.empty()) control.toolkit_folder = toolkits->toolkits.front().root;

    const auto job = [this, control, work](RunnerClient& runner, const std::stop_token& stop) {
        const auto post = [this, stop](const auto& action) {
            QMetaObject::invokeMethod(this, [stop, action] {
                if (!stop.stop_requested()) action();
            });
        };
        ProgramControl withCallbacks = control;
        withCallbacks.on_output = [this](const ProgramOutput& output) { keepOutput(output.text); };
        withCallbacks.on_step = [&](const std::string& next) {
            post([this, text = toQt(next)] {
                step_ = text;
                emit changed();
            });
        };
        return work(runner, withCallbacks, stop);
    };
    lease_->submit(job, [this, done](auto result) {
        if (!result && result.error().kind != ErrorKind::cancelled) error_ = result.error();
        lease_ = nullptr;
        if (result) done(std::move(*result));
        emit changed();
    });
    emit started();
    emit changed();
}

void LiveProgram::keepOutput(std::string_view bytes) {
    constexpr std::size_t mostUnshownBytes = 65536;
    const std::scoped_lock lock(outputMutex_);
    if (unshownOutput_.empty()) QMetaObject::invokeMethod(this, &LiveProgram::showOutput, Qt::QueuedConnection);
    unshownOutput_ += bytes;
    if (unshownOutput_.size() > mostUnshownBytes) unshownOutput_.erase(0, unshownOutput_.size() - mostUnshownBytes);
}

void LiveProgram::showOutput() {
    std::unique_lock lock(outputMutex_);
    const std::string bytes = std::move(unshownOutput_);
    unshownOutput_.clear();
    lock.unlock();
    emit printed(decoder_(QByteArrayView(bytes)));
}

void LiveProgram::finishRun() {
    lease_ = nullptr;
    emit changed();
}

void LiveProgram::stop() {
    if (!isRunning()) return;
    if (finish_.stop_requested()) {
        finishRun();
        return;
    }
    finish_.request_stop();
    step_ = tr("Ending the program");
    emit changed();
}

void LiveProgram::survey(const UserProgram& program, AfterCapture afterCapture) {
    lease_ = nullptr;
    program_ = program;
    afterCapture_ = afterCapture;
    surveyedOn_ = machine_.gpuChoice();
    run_.reset();
    emit surveyChanged();
    const auto work = [program](RunnerClient& runner, const ProgramControl& control, const std::stop_token& stop) {
        return survey_program(runner, program, control, stop);
    };
    start(tr("Running the program"), work, [this](ProgramRun run) {
        run_ = std::move(run);
        emit surveyChanged();
    });
}

void LiveProgram::capture(const SurveyedKernel& kernel, const LaunchShape& shape) {
    if (isRunning()) return;
    wish_ = {.kernel = kernel.name,
             .grid = shape.grid,
             .block = shape.block,
             .most_bytes = usual_capture_limit,
             .ends_program = afterCapture_ == AfterCapture::end};
    if (std::ranges::count(run_.value().kernels, kernel.name, &SurveyedKernel::name) > 1)
        wish_.registers = kernel.registers;
    startCapture();
}

void LiveProgram::captureWhateverTheSize() {
    if (isRunning()) return;
    wish_.most_bytes = std::numeric_limits<std::uint64_t>::max();
    startCapture();
}

void LiveProgram::startCapture() {
    const auto setup = machine_.setup() ? machine_.setup() : std::make_shared<const MachineSetup>();
    const auto work = [program = program_, wish = wish_, setup](RunnerClient& runner, const ProgramControl& control,
                                                                const std::stop_token& stop) -> Result<CaptureResult> {
        WB_TRY(path, placeForCapture(program, wish, runner.choice()));
        WB_TRY(outcome,
               capture_launch(runner, {program, wish, path}, control, setup->toolkits, replay_difference, stop));
        control.tell("Looking for the kernel's source");
        return CaptureResult{std::move(outcome), find_captured_source(path, program.folder, setup, stop)};
    };
    const QString step = tr("Running the program again, to capture %1").arg(toQt(named_function(wish_.kernel).label));
    start(step, work, [this](CaptureResult result) {
        captured_ = std::move(result);
        emit captureMade();
    });
}

void LiveProgram::swap(const KernelToTime& replacement) {
    if (isRunning()) return;
    SwapJob job{program_, replacement};
    // The survey gives the kernel's time before the swap, unless it was cut short or made on another GPU.
    if (run_ && !run_->was_stopped && surveyedOn_ == machine_.gpuChoice()) job.before = run_;
    const auto work = [job](RunnerClient& runner, const ProgramControl& control, const std::stop_token& stop) {
        return swap_kernel(runner, job, control, stop);
    };
    start(tr("Preparing the swap"), work, [this](SwapOutcome outcome) { swapped_ = std::move(outcome); });
}

}  // namespace warpbench::gui
