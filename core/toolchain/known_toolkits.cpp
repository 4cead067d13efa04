#include "toolchain/known_toolkits.hpp"

#include "support/hash.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

fs::path record_path(const fs::path& root) {
    return cache_folder() / "toolkits" / hash_of(root.native());
}

/// Returns the ten lines of a toolkit's record: a path and a version for each of four tools, the targets, and a hash.
/// The hash covers the other lines, and the files and variables that they depend on.
std::string record_of(const Toolkit& toolkit) {
    std::string record;
    KeyBuilder hash;
    for (const Tool& tool : {toolkit.nvcc, toolkit.cicc, toolkit.ptxas, toolkit.headers}) {
        record += fmt::format("{}\n{}\n", tool.path.native(), tool.version);
        hash.add("tool", file_stamp(tool.name == "headers" ? tool.path / "cuda_runtime_api.h" : tool.path));
    }
    for (const Target target : toolkit.targets) record += target.name() + ' ';
    for (const char* part : {"bin", "bin/nvcc.profile", "bin/ptxas", "nvvm/bin/cicc"})
        hash.add("part", file_stamp(toolkit.root / part));
    hash.add("host compiler", file_stamp(find_program("gcc").value_or("")));
    for (const auto& [name, value] : current_environment()) {
        const bool finds_headers = name == "INCLUDES" || std::ranges::count(include_path_variables, name) > 0;
        if (name == "PATH" || finds_headers || name.starts_with("NVCC_")) hash.add(name, value);
    }
    hash.add("record", record).add("by", WARPBENCH_VERSION);
    return fmt::format("{}\n{}\n", record, hash.key());
}

}  // namespace

std::optional<Toolkit> recall_toolkit(const fs::path& root) {
    const std::string record = read_file(record_path(root), mebibyte).value_or("");
    const auto lines = split_lines(record);
    if (lines.size() != 10) return std::nullopt;
    Toolkit toolkit;
    toolkit.root = root;
    toolkit.nvcc = {"nvcc", lines[0], std::string(lines[1])};
    toolkit.cicc = {"cicc", lines[2], std::string(lines[3])};
    toolkit.ptxas = {"ptxas", lines[4], std::string(lines[5])};
    toolkit.headers = {"headers", lines[6], std::string(lines[7])};
    toolkit.version = release_of(toolkit.nvcc.version);
    for (const auto name : split(lines[8], ' ')) {
        if (const auto target = Target::parse(name)) toolkit.targets.push_back(*target);
    }
    if (record_of(toolkit) != record) return std::nullopt;
    return toolkit;
}

void remember_toolkit(const Toolkit& toolkit) {
    // A wrapper script is never remembered, because its answers can change while no file that is checked does.
    const auto is_program = [](const Tool& tool) { return read_start_of_file(tool.path, 4) == "\177ELF"; };
    if (!is_program(toolkit.nvcc) || !is_program(toolkit.ptxas) || toolkit.headers.version.empty()) return;
    const fs::path path = record_path(toolkit.root);
    if (make_folder(path.parent_path())) std::ignore = write_file(path, record_of(toolkit), Durability::disposable);
}

}  // namespace warpbench
