#pragma once

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "inspect/inspection.hpp"

namespace warpbench::test {

inline Inspection inspected(Build build) {
    if (!build.ok()) throw std::runtime_error("it does not compile: " + build.diagnostics.at(0).message);
    const Toolkit used = toolkit(build.toolkit_version);
    auto inspection =
        must(inspect(used, std::make_shared<const Build>(std::move(build)), nullptr, {.cache = std::nullopt}));
    if (inspection.sass_error) throw std::runtime_error(inspection.sass_error->message);
    return inspection;
}

/// Of a file in tests/fixtures/kernels.
inline Inspection inspected_case(std::string_view name, const Config& config = {}, std::string_view release = "13.0") {
    return inspected(build_file(source_path("tests/fixtures/kernels") / name, config, release));
}

/// One section of SASS from its lines. A line that ends in a colon is a label.
inline ListingSection section_from(std::initializer_list<std::string_view> lines) {
    ListingSection section{"kernel"};
    std::uint32_t address = 0;
    for (const auto line : lines) {
        const bool label = line.ends_with(':');
        section.rows.push_back(
            {label ? ListingRow::Kind::label : ListingRow::Kind::instruction, std::string(line), 0, address});
        address += label ? 0 : 16;
    }
    return section;
}

/// The newest of the two toolkits that can compile for a target.
inline std::string_view release_for(Target target) {
    return target.number < 75 ? "12.4" : "13.0";
}

}  // namespace warpbench::test
