#include "compile/parked/unsaved_headers.hpp"

#include "compile/parked/gate.hpp"
#include "compile/steps/mirror.hpp"

#include <sys/stat.h>

namespace warpbench::parked {

std::optional<std::vector<std::string>> unsaved_names(const Snapshot& snapshot) {
    std::vector<std::string> names;
    for (const auto& [path, content] : snapshot.headers) {
        struct stat file{};
        if (::stat(path.c_str(), &file) != 0 || file.st_nlink != 1) return std::nullopt;
        names.push_back(fmt::format("{}{}-{}", unsaved_prefix, file.st_dev, file.st_ino));
    }
    return names;
}

Result<> write_unsaved(const Snapshot& snapshot, std::span<const std::string> names, const fs::path& folder) {
    auto name = names.begin();
    for (const auto& [path, content] : snapshot.headers) {
        const fs::path file = folder / *name++;
        WB_CHECK(write_file(file, compiler_bytes(content.text, content.encoding), Durability::disposable));
        copy_write_time(path, file);
    }
    return {};
}

}  // namespace warpbench::parked
