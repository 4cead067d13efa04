#pragma once

#include "model/function.hpp"
#include "model/sweep.hpp"

#include <span>
#include <utility>
#include <vector>

/// Recognises a function of one build in another.
namespace warpbench {

struct Pairing {
    std::vector<std::pair<const Function*, const Function*>> pairs;  ///< in the order of B
    std::vector<const Function*> only_a;
    std::vector<const Function*> only_b;
};

/// Pairs functions by their stable name, and then by looser names where those are unique on both sides. The loosest is
/// the short name, which finds a function whose parameters have changed.
Pairing pair_by_name(std::span<const Function> a, std::span<const Function> b);

/// Finds the same function in another build, by the same names. Returns null if there is none.
const Function* find_counterpart(std::span<const Function> functions, const Function& function);

/// Returns stored kernels as functions that have only their names, in the same order.
std::vector<Function> names_of_stored(std::span<const SweptKernel> kernels);

}  // namespace warpbench
