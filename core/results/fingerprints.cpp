#include "results/fingerprints.hpp"

#include "compile/flags/flags.hpp"
#include "launch/expression.hpp"
#include "project/launch_text.hpp"
#include "support/hash.hpp"
#include "support/shell_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// A point may have been built from any of its file's entries in the compile database.
bool has_config_flags_of(const SweepPoint& point, const Project& project) {
    return config_flags_text(project, point.config) == point.config_flags ||
           std::ranges::any_of(project.imported.entries, [&](const DatabaseEntry& entry) {
               const auto config = project.config(point.config, entry);
               return config && flags_text(*config, project.path.parent_path()) == point.config_flags;
           });
}

}  // namespace

std::string flags_text(const ConfigSpec& config, const fs::path& folder) {
    auto words = config.flags;
    for (const auto& [name, value] : config.defines) words.push_back(fmt::format("-D{}={}", name, value));
    if (folder.has_relative_path()) {
        for (std::string& word : words) word = replace_all(word, folder.string(), ".");
    }
    return join_shell_words(words);
}

std::string config_flags_text(const Project& project, std::string_view config) {
    return flags_text(project.config(config).value_or(ConfigSpec{}), project.path.parent_path());
}

std::string flags_without_paths(const std::string& flags) {
    const auto words = split_shell_words(flags).value_or(std::vector<std::string>{});
    auto kept = read_flags(words, "/").value_or(std::vector<Flag>{});
    std::erase_if(kept, [](const Flag& flag) { return contains(flag.name + flag.value.value_or(""), "/"); });
    return join_shell_words(to_words(kept));
}

std::string source_hash(const Snapshot& snapshot, std::span<const fs::path> headers) {
    KeyBuilder key;
    key.add("source", replace_all(snapshot.text, "\r\n", "\n"));
    for (const fs::path& header : headers) {
        const DecodedText* unsaved = snapshot.unsaved_header(header);
        const auto bytes = unsaved != nullptr ? encode_text(unsaved->text, unsaved->encoding) : read_file(header);
        if (bytes) key.add("header", replace_all(*bytes, "\r\n", "\n"));
    }
    return key.key().substr(0, 16);
}

std::string launch_hash(const LaunchSpec& launch, const Parameters& parameters, const Coordinates& at) {
    LaunchSpec unnamed = launch;
    unnamed.name.clear();
    unnamed.kernel.clear();
    KeyBuilder key;
    key.add("launch", launch_table(unnamed));
    for (const auto& [name, value] : parameters) {
        if (launch.mentions(name) && !at.contains(axis::parameter + name)) key.add(name, to_text(value));
    }
    return key.key().substr(0, 16);
}

bool is_current(const SweepPoint& point, std::string_view current_source_hash, const Project& project,
                std::span<const std::string> assignments) {
    if (point.kernels.empty()) return true;
    if (point.source_hash != current_source_hash) return false;
    if (!project.config(point.config) || !has_config_flags_of(point, project)) return false;
    auto launches = point.launches;
    if (point.time) launches[point.time->launch] = point.time->launch_hash;
    const auto parameters = project.parameters_with(assignments);
    return std::ranges::all_of(launches, [&](const auto& entry) {
        const auto& [name, hash] = entry;
        const auto launch = project.launch(name);
        if (!launch || !parameters) return false;
        return launch_hash(**launch, *parameters, point.at) == hash;
    });
}

}  // namespace warpbench
