#include "request/includers.hpp"

#include "project/includer_search.hpp"
#include "project/project_folders.hpp"
#include "project/source.hpp"
#include "support/environment.hpp"

#include <algorithm>
#include <set>
#include <system_error>

namespace warpbench {
namespace {

/// Hundreds of sources may include one header, and the search ends with the nearest of them.
constexpr std::size_t most_includers = 12;

bool has_cu_extension(const fs::path& file) {
    return to_lower(file.extension().string()) == ".cu";
}

std::vector<fs::path> includers_in_database(const fs::path& header, const fs::path& database,
                                            const std::stop_token& stop) {
    auto commands = load_compile_database(database).value_or(std::vector<CompileCommand>{});
    std::erase_if(commands, [&header](const CompileCommand& command) {
        const bool is_cuda = command.uses_nvcc() || has_cu_extension(command.file);
        return !is_cuda || command.file == header;
    });
    std::ranges::stable_sort(commands, std::greater{}, [&header](const CompileCommand& command) {
        return nearness_to_header(command.file, header);
    });

    IncluderSearch search(header);
    std::vector<fs::path> found;
    for (const CompileCommand& command : commands) {
        if (stop.stop_requested() || found.size() == most_includers) break;
        if (std::ranges::count(found, command.file) == 0 && search.includes_it(command)) found.push_back(command.file);
    }
    return found;
}

/// The home folder, and one such as /tmp that anybody may write to, hold the files of other projects and people.
bool may_be_of_one_project(const fs::path& folder) {
    std::error_code ignored;
    const bool is_public = (fs::status(folder, ignored).permissions() & fs::perms::others_write) != fs::perms::none;
    return folder.has_relative_path() && folder != home_folder() && !is_public;
}

/// Collects the .cu files around a header. It gives up in a tree that is too large to be searched in a moment.
class NearbySources {
public:
    explicit NearbySources(const fs::path& header) {
        fs::path folder = header.parent_path();
        add_folder(folder, may_be_of_one_project(folder) ? levels : 0);
        for (int level = 0; level < levels; ++level) {
            if (is_top_of_repository(folder) || !may_be_of_one_project(folder)) break;
            folder = folder.parent_path();
            if (may_be_of_one_project(folder)) add_folder(folder, levels);
        }
    }

    const std::vector<fs::path>& files() const { return files_; }

private:
    /// Two levels up and down lead from include/library/kernel.cuh to src/library/kernel.cu.
    static constexpr int levels = 2;
    static constexpr std::size_t most_entries = 20'000;

    void add_folder(const fs::path& folder, int levels_below) {
        if (entries_seen_ > most_entries || !folders_.insert(folder).second) return;
        for (const fs::path& entry : list_folder(folder)) {
            ++entries_seen_;
            if (entry.filename().native().starts_with('.')) continue;
            if (has_cu_extension(entry)) {
                files_.push_back(entry);
            } else if (levels_below > 0 && is_folder(entry)) {
                add_folder(entry, levels_below - 1);
            }
        }
    }

    std::vector<fs::path> files_;
    std::set<fs::path> folders_;
    std::size_t entries_seen_ = 0;
};

/// With no database, a source's include folders are those that the header was given and those of its own project file.
std::vector<Flag> flags_for_search(const fs::path& source, const Build& alone) {
    std::vector<std::string> words = alone.config.flags;
    if (const auto project = load_project_beside(source))
        std::ranges::copy(project->config("").value_or(ConfigSpec{}).flags, std::back_inserter(words));
    return read_flags(words, source.parent_path()).value_or(std::vector<Flag>{});
}

std::vector<fs::path> includers_nearby(const Build& alone, const std::stop_token& stop) {
    const fs::path& header = alone.snapshot.path;
    std::vector<fs::path> sources = NearbySources(header).files();
    std::ranges::stable_sort(sources, std::greater{},
                             [&header](const fs::path& source) { return nearness_to_header(source, header); });

    IncluderSearch search(header);
    std::vector<fs::path> found;
    for (const fs::path& source : sources) {
        if (stop.stop_requested() || found.size() == most_includers) break;
        if (search.includes_it(source, flags_for_search(source, alone))) found.push_back(source);
    }
    return found;
}

bool names_a_template(const fs::path& source, std::span<const KernelTemplate> templates) {
    if (templates.empty()) return false;
    const std::string text = read_text_file(source, max_source_bytes).value_or(DecodedText{}).text;
    return std::ranges::any_of(templates, [&text](const KernelTemplate& each) {
        const std::string_view name = split(each.name, ':').back();
        return contains(text, fmt::format("{}<", name));
    });
}

}  // namespace

bool is_header(const Snapshot& snapshot) {
    const auto source_extensions = {".cu", ".cpp", ".cc", ".cxx", ".c"};
    const std::string extension = to_lower(snapshot.path.extension().string());
    return snapshot.traits().is_cuda && std::ranges::count(source_extensions, extension) == 0;
}

bool needs_includer(const Build& alone) {
    if (!is_header(alone.snapshot)) return false;
    if (!alone.ok()) return true;
    const bool may_have_kernels = !alone.templates.empty() || contains(alone.snapshot.text, "__global__");
    // CUB adds its EmptyKernel to every file that includes it, so that kernel does not count.
    const auto is_from_cub = [](const Function& kernel) {
        return kernel.short_name.starts_with("cub::") && contains(kernel.short_name, "::EmptyKernel<");
    };
    return may_have_kernels && std::ranges::all_of(alone.kernels, is_from_cub);
}

std::vector<fs::path> find_includers(const Build& alone, const Project& project, const std::stop_token& stop) {
    std::vector<fs::path> found;
    // The header has taken its flags from the first database in which some file includes it, if there is one.
    if (!project.imported.file.empty())
        found = includers_in_database(alone.snapshot.path, project.imported.database, stop);
    if (found.empty()) found = includers_nearby(alone, stop);
    if (stop.stop_requested()) return {};

    std::ranges::stable_partition(
        found, [&alone](const fs::path& source) { return names_a_template(source, alone.templates); });
    return found;
}

}  // namespace warpbench
