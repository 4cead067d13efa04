#include "compare_sides.hpp"

#include "capture/capture_file.hpp"
#include "compile/flags/flags.hpp"
#include "project/source.hpp"
#include "request/includers.hpp"
#include "request/targets.hpp"
#include "revision/revision_caveats.hpp"
#include "revision/source_at.hpp"
#include "support/shell_words.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

/// When a compiled file is compared with a source, the options that describe a compile are meant for the source.
void leave_compiling_to_the_source(SourceOptions& side, const SourceOptions& other) {
    if (!is_compiled_file(side.file) || is_compiled_file(other.file)) return;
    side.toolkit.clear();
    side.config.clear();
    side.flags.clear();
    side.defines.clear();
}

/// If either side is a compiled file and no target was asked for, this gives both sides a target that they share.
void share_a_target(Request& a, Request& b) {
    if (a.snapshot().traits().is_source && b.snapshot().traits().is_source) return;
    if (a.choices().overrides.target || b.choices().overrides.target) return;

    std::vector<Target> common;
    for (const Target target : a.possible_targets()) {
        if (std::ranges::count(b.possible_targets(), target) > 0) common.push_back(target);
    }
    if (common.empty()) return;

    const bool b_has_the_target_of_a = std::ranges::count(common, a.config().target) > 0;
    const Target shared = b_has_the_target_of_a ? a.config().target : best_target(common, std::nullopt);
    a = a.with_target(shared);
    b = b.with_target(shared);
}

/// Returns null when no revision is named.
Result<std::shared_ptr<Revision>> revision_of(const Request& request, const std::string& name,
                                              const std::stop_token& stop) {
    if (name.empty()) return nullptr;
    return Revision::open(real_path(request.snapshot().path).parent_path(), name, stop);
}

/// Builds a side as a revision has it, or with null as it is on disk.
Result<BuiltFile> build_side(Request request, Revision* revision, const SourceOptions& options,
                             std::span<const Diagnostic> notes_shown, std::set<fs::path>& generated_files,
                             const Console& console) {
    if (revision == nullptr) return build_file(request, options, console, notes_shown);
    const CompileOptions compile = compile_options(options);
    if (is_header(request.snapshot())) {
        // If the header on disk needs an includer, the revision's header is built through the same one.
        WB_TRY(on_disk, build_named_file(request, compile, options.kernel, console.stop()));
        request = std::move(on_disk.request);
    }
    WB_TRY(found, named_source_at(*revision, request, compile, console.stop()));
    generated_files.merge(found.generated_files);
    WB_TRY(file, build_file(request.with_source(found.snapshot), options, console, notes_shown));
    if (file.build->snapshot.path == found.snapshot.path) return std::move(file);
    return fail(ErrorKind::bad_input, "at revision {}, {} needs a source that includes it. Compare {} instead",
                revision->label(), found.snapshot.path.filename().string(), file.build->snapshot.path.string());
}

}  // namespace

bool uses_a_capture(const CompareCommand& command) {
    return !command.source.capture.file.empty() || is_capture_file(command.source.file);
}

SourceOptions options_of_b(const CompareCommand& command) {
    SourceOptions options = command.source;
    const SideOptions& b = command.b;
    if (!b.file.empty()) options.file = b.file;
    if (!b.toolkit.empty()) options.toolkit = b.toolkit;
    if (!b.arch.empty()) options.arch = b.arch;
    if (!b.config.empty()) options.config = b.config;
    if (b.database_entry > 0) options.database_entry = b.database_entry;
    if (!b.kernel.empty()) options.kernel = b.kernel;
    if (!b.flags.empty()) options.flags = b.flags;
    if (uses_a_capture(command)) {
        if (options.capture.file.empty()) options.capture.file = command.source.file;
        options.capture.block = command.block.threads;
        options.capture.dynamic_shared = command.block.dynamic_shared;
    }

    // A's --define would come later on nvcc's command line than B's -D, and beat it.
    const auto words = split_shell_words(join(b.flags, " ")).value_or(std::vector<std::string>{});
    for (const Flag& flag : read_flags(words, absolute_path(".")).value_or(std::vector<Flag>{})) {
        if (flag.role != FlagRole::macro) continue;
        const auto macro = before(*flag.value, "=");
        std::erase_if(options.defines, [macro](const std::string& define) { return before(define, "=") == macro; });
    }
    options.defines.insert(options.defines.end(), b.defines.begin(), b.defines.end());
    return options;
}

Result<BuiltSides> build_sides(const CompareCommand& command, RunnerClient& runner, const Console& console) {
    const std::stop_token& stop = console.stop();
    SourceOptions options_a = command.source;
    SourceOptions options_b = options_of_b(command);
    // With a capture, --grid applies only to side B. Side A keeps the program's grid.
    if (uses_a_capture(command)) options_a.capture.grid.clear();
    if (command.runs || command.profiles) {
        // A parameter may belong to only one side, or to a guess, so --param is checked later, with the launch.
        options_a.parameters.clear();
        options_b.parameters.clear();
    }
    leave_compiling_to_the_source(options_a, options_b);
    leave_compiling_to_the_source(options_b, options_a);

    WB_TRY(request_a, about("side A", request_for_gpu(options_a, runner, stop)));
    WB_TRY(request_b, about("side B", request_for_gpu(options_b, runner, stop)));
    share_a_target(request_a, request_b);
    WB_TRY(revision_a, about("--rev", revision_of(request_a, command.revision, stop)));
    WB_TRY(revision_b, about("--b-rev", revision_of(request_b, command.b.revision, stop)));

    std::set<fs::path> generated;
    WB_TRY(a, about("side A", build_side(request_a, revision_a.get(), options_a, {}, generated, console)));
    if (!a.build->ok()) return BuiltSides{std::move(a)};
    // The same notes on the same flags are shown once, with side A.
    WB_TRY(b,
           about("side B", build_side(request_b, revision_b.get(), options_b, a.request.notes(), generated, console)));
    WB_TRY(caveats, revision_caveats(revision_a.get(), revision_b.get(), generated, stop));
    return BuiltSides{std::move(a), std::move(b), revision_a, revision_b, std::move(caveats)};
}

}  // namespace warpbench::cli
