#include "launch/launch_spec.hpp"

#include "launch/expression.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::uint32_t most_lanes = 4;

void add_expressions(const std::vector<ArgumentSpec>& specs, std::string& all) {
    for (const ArgumentSpec& spec : specs) {
        all += fmt::format(" {} {} {} {} {} {} {}", join(spec.values, " "), spec.repeat, spec.count, spec.constant,
                           join(spec.range, " "), spec.size, spec.offset);
        add_expressions(spec.fields, all);
    }
}

bool has_type(const std::vector<ArgumentSpec>& specs, std::string_view parameter) {
    return std::ranges::any_of(specs, [parameter](const ArgumentSpec& spec) {
        return spec.type.parameter == parameter || has_type(spec.fields, parameter);
    });
}

void add_files(const std::vector<ArgumentSpec>& specs, const fs::path& folder, std::vector<fs::path>& files) {
    for (const ArgumentSpec& spec : specs) {
        for (const auto& file : {spec.file, spec.expect}) {
            if (!file.empty()) files.push_back(real_path(folder / file));
        }
        add_files(spec.fields, folder, files);
    }
}

}  // namespace

const std::vector<std::string>& ElementType::names() {
    static const auto all = [] {
        std::vector<std::string> names;
        for (std::uint32_t lanes = 1; lanes <= most_lanes; ++lanes) {
            for (std::size_t scalar = 0; scalar < scalar_type_names.size(); ++scalar)
                names.push_back(ElementType{static_cast<ScalarType>(scalar), lanes}.name());
        }
        return names;
    }();
    return all;
}

std::optional<ElementType> ElementType::parse(std::string_view name) {
    const auto found = std::ranges::find(names(), name);
    if (found == names().end()) return std::nullopt;
    const auto index = static_cast<std::size_t>(found - names().begin());
    return ElementType{static_cast<ScalarType>(index % scalar_type_names.size()),
                       static_cast<std::uint32_t>(index / scalar_type_names.size()) + 1};
}

std::string ElementType::name() const {
    if (!parameter.empty()) return parameter;
    return lanes == 1 ? std::string(to_string(scalar)) : fmt::format("{}x{}", to_string(scalar), lanes);
}

std::vector<fs::path> LaunchSpec::data_files() const {
    std::vector<fs::path> files;
    add_files(arguments, folder, files);
    add_files(symbols, folder, files);
    if (!capture.empty()) files.push_back(real_path(capture_path()));
    return files;
}

bool LaunchSpec::takes_a_type_from(std::string_view parameter) const {
    return has_type(arguments, parameter) || has_type(symbols, parameter);
}

bool LaunchSpec::mentions(std::string_view parameter) const {
    std::string all = fmt::format("{} {} {} {} {} {} {}", join(grid, " "), join(block, " "), join(cluster, " "),
                                  dynamic_shared, seed, bytes.value_or(""), flops.value_or(""));
    add_expressions(arguments, all);
    add_expressions(symbols, all);
    return has_name(all, parameter);
}

std::vector<std::string> side_expressions(const Dimensions& sides) {
    std::vector expressions{std::to_string(sides[0]), std::to_string(sides[1]), std::to_string(sides[2])};
    while (expressions.size() > 1 && expressions.back() == "1") expressions.pop_back();
    return expressions;
}

}  // namespace warpbench
