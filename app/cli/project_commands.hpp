/// `build`, `compare` and `check` of a folder or a compile database.
#pragma once

#include "commands.hpp"
#include "whole_project/project_check.hpp"

namespace warpbench::cli {

Result<CommandReport> build_whole_project(const BuildCommand& command, const Console& console);
/// `options_b` are side B's.
Result<CommandReport> compare_whole_project(const CompareCommand& command, const SourceOptions& options_b,
                                            const Console& console);
Result<CommandReport> check_whole_project(const CheckCommand& command, const ProjectCheckChoices& check,
                                          const Console& console);

/// Returns a job that shows its progress on the console. Its `machine` is left unset.
Result<ProjectJob> job_of(const SourceOptions& source, const FilterOptions& filters, const BlockOptions& block,
                          const Console& console);

}  // namespace warpbench::cli
