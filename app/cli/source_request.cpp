#include "source_request.hpp"

#include "captured_launch_options.hpp"
#include "inspect/build_parts.hpp"
#include "inspect/traced_kernel.hpp"
#include "project/launch_writer.hpp"
#include "project/source.hpp"
#include "project/source_writer.hpp"
#include "report/build/text_report.hpp"
#include "support/shell_words.hpp"
#include "user/trust.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

/// Opens FILE, and refuses a misspelt config or parameter before anything slow is done.
Result<OpenedSource> open_file(const SourceOptions& options) {
    if (is_folder(options.file))
        return fail(ErrorKind::bad_input, "{} is a folder, and only build, compare and check take a whole project",
                    options.file);
    if (is_log_file(options.file))
        return fail(ErrorKind::bad_input, "{} is a compiler's log; read it with `warpbench-cli log`", options.file);

    WB_TRY(source, open_source(options.file));
    WB_CHECK(apply_captured_launch(options, source.project));
    WB_CHECK(source.project.config(options.config));
    // A guessed launch brings parameters of its own.
    if (!options.guess) WB_CHECK(source.project.parameters_with(options.parameters));
    if (const auto named = named_database(options)) source.project.compile_commands = named;
    return std::move(source);
}

Result<Request> resolve_file(OpenedSource source, const SourceOptions& options, const std::stop_token& stop) {
    WB_TRY(overrides, read_overrides(options));
    WB_TRY(machine, load_machine(stop));
    WB_TRY(input, look_up(std::move(source.snapshot), std::move(source.project), machine.toolkits, stop));
    if (options.trust && input.snapshot.traits().is_source) {
        WB_CHECK(trust_folder_of(input.project));
        WB_TRY(trusting, load_settings());
        machine.settings = trusting;
    }

    auto request = resolve(std::move(input),
                           {.config = options.config, .overrides = overrides, .database_entry = options.database_entry},
                           std::make_shared<const MachineSetup>(std::move(machine)), stop);
    if (request || request.error().kind != ErrorKind::untrusted) return request;
    return fail(ErrorKind::untrusted, "{}. If you trust that folder, add --trust once", request.error().message);
}

/// Offers another toolkit for a request that has failed, if one builds it.
std::optional<Diagnostic> other_toolkit_note(const Request& failed, const SourceOptions& options,
                                             const Console& console) {
    const auto other = find_working_toolkit(failed, compile_options(options), options.kernel, console.stop());
    if (!other) return std::nullopt;
    // A version selects the first toolkit that has it, so any other toolkit is named by its folder.
    const Toolkit& toolkit = other->toolkit;
    const Toolkit* by_version = find_toolkit(failed.machine()->toolkits, toolkit.version);
    const bool is_first = by_version != nullptr && by_version->root == toolkit.root;
    const std::vector<std::string> words{"--toolkit", is_first ? toolkit.version : toolkit.root.string()};
    return Diagnostic{Severity::note, fmt::format("{}: choose it with {}", other->describe(failed.config().target),
                                                  join_shell_words(words))};
}

}  // namespace

Result<ConfigSpec> read_overrides(const SourceOptions& options) {
    ConfigSpec spec{.toolkit = options.toolkit};
    for (const auto& text : options.flags) {
        // As for nvcc itself, paths on the command line start at the current folder.
        WB_TRY(typed, typed_config(text, absolute_path(".")));
        WB_TRY(flags, read_flags(typed.flags, absolute_path(".")));
        std::ranges::copy(to_words(flags), std::back_inserter(spec.flags));
        std::ranges::copy(typed.dropped, std::back_inserter(spec.dropped));
    }
    if (!options.arch.empty()) {
        WB_TRY(target, Target::parse(options.arch));
        spec.target = target;
    }
    for (const auto& define : options.defines) {
        const std::string name(before(define, "="));
        if (!is_identifier(name))
            return fail(ErrorKind::bad_input, "--define {} does not name a macro; write NAME=VALUE", define);
        spec.defines[name] = name == define ? "1" : after(define, "=");
    }
    return spec;
}

std::optional<fs::path> named_database(const SourceOptions& options) {
    if (options.compile_commands.empty()) return std::nullopt;
    return options.compile_commands == "none" ? fs::path() : absolute_path(options.compile_commands);
}

Result<MachineSetup> load_machine(const std::stop_token& stop) {
    WB_TRY(settings, load_settings());
    return MachineSetup{settings, find_toolkits(settings, stop)};
}

Result<KernelFilter> filter_for_one_file(const SourceOptions& source, const FilterOptions& filters) {
    if (!filters.files.empty() || !filters.excluded.empty() || !filters.shard.empty())
        return fail(ErrorKind::bad_input, "--files, --exclude and --shard need a folder or a compile database, not {}",
                    source.file);
    if (!source.kernel.empty() && !filters.kernels.empty())
        return fail(ErrorKind::bad_input, "give either --kernel or --kernels");
    return KernelFilter{filters.kernels};
}

Result<> require_fitting_kernels(const KernelFilter& filter, std::span<const Function> kernels) {
    for (const std::string& pattern : filter.patterns) {
        const auto fits = [&pattern](const Function& kernel) { return fits_kernel_pattern(kernel, pattern); };
        if (std::ranges::none_of(kernels, fits)) WB_CHECK(find_kernel(kernels, pattern));
    }
    return {};
}

Result<Request> request_of(const SourceOptions& options, const std::stop_token& stop) {
    WB_TRY(source, open_file(options));
    return resolve_file(std::move(source), options, stop);
}

Result<Request> request_for_gpu(const SourceOptions& options, RunnerClient& runner, const std::stop_token& stop) {
    WB_TRY(source, open_file(options));
    WB_CHECK(options.gpu.apply_to(runner));
    WB_TRY(request, resolve_file(std::move(source), options, stop));
    if (request.possible_targets().size() <= 1 && request.skipped_targets().empty()) return std::move(request);

    const auto gpu = runner.probe(stop);
    if (gpu) {
        Choices choices = request.choices();
        choices.aim = gpu->target;
        choices.aims_at_gpu = true;
        return resolve(request.input(), std::move(choices), request.machine(), stop);
    }
    // If the GPU was named and cannot be reached, that is an error, and no reason to use the default target.
    if (!options.gpu.name.empty()) return fail(gpu.error());
    return std::move(request);
}

CompileOptions compile_options(const SourceOptions& options) {
    CompileOptions compile;
    if (options.no_cache) compile.cache.reset();
    if (options.timeout_s > 0) compile.limits.time = from_seconds(options.timeout_s);
    return compile;
}

Result<> BuiltFile::require_success() const {
    if (build->ok()) return {};
    return fail(ErrorKind::compile_error, "{} does not compile: {}", path().filename().string(),
                count_of(count(build->diagnostics, Severity::error), "error"));
}

CommandReport BuiltFile::report() const {
    CommandReport started{.build = build, .targets = request.offered_targets(), .dropped = request.dropped_flags()};
    if (!project().imported.file.empty()) started.imported = project().imported;
    return started;
}

Result<RequestedBuild> build_named_file(Request request, const CompileOptions& options, const std::string& kernel,
                                        const std::stop_token& stop) {
    auto built = build_alone_or_through_includer(std::move(request), options, kernel, stop);
    if (built || built.error().kind != ErrorKind::untrusted) return built;
    return fail(ErrorKind::untrusted, "{}. If you trust that folder, build that source once with --trust",
                built.error().message);
}

Result<BuiltFile> build_file(const Request& request, const SourceOptions& options, const Console& console,
                             std::span<const Diagnostic> notes_shown) {
    const CompileOptions compile = compile_options(options);
    // A header may not make the instance that the program launched, so that is asked for by its name.
    const bool takes_captured_kernel = options.kernel.empty() && !options.capture.file.empty();
    const std::string& kernel = takes_captured_kernel ? request.project().launches.front().kernel : options.kernel;
    auto result = build_named_file(request, compile, kernel, console.stop());
    // A toolkit may refuse a flag that another toolkit knows, so that one is suggested. A missing target is left out
    // here, because its error already names a toolkit that has it.
    if (!result && result.error().kind == ErrorKind::bad_input && request.toolkit().supports(request.config().target)) {
        if (const auto step = other_toolkit_note(request, options, console))
            return fail(ErrorKind::bad_input, "{}. {}", result.error().message, step->message);
    }
    WB_TRY(built, std::move(result));
    Build& build = built.made.build;
    std::vector<Diagnostic> notes = built.request.notes();
    std::ranges::move(doubts_about_captures(built.request.project()), std::back_inserter(notes));
    for (const Diagnostic& note : notes) {
        if (std::ranges::count(notes_shown, note) == 0) build.diagnostics.push_back(note);
    }
    if (!build.ok()) {
        if (auto step = other_toolkit_note(built.request, options, console))
            build.diagnostics.push_back(std::move(*step));
    }
    console.warn(diagnostics_text(build.diagnostics));
    return BuiltFile{std::move(built.request), compile, std::move(built.made.toolkit),
                     std::make_shared<const Build>(std::move(build)), std::move(built.made.kernel)};
}

Result<BuiltFile> build_for_gpu(const SourceOptions& options, RunnerClient& runner, const Console& console) {
    WB_TRY(request, request_for_gpu(options, runner, console.stop()));
    return build_file(request, options, console);
}

Result<InspectionWithBlocks> inspect_part(const BuiltFile& file, std::shared_ptr<const Build> part,
                                          std::span<const std::string> assignments, const BlockChoice& blocks,
                                          const std::stop_token& stop) {
    WB_TRY(inspection, inspect(file.toolkit, std::move(part), nullptr, file.options, stop));
    return with_blocks(std::move(inspection), file.project(), assignments, blocks);
}

Result<InspectionWithBlocks> inspect_and_trace(const BuiltFile& file, std::shared_ptr<const Build> part,
                                               std::span<const std::string> assignments, const BlockChoice& blocks,
                                               const std::stop_token& stop) {
    WB_TRY(inspected, inspect_part(file, std::move(part), assignments, blocks, stop));
    WB_CHECK(add_traces(inspected, file.project(), assignments, blocks, stop));
    return std::move(inspected);
}

void show_notes(std::span<const std::string> notes, const Console& console) {
    for (const auto& note : notes) console.warn(fmt::format("note: {}\n", note));
}

Result<std::shared_ptr<const Build>> chosen_part(const BuiltFile& file, const KernelFilter& filter,
                                                 const Console& console) {
    if (file.kernel.empty()) {
        WB_CHECK(require_fitting_kernels(filter, file.build->kernels));
        return filtered_part(file.build, filter);
    }
    WB_TRY(part, only_kernel(*file.build, file.kernel));
    for (const Diagnostic& each : part.diagnostics) {
        const bool was_shown = std::ranges::count(file.build->diagnostics, each.message, &Diagnostic::message) > 0;
        if (!was_shown) console.warn(diagnostics_text({&each, 1}));
    }
    return std::make_shared<const Build>(std::move(part));
}

Result<> save_instances(const BuiltFile& file, const Console& console) {
    const Project& project = file.project();
    const Snapshot& snapshot = file.build->snapshot;
    if (snapshot.instances == project.instances) return {};

    WB_CHECK(edit_project_file(project.path, file.path(), [&](std::string text) {
        return with_instances(std::move(text), project.path, project.instances, snapshot.instances);
    }));
    console.warn(fmt::format("Added {} to {}\n", snapshot.instances.back(), project.path.string()));
    return {};
}

}  // namespace warpbench::cli
