#include "project/includer_search.hpp"

#include "compile/build_inputs.hpp"
#include "compile/flags/torch_folders.hpp"
#include "compile/library_headers.hpp"
#include "model/snapshot.hpp"

#include <algorithm>

namespace warpbench {

bool IncluderSearch::includes_it(const CompileCommand& command) {
    std::vector<Flag> flags;
    // The source of a command that cannot be read may still include a header that lies beside it.
    if (const auto read = command.read()) flags = read_flags(read->flags, command.folder).value_or(std::vector<Flag>{});
    return includes_it(command.file, flags);
}

bool IncluderSearch::includes_it(const fs::path& source, std::span<const Flag> flags) {
    const std::vector<fs::path>& folders = folders_for(flags);
    std::vector<fs::path> pending{source};
    for (const Flag& flag : flags) {
        if (flag.name == "-include") pending.push_back(locate_include({*flag.value, true}, source, folders));
    }

    std::set<std::string>& dead_ends = dead_ends_[folders];
    std::set<std::string> visited;
    while (!pending.empty()) {
        const fs::path file = std::move(pending.back());
        pending.pop_back();
        if (file.empty() || dead_ends.contains(file.native()) || !visited.insert(file.native()).second) continue;
        if (file.filename() == header_.filename() && real_path(file) == header_) return true;
        for (const IncludeName& name : includes_of(file)) pending.push_back(locate_include(name, file, folders));
    }
    dead_ends.merge(visited);
    return false;
}

const std::vector<fs::path>& IncluderSearch::folders_for(std::span<const Flag> flags) {
    const auto [entry, is_new] = folders_.try_emplace(to_words(flags));
    if (is_new) {
        entry->second = search_folders(flags);
        std::erase_if(entry->second, [this](const fs::path& folder) { return is_toolkit_folder(folder); });
    }
    return entry->second;
}

bool IncluderSearch::is_toolkit_folder(const fs::path& folder) {
    const auto [entry, is_new] = is_toolkit_folder_.try_emplace(folder);
    if (is_new) entry->second = !release_of_include_folder(folder).empty() || is_torch_or_python_folder(folder);
    return entry->second;
}

const std::vector<IncludeName>& IncluderSearch::includes_of(const fs::path& file) {
    const auto [entry, is_new] = includes_.try_emplace(file.native());
    if (is_new) entry->second = include_names(read_text_file(file, max_source_bytes).value_or(DecodedText{}).text);
    return entry->second;
}

std::ptrdiff_t nearness_to_header(const fs::path& source, const fs::path& header) {
    if (source.stem() == header.stem()) return std::ssize(header.native());
    return std::ranges::mismatch(source.native(), header.native()).in2 - header.native().begin();
}

}  // namespace warpbench
