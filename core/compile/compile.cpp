#include "compile/compile.hpp"

#include "compile/cache/build_cache.hpp"
#include "compile/flags/effective_flags.hpp"
#include "compile/instances.hpp"
#include "compile/library_headers.hpp"
#include "compile/steps/placed_diagnostics.hpp"
#include "compile/steps/read_build.hpp"
#include "names/kernel_lookup.hpp"
#include "names/names.hpp"
#include "parse/pairing.hpp"
#include "parse/template_arguments.hpp"
#include "support/scratch_folder.hpp"

#include <algorithm>
#include <future>

namespace warpbench {
namespace {

Result<CompilerOutput> run_compiler(const BuildInputs& inputs, const CompileOptions& options,
                                    const std::stop_token& stop) {
    WB_TRY(scratch, ScratchFolder::create());
    WB_TRY(recipe, make_recipe(inputs, scratch.path(), options.parked_tools.get(), stop));
    return run_recipe(recipe, inputs, options.limits, options.parked_tools.get(), stop);
}

Result<> check_target(const Toolkit& toolkit, Target target) {
    if (toolkit.supports(target)) return {};
    std::vector<std::string> names;
    std::ranges::transform(toolkit.targets, std::back_inserter(names), &Target::name);
    const std::string remedy = toolkit.where_to_find(target);
    return fail(ErrorKind::bad_input, "CUDA {} cannot compile for {}; it has {}{}{}", toolkit.version, target.name(),
                join(names, ", "), remedy.empty() ? "" : ". ", remedy);
}

}  // namespace

Result<Build> compile(const Toolkit& toolkit, const Snapshot& snapshot, const Config& config,
                      const CompileOptions& options, const std::stop_token& stop) {
    const auto start = Clock::now();
    const FileTime file_start = file_time_now();
    if (!snapshot.traits().is_source) {
        return fail(ErrorKind::bad_input, "{} is a compiled file, but this needs its source",
                    snapshot.path.filename().string());
    }
    WB_CHECK(check_target(toolkit, config.target));
    WB_TRY(effective, effective_flags(config, snapshot.path.parent_path()));
    const auto foreign_folders = prefer_own_headers(effective, toolkit);
    const BuildInputs inputs{toolkit, snapshot, effective.flags};

    std::optional<CachedBuild> cached;
    if (options.cache) cached.emplace(*options.cache, inputs);
    auto output = cached ? cached->load() : std::nullopt;
    const bool is_cached = output.has_value();
    if (!output) {
        WB_TRY(fresh, run_compiler(inputs, options, stop));
        output = std::move(fresh);
    }

    std::future<void> storing;
    if (cached && !is_cached) storing = std::async(std::launch::async, [&] { cached->store(*output); });
    WB_TRY(build, read_build(*output, inputs, config));
    if (storing.valid()) storing.get();
    build.from_cache = is_cached;
    if (std::optional<Footprint>& footprint = output->footprint) {
        // The cached footprint does without the options files, since the flags in them are part of the cache's key.
        for (const fs::path& file : effective.options_files) footprint->add_file_read_since(file, file_start);
        build.watched_paths = footprint->paths_to_watch(HeaderOwners(toolkit, effective.flags));
        build.footprint = shared_footprint(std::move(*footprint));
    }
    build.diagnostics = placed_diagnostics(*output, build);
    for (Diagnostic& diagnostic : build.diagnostics) add_remedy_for_missing_header(diagnostic, toolkit);
    std::ranges::move(foreign_header_warnings(foreign_folders, output->headers, build.diagnostics, toolkit),
                      std::back_inserter(build.diagnostics));
    for (const auto& warning : toolkit.warnings) build.diagnostics.push_back({Severity::warning, warning});
    build.diagnostics.insert(build.diagnostics.end(), effective.notes.begin(), effective.notes.end());
    build.elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
    return std::move(build);
}

Result<Preprocessing> find_dependencies(const Toolkit& toolkit, const Snapshot& snapshot, const Config& config,
                                        const CompileOptions& options, const std::stop_token& stop) {
    WB_CHECK(check_target(toolkit, config.target));
    WB_TRY(flags, flags_with_own_headers(config, snapshot.path, toolkit));
    const BuildInputs inputs{toolkit, snapshot, flags};

    std::optional<CachedBuild> cached;
    if (options.cache) cached.emplace(*options.cache, inputs);
    if (cached) {
        if (auto footprint = cached->load_footprint()) return Preprocessing{true, std::move(footprint)};
    }

    WB_TRY(scratch, ScratchFolder::create());
    WB_TRY(recipe, make_recipe(inputs, scratch.path(), nullptr, stop));
    WB_TRY(done, run_preprocessor(recipe, inputs, options.limits, stop));
    if (cached && done.succeeded && done.footprint) cached->store_footprint(*done.footprint);
    return std::move(done);
}

Result<Build> compile_probe(const Toolkit& toolkit, Target target, std::shared_ptr<ParkedTools> parked_tools,
                            const std::stop_token& stop) {
    return compile(toolkit, {"/probe.cu", "__global__ void probe(int* out) { *out = 1; }\n"}, {.target = target},
                   {.cache = std::nullopt, .parked_tools = std::move(parked_tools)}, stop);
}

Result<BuildWithKernel> compile_with_kernel(const Toolkit& toolkit, Snapshot snapshot, const Config& config,
                                            const std::string& kernel, const CompileOptions& options,
                                            const std::stop_token& stop) {
    WB_TRY(plain, compile(toolkit, snapshot, config, options, stop));
    const bool may_add_instance = plain.ok() && snapshot.traits().is_cuda && is_instance_name(kernel);
    if (!may_add_instance || find_kernel(plain.kernels, kernel)) return BuildWithKernel{std::move(plain), kernel};

    const std::string instance = qualified_instance(kernel, plain.templates);
    Build build = std::move(plain);
    if (std::ranges::count(snapshot.instances, instance) == 0) {
        snapshot.instances.push_back(instance);
        WB_TRY(with_instance, compile(toolkit, snapshot, config, options, stop));
        build = std::move(with_instance);
    }
    if (!build.ok() || find_kernel(build.kernels, instance)) return BuildWithKernel{std::move(build), instance};
    if (const Function* only = kernel_of_instance(build.kernels, instance)) {
        std::string name = only->name;
        return BuildWithKernel{std::move(build), std::move(name)};
    }

    // A kernel's name has no aliases, macros or default arguments, so it may differ from the instance as written. The
    // PTX of a variable that holds the instance's address gives the true name.
    snapshot.text += fmt::format("\n\n__device__ void* warpbench_probe = (void*){};\n", instance);
    WB_TRY(probe, compile(toolkit, snapshot, config, options, stop));
    const std::string_view mangled = before(after(probe.ptx, "warpbench_probe = "), ";");
    const Function* same = find_counterpart(build.kernels, named_function(mangled));
    std::string name = same != nullptr ? same->name : instance;
    return BuildWithKernel{std::move(build), std::move(name)};
}

Snapshot snapshot_as_built(const Build& build) {
    Snapshot snapshot = build.snapshot;
    for (const auto& [path, content] : build.header_texts) {
        if (path != snapshot.path && current_text(path, snapshot) != content) snapshot.headers[path] = *content;
    }
    return snapshot;
}

bool headers_are_unchanged(const Build& build) {
    return build.footprint && build.footprint->is_current();
}

}  // namespace warpbench
