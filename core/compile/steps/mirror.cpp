#include "compile/mirror.hpp"

#include "compile/instances.hpp"

#include <algorithm>

namespace warpbench {
namespace {

bool is_link(const fs::path& path) {
    std::error_code error;
    return fs::is_symlink(path, error);
}

Result<> made(const std::error_code& error) {
    if (!error) return {};
    return fail(ErrorKind::tool_failure, "cannot set the unsaved headers up for the compiler: {}", error.message());
}

std::map<fs::path, std::string> replacements(const Snapshot& snapshot, const UserFiles& files) {
    std::map<fs::path, std::string> bytes;
    for (const auto& [path, content] : files.read) {
        // `#pragma once` keeps a file from being included back into itself only if both are one file.
        if (path.filename() == snapshot.path.filename() && real_path(path) == real_path(snapshot.path)) {
            if (contains(snapshot.text, "pragma once")) bytes[snapshot.path] = compiled_text(snapshot);
        } else if (content->encoding == Encoding::utf16_le || content->encoding == Encoding::utf16_be) {
            bytes[path] = content->text;
        }
    }
    for (const auto& [path, content] : snapshot.headers) bytes[path] = compiler_bytes(content.text, content.encoding);
    return bytes;
}

}  // namespace

Result<std::optional<Mirror>> Mirror::create_if_needed(const BuildInputs& inputs, const fs::path& scratch) {
    if (inputs.snapshot.is_ptx()) return std::nullopt;
    const UserFiles files = scan_user_files(inputs, {});
    const auto texts = replacements(inputs.snapshot, files);
    if (texts.empty()) return std::nullopt;

    Mirror mirror(real_path(scratch) / "mirror");
    WB_CHECK(mirror.open_up(inputs.snapshot.path.parent_path()));
    const HeaderOwners owners(inputs.toolkit, inputs.flags);
    for (const fs::path& folder : owners.user_folders()) WB_CHECK(mirror.open_up(folder));
    for (const auto& [path, bytes] : texts) WB_CHECK(mirror.replace(path, bytes));
    for (const auto& [path, content] : files.read) {
        // The preprocessor goes by the real path of an -isystem header, which for a symlink lies outside.
        const bool is_system = std::ranges::any_of(inputs.flags, [&file = path](const Flag& flag) {
            return flag.name == "-isystem" && file.native().starts_with(*flag.value);
        });
        WB_CHECK(is_system && !mirror.replaces(path)
                     ? mirror.replace(path, compiler_bytes(content->text, content->encoding))
                     : mirror.redirect(path));
    }
    mirror.replaced_.clear();
    for (const auto& [path, bytes] : texts) mirror.replaced_.insert(real_path(path));
    return mirror;
}

std::vector<Flag> Mirror::reflect(std::span<const Flag> flags) const {
    std::vector<Flag> reflected(flags.begin(), flags.end());
    for (Flag& flag : reflected) {
        if (flag.name == "-include" && flag.value->starts_with('/')) {
            flag.value = at(*flag.value).string();
        } else if (const fs::path folder = folder_of(flag); opened_.contains(folder)) {
            flag.value = (flag.role == FlagRole::host_options ? "-I" : "") + at(folder).string();
        }
    }
    return reflected;
}

Result<> Mirror::open_up(const fs::path& folder) {
    if (!is_folder(folder) || !opened_.insert(folder).second) return {};
    fs::path real = "/";
    WB_CHECK(fill(real));
    for (const fs::path& part : folder.relative_path()) {
        const fs::path next = real / part;
        real = real_path(next);
        WB_CHECK(is_link(next) ? redirect(next) : fill(real));
    }
    return {};
}

Result<> Mirror::fill(const fs::path& real_folder) {
    if (!filled_.insert(real_folder).second) return {};
    if (real_folder.has_relative_path()) WB_CHECK(vacate(real_folder));
    std::error_code error;
    fs::create_directory(at(real_folder), error);
    for (const fs::path& entry : list_folder(real_folder)) {
        if (!error) fs::create_symlink(entry, at(entry), error);
    }
    return made(error);
}

Result<> Mirror::vacate(const fs::path& path) const {
    // Through a symlink, this would be the user's own file.
    if (!(real_path(at(path).parent_path()) / "").native().starts_with((root_ / "").native()))
        return fail(ErrorKind::bad_input, "cannot compile unsaved text for {}; save it first", path.string());
    std::error_code error;
    fs::remove(at(path), error);
    return made(error);
}

Result<> Mirror::redirect(const fs::path& link) {
    WB_CHECK(open_up(link.parent_path()));
    if (!is_link(link)) return {};
    const fs::path target = real_path(link);
    WB_CHECK(open_up(is_folder(target) ? target : target.parent_path()));
    WB_CHECK(vacate(link));
    std::error_code error;
    fs::create_symlink(at(target), at(link), error);
    return made(error);
}

Result<> Mirror::replace(const fs::path& file, std::string_view bytes) {
    WB_CHECK(redirect(file));
    const fs::path real = real_path(file);
    WB_CHECK(vacate(real));
    replaced_.insert(real);
    return write_file(at(real), bytes, Durability::disposable);
}

std::string compiler_bytes(std::string_view text, Encoding encoding) {
    return encode_text(text, encoding == Encoding::latin1 ? encoding : Encoding::utf8).value_or(std::string(text));
}

}  // namespace warpbench
