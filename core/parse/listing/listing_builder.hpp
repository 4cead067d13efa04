#pragma once

#include "model/listing.hpp"

#include <map>
#include <string>
#include <string_view>

namespace warpbench {

/// Gives each distinct file and origin of a listing one index.
class ListingBuilder {
public:
    explicit ListingBuilder(ListingLanguage language) { listing.language = language; }

    std::uint32_t file(const std::string& path) { return intern(path, file_indices_, listing.files); }
    std::uint32_t origin(const Origin& lines) { return intern(lines, origin_indices_, listing.origins); }

    Listing listing;

private:
    template <class T>
    static std::uint32_t intern(const T& value, std::map<T, std::uint32_t>& indices, std::vector<T>& values) {
        const auto [entry, added] = indices.try_emplace(value, static_cast<std::uint32_t>(values.size()));
        if (added) values.push_back(value);
        return entry->second;
    }

    std::map<std::string, std::uint32_t> file_indices_;
    std::map<Origin, std::uint32_t> origin_indices_{{Origin{}, 0}};
};

}  // namespace warpbench
