#include "compile/steps/steps.hpp"

#include "compile/instances.hpp"
#include "compile/parked/parked_tools.hpp"
#include "parse/source/includes.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <csignal>

namespace warpbench {
namespace {

constexpr std::uint64_t max_message_bytes = 64 * mebibyte;

bool ran_out_of_memory(const CommandResult& result, std::uint64_t limit) {
    const auto said = to_lower(result.errors);
    const auto signs = {": out of memory",  "memory allocation failure", "std::bad_alloc",
                        "memory exhausted", "failed to map segment",     "file size limit exceeded"};
    if (std::ranges::any_of(signs, [&](auto sign) { return contains(said, sign); })) return true;
    if (result.status.signal == SIGXFSZ) return true;
    // A compiler that does not check an allocation crashes instead of saying so.
    return result.status.signal != 0 && result.status.peak_memory > limit / 2;
}

/// Whether a step failed for a reason that is not in the user's code.
bool failed_by_itself(const CommandResult& result) {
    if (result.status.signal != 0) return true;
    if (result.ok()) return false;
    return trim(result.errors).empty() || contains(result.errors, "No space left on device");
}

/// Gives the output of a preprocessor that ran in the mirror its true paths.
Result<std::string> with_true_paths(std::string_view text, const Mirror& mirror, const fs::path& working_folder) {
    for (const auto& file : entered_files(text)) {
        const fs::path entered = working_folder / file;
        if (!mirror.replaces(entered) && !mirror.hides(entered)) continue;
        return fail(ErrorKind::bad_input,
                    "{} is included through CPATH or a macro that holds an absolute path, so the compiler can read it "
                    "only from disk. Unsaved edits, UTF-16 text and git revisions of it cannot be built",
                    mirror.restore(file));
    }
    return mirror.restore(text);
}

/// Puts the source's name in place of <stdin> in the first line marker. cicc warns of unused functions only in the file
/// that this marker names.
std::string with_source_named(std::string text, const Snapshot& snapshot) {
    constexpr std::string_view unnamed = "\"<stdin>\"";
    if (const auto first = before(text, "\n"); first.ends_with(unnamed))
        text.replace(first.size() - unnamed.size(), unnamed.size(), name_literal(snapshot));
    return text;
}

}  // namespace

RunOptions options_for_steps(const CompileLimits& limits, const std::stop_token& stop) {
    return {.deadline = Clock::now() + limits.time, .max_output = max_message_bytes, .stop = stop};
}

Result<bool> run_step(Command step, const fs::path& scratch, const std::optional<CommandResult>& done,
                      const CompileLimits& limits, const RunOptions& options, std::string& log) {
    step.memory_limit = limits.memory;
    // If its lookups cannot be logged, the step still works, but the build is not cached.
    if (!done) std::ignore = log_lookups(step, scratch, scratch);
    WB_TRY(result, done ? *done : run_command(step, options));
    const auto name = step.program.filename().string();
    if (result.ending == CommandResult::Ending::timed_out) {
        return fail(ErrorKind::compile_limit, "{} was stopped at the compile time limit of {:g} s", name,
                    std::chrono::duration<double>(limits.time).count());
    }
    if (result.ending == CommandResult::Ending::too_much_output) {
        return fail(ErrorKind::compile_limit, "{} was stopped after printing {} MiB of messages", name,
                    max_message_bytes / mebibyte);
    }
    if (!result.ok() && ran_out_of_memory(result, limits.memory)) {
        return fail(ErrorKind::compile_limit, "{} ran out of memory; the limit is {} MiB", name,
                    limits.memory / mebibyte);
    }
    if (failed_by_itself(result)) {
        return fail(ErrorKind::tool_failure, "{} {}", name, result.describe());
    }
    log.append(result.errors).append(result.output).append("\n");
    return result.ok();
}

Result<std::string> read_product(const fs::path& file) {
    auto bytes = read_file(file);
    if (!bytes) return fail(ErrorKind::tool_failure, "the compiler's output cannot be used: {}", bytes.error().message);
    return bytes;
}

Result<std::optional<std::string>> preprocess(const Recipe& recipe, const BuildInputs& inputs,
                                              const CompileLimits& limits, ParkedTools* parked_tools,
                                              const RunOptions& options, std::string& log) {
    if (!recipe.preprocess) return std::nullopt;
    if (parked_tools != nullptr) {
        if (auto done = parked_tools->preprocess(recipe, inputs, limits, options)) {
            log.append(done->messages).append("\n");
            return with_source_named(std::move(done->text), inputs.snapshot);
        }
    }
    WB_TRY(accepted, run_step(*recipe.preprocess, recipe.scratch, std::nullopt, limits, options, log));
    if (recipe.mirror) log = recipe.mirror->restore(log);
    if (!accepted) return std::nullopt;
    WB_TRY(text, read_product(recipe.preprocessed_file));
    if (!recipe.mirror) return with_source_named(std::move(text), inputs.snapshot);
    WB_TRY(restored, with_true_paths(text, *recipe.mirror, recipe.preprocess->working_folder));
    return with_source_named(std::move(restored), inputs.snapshot);
}

}  // namespace warpbench
