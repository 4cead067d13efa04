#pragma once

#include "parse/binary/cubin_attributes.hpp"
#include "parse/binary/elf_image.hpp"

#include <map>
#include <memory>
#include <set>
#include <span>

namespace warpbench {

/// A variable's alignment in bytes. A cubin states only that of the whole section, so the declared one is known to lie
/// between two bounds.
struct VariableAlignment {
    std::uint64_t actual = 1;  ///< what its place in its section guarantees
    std::uint64_t least_declared = 1;
    std::uint64_t most_declared = 1;

    /// A variable that has only moved to make room for another does not differ.
    bool differs_from(const VariableAlignment& other) const {
        return actual != other.actual && (least_declared > other.most_declared || other.least_declared > most_declared);
    }
};

/// A cubin's sections and symbols by name. It points into the build.
class CubinIndex {
public:
    explicit CubinIndex(ElfImage read);
    CubinIndex(const CubinIndex&) = delete;
    CubinIndex& operator=(const CubinIndex&) = delete;

    const ElfSection* section(std::string_view name) const;
    const ElfSymbol* symbol(std::string_view name) const;
    /// Returns the null section, which has no name, for a symbol that the cubin does not define.
    const ElfSection& section_of(const ElfSymbol& symbol) const;
    /// Returns the variables of a section, in the order of their offsets.
    std::span<const ElfSymbol* const> variables_in(const ElfSection& section) const;
    VariableAlignment alignment_of(const ElfSymbol& variable) const;

    /// Returns the sections, other than its code, that belong to a function. With null, it returns those that belong to
    /// none.
    std::span<const ElfSection* const> sections_of(const ElfSection* code) const;
    /// Returns the records of the module's .nv.info that are about a function. With an empty name, it returns those
    /// that are not known to be about one.
    std::span<const CubinAttribute> attributes_of(std::string_view function) const;
    /// Whether the cubin was built with -rdc, so that its data have no final offsets until it is linked.
    bool is_relocatable() const { return image.type == 1; }

    ElfImage image;
    /// The stable names of all its variables.
    std::shared_ptr<const std::set<std::string>> variable_names;
    /// The device functions that have a section of their own, in the order of those sections.
    std::vector<std::string_view> device_functions;

private:
    void index_sections();
    void index_variables();
    void index_attributes();

    std::map<std::string, std::size_t, std::less<>> sections_;
    std::map<std::string, std::size_t, std::less<>> symbols_;
    std::map<const ElfSection*, std::vector<const ElfSymbol*>> variables_;
    std::map<const ElfSection*, std::vector<const ElfSection*>> sections_by_owner_;
    std::map<std::string_view, std::vector<CubinAttribute>> attributes_;
};

}  // namespace warpbench
