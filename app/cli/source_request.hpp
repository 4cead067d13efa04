#pragma once

#include "commands.hpp"
#include "names/kernel_lookup.hpp"
#include "request/header_build.hpp"

/// The steps that every command with a FILE takes: from its options to a request, a build and an inspection.
namespace warpbench::cli {

Result<ConfigSpec> read_overrides(const SourceOptions& options);
/// Returns --compile-commands as `Project::compile_commands` has it.
std::optional<fs::path> named_database(const SourceOptions& options);
Result<MachineSetup> load_machine(const std::stop_token& stop);

/// Returns --kernels, and refuses the filters that are for a project.
Result<KernelFilter> filter_for_one_file(const SourceOptions& source, const FilterOptions& filters);
/// Fails, and lists the kernels, if one of the patterns fits none.
Result<> require_fitting_kernels(const KernelFilter& filter, std::span<const Function> kernels);

/// Resolves the options without asking a GPU, so the default target is the nearest to sm_90.
Result<Request> request_of(const SourceOptions& options, const std::stop_token& stop);

/// The same, but it also points the runner at the chosen GPU, and takes the default target and toolkit from that. The
/// runner is started only when there is a choice.
Result<Request> request_for_gpu(const SourceOptions& options, RunnerClient& runner, const std::stop_token& stop);

CompileOptions compile_options(const SourceOptions& options);

/// A request with its build, which may have errors.
struct BuiltFile {
    Request request;
    CompileOptions options;
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
    /// --kernel, under a name that the build knows it by.
    std::string kernel;

    const Project& project() const { return request.project(); }
    /// The file that was named. For a header, the build may be that of a source that includes it.
    const fs::path& path() const { return request.input().named_file(); }
    /// Fails when the user's code has errors.
    Result<> require_success() const;
    /// Starts a command's report with the build and the origin of its flags.
    CommandReport report() const;
};

/// Calls `build_alone_or_through_includer`, and says how to trust an includer that needs it.
Result<RequestedBuild> build_named_file(Request request, const CompileOptions& options, const std::string& kernel,
                                        const std::stop_token& stop);

/// Makes the build, and shows its diagnostics and then its request's notes, apart from `notes_shown`.
Result<BuiltFile> build_file(const Request& request, const SourceOptions& options, const Console& console,
                             std::span<const Diagnostic> notes_shown = {});

/// Calls `request_for_gpu` and `build_file`.
Result<BuiltFile> build_for_gpu(const SourceOptions& options, RunnerClient& runner, const Console& console);

/// Finds the findings and occupancies of `part`, which is the file's build or some kernels of it.
Result<InspectionWithBlocks> inspect_part(const BuiltFile& file, std::shared_ptr<const Build> part,
                                          std::span<const std::string> assignments, const BlockChoice& blocks,
                                          const std::stop_token& stop);

/// The same, with a trace of each kernel.
Result<InspectionWithBlocks> inspect_and_trace(const BuiltFile& file, std::shared_ptr<const Build> part,
                                               std::span<const std::string> assignments, const BlockChoice& blocks,
                                               const std::stop_token& stop);

void show_notes(std::span<const std::string> notes, const Console& console);

/// Returns the build with only the kernels of --kernel or --kernels, and shows what there is to say about that choice.
Result<std::shared_ptr<const Build>> chosen_part(const BuiltFile& file, const KernelFilter& filter,
                                                 const Console& console);

/// Adds to the project file any instances that were compiled and that it lacks.
Result<> save_instances(const BuiltFile& file, const Console& console);

}  // namespace warpbench::cli
