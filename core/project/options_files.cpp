#include "project/options_files.hpp"

#include "compile/flags/flags.hpp"
#include "project/toml_reader.hpp"
#include "support/shell_words.hpp"

#include <iterator>

namespace warpbench {
namespace {

std::vector<std::string> written_flags_of(const toml::node& config) {
    const auto flags = config.at_path("flags");
    const toml::array* list = flags.as_array();
    if (list == nullptr) return split_shell_words(flags.value_or(std::string())).value_or(std::vector<std::string>{});

    std::vector<std::string> words;
    for (const toml::node& item : *list) words.push_back(item.value_or(std::string()));
    return words;
}

}  // namespace

std::vector<fs::path> options_files_of_project(const fs::path& project_file) {
    const auto content = read_text_file(project_file, mebibyte);
    if (!content) return {};
    const auto root = TomlReader(project_file).parse(content->text);
    const toml::table* configs = root ? root->get_as<toml::table>("config") : nullptr;
    if (configs == nullptr) return {};

    std::vector<fs::path> files;
    for (const auto& [name, config] : *configs) {
        std::ranges::move(response_files_in(written_flags_of(config), project_file.parent_path()),
                          std::back_inserter(files));
    }
    return files;
}

}  // namespace warpbench
