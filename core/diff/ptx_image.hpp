#pragma once

#include "diff/cubin_index.hpp"
#include "diff/ptx_shape.hpp"
#include "model/build.hpp"

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace warpbench {

/// One declaration that a kernel's PTX depends on.
struct PtxPart {
    PtxDeclaration::Kind kind = PtxDeclaration::Kind::other;
    std::string_view name{};
    bool is_definition = false;
    bool is_shared = false;
    std::string hash{};  ///< of its shape, and of which part each of its uses means
    std::string registers{};
    std::optional<std::uint64_t> alignment{};
};

/// All that one kernel depends on in its PTX. It points into the build.
struct PtxImage {
    /// The kernel, then what it refers to in the order of first use, and then the directives that are not understood.
    std::vector<PtxPart> parts{};
    std::string_view target{};
    std::string options{};  ///< those of its module
    bool calls_through_pointers = false;
    /// A function or variable that the kernel uses and its cubin defines, although the PTX only declares it.
    std::string_view missing{};
    std::unordered_map<std::string_view, std::size_t> parts_by_name{};
    std::shared_ptr<const std::unordered_set<std::string_view>> names_in_ptx{};

    /// Returns the index of the part that a symbol of the cubin was made from, if there is one.
    std::optional<std::size_t> part_of(std::string_view symbol) const;
    /// Whether the PTX declares a symbol and the kernel cannot reach it. One that ptxas has added is not ruled out.
    bool rules_out(std::string_view symbol) const {
        return names_in_ptx->contains(symbol) && !parts_by_name.contains(symbol);
    }
};

/// A build's PTX declarations by name. It points into the build, and works out each shape when it is first needed.
class PtxIndex {
public:
    explicit PtxIndex(const Build& build);
    PtxIndex(const PtxIndex&) = delete;
    PtxIndex& operator=(const PtxIndex&) = delete;

    /// Returns nothing if no module defines the kernel, or if several do and they disagree.
    std::optional<PtxImage> image_of(std::string_view kernel, const CubinIndex& cubin);

private:
    class Reader;

    /// A declaration, and the module in which its names are looked up.
    struct Place {
        std::size_t module = 0;
        const PtxDeclaration* declaration = nullptr;
    };

    const PtxShape& shape_of(const PtxDeclaration& declaration);
    /// Finds a name's definition in the module, then one that another module exports, and then its prototype.
    std::optional<Place> find(std::string_view name, std::size_t module) const;
    /// Returns the virtual tables and the functions that a call through a pointer in this module could involve.
    const std::vector<Place>& callable_from(std::size_t module);

    std::vector<PtxModule> modules_;
    /// Whether code that is not in a kernel's module may have been linked with it, or may yet be.
    bool may_be_linked_;
    std::vector<std::unordered_map<std::string_view, const PtxDeclaration*>> names_;  ///< by module
    std::unordered_map<std::string_view, Place> exported_;
    std::shared_ptr<std::unordered_set<std::string_view>> all_names_ =
        std::make_shared<std::unordered_set<std::string_view>>();
    std::unordered_map<const PtxDeclaration*, PtxShape> shapes_;
    std::map<std::size_t, std::vector<Place>> callable_;
};

/// Whether a symbol is a virtual table. An object can point to one that no code of the kernel names.
bool is_virtual_table(std::string_view symbol);

}  // namespace warpbench
