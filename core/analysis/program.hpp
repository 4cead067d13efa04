#pragma once

#include "analysis/ptx_code.hpp"
#include "analysis/sass_code.hpp"

#include <deque>
#include <unordered_map>

namespace warpbench {

/// A listing with each of its sections as data. It cannot be copied or moved, because the data points into the listing.
template <class Code>
class Program {
public:
    template <class... Arguments>
    explicit Program(Listing read, const Arguments&... arguments) : listing(std::move(read)) {
        for (const auto& section : listing.sections) {
            codes_.emplace_back(section, arguments...);
            by_name_[section.name] = &codes_.back();
        }
    }
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    const std::deque<Code>& codes() const { return codes_; }
    /// Returns null if there is no such section.
    const Code* code_named(std::string_view section) const {
        const auto found = by_name_.find(section);
        return found == by_name_.end() ? nullptr : found->second;
    }
    /// Returns the section that holds a function's code, or null if there is none.
    const Code* code_of(const Function& function) const {
        const ListingSection* section = listing.section_of(function);
        return section == nullptr ? nullptr : code_named(section->name);
    }

    const Listing listing;

private:
    std::deque<Code> codes_;
    std::unordered_map<std::string_view, const Code*> by_name_;
};

using PtxProgram = Program<PtxCode>;
using SassProgram = Program<SassCode>;

}  // namespace warpbench
