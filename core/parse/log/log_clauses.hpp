#pragma once

#include "parse/log/compiler_log.hpp"
#include "parse/log/log_cursor.hpp"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace warpbench {

/// The bytes in each constant bank that a report names.
using ConstantBanks = std::vector<std::pair<std::int64_t, std::int64_t>>;

/// One list of figures from ptxas or a linker: "Used 8 registers, ..." or "0 bytes stack frame, ...".
struct Clauses {
    Resources resources;
    Figure local_bytes;
    ConstantBanks banks;
    int count = 0;
    bool has_linker_stack = false;
    bool has_system_shared = false;  ///< "32+16 bytes smem", which only sm_1x has

    bool predates_kepler() const;
    /// Sets the figures that were stated.
    void apply_to(LoggedFunction& logged) const;
};

std::optional<Clauses> take_register_clauses(LogCursor& cursor);
std::optional<Clauses> take_stack_clauses(LogCursor& cursor);

/// The sum of the banks that belong to the function, and not to its whole module.
Figure own_constant_bytes(const ConstantBanks& banks, const std::optional<Target>& target);

}  // namespace warpbench
