#include "project/config_spec.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// Returns no flags when the words do not parse. The build reports that error.
std::vector<Flag> flags_or_none(std::span<const std::string> words, const fs::path& source_folder) {
    return read_flags(words, source_folder).value_or(std::vector<Flag>{});
}

std::string macro_name(const Flag& flag) {
    return flag.role == FlagRole::macro ? std::string(before(*flag.value, "=")) : "";
}

}  // namespace

Result<ConfigSpec> typed_config(std::string_view text, const fs::path& folder) {
    WB_TRY(command, read_typed_flags(text, folder));
    if (contains(command.compiler, "/"))
        command.dropped.insert(command.dropped.begin(), {printable(command.compiler), "the chosen toolkit is used"});
    return ConfigSpec{.flags = std::move(command.flags), .dropped = std::move(command.dropped)};
}

ConfigSpec override_config(ConfigSpec config, const ConfigSpec& overrides, const fs::path& source_folder) {
    if (!overrides.toolkit.empty()) config.toolkit = overrides.toolkit;
    const auto added = flags_or_none(overrides.flags, source_folder);
    std::set<std::string> macros;
    for (const Flag& flag : added) macros.insert(macro_name(flag));
    for (const auto& [name, value] : overrides.defines) macros.insert(name);
    macros.erase("");
    // Defines come last on nvcc's command line, where they would beat the user's -D or -U.
    for (const auto& name : macros) config.defines.erase(name);

    auto flags = flags_or_none(config.flags, source_folder);
    const bool overrides_target = overrides.target || !targets_in(added).empty();
    if (overrides_target) config.target = overrides.target;
    // A -gencode for the chosen target stays, since it says which PTX the code is made from.
    const bool keeps_target_flags =
        overrides.target && targets_in(added).empty() && std::ranges::count(targets_in(flags), *overrides.target) > 0;
    const auto is_replaced = [&](const Flag& flag) {
        return macros.contains(macro_name(flag)) ||
               (flag.role == FlagRole::target && overrides_target && !keeps_target_flags);
    };
    const auto replaced = std::erase_if(flags, is_replaced);
    if (replaced > 0) config.flags = to_words(flags);

    config.flags.insert(config.flags.end(), overrides.flags.begin(), overrides.flags.end());
    config.dropped.insert(config.dropped.end(), overrides.dropped.begin(), overrides.dropped.end());
    for (const auto& [name, value] : overrides.defines) config.defines[name] = value;
    return config;
}

std::vector<Target> requested_targets(const ConfigSpec& spec, const fs::path& source_folder) {
    if (spec.target) return {*spec.target};
    const auto named = targets_in(flags_or_none(spec.flags, source_folder));
    const std::set distinct(named.begin(), named.end());
    return {distinct.begin(), distinct.end()};
}

}  // namespace warpbench
