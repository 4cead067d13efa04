#include "compile/module_reader.hpp"

#include "names/names.hpp"
#include "support/text.hpp"
#include "toolchain/toolkit.hpp"

#include <algorithm>
#include <iterator>

namespace warpbench {
namespace {

Function function_of(const std::string& name, const CubinFunction& facts, const std::string& module) {
    Function function = named_function(name);
    function.module = module;
    function.parameter_bytes = facts.parameter_bytes;
    function.block_bound = facts.block_bound;
    function.calls = facts.calls;
    function.unplaced_shared = facts.unplaced_shared;
    Resources& used = function.resources;
    used.registers = facts.registers;
    used.stack_bytes = facts.stack_bytes;
    used.code_bytes = facts.section.bytes;
    used.instructions = facts.section.instructions;
    if (!facts.is_kernel) return function;
    if (facts.cumulative_stack_bytes > 0) used.cumulative_stack_bytes = facts.cumulative_stack_bytes;
    used.static_shared_bytes = facts.shared_bytes;
    used.constant_bytes = facts.constant_bytes;
    used.barriers = facts.barriers;
    return function;
}

}  // namespace

Result<> ModuleReader::read(const CompiledModule& module, std::string_view cubin) {
    WB_TRY(facts, read_cubin(cubin, build_.config.target));
    if (facts.functions.empty()) return {};
    WB_TRY(origin, read_cubin_origin(cubin));
    if (release_numbers(origin.release) > release_numbers(build_.toolkit_version))
        build_.toolkit_version = origin.release;
    build_.is_before_link = build_.is_before_link || is_relocatable(cubin);
    build_.constant_data_bytes = build_.constant_data_bytes.value_or(0) + facts.constant_data_bytes;
    build_.global_data_bytes = build_.global_data_bytes.value_or(0) + facts.global_data_bytes;
    all_are_debug_ = all_are_debug_ && facts.has_debug_information;
    build_.options.unoptimised_by = all_are_debug_ ? "-G" : "";
    // SASS also names the lines of the source and, before the link, the symbols that the code refers to. So two kernels
    // with equal code may still have different SASS.
    const bool sass_shows_more_than_code = is_relocatable(cubin) || contains(cubin, ".debug_line");
    for (const auto& [name, own] : facts.functions) {
        const auto [first, is_first] = first_code_hashes_.try_emplace(name, own.code_hash);
        if (!is_first && (first->second != own.code_hash || (own.is_kernel && sass_shows_more_than_code)))
            ambiguous_names_.insert(name);
        if (own.is_kernel) {
            add_kernel(function_of(name, own, module.name), own, module, facts.data_hash);
        } else {
            build_.functions.push_back(function_of(name, own, module.name));
        }
    }
    return {};
}

void ModuleReader::add_kernel(Function kernel, const CubinFunction& facts, const CompiledModule& module,
                              const std::string& data_hash) {
    // Copies of the functions that a kernel calls lie in its section, but their code is not the kernel's.
    std::vector<Function> copies;
    for (const auto& [name, size] : facts.copies) {
        Function copy = named_function(name);
        copy.inside = kernel.name;
        copy.module = kernel.module;
        copy.resources.code_bytes = size.bytes;
        copy.resources.instructions = size.instructions;
        copies.push_back(std::move(copy));
        *kernel.resources.code_bytes -= size.bytes;
        *kernel.resources.instructions -= size.instructions;
    }
    // A template's instance is in every module that uses it, so equal copies are listed once. Other kernels that share
    // a name each have a source of their own, so they are kept apart even if their code is the same. The exception is
    // modules that have only numbers for names, as in cuBLASLt, which has over a thousand copies of one kernel.
    auto& namesakes = seen_[kernel.name];
    const bool has_only_a_number = module.member.empty() && module.source.empty();
    const bool is_listed_once = kernel.short_name.ends_with('>') || has_only_a_number;
    // Static instances with equal code may still read different tables.
    const bool has_own_data = facts.is_static && !has_only_a_number;
    const std::pair likeness(kernel.resources, has_own_data ? facts.code_hash + data_hash : facts.code_hash);
    if (is_listed_once && std::ranges::count(namesakes, likeness) > 0) return;
    namesakes.push_back(likeness);
    build_.kernels.push_back(std::move(kernel));
    std::ranges::move(copies, std::back_inserter(build_.functions));
}

}  // namespace warpbench
