#include "project/launch_reader.hpp"

#include "launch/captured_launch.hpp"
#include "parse/source/plain_types.hpp"
#include "support/text.hpp"

#include <cmath>

namespace warpbench {
namespace {

/// Whether an unknown type's name could be a parameter of the kernel's template, which only a build can confirm. Names
/// such as "float" and "fp32" are sure to be mistakes, so they are refused at once.
bool may_be_a_type_parameter(std::string_view name) {
    const bool looks_like_a_scalar = name == to_lower(name) && std::ranges::any_of(name, is_digit);
    return is_identifier(name) && !looks_like_a_scalar && !plain_type(name);
}

class LaunchReader : public TomlReader {
public:
    using TomlReader::TomlReader;

    Result<LaunchSpec> read(const std::string& name, const toml::node& node) const {
        WB_TRY(table,
               table_with(node, fmt::format("[launch.{}]", name),
                          {"kernel", "grid", "block", "cluster", "cooperative", "dynamic_shared", "seed", "bytes",
                           "flops", "args", "symbols", "link", "tolerance", "guess", "capture", "types"}));
        LaunchSpec launch{.name = name, .folder = path().parent_path()};
        WB_CHECK(read_required(*table, "kernel", launch.kernel, &LaunchReader::string));
        WB_CHECK(read_capture(*table, launch));
        for (const char* key : {"grid", "block"}) {
            if (launch.capture.empty() && !table->contains(key)) return error(*table, "'{}' is missing", key);
        }
        WB_CHECK(read_optional(*table, "grid", launch.grid, &LaunchReader::dimensions));
        WB_CHECK(read_optional(*table, "block", launch.block, &LaunchReader::dimensions));
        WB_CHECK(read_optional(*table, "cluster", launch.cluster, &LaunchReader::dimensions));
        WB_CHECK(read_optional(*table, "cooperative", launch.cooperative, &LaunchReader::boolean));
        WB_CHECK(read_optional(*table, "dynamic_shared", launch.dynamic_shared, &LaunchReader::expression));
        WB_CHECK(read_optional(*table, "seed", launch.seed, &LaunchReader::expression));
        WB_CHECK(read_optional(*table, "bytes", launch.bytes, &LaunchReader::expression));
        WB_CHECK(read_optional(*table, "flops", launch.flops, &LaunchReader::expression));
        WB_CHECK(read_optional(*table, "args", launch.arguments, &LaunchReader::arguments));
        WB_CHECK(read_optional(*table, "symbols", launch.symbols, &LaunchReader::arguments));
        WB_CHECK(read_optional(*table, "link", launch.link, &LaunchReader::strings));
        WB_CHECK(read_optional(*table, "tolerance", launch.tolerance, &LaunchReader::tolerance));
        WB_CHECK(read_optional(*table, "guess", launch.is_guess, &LaunchReader::boolean));
        return launch;
    }

private:
    Result<> read_capture(const toml::table& table, LaunchSpec& launch) const {
        WB_CHECK(read_optional(table, "capture", launch.capture, &LaunchReader::string));
        if (launch.capture.empty()) {
            if (table.contains("types")) return error(*table.get("types"), "'types' goes only with 'capture'");
            return {};
        }
        for (const char* key : {"args", "symbols"}) {
            if (table.contains(key))
                return error(*table.get(key), "a launch with a capture cannot have '{}', which come from the capture",
                             key);
        }
        launch.dynamic_shared.clear();
        WB_TRY(types, entries(table, "types"));
        for (const auto& [buffer, node] : types) {
            WB_TRY(name, string(*node, buffer));
            WB_TRY(type, at(*node, parse_buffer_type(name)));
            launch.types[buffer] = type;
        }
        return {};
    }

    Result<std::vector<std::string>> strings(const toml::node& node, std::string_view key) const {
        return items(node, key, &LaunchReader::string);
    }

    Result<std::string> value(const toml::node& node, std::string_view key) const {
        if (const auto truth = node.value_exact<bool>()) return *truth ? "true" : "false";
        if (const auto real = node.value_exact<double>()) {
            if (std::isnan(*real)) return "nan";
            if (std::isinf(*real)) return *real > 0 ? "inf" : "-inf";
        }
        return expression(node, key);
    }

    Result<std::vector<std::string>> values(const toml::node& node, std::string_view key) const {
        return items(node, key, &LaunchReader::value);
    }

    Result<std::vector<std::string>> dimensions(const toml::node& node, std::string_view key) const {
        WB_TRY(texts, items(node, key, &LaunchReader::expression));
        if (texts.empty() || texts.size() > 3) return error(node, "'{}' must have one to three dimensions", key);
        return texts;
    }

    Result<std::vector<std::string>> range(const toml::node& node, std::string_view key) const {
        WB_TRY(texts, items(node, key, &LaunchReader::expression));
        if (texts.size() != 2) return error(node, "'{}' must be a start and an end, such as [0, 1]", key);
        return texts;
    }

    Result<ElementType> element_type(const toml::node& node, std::string_view key) const {
        WB_TRY(text, string(node, key));
        if (const auto type = ElementType::parse(text)) return *type;
        if (may_be_a_type_parameter(text)) return ElementType{.parameter = text};
        return error(node,
                     "'{}' cannot be \"{}\"; it must be one of {}, a vector such as f32x4, or a type parameter of the "
                     "kernel's template",
                     key, text, join(std::span(ElementType::names()).first(scalar_type_names.size()), ", "));
    }

    Result<Fill> fill(const toml::node& node, std::string_view key) const {
        WB_TRY(text, string(node, key));
        const auto* found = std::ranges::find(fill_names, text);
        if (found != fill_names.end() && !text.empty()) return static_cast<Fill>(found - fill_names.begin());
        return error(node, "'{}' cannot be \"{}\"; it must be one of {}", key, text,
                     join(std::vector<std::string>(fill_names.begin() + 1, fill_names.end()), ", "));
    }

    template <class T>
    Result<T> amount(const toml::node& node, std::string_view key) const {
        const auto number = node.is_number() ? node.value<T>() : std::nullopt;
        if (number && *number >= T{} && std::isfinite(*number)) return *number;
        return error(node, "'{}' must be a {}number, 0 or more", key, std::is_integral_v<T> ? "whole " : "");
    }

    Result<Tolerance> tolerance(const toml::node& node, std::string_view /*key*/) const {
        WB_TRY(table, table_with(node, "'tolerance', such as { relative = 1e-4 },", {"absolute", "relative", "ulps"}));
        Tolerance tolerance;
        std::int64_t ulps = 0;
        WB_CHECK(read_optional(*table, "absolute", tolerance.absolute, &LaunchReader::amount<double>));
        WB_CHECK(read_optional(*table, "relative", tolerance.relative, &LaunchReader::amount<double>));
        WB_CHECK(read_optional(*table, "ulps", ulps, &LaunchReader::amount<std::int64_t>));
        tolerance.ulps = static_cast<std::uint64_t>(ulps);
        return tolerance;
    }

    /// Checks a key that belongs to one kind of fill, as `value` does to a constant fill. Giving the key chooses that
    /// fill. Choosing the fill requires the key, except for a random fill.
    Result<> settle_fill(const toml::table& table, std::string_view key, Fill implied, ArgumentSpec& spec) const {
        if (!table.contains(key)) {
            if (spec.fill == implied && implied != Fill::random) return error(table, "'{}' is missing", key);
            return {};
        }
        if (spec.fill != Fill::none && spec.fill != implied)
            return error(table, "'{}' goes only with fill = \"{}\"", key,
                         fill_names.at(static_cast<std::size_t>(implied)));
        spec.fill = implied;
        return {};
    }

    Result<> read_memory(const toml::table& table, ArgumentSpec& spec) const {
        WB_CHECK(read_required(table, spec.kind == ArgumentSpec::Kind::buffer ? "buffer" : "array", spec.type,
                               &LaunchReader::element_type));
        WB_CHECK(read_optional(table, "count", spec.count, &LaunchReader::expression));
        WB_CHECK(read_optional(table, "fill", spec.fill, &LaunchReader::fill));
        WB_CHECK(read_optional(table, "value", spec.constant, &LaunchReader::value));
        WB_CHECK(read_optional(table, "range", spec.range, &LaunchReader::range));
        WB_CHECK(read_optional(table, "file", spec.file, &LaunchReader::string));
        WB_CHECK(read_optional(table, "output", spec.output, &LaunchReader::boolean));
        WB_CHECK(read_optional(table, "expect", spec.expect, &LaunchReader::string));
        WB_CHECK(settle_fill(table, "value", Fill::constant, spec));
        WB_CHECK(settle_fill(table, "range", Fill::random, spec));
        WB_CHECK(settle_fill(table, "file", Fill::file, spec));
        if (spec.kind == ArgumentSpec::Kind::buffer && spec.file.empty() && spec.expect.empty() &&
            !table.contains("count"))
            return error(table, "'count' is missing");
        return {};
    }

    /// Finds an argument's kind, and for a value its type, from its keys. Each kind has keys of its own.
    Result<ArgumentSpec> classify(const toml::table& table, bool is_field) const {
        ArgumentSpec spec;
        Keys keys;
        const auto typed =
            std::ranges::find_if(ElementType::names(), [&](const auto& name) { return table.contains(name); });
        if (table.contains("buffer") || table.contains("array")) {
            const bool is_buffer = table.contains("buffer");
            spec.kind = is_buffer ? ArgumentSpec::Kind::buffer : ArgumentSpec::Kind::array;
            keys = {"count", "fill", "value", "range", "file", "output", "expect"};
            keys.emplace_back(is_buffer ? "buffer" : "array");
        } else if (table.contains("struct")) {
            spec.kind = ArgumentSpec::Kind::structure;
            keys = {"struct", "size"};
        } else if (table.contains("type")) {
            keys = {"type", "value", "repeat"};
        } else if (typed != ElementType::names().end()) {
            spec.type = *ElementType::parse(*typed);
            keys = {*typed, "repeat"};
        }
        if (!is_field && table.contains("offset")) return error(table, "only a field of a struct has an 'offset'");
        const bool has_kind = !keys.empty();
        keys.insert(keys.end(), {"name", "offset"});
        if (has_kind && check_keys(table, keys)) return spec;
        return error(table,
                     R"(an argument is one scalar, {{ i32 = 5 }}, or one buffer, {{ buffer = "f32", count = 5 }}, )"
                     "or one struct, {{ struct = [...] }}");
    }

    /// `list` is the key of the list that holds the argument: "args", "symbols" or "struct".
    Result<ArgumentSpec> argument(const toml::node& node, std::string_view list) const {
        Keys keys{"buffer", "count", "fill",   "output", "name",   "value",  "range", "file",
                  "expect", "array", "struct", "size",   "offset", "repeat", "type"};
        keys.insert(keys.end(), ElementType::names().begin(), ElementType::names().end());
        WB_TRY(table, table_with(node, "an argument, such as { i32 = 5 },", keys));
        WB_TRY(spec, classify(*table, list == "struct"));
        if (list == "symbols" && !table->contains("name"))
            return error(node, "'name' is missing: it says which variable is meant");
        WB_CHECK(read_optional(*table, "name", spec.name, &LaunchReader::string));
        WB_CHECK(read_optional(*table, "offset", spec.offset, &LaunchReader::expression));
        if (spec.is_memory()) WB_CHECK(read_memory(*table, spec));
        if (spec.kind == ArgumentSpec::Kind::value) {
            WB_CHECK(read_optional(*table, "type", spec.type, &LaunchReader::element_type));
            const std::string key = table->contains("type") ? "value" : spec.type.name();
            WB_CHECK(read_required(*table, key, spec.values, &LaunchReader::values));
        }
        WB_CHECK(read_optional(*table, "repeat", spec.repeat, &LaunchReader::expression));
        WB_CHECK(read_optional(*table, "struct", spec.fields, &LaunchReader::arguments));
        WB_CHECK(read_optional(*table, "size", spec.size, &LaunchReader::expression));
        return spec;
    }

    Result<std::vector<ArgumentSpec>> arguments(const toml::node& node, std::string_view key) const {
        if (!node.is_array()) return error(node, "'{}' must be a list", key);
        std::vector<ArgumentSpec> specs;
        for (const auto& item : *node.as_array()) {
            WB_TRY(spec, argument(item, key));
            specs.push_back(std::move(spec));
        }
        return specs;
    }
};

}  // namespace

Result<LaunchSpec> read_launch(const fs::path& path, const std::string& name, const toml::node& node) {
    return LaunchReader(path).read(name, node);
}

}  // namespace warpbench
