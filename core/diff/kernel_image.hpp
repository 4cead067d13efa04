#pragma once

#include "analysis/program.hpp"
#include "model/build.hpp"
#include "parse/binary/elf_image.hpp"

#include <memory>
#include <set>

namespace warpbench {

/// A cubin's sections and symbols by name. It points into the build.
class CubinIndex {
public:
    explicit CubinIndex(ElfImage read);

    const ElfSection* section(std::string_view name) const;
    const ElfSymbol* symbol(std::string_view name) const;

    ElfImage image;
    /// The stable names of all its variables.
    std::shared_ptr<const std::set<std::string>> variable_names;

private:
    std::map<std::string, std::size_t, std::less<>> sections_;
    std::map<std::string, std::size_t, std::less<>> symbols_;
};

/// Data that a kernel refers to.
struct VariableImage {
    std::string name;  ///< stable; empty for what only the compiler has named, and for shared memory
    std::string content;
};

/// All that one kernel's behaviour depends on in its cubin. Its code section is not enough, because that stays the same
/// when only a constant changes.
struct KernelImage {
    /// The kernel's section, then those of the functions that it calls, in the order they are first referred to.
    std::vector<std::string> functions{};
    std::vector<const PtxCode*> ptx{};  ///< the same for its PTX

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
    std::shared_ptr<const std::set<std::string>> names_in_cubin{};
    std::string launch_requirements{};
};

/// Whether the kernels use different variables in the same place, although one cubin has both. A variable that was only
/// renamed does not count.
bool use_other_variables(const KernelImage& a, const KernelImage& b);

/// Gathers a kernel's image. If `sass` is null, the image takes in all the data that the kernel might refer to. If
/// `ptx` is null, it takes in all the constants, because only the PTX names those in use.
KernelImage kernel_image(const Build& build, const CubinIndex& cubin, const PtxProgram* ptx, const SassProgram* sass,
                         const Function& kernel);

/// An operand such as c[0x4][0x10].
struct ConstantOperand {
    int bank = 0;
    std::optional<std::int64_t> offset{};  ///< unset when a register takes part in it
};

/// Returns nothing for an operand that is not in a constant bank.
std::optional<ConstantOperand> constant_operand(std::string_view operand);

}  // namespace warpbench
