#pragma once

#include "model/build.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/binary/fatbin.hpp"
#include "support/error.hpp"

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpbench {

/// Adds the kernels and functions of a compiled file's cubins to a build, with the figures that the cubins state.
class ModuleReader {
public:
    explicit ModuleReader(Build& build) : build_(build) {}

    /// On failure, the build is left as it was.
    Result<> read(const CompiledModule& module, std::string_view cubin);

    /// See `Modules::ambiguous_names`.
    const std::set<std::string>& ambiguous_names() const { return ambiguous_names_; }

private:
    void add_kernel(Function kernel, const CubinFunction& facts, const CompiledModule& module,
                    const std::string& data_hash);

    Build& build_;
    /// The resources and a hash of each kernel added so far, by the kernel's name.
    std::map<std::string, std::vector<std::pair<Resources, std::string>>> seen_;
    std::map<std::string, std::string> first_code_hashes_;  ///< of kernels and functions, by name
    std::set<std::string> ambiguous_names_;
    bool all_are_debug_ = true;
};

}  // namespace warpbench
