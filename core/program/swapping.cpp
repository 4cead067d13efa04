#include "program/swapping.hpp"

#include "capture/capture_file.hpp"
#include "diff/ptx_image.hpp"
#include "launch/captured_launch.hpp"
#include "names/kernel_lookup.hpp"
#include "names/names.hpp"
#include "parse/binary/cubin.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Lists the variables that our kernel can reach. Fails if our build alone already shows that a swap would be unsafe.
Result<std::vector<Variable>> variables_to_share(const Build& build, const Function& kernel) {
    const std::string& cubin = build.cubin_of(kernel);
    if (is_relocatable(cubin))
        return fail(ErrorKind::launch_refused,
                    "{} cannot be swapped: it is built with -rdc, and shares its code with the program's other files",
                    kernel.label);
    WB_TRY(elf, read_elf(cubin));
    PtxIndex ptx(build);
    const auto image = ptx.image_of(kernel.name, CubinIndex(std::move(elf)));
    if (kernel.calls.through_a_pointer || (image && image->calls_through_pointers)) {
        return fail(ErrorKind::launch_refused,
                    "{} cannot be swapped: it calls through a function pointer or a virtual function, which would lead "
                    "into the program's code",
                    kernel.label);
    }
    WB_TRY(variables, read_variables(cubin));
    std::erase_if(variables, [&image](const Variable& variable) { return image && image->rules_out(variable.symbol); });
    return std::move(variables);
}

std::string code_in_cubin(std::string_view cubin, const std::string& kernel) {
    const ElfImage image = read_elf(cubin).value_or(ElfImage{});
    const auto symbol = std::ranges::find(image.symbols, kernel, &ElfSymbol::name);
    if (symbol == image.symbols.end() || symbol->section >= image.sections.size()) return "";
    const std::string_view section = image.sections[symbol->section].bytes;
    return std::string(section.substr(std::min(symbol->value, section.size()), symbol->size));
}

Result<SwapWish> wish_for(const KernelToTime& ours, const Function& kernel, const std::vector<Variable>& variables,
                          const Gpu& gpu) {
    const Build& build = *ours.build;
    SwapWish wish{.kernel = kernel.name,
                  .replacement = kernel.name,
                  .cubin = build.cubin_of(kernel),
                  .required_block = required_block(build.ptx, kernel.name)};
    for (const Variable& variable : variables) wish.variables.push_back(variable.symbol);
    if (ours.spec.capture.empty()) return wish;

    WB_TRY(launch, make_launch(ours, gpu));
    WB_TRY(reader, CaptureReader::open(ours.spec.capture_path()));
    const Capture& capture = reader.capture();
    if (launch.cluster != capture.cluster)
        return fail(ErrorKind::launch_refused, "a swap cannot change the size of a cluster");
    WB_TRY(cubin, reader.read(capture.cubin));
    wish.kernel = capture.kernel;
    wish.original_code = code_in_cubin(cubin, capture.kernel);
    if (launch.shape() != capture.shape) wish.reshaping = Reshaping{capture.shape, launch.shape(), launch.arguments};
    return wish;
}

/// Returns the program's own launches of the kernel, as the library picks them out.
std::vector<SurveyedKernel> originals_in(const ProgramRun& run, const SwapWish& wish) {
    std::vector<SurveyedKernel> originals = run.kernels;
    std::erase_if(originals, [&wish](const SurveyedKernel& each) {
        return each.is_swapped || !is_the_same_kernel(each.name, wish.kernel);
    });
    return originals;
}

/// Says why a run has no launch that could be swapped.
Error nothing_to_swap(const ProgramRun& run, const Function& kernel, const SwapWish& wish) {
    const Function wanted = named_function(wish.kernel);
    for (const SurveyedKernel& launched : run.kernels) {
        if (named_function(launched.name).short_name != wanted.short_name) continue;
        if (const auto same = check_same_signature(launched.name, kernel); !same) return same.error();
    }
    return never_launched(wanted.label, run);
}

void add_times(SwapOutcome& outcome, const SwapWish& wish) {
    const std::vector<SurveyedKernel> originals =
        outcome.run_before ? originals_in(*outcome.run_before, wish) : std::vector<SurveyedKernel>();
    if (!originals.empty()) outcome.before = originals.front().times;
    const auto ours = std::ranges::find_if(outcome.run.kernels, &SurveyedKernel::is_swapped);
    if (ours == outcome.run.kernels.end()) return;
    outcome.after = ours->times;
    for (const SurveyedShape& each : ours->shapes) {
        SwappedShape shape{.shape = wish.reshaping ? wish.reshaping->from : each.shape, .after = each.times};
        if (!originals.empty()) {
            for (const SurveyedShape& earlier : originals.front().shapes) {
                if (earlier.shape == shape.shape) shape.before = earlier.times;
            }
        }
        outcome.shapes.push_back(shape);
    }
}

void add_launches_left(SwapOutcome& outcome, const ProgramReply& reply, const SwapWish& wish) {
    std::uint64_t in_graphs = 0;
    for (const SurveyedKernel& original : originals_in(outcome.run, wish)) {
        outcome.left += original.times.launches;
        in_graphs += original.times.graph_launches;
    }
    if (in_graphs > 0) outcome.reasons.emplace_back("they are launched by a CUDA graph");
    for (const auto& [reason, count] : reply.passed_over) {
        // Launches that were recorded into a graph already have the reason above, if that graph ran.
        if (in_graphs == 0 || reason != while_recording_a_graph) outcome.reasons.push_back(reason);
    }
    if (outcome.left > 0 && outcome.reasons.empty())
        outcome.reasons.emplace_back("they are launched in a way that Warpbench does not see");
}

std::optional<Error> error_of(const SwapOutcome& outcome, const SwapWish& wish) {
    if (outcome.swapped == 0 && outcome.reasons.empty()) return nothing_to_swap(outcome.run, outcome.kernel, wish);
    if (outcome.swapped == 0)
        return Error{ErrorKind::launch_refused,
                     "no launch was swapped, because " + join(outcome.reasons, "; or because ")};
    if (outcome.run.has_failed())
        return Error{ErrorKind::program_failed, "with the swapped kernel, the program " + ending_text(outcome.run)};
    if (outcome.left > 0)
        return Error{ErrorKind::launch_refused,
                     fmt::format("{} of the launches kept the program's kernel", outcome.left)};
    return std::nullopt;
}

}  // namespace

Result<SwapOutcome> swap_kernel(RunnerClient& runner, const SwapJob& job, const ProgramControl& control,
                                const std::stop_token& stop) {
    const Build& build = *job.replacement.build;
    WB_TRY(kernel, find_kernel(build.kernels, job.replacement.spec.kernel));
    WB_TRY(variables, variables_to_share(build, *kernel));
    WB_TRY(gpu, runner.probe(stop));
    WB_TRY(wish, wish_for(job.replacement, *kernel, variables, gpu));

    SwapOutcome outcome{*kernel, job.before};
    if (!outcome.run_before && !job.runs_once) {
        control.tell("Running the unchanged program, to time its own kernel");
        WB_TRY(run, survey_program(runner, job.program, control, stop));
        if (control.finish.stop_requested()) return cancelled();
        outcome.run_before = std::move(run);
    }
    if (outcome.run_before && originals_in(*outcome.run_before, wish).empty())
        return fail(nothing_to_swap(*outcome.run_before, *kernel, wish));

    if (outcome.run_before && wish.original_code.empty() && originals_in(*outcome.run_before, wish).size() > 1) {
        return fail(
            ErrorKind::launch_refused,
            "the program has several kernels called {}. Capture the one that you mean, and swap with that capture",
            kernel->label);
    }

    control.tell("Running the program with this build of " + kernel->label);
    WB_TRY(reply, control.run(runner, {.program = job.program, .swap = wish}, stop));
    outcome.run = reply.run;
    outcome.swapped = reply.fitting_launches;
    add_times(outcome, wish);
    add_launches_left(outcome, reply, wish);
    outcome.error = reply.error ? reply.error : error_of(outcome, wish);

    std::vector<std::string> copied;
    for (const Variable& variable : variables) {
        if (!variable.is_constant) copied.push_back(variable.name);
    }
    if (outcome.swapped > 0 && !copied.empty()) {
        outcome.notes.push_back(
            fmt::format("This build has its own copy of {}. The values were copied in before each launch and back "
                        "after it, and each launch ran alone, so the program's total time is not representative. If "
                        "the kernel takes such a variable's address, it gets that of the copy.",
                        first_few_text(std::move(copied))));
    }
    return outcome;
}

}  // namespace warpbench
