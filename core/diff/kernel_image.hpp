#pragma once

#include "analysis/program.hpp"
#include "diff/cubin_properties.hpp"
#include "diff/ptx_image.hpp"
#include "model/build.hpp"

namespace warpbench {

/// Data that a kernel refers to.
struct VariableImage {
    std::string name;   ///< stable; empty for what only the compiler has named, and for shared memory
    std::string token;  ///< its word in `KernelImage::tokens`
    std::string content;
    std::string_view bytes;
    std::string traits;  ///< see `traits_of_symbol`
    VariableAlignment alignment;
};

/// All that one kernel's behaviour depends on in its cubin. Its code section is not enough, because that stays the same
/// when only a constant changes. It points into the build.
struct KernelImage {
    /// The kernel's section, then those of the functions that it calls, in the order they are first referred to.
    std::vector<std::string> functions{};
    std::vector<CubinProperties> properties{};  ///< of each of `functions`
    CubinProperties of_module{};

    /// A hash that is equal for equal bytes of code and data at equal offsets, whatever they are called.
    std::string exact{};
    /// A hash that is equal for the same data, wherever constant bank 4 keeps its addresses.
    std::string data{};
    /// For each symbol that the code refers to, a word that means the same thing in another build.
    std::map<std::string, std::string, std::less<>> tokens{};
    /// The symbol whose address is at each offset of constant bank 4.
    std::map<std::int64_t, std::string> addresses{};
    /// The variables, in the order they are first referred to.
    std::vector<VariableImage> variables{};
    /// The constant banks that are taken in whole, starting with the kernel's own literals if it has any.
    std::vector<std::string_view> banks{};
    std::shared_ptr<const std::set<std::string>> names_in_cubin{};
    std::string launch_requirements{};  ///< in the form that the hashes of stored profiles have

    /// Whether the SASS that was given lists each of `functions`.
    bool has_all_sass = true;
    /// Whether it was gathered with the help of the PTX that the cubin was made from.
    bool follows_ptx = false;
};

/// Whether the host or another kernel can write a variable by its name. Two such variables are not interchangeable,
/// even if their initial values are equal.
bool is_users_variable(std::string_view symbol);

/// Whether the variables that A and B use in the same place are really different, and not one that was renamed. They
/// are different if either cubin has both names. The names must be stable ones.
bool are_other_variables(const std::string& name_in_a, const KernelImage& a, const std::string& name_in_b,
                         const KernelImage& b);

/// Gathers a kernel's image. `ptx`, which must be what the cubin was made from, tells which constants an indexed load
/// can read and which functions a pointer can name. `sass` tells which banks and addresses are read. Where either is
/// null, the image includes more than the kernel may really use.
KernelImage kernel_image(const Build& build, const CubinIndex& cubin, const PtxImage* ptx, const SassProgram* sass,
                         const Function& kernel);

/// An operand such as c[0x4][0x10].
struct ConstantOperand {
    int bank = 0;
    std::optional<std::int64_t> offset{};  ///< unset when a register takes part in it
};

/// Returns nothing for an operand that is not in a constant bank.
std::optional<ConstantOperand> constant_operand(std::string_view operand);

}  // namespace warpbench
