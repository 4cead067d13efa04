#pragma once

#include "analysis/program.hpp"
#include "model/launch.hpp"

#include <set>

namespace warpbench {

/// What a kernel's PTX shows of how it must be launched. With no PTX, only the bound of its block is known.
struct CodeNeeds {
    LaunchBounds bounds{};
    std::optional<Dimensions> required_block{};
    bool reads_thread_y = false;
    bool is_two_dimensional = false;
    /// The kernel has a loop and never reads the grid's size, so each thread most likely walks along a row or a column.
    bool walks = false;
    bool is_cooperative = false;
    bool needs_a_cluster = false;  ///< The kernel uses clusters, and leaves their size to the launch.
    bool uses_dynamic_shared = false;
    /// The indices of the parameters that are compared by order, as the limit of an index or of a loop's counter is.
    std::set<std::size_t> limiting_parameters{};
};

/// Returns the symbols of a module's arrays in dynamic shared memory. They point into `ptx`.
std::vector<std::string_view> dynamic_shared_symbols(std::string_view ptx);

CodeNeeds needs_of(const Function& kernel, const PtxProgram& ptx, std::span<const std::string_view> dynamic_symbols);

}  // namespace warpbench
