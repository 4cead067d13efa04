#pragma once

#include "model/build.hpp"
#include "model/listing.hpp"
#include "model/signature.hpp"

namespace warpbench {

/// Names what a function's code reads of its launch: the kernel's parameters, `blockDim` and `gridDim`.
///
/// The places come from the cubin and the names from the source. What is in doubt gets no name: a parameter that the
/// source does not name is `param 2`, and an operand whose place depends on a register is left alone.
class ConstantNames {
public:
    /// `section` is the mangled name of the code's section. `module` is that of the function that was asked for.
    ConstantNames(const Build& build, std::string_view section, std::string_view module, ListingLanguage language);

    /// Returns what a row reads, such as "out", "out+4" or "shape.rows, shape.cols". It is empty for most rows.
    std::string read_by(std::string_view row) const;

private:
    std::string read_by_sass(std::string_view row) const;
    std::string read_by_ptx(std::string_view row) const;

    ListingLanguage language_;
    std::vector<Declaration> constants_;   ///< Each has its place in constant bank 0 as its offset.
    std::string ptx_prefix_;               ///< what the PTX puts before the number of a parameter
    std::vector<Declaration> parameters_;  ///< These are in order, and have only the names that the source gives.
};

}  // namespace warpbench
