#include "compile/flags/code_options.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the last value of one of ptxas's own options. The value may follow its name in a separate -Xptxas.
std::optional<int> ptxas_number(std::span<const Flag> flags, std::initializer_list<std::string_view> names) {
    std::optional<int> number;
    bool value_is_next = false;
    for (const Flag& flag : flags) {
        if (flag.role != FlagRole::ptxas_options) continue;
        std::string_view rest = *flag.value;
        const bool named = std::ranges::any_of(names, [&rest](auto name) { return consume(rest, name); });
        consume(rest, "=");
        if (const auto value = parse_number<int>(rest); value && (named || value_is_next)) number = value;
        value_is_next = named && rest.empty();
    }
    return number;
}

/// Returns the value of the last flag with this name, which is empty for a flag that takes none.
std::optional<std::string> last_value(std::span<const Flag> flags, std::string_view name) {
    std::optional<std::string> value;
    for (const Flag& flag : flags) {
        if (flag.name == name) value = flag.value.value_or("");
    }
    return value;
}

}  // namespace

CodeOptions code_options(std::span<const Flag> flags) {
    const bool fast = last_value(flags, "-use_fast_math").has_value();
    CodeOptions options{
        .register_cap = ptxas_number(flags, {"-maxrregcount", "--maxrregcount"}),
        .precise_division = last_value(flags, "-prec-div").value_or(fast ? "false" : "true") == "true",
        .precise_square_root = last_value(flags, "-prec-sqrt").value_or(fast ? "false" : "true") == "true",
        .keeps_denormals = last_value(flags, "-ftz").value_or(fast ? "true" : "false") == "false"};
    if (!options.register_cap)
        options.register_cap = parse_number<int>(last_value(flags, "-maxrregcount").value_or(""));
    if (options.register_cap == 0) options.register_cap.reset();
    if (ptxas_number(flags, {"-O", "--opt-level"}) == 0) options.unoptimised_by = "-Xptxas -O0";
    if (last_value(flags, "-G") && last_value(flags, "-dopt") != "on") options.unoptimised_by = "-G";
    for (const Flag& flag : flags) {
        if (flag.role != FlagRole::macro) continue;
        const std::string name(before(*flag.value, "="));
        if (flag.name == "-U") {
            options.macros.erase(name);
        } else {
            options.macros[name] = name == *flag.value ? "1" : after(*flag.value, "=");
        }
    }
    return options;
}

}  // namespace warpbench
