#include "diff/ptx_image.hpp"

#include "names/names.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {

/// Gathers the declarations that a kernel names, then those that they name, and so on.
class PtxIndex::Reader {
public:
    explicit Reader(PtxIndex& index) : index_(index) {}

    PtxImage read(Place kernel) {
        const PtxModule& module = index_.modules_[kernel.module];
        image_.target = module.target;
        image_.names_in_ptx = index_.all_names_;
        for (const auto option : module.options) image_.options.append(option).append(" ");
        number_of(kernel);
        read_pending();
        if (image_.calls_through_pointers) {
            for (const Place& callable : index_.callable_from(kernel.module)) {
                number_of(callable);
                read_pending();
            }
        }
        for (const PtxDeclaration& declaration : module.declarations) {
            if (declaration.kind == PtxDeclaration::Kind::other) number_of({kernel.module, &declaration});
        }
        read_pending();
        return std::move(image_);
    }

private:
    /// Returns the index of a declaration's part, and queues the declaration for `read_pending` if it is new.
    std::size_t number_of(Place place) {
        const auto [entry, is_new] = numbers_.try_emplace(place.declaration, places_.size());
        if (is_new) places_.push_back(place);
        return entry->second;
    }

    void read_pending() {
        while (image_.parts.size() < places_.size()) read_part(places_[image_.parts.size()]);
    }

    void read_part(Place place) {
        const PtxDeclaration& declaration = *place.declaration;
        const PtxShape& shape = index_.shape_of(declaration);
        const std::string_view name = declaration.names.empty() ? "" : declaration.names.front();
        std::string text = shape.hash;
        // What is defined elsewhere is known only by its name. Dynamic shared memory is the same under every name.
        const bool is_dynamic = declaration.is_shared && contains(declaration.text, "[]");
        if (!declaration.is_definition && !is_dynamic) {
            for (const auto each : declaration.names) text.append(" ").append(source_name(each));
        }
        for (const PtxShape::Use& use : shape.uses) {
            if (const auto used = index_.find(use.name, place.module)) {
                const auto& names = used->declaration->names;
                text += fmt::format(" #{}.{}", number_of(*used), std::ranges::find(names, use.name) - names.begin());
            } else {
                text.append(" ").append(use.name);
            }
        }
        image_.calls_through_pointers = image_.calls_through_pointers || shape.calls_through_pointers;
        for (const auto each : declaration.names) image_.parts_by_name.try_emplace(each, image_.parts.size());
        image_.parts.push_back({declaration.kind, name, declaration.is_definition, declaration.is_shared, hash_of(text),
                                shape.registers, shape.alignment});
    }

    PtxIndex& index_;
    PtxImage image_;
    std::vector<Place> places_;
    std::unordered_map<const PtxDeclaration*, std::size_t> numbers_;
};

std::optional<std::size_t> PtxImage::part_of(std::string_view symbol) const {
    auto found = parts_by_name.find(symbol);
    // ptxas appends $N to its clones of a function.
    if (found == parts_by_name.end()) found = parts_by_name.find(symbol.substr(0, symbol.rfind('$')));
    return found == parts_by_name.end() ? std::nullopt : std::optional(found->second);
}

PtxIndex::PtxIndex(const Build& build)
    : modules_(read_ptx_modules(build.ptx)),
      may_be_linked_(build.is_before_link || build.modules != nullptr),
      names_(modules_.size()) {
    for (std::size_t module = 0; module < modules_.size(); ++module) {
        for (const PtxDeclaration& declaration : modules_[module].declarations) {
            if (declaration.kind == PtxDeclaration::Kind::other) continue;
            for (const auto name : declaration.names) {
                all_names_->insert(name);
                const PtxDeclaration*& known = names_[module][name];
                if (known == nullptr || declaration.is_definition) known = &declaration;
                if (declaration.is_definition && declaration.is_exported)
                    exported_.try_emplace(name, Place{module, &declaration});
            }
        }
    }
}

std::optional<PtxImage> PtxIndex::image_of(std::string_view kernel, const CubinIndex& cubin) {
    std::optional<PtxImage> image;
    for (std::size_t module = 0; module < modules_.size(); ++module) {
        const auto found = names_[module].find(kernel);
        if (found == names_[module].end() || !found->second->is_definition) continue;
        PtxImage read = Reader(*this).read({module, found->second});
        if (!image) {
            image = std::move(read);
        } else if (!std::ranges::equal(image->parts, read.parts, {}, &PtxPart::hash, &PtxPart::hash)) {
            return std::nullopt;
        }
    }
    if (!image) return image;
    for (const PtxPart& part : image->parts) {
        const ElfSymbol* symbol = part.is_definition || part.is_shared ? nullptr : cubin.symbol(part.name);
        if (symbol != nullptr && !cubin.section_of(*symbol).name.empty()) image->missing = part.name;
    }
    return image;
}

const PtxShape& PtxIndex::shape_of(const PtxDeclaration& declaration) {
    if (!shapes_.contains(&declaration)) shapes_.emplace(&declaration, ptx_shape_of(declaration));
    return shapes_.at(&declaration);
}

std::optional<PtxIndex::Place> PtxIndex::find(std::string_view name, std::size_t module) const {
    const auto own = names_[module].find(name);
    if (own == names_[module].end()) return std::nullopt;
    const auto exported = exported_.find(name);
    if (!own->second->is_definition && exported != exported_.end()) return exported->second;
    return Place{module, own->second};
}

const std::vector<PtxIndex::Place>& PtxIndex::callable_from(std::size_t module) {
    using Kind = PtxDeclaration::Kind;
    const auto [entry, is_new] = callable_.try_emplace(may_be_linked_ ? 0 : module);
    if (!is_new) return entry->second;
    std::vector<Place> all;
    for (std::size_t each = 0; each < modules_.size(); ++each) {
        if (each != module && !may_be_linked_) continue;
        for (const PtxDeclaration& declaration : modules_[each].declarations) all.push_back({each, &declaration});
    }
    std::unordered_set<const PtxDeclaration*> address_taken;
    for (const Place& place : all) {
        for (const PtxShape::Use& use : shape_of(*place.declaration).uses) {
            if (const auto used = find(use.name, place.module); used && !use.is_call)
                address_taken.insert(used->declaration);
        }
    }
    std::vector<Place>& callable = entry->second;
    std::ranges::copy_if(all, std::back_inserter(callable), [](const Place& place) {
        return place.declaration->kind == Kind::variable && is_virtual_table(place.declaration->names.front());
    });
    std::ranges::copy_if(all, std::back_inserter(callable), [&](const Place& place) {
        const PtxDeclaration& declaration = *place.declaration;
        if (declaration.kind != Kind::function && declaration.kind != Kind::alias) return false;
        // Other modules can take the address of whatever this one exports.
        return address_taken.contains(&declaration) ||
               (may_be_linked_ && declaration.is_exported && declaration.is_definition);
    });
    return callable;
}

bool is_virtual_table(std::string_view symbol) {
    // Under -rdc, the name of a static one has a prefix.
    return symbol.starts_with("_ZTV") || symbol.starts_with("_ZTC") || contains(symbol, "__ZTV") ||
           contains(symbol, "__ZTC");
}

}  // namespace warpbench
