#include "experiment/factors.hpp"

#include "compile/flags.hpp"
#include "diff/pairing.hpp"
#include "support/shell_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

using Kind = Factor::Kind;

/// A config's options in groups that can be changed one at a time.
struct Options {
    std::vector<std::pair<std::string, std::vector<std::string>>> flags;  ///< key and words, in order
    std::vector<std::string> target_words;
    Defines defines;

    explicit Options(const Build& build) {
        for (const Flag& flag :
             read_flags(build.config.flags, build.snapshot.path.parent_path()).value_or(std::vector<Flag>{})) {
            const std::string value = flag.value.value_or("");
            if (flag.name == "-D") {
                defines[std::string(before(value, "="))] = contains(value, "=") ? after(value, "=") : "1";
            } else if (flag.role != FlagRole::no_effect) {
                if (flag.name == "-U") defines.erase(value);
                std::ranges::copy(
                    flag.words(),
                    std::back_inserter(flag.role == FlagRole::target ? target_words : words_for(key_of(flag))));
            }
        }
        for (const auto& [name, value] : build.config.defines) defines[name] = value;
    }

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

    std::vector<std::string>& words_for(const std::string& key) {
        const auto found = std::ranges::find_if(flags, [&key](const auto& group) { return group.first == key; });
        return (found != flags.end() ? *found : flags.emplace_back(key, std::vector<std::string>{})).second;
    }

    std::string define_text(const std::string& name) const {
        return defines.contains(name) ? fmt::format("{}={}", name, defines.at(name)) : "";
    }
};

std::optional<Factor> source_factor(const Build& a, const Build& b, const SideChoice& kernels) {
    Factor factor{Kind::source};
    if (a.snapshot.path != b.snapshot.path) {
        const bool namesakes = a.snapshot.path.filename() == b.snapshot.path.filename();
        fs::path common;
        for (auto x = a.snapshot.path.begin(), y = b.snapshot.path.begin();
             x != a.snapshot.path.end() && y != b.snapshot.path.end() && *x == *y; ++x, ++y)
            common /= *x;
        const auto name = [&](const Build& build) {
            return (namesakes ? build.snapshot.path.lexically_relative(common) : build.snapshot.path.filename())
                .string();
        };
        factor = {Kind::source, name(a), name(b)};
    } else if (a.snapshot.text != b.snapshot.text) {
        factor = {Kind::source, kernels.text_a, kernels.text_b, "text"};
    } else if (const auto edited = edited_files(a, b); !edited.empty()) {
        const std::string names = edited.front().filename().string() +
                                  (edited.size() > 1 ? " and " + count_of(edited.size() - 1, "other header") : "");
        factor = {Kind::source, fmt::format("{} ({})", kernels.text_a, names),
                  fmt::format("{} ({})", kernels.text_b, names), names};
    } else if (a.snapshot.is_compiled && !a.has_the_code_of(b) && a.config.target == b.config.target &&
               a.modules->cubins != b.modules->cubins) {
        factor = {Kind::source, "the file as it was", "the file as it is"};
    }
    if (kernels.a != nullptr && stable_name(kernels.a->display_name) != stable_name(kernels.b->display_name)) {
        const auto name =
            kernels.a->short_name == kernels.b->short_name ? &Function::display_name : &Function::short_name;
        factor.key.clear();
        factor.a = factor.a.empty() ? kernels.a->*name : fmt::format("{} in {}", kernels.a->*name, factor.a);
        factor.b = factor.b.empty() ? kernels.b->*name : fmt::format("{} in {}", kernels.b->*name, factor.b);
    }
    return factor.a.empty() ? std::nullopt : std::optional(factor);
}

std::string shown(Kind kind, const std::string& value) {
    if (kind == Kind::toolkit && !value.starts_with('/')) return "CUDA " + value;
    return kind == Kind::define ? "-D" + value : value;
}

}  // namespace

std::string Factor::text() const {
    if (a.empty() || b.empty()) return a.empty() ? shown(kind, b) : "dropping " + shown(kind, a);
    if (kind == Kind::toolkit || kind == Kind::arch)
        return fmt::format("the {} ({} to {})", kind == Kind::arch ? "target" : "toolkit", a, b);
    if (kind == Kind::source && !key.empty()) return key == "text" ? "the edit" : "the edit of " + key;
    return fmt::format("{} in place of {}", shown(kind, b), shown(kind, a));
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

std::vector<Factor> factors_between(const Build& a, const Build& b, const SideChoice& kernels) {
    std::vector<Factor> factors;
    const auto add = [&factors](Factor factor) {
        if (factor.a != factor.b && std::ranges::count(factors, factor) == 0) factors.push_back(std::move(factor));
    };
    if (const auto source = source_factor(a, b, kernels)) add(*source);
    if (a.snapshot.is_compiled || b.snapshot.is_compiled) {
        if (!a.toolkit_version.empty() && !b.toolkit_version.empty())
            add({Kind::toolkit, a.toolkit_version, b.toolkit_version});
        add({Kind::arch, a.config.target.name(), b.config.target.name()});
        return factors;
    }
    const bool by_version = a.toolkit_version != b.toolkit_version;
    add({Kind::toolkit, by_version ? a.toolkit_version : a.config.toolkit.string(),
         by_version ? b.toolkit_version : b.config.toolkit.string()});

    Options x(a);
    Options y(b);
    // Code for one target can be made from the PTX of an older one.
    const auto target_text = [](const Build& build) {
        const auto compute = before(after(build.nvcc_command, "arch=compute_"), ",");
        return build.config.target.name() + (compute.empty() ? "" : fmt::format(" from compute_{}", compute));
    };
    add({Kind::arch, target_text(a), target_text(b)});
    for (const Options& side : {Options(a), Options(b)}) {
        for (const auto& [key, words] : side.flags)
            add({Kind::flag, join_shell_words(x.words_for(key)), join_shell_words(y.words_for(key)), key});
    }
    for (const Options* side : {&x, &y}) {
        for (const auto& [name, value] : side->defines)
            add({Kind::define, x.define_text(name), y.define_text(name), name});
    }
    return factors;
}

Config config_with(const Build& a, const Build& b, std::span<const Factor> taken) {
    Options options(a);
    Options other(b);
    Config config{a.config.toolkit, a.config.target};
    for (const Factor& factor : taken) {
        if (factor.kind == Kind::toolkit) config.toolkit = b.config.toolkit;
        if (factor.kind == Kind::arch)
            std::tie(config.target, options.target_words) = std::pair(b.config.target, other.target_words);
        if (factor.kind == Kind::flag) options.words_for(factor.key) = other.words_for(factor.key);
        if (factor.kind == Kind::define) options.defines.erase(factor.key);
        if (factor.kind == Kind::define && !factor.b.empty())
            options.defines[factor.key] = other.defines.at(factor.key);
    }
    config.flags = options.target_words;
    for (const auto& [key, words] : options.flags) config.flags.insert(config.flags.end(), words.begin(), words.end());
    config.defines = options.defines;
    return config;
}

std::pair<std::string, std::string> side_labels(std::span<const Factor> factors) {
    const auto label = [factors](std::string Factor::* own, std::string Factor::* other) {
        std::vector<std::string> has;
        std::vector<std::string> lacks;
        for (const Factor& factor : factors) {
            const bool absent = (factor.*own).empty();
            (absent ? lacks : has).push_back(shown(factor.kind, factor.*(absent ? other : own)));
        }
        if (!has.empty()) return join(has, ", ");
        return lacks.empty() ? std::string("the same source and config") : "without " + join(lacks, ", ");
    };
    return {label(&Factor::a, &Factor::b), label(&Factor::b, &Factor::a)};
}

}  // namespace warpbench
