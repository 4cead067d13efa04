#include "compile/parked/parked_assembler.hpp"

#include "compile/parked/gate.hpp"

#include <algorithm>

namespace warpbench::parked {
namespace {

/// Returns the gate's path for ptxas. It ends in the PTX file's name, which ptxas records in the cubin under -G.
std::string gate_for(const Recipe& recipe) {
    return fs::path(folder_alias) / gate_name / recipe.ptx_file.filename();
}

}  // namespace

std::shared_ptr<ParkedProcess> ParkedAssembler::prepare(const Recipe& recipe, const CompileLimits& limits) {
    const fs::path folder = recipe.ptx_file.parent_path();
    Command command = recipe.assemble;
    std::ranges::replace(command.arguments, recipe.ptx_file.native(), gate_for(recipe));
    command.memory_limit = limits.memory;
    return place_.find_or_start(
        {with_folder_alias(std::move(command), folder), {{std::string(gate_name), "\n"}}, 0, limits.time});
}

std::optional<CommandResult> ParkedAssembler::run(const Recipe& recipe, std::string_view ptx,
                                                  const CompileLimits& limits, const RunOptions& options) {
    const auto copy = prepare(recipe, limits)->run_copy(recipe.ptx_file.parent_path(), ptx, options);
    if (!copy || (copy->exit_code == 0 && !is_file(recipe.cubin_file))) return std::nullopt;
    const std::string gate = gate_for(recipe);
    return CommandResult{.status = {.code = copy->exit_code},
                         .output = "",
                         .errors = replace_all(copy->said_before + copy->said_after, gate, recipe.ptx_file.native())};
}

}  // namespace warpbench::parked
