#include "compile/flags/host_options.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

constexpr auto host_path_options =
    std::to_array<std::string_view>({"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "--sysroot="});

/// An option whose value may be the next word, and how it starts when the value is attached.
struct SeparateValue {
    std::string_view name;
    std::string_view attached = name;
};

constexpr auto separate_values = std::to_array<SeparateValue>({
    {"-I"},
    {"-isystem"},
    {"-iquote"},
    {"-idirafter"},
    {"-include"},
    {"-imacros"},
    {"-D"},
    {"-U"},
    {"-MF"},
    {"-MT"},
    {"-MQ"},
    {"-z"},
    {"--sysroot", "--sysroot="},
    {"--param", "--param="},
    {"-Xlinker", "-Wl,"},
    {"-Xassembler", "-Wa,"},
});

const SeparateValue* separate_value_of(std::string_view option) {
    const auto* found = std::ranges::find(separate_values, option, &SeparateValue::name);
    return found == separate_values.end() ? nullptr : found;
}

std::string with_absolute_host_path(const std::string& option, const fs::path& base) {
    const std::string_view name = host_path_option(option);
    if (name.empty()) return option;
    const std::string path = option.substr(name.size());
    // A header that is not in `base` keeps its name, so that gcc looks for it along the include path. A name that
    // starts with @ is always made absolute, because gcc would take it for a file of options.
    const bool is_header = name == "-include" || name == "-imacros";
    if (is_header && !is_file(base / path) && !path.starts_with('@')) return option;
    return fmt::format("{}{}", name, absolute_path(base / path).string());
}

}  // namespace

bool host_option_takes_next(std::string_view option) {
    return separate_value_of(option) != nullptr;
}

std::string_view host_path_option(std::string_view option) {
    for (const std::string_view name : host_path_options) {
        // A hyphen continues the name of another option, such as -include-pch.
        if (consume(option, name)) return option.empty() || option.starts_with('-') ? "" : name;
    }
    return "";
}

std::vector<Flag> with_host_values_attached(std::vector<Flag> flags, const fs::path& base) {
    const auto is_for_the_host = [](const Flag& flag) { return flag.role == FlagRole::host_options; };
    for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
        if (!is_for_the_host(*flag)) continue;
        std::string option = flag->value.value_or("");
        if (const SeparateValue* syntax = separate_value_of(option)) {
            // nvcc joins all the host's options, so its own flags may stand between an option and its value.
            const auto value = std::find_if(flag + 1, flags.end(), is_for_the_host);
            if (value == flags.end()) break;
            option = fmt::format("{}{}", syntax->attached, value->value.value_or(""));
            flags.erase(value);
        }
        flag->value = with_absolute_host_path(option, base);
    }
    return flags;
}

}  // namespace warpbench
