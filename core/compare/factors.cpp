#include "compare/factors.hpp"

#include "compile/flags/flags.hpp"
#include "names/names.hpp"
#include "parse/pairing.hpp"
#include "parse/template_arguments.hpp"
#include "support/shell_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// A config's options in groups that can be changed one at a time.
struct OptionGroups {
    std::vector<std::pair<std::string, std::vector<std::string>>> flags;  ///< key and words, in order
    std::vector<std::string> target_words;
    Defines defines;

    explicit OptionGroups(const Build& build) {
        const auto parsed = read_flags(build.config.flags, build.snapshot.path.parent_path());
        for (const Flag& flag : parsed.value_or(std::vector<Flag>{})) add(flag);
        for (const auto& [name, value] : build.config.defines) defines[name] = value;
    }

    void add(const Flag& flag) {
        const std::string value = flag.value.value_or("");
        if (flag.name == "-D") {
            defines[std::string(before(value, "="))] = contains(value, "=") ? after(value, "=") : "1";
            return;
        }
        if (flag.role == FlagRole::no_effect) return;
        if (flag.name == "-U") defines.erase(value);
        std::vector<std::string>& group = flag.role == FlagRole::target ? target_words : words_for(key_of(flag));
        std::ranges::copy(flag.words(), std::back_inserter(group));
    }

    /// Returns the key of a flag's group.
    /// -Xptxas -O1 and -Xptxas -O3 are one flag with two values, while two folders to search are two flags.
    std::string key_of(const Flag& flag) const {
        const std::string value = flag.value.value_or("");
        const bool is_argument = (flag.role == FlagRole::unknown && !flag.name.starts_with('-')) ||
                                 (flag.role == FlagRole::ptxas_options && !value.starts_with('-'));
        if (is_argument && !flags.empty()) return flags.back().first;
        if (flag.role == FlagRole::path || flag.role == FlagRole::macro) return flag.name + value;
        if (flag.role != FlagRole::ptxas_options && flag.role != FlagRole::host_options)
            return std::string(before(flag.name, "="));
        return flag.name + value.substr(0, value.find_first_of("=0123456789"));
    }

    /// Returns the words of a group, which is added if there is none with this key.
    std::vector<std::string>& words_for(const std::string& key) {
        const auto found = std::ranges::find_if(flags, [&key](const auto& group) { return group.first == key; });
        if (found != flags.end()) return found->second;
        flags.emplace_back(key, std::vector<std::string>{});
        return flags.back().second;
    }

    std::string define_text(const std::string& name) const {
        return defines.contains(name) ? fmt::format("{}={}", name, defines.at(name)) : "";
    }
};

/// Names two different files by as little of their paths as tells them apart.
Factor two_files_factor(const fs::path& a, const fs::path& b) {
    if (a.filename() != b.filename()) return {Factor::Kind::source, a.filename().string(), b.filename().string()};
    const auto first_difference = std::ranges::mismatch(a, b).in1;
    fs::path common;
    for (auto part = a.begin(); part != first_difference; ++part) common /= *part;
    return {Factor::Kind::source, a.lexically_relative(common).string(), b.lexically_relative(common).string()};
}

/// Describes how the input files differ. Both sides of the factor are empty when they do not.
Factor input_factor(const Build& a, const Build& b, const PairingChoice& kernels) {
    if (a.snapshot.path != b.snapshot.path) return two_files_factor(a.snapshot.path, b.snapshot.path);
    if (a.snapshot.text != b.snapshot.text) return {Factor::Kind::source, kernels.text_a, kernels.text_b, "text"};
    if (const auto edited = edited_files(a, b); !edited.empty()) {
        std::string names = edited.front().filename().string();
        if (edited.size() > 1) names += " and " + count_of(edited.size() - 1, "other header");
        return {Factor::Kind::source, fmt::format("{} ({})", kernels.text_a, names),
                fmt::format("{} ({})", kernels.text_b, names), names};
    }
    // A revision may have a header in one folder that the other side finds in another.
    const bool finds_other_headers =
        a.snapshot.hidden_files != b.snapshot.hidden_files || a.snapshot.headers != b.snapshot.headers;
    if (finds_other_headers && a.user_headers != b.user_headers && a.config.flags == b.config.flags)
        return {Factor::Kind::source, kernels.text_a, kernels.text_b, "text"};
    const bool is_compiled_for_one_target = a.modules && b.modules && a.config.target == b.config.target;
    if (is_compiled_for_one_target && !a.has_the_code_of(b) && a.modules->cubins != b.modules->cubins)
        return {Factor::Kind::source, "the file as it was", "the file as it is"};
    return {Factor::Kind::source};
}

void note_differing_arguments(const Function& a, const Function& b, Factor& factor) {
    if (before(a.short_name, "<") != before(b.short_name, "<")) return;
    if (!std::ranges::equal(a.template_arguments, b.template_arguments, {}, &TemplateArgument::name,
                            &TemplateArgument::name))
        return;
    for (std::size_t i = 0; i < a.template_arguments.size(); ++i) {
        if (a.template_arguments[i] == b.template_arguments[i]) continue;
        factor.arguments_a.push_back(a.template_arguments[i]);
        factor.arguments_b.push_back(b.template_arguments[i]);
    }
}

std::string argument_changes_text(const Factor& factor) {
    std::vector<std::string> changes;
    changes.reserve(factor.arguments_a.size());
    for (std::size_t i = 0; i < factor.arguments_a.size(); ++i) {
        const auto& [name, value] = factor.arguments_a[i];
        changes.push_back(fmt::format("{} {} to {}", name, value, factor.arguments_b[i].value));
    }
    return join(changes, ", ");
}

/// Describes how the inputs or the chosen kernels differ. Returns nothing when they do not.
std::optional<Factor> source_factor(const Build& a, const Build& b, const PairingChoice& kernels) {
    Factor factor = input_factor(a, b, kernels);
    if (kernels.a != nullptr && source_name(kernels.a->stable_name) != source_name(kernels.b->stable_name)) {
        const auto name =
            kernels.a->short_name == kernels.b->short_name ? &Function::stable_name : &Function::short_name;
        if (factor.a.empty()) note_differing_arguments(*kernels.a, *kernels.b, factor);
        factor.key.clear();
        factor.a = factor.a.empty() ? kernels.a->*name : fmt::format("{} in {}", kernels.a->*name, factor.a);
        factor.b = factor.b.empty() ? kernels.b->*name : fmt::format("{} in {}", kernels.b->*name, factor.b);
    }
    if (factor.a.empty()) return std::nullopt;
    return factor;
}

/// Names a build's target. Code for one target can be made from the PTX of an older one, and that is then named too.
std::string target_with_ptx_text(const Build& build) {
    const auto compute = before(after(build.nvcc_command, "arch=compute_"), ",");
    if (compute.empty()) return build.config.target.name();
    return fmt::format("{} from compute_{}", build.config.target.name(), compute);
}

std::string factor_value_text(Factor::Kind kind, const std::string& value) {
    if (kind == Factor::Kind::toolkit && !value.starts_with('/')) return "CUDA " + value;
    return kind == Factor::Kind::define ? "-D" + value : value;
}

/// Labels one side by what only it has, or else by what it lacks.
std::string side_label(std::span<const Factor> factors, std::string Factor::* own, std::string Factor::* other) {
    std::vector<std::string> has;
    std::vector<std::string> lacks;
    for (const Factor& factor : factors) {
        if ((factor.*own).empty()) {
            lacks.push_back(factor_value_text(factor.kind, factor.*other));
        } else if (!factor.arguments_a.empty()) {
            const std::string_view name = before(factor.*own, "<");
            has.push_back(fmt::format("{} with {}", name,
                                      arguments_text(own == &Factor::a ? factor.arguments_a : factor.arguments_b)));
        } else {
            has.push_back(factor_value_text(factor.kind, factor.*own));
        }
    }
    if (!has.empty()) return join(has, ", ");
    if (!lacks.empty()) return "without " + join(lacks, ", ");
    return "the same source and config";
}

}  // namespace

std::string Factor::text() const {
    if (!arguments_a.empty()) return argument_changes_text(*this);
    if (a.empty()) return factor_value_text(kind, b);
    if (b.empty()) return "dropping " + factor_value_text(kind, a);
    if (kind == Factor::Kind::toolkit || kind == Factor::Kind::arch)
        return fmt::format("the {} ({} to {})", kind == Factor::Kind::arch ? "target" : "toolkit", a, b);
    if (kind == Factor::Kind::source && key.empty()) return "the change of source";
    if (kind == Factor::Kind::source) return key == "text" ? "the edit" : "the edit of " + key;
    return fmt::format("{} in place of {}", factor_value_text(kind, b), factor_value_text(kind, a));
}

std::string_view to_string(Factor::Kind kind) {
    constexpr auto names = std::to_array<std::string_view>({"toolkit", "arch", "flag", "define", "source"});
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<fs::path> edited_files(const Build& a, const Build& b) {
    std::vector<fs::path> files;
    if (a.snapshot.path == b.snapshot.path && a.snapshot.text != b.snapshot.text) files.push_back(a.snapshot.path);
    for (const auto& [path, content] : a.header_texts) {
        const auto other = b.header_texts.find(path);
        if (path != a.snapshot.path && other != b.header_texts.end() && other->second != content) files.push_back(path);
    }
    return files;
}

std::vector<Factor> factors_between(const Build& a, const Build& b, const PairingChoice& kernels) {
    std::vector<Factor> factors;
    const auto add = [&factors](Factor factor) {
        if (factor.a != factor.b && std::ranges::count(factors, factor) == 0) factors.push_back(std::move(factor));
    };
    if (const auto source = source_factor(a, b, kernels)) add(*source);
    if (!a.snapshot.traits().is_source || !b.snapshot.traits().is_source) {
        if (!a.toolkit_version.empty() && !b.toolkit_version.empty())
            add({Factor::Kind::toolkit, a.toolkit_version, b.toolkit_version});
        add({Factor::Kind::arch, a.config.target.name(), b.config.target.name()});
        return factors;
    }
    if (a.toolkit_version != b.toolkit_version) {
        add({Factor::Kind::toolkit, a.toolkit_version, b.toolkit_version});
    } else {
        add({Factor::Kind::toolkit, a.config.toolkit.string(), b.config.toolkit.string()});
    }
    add({Factor::Kind::arch, target_with_ptx_text(a), target_with_ptx_text(b)});

    OptionGroups of_a(a);
    OptionGroups of_b(b);
    // The keys are copied first, because `words_for` adds the groups that a side lacks.
    std::vector<std::string> keys;
    for (const OptionGroups* side : {&of_a, &of_b}) {
        for (const auto& [key, words] : side->flags) keys.push_back(key);
    }
    for (const auto& key : keys)
        add({Factor::Kind::flag, join_shell_words(of_a.words_for(key)), join_shell_words(of_b.words_for(key)), key});
    for (const OptionGroups* side : {&of_a, &of_b}) {
        for (const auto& [name, value] : side->defines)
            add({Factor::Kind::define, of_a.define_text(name), of_b.define_text(name), name});
    }
    return factors;
}

Config config_with(const Build& a, const Build& b, std::span<const Factor> taken) {
    OptionGroups options(a);
    OptionGroups other(b);
    Config config{a.config.toolkit, a.config.target};
    for (const Factor& factor : taken) {
        switch (factor.kind) {
            case Factor::Kind::toolkit:
                config.toolkit = b.config.toolkit;
                break;
            case Factor::Kind::arch:
                config.target = b.config.target;
                options.target_words = other.target_words;
                break;
            case Factor::Kind::flag:
                options.words_for(factor.key) = other.words_for(factor.key);
                break;
            case Factor::Kind::define:
                options.defines.erase(factor.key);
                if (!factor.b.empty()) options.defines[factor.key] = other.defines.at(factor.key);
                break;
            case Factor::Kind::source:
                break;
        }
    }
    config.flags = options.target_words;
    for (const auto& [key, words] : options.flags) config.flags.insert(config.flags.end(), words.begin(), words.end());
    config.defines = options.defines;
    return config;
}

std::pair<std::string, std::string> side_labels(std::span<const Factor> factors) {
    return {side_label(factors, &Factor::a, &Factor::b), side_label(factors, &Factor::b, &Factor::a)};
}

}  // namespace warpbench
