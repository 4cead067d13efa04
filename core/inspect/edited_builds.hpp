#pragma once

#include "analysis/program.hpp"
#include "model/build.hpp"

/// What an editor needs to know to stay with a kernel while its source is being edited.
namespace warpbench {

/// Returns a hash of a build's machine code, data and figures. Unlike the cubin, it does not depend on the lines that
/// the code comes from, so a new comment leaves it the same.
std::string hash_of_code(const Build& build);
/// Whether a build has the code for which this or an earlier release stored that hash.
bool has_code_of_hash(const Build& build, std::string_view stored_hash);

/// Returns a hash of one kernel's machine code and figures, or an empty text if the build's cubin cannot be read.
std::string hash_of_kernel(const Build& build, const Function& kernel);

/// Returns the labels that the tools have numbered in a section, in their order.
std::vector<std::string> numbered_labels(const ListingSection& section);

/// The tools number labels through a whole file, so a kernel that is built alone gets others. This gives a section the
/// `labels` that it had in the whole file, if it still has as many.
void restore_labels(Listing& listing, std::string_view section, std::span<const std::string> labels);

/// Finds a function of `from` in `to`, which is the same source before or after an edit. The edit may have renamed a
/// kernel, or changed the template arguments of several. Returns null if nothing corresponds to it.
const Function* function_across_edit(const Function& function, const Build& from, const Build& to);

/// Finds a function by its names alone. Returns null if the build does not have it.
const Function* same_function_in(const Build& build, const Function& function);

/// Returns the kernels that a line of a file belongs to: those that are defined there, or else those into which its
/// code is inlined.
std::vector<const Function*> kernels_at_line(const Build& build, const PtxProgram& ptx, const fs::path& file, int line);

}  // namespace warpbench
