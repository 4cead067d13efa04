#include "parse/binary/module_names.hpp"

#include "support/encoding.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

/// Returns a path as it is shown, with a slash before each of its parts.
std::string slashed_path(std::string_view path) {
    std::string shown = printable(path);
    std::ranges::replace_if(shown, is_space, ' ');
    return (fs::path("/") / shown).lexically_normal();
}

/// Returns the ends of a path that start at a slash, from the shortest to the whole.
std::vector<std::string_view> ends_of_path(std::string_view path) {
    std::vector<std::string_view> ends;
    for (std::size_t at = path.size(); at-- > 0;) {
        if (path[at] == '/') ends.push_back(path.substr(at));
    }
    return ends;
}

/// `paths` all have the same file name. This maps each of them to its shortest end that none of the others has.
void add_distinct_ends(const std::set<std::string>& paths, std::map<std::string, std::string>& distinct) {
    // The folders that all of them start with are the checkout's, and never part of a name. Since the set is sorted,
    // its first and last path have the least in common.
    const std::string& first = *paths.begin();
    const auto common = std::ranges::mismatch(first, *paths.rbegin()).in1 - first.begin();
    const std::size_t start = std::string_view(first).substr(0, static_cast<std::size_t>(common)).rfind('/');

    std::map<std::string_view, int> uses;
    for (const std::string_view path : paths) {
        for (const auto end : ends_of_path(path.substr(start))) ++uses[end];
    }
    for (const std::string& path : paths) {
        const auto ends = ends_of_path(std::string_view(path).substr(start));
        const auto own = std::ranges::find_if(ends, [&uses](std::string_view end) { return uses.at(end) == 1; });
        distinct[path] = (own != ends.end() ? *own : ends.back()).substr(1);
    }
}

/// Returns the path in `field` of each module, cut to the shortest end that tells it apart. An empty path stays empty.
std::vector<std::string> shortened_paths(std::span<const CompiledModule> modules, std::string CompiledModule::* field) {
    std::vector<std::string> paths;
    paths.reserve(modules.size());
    std::map<std::string, std::set<std::string>> by_file_name;
    for (const CompiledModule& module : modules) {
        paths.push_back(slashed_path(module.*field));
        by_file_name[fs::path(paths.back()).filename()].insert(paths.back());
    }
    std::map<std::string, std::string> distinct;
    for (const auto& [file_name, namesakes] : by_file_name) add_distinct_ends(namesakes, distinct);
    for (std::string& path : paths) path = distinct.at(path);
    return paths;
}

}  // namespace

void name_modules(std::span<CompiledModule> modules) {
    const auto members = shortened_paths(modules, &CompiledModule::member);
    const auto sources = shortened_paths(modules, &CompiledModule::source);
    std::map<std::string_view, std::set<std::string_view>> sources_of_member;
    for (std::size_t i = 0; i < modules.size(); ++i) sources_of_member[members[i]].insert(sources[i]);

    std::map<std::string, int> uses;
    std::set<std::string> taken;
    for (std::size_t i = 0; i < modules.size(); ++i) {
        std::string name = members[i];
        if (name.empty()) {
            name = sources[i].empty() ? fmt::format("module {}", i + 1) : sources[i];
        } else if (!sources[i].empty() && sources_of_member.at(members[i]).size() > 1) {
            name += fmt::format(" ({})", sources[i]);
        }
        // A numbered name may already be the real name of another module.
        do {
            const int use = ++uses[name];
            modules[i].name = use == 1 ? name : fmt::format("{} #{}", name, use);
        } while (!taken.insert(modules[i].name).second);
    }
}

}  // namespace warpbench
