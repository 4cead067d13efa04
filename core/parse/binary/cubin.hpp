#pragma once

#include "model/function.hpp"
#include "model/signature.hpp"
#include "model/target.hpp"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// `bytes` includes the padding at the end of a section; `instructions` does not.
struct CodeSize {
    std::int64_t bytes = 0;
    std::int64_t instructions = 0;
};

/// A function that has a code section of its own.
struct CubinFunction {
    CodeSize section;                        ///< with the copies of its callees
    std::map<std::string, CodeSize> copies;  ///< of device functions, by name
    Figure registers;
    std::int64_t barriers = 0;
    std::int64_t constant_bytes = 0;
    std::vector<std::uint32_t> parameter_bytes;
    std::string code_hash;
    std::string literals_hash;  ///< It is empty unless ptxas has put literals, such as doubles, into constant memory.
    bool is_kernel = false;
    bool is_static = false;
    Figure stack_bytes;
    Figure cumulative_stack_bytes;
    std::int64_t shared_bytes = 0;  ///< without what the system reserves
    int block_bound = 0;
    Calls calls;
    std::map<std::string, std::int64_t> unplaced_shared;
};

/// The figures that must be read from the cubin, because ptxas prints them only for some targets and versions,
/// or not at all.
struct CubinFacts {
    std::map<std::string, CubinFunction, std::less<>> functions;
    std::int64_t constant_data_bytes = 0;
    std::int64_t global_data_bytes = 0;
    std::string data_hash;               ///< of the initial values of its variables
    bool has_debug_information = false;  ///< It was built with -G.
};

Result<CubinFacts> read_cubin(std::string_view cubin, Target target);

/// What a cubin says of itself.
struct CubinOrigin {
    Target target;
    std::string release;  ///< The release of the toolkit that made it. It is empty when the cubin does not say.
};

Result<CubinOrigin> read_cubin_origin(std::string_view cubin);

/// Returns the records of a kernel's .nv.info section that require a size of block or cluster.
std::string launch_requirements(std::string_view info);

/// The `__constant__` and `__device__` variables that a cubin defines, without the compiler's own.
Result<std::vector<Variable>> read_variables(std::string_view cubin);

/// Whether a cubin comes from -rdc, and has to be linked before it can run.
bool is_relocatable(std::string_view cubin);

}  // namespace warpbench
