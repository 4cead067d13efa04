#include "compile/steps/read_build.hpp"

#include "compile/flags/code_options.hpp"
#include "names/labels.hpp"
#include "names/names.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/nvcc/resource_report.hpp"
#include "parse/template_arguments.hpp"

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

}  // namespace

Result<Build> read_build(const CompilerOutput& output, const BuildInputs& inputs, const Config& config) {
    const Toolkit& toolkit = inputs.toolkit;
    Build build;
    build.snapshot = inputs.snapshot;
    build.config = config;
    build.config.toolkit = toolkit.root;
    build.options = code_options(inputs.flags);
    build.toolkit_version = toolkit.version;
    build.tools = toolkit.tools();
    if (!output.host_compiler.path.empty()) build.tools.push_back(output.host_compiler);
    build.nvcc_command = nvcc_command(toolkit, inputs.snapshot, inputs.flags);
    build.header_texts = named_headers(inputs, output.headers);
    for (const auto& [path, content] : build.header_texts) build.user_headers.push_back(path);
    build.templates = output.templates;
    build.source_kernels = output.source_kernels;
    build.ptx = output.ptx;
    build.cubin = output.cubin;
    build.is_before_link = is_relocatable(build.cubin);
    if (build.ok()) WB_CHECK(read_figures(build, output.log));
    return build;
}

}  // namespace warpbench
