#include "program_answer.hpp"

#include "gpu/swap_trial.hpp"
#include "injection/watched_run.hpp"
#include "support/text.hpp"

#include <set>

// The runner carries the library, so that copying one file to a server is enough, and the two always agree.
asm(".section .rodata\n"
    "embedded_library_start:\n"
    ".incbin \"" INJECTED_LIBRARY
    "\"\n"
    "embedded_library_end:\n"
    ".previous\n");
// NOLINTBEGIN(modernize-avoid-c-arrays): only the assembler knows their length
extern "C" [[gnu::visibility("hidden")]] const char embedded_library_start[];
extern "C" [[gnu::visibility("hidden")]] const char embedded_library_end[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace warpbench {
namespace {

std::string_view embedded_library() {
    return {embedded_library_start, embedded_library_end};
}

Result<> try_a_swap(const ProgramRequest& wanted, const Gpu& gpu) {
    constexpr double most_seconds = 60;
    ProgramRequest trial{.program = {{real_path("/proc/self/exe"), std::string(swap_trial_option)}},
                         .most_seconds = most_seconds,
                         .swap = swap_to_try(),
                         .cupti = wanted.cupti};
    std::string said;
    const ProgramObserver observer{.on_output = [&said](const ProgramOutput& output) { said += output.text; },
                                   .is_cancelled = [] { return false; }};
    WB_TRY(reply, run_watched(std::move(trial), gpu, embedded_library(), observer));
    if (reply.error) return fail(*reply.error);
    if (!reply.run.was_stopped && !reply.run.has_failed()) return {};
    return fail(ErrorKind::launch_refused, "kernels cannot be swapped with driver {} and {}. In a test swap, {}",
                gpu.driver, wanted.cupti, said.empty() ? "the process did not end by itself" : printable(trim(said)));
}

}  // namespace

Result<ProgramReply> run_program(ProgramRequest request, Session& session, Channel& channel) {
    WB_TRY(found, session.probe());
    if (request.gpu < 0 || std::cmp_greater_equal(request.gpu, found.gpus.size()))
        return fail(ErrorKind::missing_gpu, "there is no GPU {}", request.gpu);
    Gpu gpu = found.gpus[static_cast<std::size_t>(request.gpu)];
    // The program chooses its GPUs itself, so if the machine has several models, the result names them all.
    if (std::ranges::count(found.gpus, gpu.name, &Gpu::name) != std::ssize(found.gpus)) {
        std::set<std::string> names;
        for (const Gpu& each : found.gpus) names.insert(each.name);
        gpu.name = join(std::vector(names.begin(), names.end()), " or ");
    }
    // The program may need all of the GPU's memory.
    session.leave();
    WB_TRY(cupti, cupti_for(request, gpu));
    request.cupti = cupti;
    if (request.swap) WB_CHECK(try_a_swap(request, gpu));
    const ProgramObserver observer{.on_output = [&channel](const ProgramOutput& output) { channel.send(output); },
                                   .is_cancelled = [&channel] { return channel.has_input(); }};
    return run_watched(std::move(request), gpu, embedded_library(), observer);
}

}  // namespace warpbench
