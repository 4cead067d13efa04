#include "project/launch_text.hpp"

#include "launch/expression.hpp"
#include "support/text.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace warpbench {
namespace {

std::string scalar_toml(std::string_view value) {
    return value == "true" || value == "false" ? std::string(value) : expression_text(value);
}

/// Writes a list on one line. A single item is written without brackets.
std::string list_text(const std::vector<std::string>& items, std::string (*text_of)(std::string_view)) {
    std::vector<std::string> texts;
    std::ranges::transform(items, std::back_inserter(texts), text_of);
    return texts.size() <= 1 ? join(texts, "") : '[' + join(texts, ", ") + ']';
}

std::string multiline_list_text(const std::vector<std::string>& items, const std::string& indent) {
    std::string text = "[\n";
    for (const auto& item : items) text += fmt::format("{}  {},\n", indent, item);
    return text + indent + ']';
}

std::vector<std::string> argument_texts(const std::vector<ArgumentSpec>& specs, const std::string& indent);

std::string argument_text(const ArgumentSpec& spec, const std::string& indent) {
    std::vector<std::string> keys;
    const auto add = [&keys](std::string_view key, const std::string& given, std::string (*text_of)(std::string_view)) {
        if (!given.empty()) keys.push_back(fmt::format("{} = {}", key, text_of(given)));
    };
    const auto as_it_is = [](std::string_view text) { return std::string(text); };
    add("name", spec.name, in_quotes);
    add("offset", spec.offset, expression_text);
    if (spec.kind == ArgumentSpec::Kind::value) {
        add("type", spec.type.parameter, in_quotes);
        const std::string value_key = spec.type.parameter.empty() ? spec.type.name() : "value";
        const std::string values = spec.values.empty() ? "[]" : list_text(spec.values, scalar_toml);
        add(value_key, values, as_it_is);
        add("repeat", spec.repeat, expression_text);
    } else if (spec.kind == ArgumentSpec::Kind::structure) {
        add("size", spec.size, expression_text);
        add("struct", multiline_list_text(argument_texts(spec.fields, indent), indent), as_it_is);
    } else {
        add(spec.kind == ArgumentSpec::Kind::buffer ? "buffer" : "array", spec.type.name(), in_quotes);
        add("count", spec.count, expression_text);
        if (spec.fill != Fill::file)
            add("fill", std::string(fill_names.at(static_cast<std::size_t>(spec.fill))), in_quotes);
        if (spec.fill == Fill::constant) add("value", spec.constant, scalar_toml);
        if (spec.fill == Fill::random) add("range", list_text(spec.range, expression_text), as_it_is);
        if (spec.fill == Fill::file) add("file", spec.file, in_quotes);
        add("output", spec.output ? "true" : "", as_it_is);
        add("expect", spec.expect, in_quotes);
    }
    return fmt::format("{{ {} }}", join(keys, ", "));
}

std::vector<std::string> argument_texts(const std::vector<ArgumentSpec>& specs, const std::string& indent) {
    std::vector<std::string> texts;
    texts.reserve(specs.size());
    for (const auto& spec : specs) texts.push_back(argument_text(spec, indent + "  "));
    return texts;
}

LaunchEntry arguments_entry(std::string_view key, const std::vector<ArgumentSpec>& specs) {
    const std::vector<std::string> items = argument_texts(specs, "");
    return {key, items.empty() ? "" : multiline_list_text(items, ""), items};
}

std::string tolerance_toml(const Tolerance& tolerance) {
    std::vector<std::string> keys;
    if (tolerance.absolute > 0) keys.push_back("absolute = " + to_text(tolerance.absolute));
    if (tolerance.relative > 0) keys.push_back("relative = " + to_text(tolerance.relative));
    if (tolerance.ulps > 0 || keys.empty()) keys.push_back(fmt::format("ulps = {}", tolerance.ulps));
    return fmt::format("{{ {} }}", join(keys, ", "));
}

std::string types_toml(const BufferTypes& types) {
    std::vector<std::string> keys;
    for (const auto& [buffer, type] : types)
        keys.push_back(fmt::format("{} = {}", key_text(buffer), in_quotes(to_string(type))));
    return keys.empty() ? "" : fmt::format("{{ {} }}", join(keys, ", "));
}

}  // namespace

std::string in_quotes(std::string_view text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(std::string(text)), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string expression_text(std::string_view expression) {
    const auto value = evaluate(expression);
    return value && to_text(*value) == expression ? std::string(expression) : in_quotes(expression);
}

std::vector<LaunchEntry> launch_entries(const LaunchSpec& launch) {
    // A launch with a capture takes its shared memory from the capture, unless it names an amount.
    const bool has_usual_shared = launch.dynamic_shared == (launch.capture.empty() ? "0" : "");
    return {{"kernel", in_quotes(launch.kernel)},
            {"capture", launch.capture.empty() ? "" : in_quotes(launch.capture)},
            {"types", types_toml(launch.types)},
            {"guess", launch.is_guess ? "true" : ""},
            {"grid", list_text(launch.grid, expression_text)},
            {"block", list_text(launch.block, expression_text)},
            {"cluster", list_text(launch.cluster, expression_text)},
            {"cooperative", launch.cooperative ? "true" : ""},
            {"dynamic_shared", has_usual_shared ? "" : expression_text(launch.dynamic_shared)},
            {"seed", launch.seed == "0" ? "" : expression_text(launch.seed)},
            {"bytes", launch.bytes ? expression_text(*launch.bytes) : ""},
            {"flops", launch.flops ? expression_text(*launch.flops) : ""},
            {"tolerance", launch.tolerance ? tolerance_toml(*launch.tolerance) : ""},
            {"link", list_text(launch.link, in_quotes)},
            arguments_entry("args", launch.arguments),
            arguments_entry("symbols", launch.symbols)};
}

std::string key_text(std::string_view key) {
    const bool is_bare = !key.empty() && std::ranges::all_of(key, [](char c) { return is_word_char(c) || c == '-'; });
    return is_bare ? std::string(key) : in_quotes(key);
}

std::string launch_table(const LaunchSpec& launch) {
    std::string text = fmt::format("[launch.{}]\n", key_text(launch.name));
    for (const LaunchEntry& entry : launch_entries(launch)) {
        if (!entry.value.empty()) text += fmt::format("{} = {}\n", entry.key, entry.value);
    }
    return text;
}

}  // namespace warpbench
