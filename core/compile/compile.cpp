#include "compile/compile.hpp"

#include "compile/cache/build_cache.hpp"
#include "compile/flags/code_options.hpp"
#include "compile/flags/effective_flags.hpp"
#include "compile/instances.hpp"
#include "compile/library_headers.hpp"
#include "compile/steps/placed_diagnostics.hpp"
#include "names/kernel_lookup.hpp"
#include "names/labels.hpp"
#include "names/names.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/nvcc/resource_report.hpp"
#include "parse/pairing.hpp"
#include "parse/template_arguments.hpp"
#include "support/hash.hpp"
#include "support/scratch_folder.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

void set_code_size(Resources& resources, const CodeSize& size) {
    resources.code_bytes = size.bytes;
    resources.instructions = size.instructions;
}

/// ptxas reports a file backwards, while the PTX has its kernels in the order of the source.
void sort_in_source_order(std::vector<Function>& functions, std::string_view ptx) {
    std::map<std::string, std::size_t> positions;
    for (auto rest = after(ptx, ".entry "); !rest.empty(); rest = after(rest, ".entry "))
        positions.try_emplace(std::string(before(rest, "(")), positions.size());
    std::ranges::stable_sort(functions, {}, [&positions](const Function& function) {
        return positions[function.inside.empty() ? function.name : function.inside];
    });
}

/// Joins ptxas's report with what only the cubin states.
Result<> read_figures(Build& build, std::string_view log) {
    auto report = parse_resource_report(log);
    auto facts = read_cubin(build.cubin, build.config.target);
    if (!facts) return fail(ErrorKind::tool_failure, "ptxas wrote a file that is {}", facts.error().message);

    for (auto& function : report.functions) {
        const auto caller = facts->functions.find(function.inside);
        if (caller != facts->functions.end() && caller->second.copies.contains(function.name)) {
            // Its code lies in the kernel's section, but is not the kernel's.
            const CodeSize size = caller->second.copies.at(function.name);
            set_code_size(function.resources, size);
            caller->second.section.bytes -= size.bytes;
            caller->second.section.instructions -= size.instructions;
            continue;
        }
        function.inside.clear();
        if (const auto own = facts->functions.find(function.name); own != facts->functions.end()) {
            set_code_size(function.resources, own->second.section);
            function.resources.registers = own->second.registers;
            function.calls = own->second.calls;
            function.unplaced_shared = own->second.unplaced_shared;
        }
    }
    for (auto& kernel : report.kernels) {
        const auto own = facts->functions.find(kernel.name);
        if (own == facts->functions.end()) {
            return fail(ErrorKind::tool_failure, "ptxas reported {}, which is not in its cubin", kernel.name);
        }
        Resources& resources = kernel.resources;
        set_code_size(resources, own->second.section);
        resources.constant_bytes = own->second.constant_bytes;
        resources.barriers = resources.barriers.value_or(own->second.barriers);
        // In a full report, ptxas leaves shared memory out only when there is none.
        resources.static_shared_bytes = resources.static_shared_bytes.value_or(0);
        kernel.parameter_bytes = own->second.parameter_bytes;
        kernel.block_bound = own->second.block_bound;
        kernel.calls = own->second.calls;
        kernel.unplaced_shared = own->second.unplaced_shared;
    }

    sort_in_source_order(report.kernels, build.ptx);
    sort_in_source_order(report.functions, build.ptx);
    tell_kernels_apart(report.kernels);
    name_template_arguments(report.kernels, build.templates);
    label_functions(report.functions);
    build.kernels = std::move(report.kernels);
    build.functions = std::move(report.functions);
    build.global_data_bytes = report.global_data_bytes;
    build.performance_notices = std::move(report.notices);
    build.constant_data_bytes = facts->constant_data_bytes;
    return {};
}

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
        return fail(ErrorKind::bad_input, "{} is compiled already, and this needs its source",
                    snapshot.path.filename().string());
    }
    WB_CHECK(check_target(toolkit, config.target));
    WB_TRY(effective, effective_flags(config, snapshot.path.parent_path()));
    const auto foreign_folders = prefer_own_headers(effective, toolkit);
    const BuildInputs inputs{toolkit, snapshot, effective.flags};

    std::optional<CachedBuild> cached;
    if (options.cache) cached.emplace(*options.cache, inputs);
    Build build;
    auto output = cached ? cached->load() : std::nullopt;
    build.from_cache = output.has_value();
    if (!output) {
        WB_TRY(fresh, run_compiler(inputs, options, stop));
        output = std::move(fresh);
        if (cached) cached->store(*output);
    }

    build.snapshot = snapshot;
    build.config = config;
    build.config.toolkit = toolkit.root;
    build.options = code_options(effective.flags);
    build.toolkit_version = toolkit.version;
    build.tools = toolkit.tools();
    if (!output->host_compiler.path.empty()) build.tools.push_back(output->host_compiler);
    build.nvcc_command = nvcc_command(toolkit, snapshot, effective.flags);
    build.header_texts = named_headers(inputs, output->headers);
    for (const auto& [path, content] : build.header_texts) build.user_headers.push_back(path);
    if (std::optional<Footprint>& footprint = output->footprint) {
        // The cache needs none of these, since the flags in them are in its key.
        for (const fs::path& file : effective.options_files) footprint->add_file_read_since(file, file_start);
        build.watched_paths = footprint->paths_to_watch(HeaderOwners(toolkit, effective.flags));
        build.footprint = shared_footprint(std::move(*footprint));
    }
    build.templates = output->templates;
    build.source_kernels = std::move(output->source_kernels);
    build.diagnostics = placed_diagnostics(*output, build);
    for (Diagnostic& diagnostic : build.diagnostics) add_remedy_for_missing_header(diagnostic, toolkit);
    std::ranges::move(foreign_header_warnings(foreign_folders, output->headers, build.diagnostics, toolkit),
                      std::back_inserter(build.diagnostics));
    for (const auto& warning : toolkit.warnings) build.diagnostics.push_back({Severity::warning, warning});
    build.diagnostics.insert(build.diagnostics.end(), effective.notes.begin(), effective.notes.end());
    build.ptx = std::move(output->ptx);
    build.cubin = std::move(output->cubin);
    build.is_before_link = is_relocatable(build.cubin);
    if (build.ok()) WB_CHECK(read_figures(build, output->log));
    build.elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
    return build;
}

Result<Preprocessing> find_dependencies(const Toolkit& toolkit, const Snapshot& snapshot, const Config& config,
                                        const CompileOptions& options, const std::stop_token& stop) {
    WB_CHECK(check_target(toolkit, config.target));
    WB_TRY(effective, effective_flags(config, snapshot.path.parent_path()));
    prefer_own_headers(effective, toolkit);
    const BuildInputs inputs{toolkit, snapshot, effective.flags};

    std::optional<CachedBuild> cached;
    if (options.cache) cached.emplace(*options.cache, inputs);
    if (auto footprint = cached ? cached->load_footprint() : std::nullopt)
        return Preprocessing{true, std::move(footprint)};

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
