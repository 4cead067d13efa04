#include "completion.hpp"

#include "project/source.hpp"
#include "support/text.hpp"
#include "toolchain/discovery.hpp"
#include "user/settings.hpp"

#include <algorithm>
#include <set>

namespace warpbench::cli {
namespace {

using Words = std::vector<std::string>;

const OptionOutline* option_named(const CommandOutline& command, std::string_view name) {
    const auto found = std::ranges::find_if(
        command.options, [name](const OptionOutline& each) { return std::ranges::count(each.names, name) > 0; });
    return found != command.options.end() ? &*found : nullptr;
}

/// Offers only what can be read from files, because completing must run nothing of the project's.
Words names_in_project(std::string_view option, const fs::path& file) {
    Words names;
    const auto project = is_project_file(file) ? load_project(absolute_path(file)) : load_project_beside(file);
    if (!project) return names;
    const auto add = [&names](const auto& items, auto name) {
        std::ranges::transform(items, std::back_inserter(names), name);
    };
    if (option.ends_with("config")) add(project->configs, &ConfigSpec::name);
    if (option.ends_with("kernel")) add(project->launches, &LaunchSpec::kernel);
    if (option == "--launch") add(project->launches, &LaunchSpec::name);
    if (option == "--sweep") add(project->sweeps, &SweepSpec::name);
    return names;
}

Words values_of(const OptionOutline& option, const fs::path& file) {
    const std::string& name = option.names.back();
    Words values = option.choices;
    // Damaged settings get no warning here, because it would land in the middle of the user's command line.
    const Settings settings = load_usable_settings().settings;
    if (name == "--budget") {
        for (const GuardedFigure figure : all_guarded) values.push_back(fmt::format("{}=", to_string(figure)));
    } else if (name == "--gpu") {
        for (const Connection& each : settings.gpu_connections) values.push_back(each.name);
    } else if (name.ends_with("toolkit") || name.ends_with("arch")) {
        for (const Toolkit& toolkit : find_toolkits(settings).toolkits) {
            if (name.ends_with("toolkit")) values.push_back(toolkit.version);
            if (name.ends_with("arch"))
                std::ranges::transform(toolkit.targets, std::back_inserter(values), &Target::name);
        }
    } else if (values.empty() && !file.empty()) {
        values = names_in_project(name, file);
    }
    return values;
}

}  // namespace

std::string completions(const CommandOutline& program, std::span<const std::string> words) {
    const std::string typed = words.empty() ? "" : words.back();
    const CommandOutline* command = &program;
    const OptionOutline* awaited = nullptr;
    fs::path file;
    const std::span<const std::string> earlier_words = words.empty() ? words : words.first(words.size() - 1);
    for (const auto& word : earlier_words) {
        if (awaited != nullptr) {
            // This word is that option's value.
            awaited = nullptr;
            continue;
        }
        const auto inner = std::ranges::find(command->commands, word, &CommandOutline::name);
        const OptionOutline* option = option_named(*command, word);
        if (inner != command->commands.end()) {
            command = &*inner;
        } else if (option != nullptr && option->takes_value) {
            awaited = option;
        } else if (file.empty() && !word.starts_with('-')) {
            file = word;
        }
    }
    std::string prefix;
    if (awaited == nullptr && contains(typed, "=")) {
        awaited = option_named(*command, before(typed, "="));
        prefix = fmt::format("{}=", before(typed, "="));
    }

    if (const auto comma = typed.rfind(','); awaited != nullptr && comma != std::string::npos)
        prefix = typed.substr(0, comma + 1);

    Words candidates;
    if (awaited != nullptr) {
        candidates = values_of(*awaited, file);
    } else if (typed.starts_with('-')) {
        for (const OptionOutline& option : command->options) candidates.push_back(option.names.back());
    } else {
        std::ranges::transform(command->commands, std::back_inserter(candidates), &CommandOutline::name);
    }
    std::string lines;
    std::set<std::string> seen;
    for (const auto& candidate : candidates) {
        const std::string word = prefix + candidate;
        if (!word.starts_with(typed) || word != printable(word) || seen.contains(word)) continue;
        seen.insert(word);
        lines += word + '\n';
    }
    return lines;
}

}  // namespace warpbench::cli
