#include "compile/steps/mirror.hpp"

#include "compile/instances.hpp"
#include "parse/source/includes.hpp"

#include <algorithm>
#include <ranges>

namespace warpbench {
namespace {

bool is_link(const fs::path& path) {
    std::error_code error;
    return fs::is_symlink(path, error);
}

Result<> mirror_result(const std::error_code& error) {
    if (!error) return {};
    return fail(ErrorKind::tool_failure, "cannot prepare the unsaved headers for the compiler: {}", error.message());
}

/// Returns the files that the compiler cannot read as they are on disk, each with the bytes that it should get.
std::map<fs::path, std::string> replacements(const Snapshot& snapshot, const HeaderTexts& files) {
    std::map<fs::path, std::string> bytes;
    for (const auto& [path, content] : files) {
        // `#pragma once` keeps a file from being included back into itself only if both are one file.
        if (path.filename() == snapshot.path.filename() && real_path(path) == real_path(snapshot.path)) {
            if (contains(snapshot.text, "pragma once")) bytes[snapshot.path] = compiled_text(snapshot);
        } else if (content->encoding == Encoding::utf16_le || content->encoding == Encoding::utf16_be) {
            bytes[path] = content->text;
        }
    }
    for (const auto& [path, content] : snapshot.headers) {
        const bool is_the_source = real_path(path) == real_path(snapshot.path);
        bytes[path] = is_the_source ? compiled_text(snapshot) : compiler_bytes(content.text, content.encoding);
    }
    return bytes;
}

/// Puts the mirror's root in front of each include that names one of `files` by its absolute path, as the sources that
/// a build system writes often do. Such an include would otherwise lead out of the mirror.
std::string with_includes_redirected_to(const fs::path& root, std::string text, const HeaderTexts& files) {
    for (const IncludeName& include : include_names(text)) {
        if (!include.name.starts_with('/') || !files.contains(absolute_path(include.name))) continue;
        const char opening = include.quoted ? '"' : '<';
        for (const std::string_view directive : {"include ", "include"}) {
            text = replace_all(text, fmt::format("{}{}{}", directive, opening, include.name),
                               fmt::format("{}{}{}{}", directive, opening, root.string(), include.name));
        }
    }
    return text;
}

/// Adds to `texts` each file that includes one of `files` by its absolute path, with those includes redirected.
void redirect_absolute_includes(const fs::path& root, const Snapshot& snapshot, const HeaderTexts& files,
                                std::map<fs::path, std::string>& texts) {
    const auto redirect_in = [&](const fs::path& path, const std::string& bytes) {
        std::string redirected = with_includes_redirected_to(root, bytes, files);
        if (redirected != bytes) texts[path] = std::move(redirected);
    };
    redirect_in(snapshot.path, compiled_text(snapshot));
    for (const auto& [path, content] : files) {
        if (path != snapshot.path) redirect_in(path, compiler_bytes(content->text, content->encoding));
    }
}

bool has_include_of_a_macro(std::string_view text) {
    return std::ranges::any_of(split_lines(text), [](std::string_view line) {
        line = trim(line);
        if (!consume(line, "#")) return false;
        line = trim(line);
        return consume(line, "include ") && !trim(line).empty() && is_word_char(trim(line).front());
    });
}

/// Returns the -isystem headers that must be copied into the mirror although no scan of includes finds them. The
/// preprocessor goes by the real path of an -isystem header, so a symlink to one leads it out of the mirror. A scan
/// misses a header that is named by a macro. So if any file has such an include, this returns all the headers of each
/// -isystem folder that has an unsaved or hidden file.
std::vector<std::string> system_headers_beyond_a_scan(const BuildInputs& inputs, const HeaderTexts& named) {
    const Snapshot& snapshot = inputs.snapshot;
    std::vector<std::string> files;
    for (const Flag& flag : inputs.flags) {
        if (flag.name != "-isystem") continue;
        const auto is_in_folder = [folder = real_path(*flag.value)](const fs::path& file) {
            return lies_within(real_path(file), folder);
        };
        if (std::ranges::none_of(snapshot.headers | std::views::keys, is_in_folder) &&
            std::ranges::none_of(snapshot.hidden_files, is_in_folder))
            continue;
        const auto has_such_an_include = [](const auto& header) { return has_include_of_a_macro(header.second->text); };
        if (!has_include_of_a_macro(snapshot.text) && std::ranges::none_of(named, has_such_an_include)) break;

        std::error_code error;
        for (fs::recursive_directory_iterator entry(*flag.value, error); !error && entry != end(entry);
             entry.increment(error)) {
            if (entry->path().filename() == ".git") entry.disable_recursion_pending();
            if (is_one_of(entry->path().extension().native(), {"", ".h", ".hpp", ".hxx", ".cuh", ".inl", ".inc"}))
                files.push_back(entry->path());
        }
    }
    return files;
}

}  // namespace

Result<std::optional<Mirror>> Mirror::create_if_needed(const BuildInputs& inputs, const fs::path& scratch) {
    const FileTime start = file_time_now();
    HeaderTexts files = named_headers(inputs, {});
    if (const auto more = system_headers_beyond_a_scan(inputs, files); !more.empty())
        files = named_headers(inputs, more);
    auto texts = replacements(inputs.snapshot, files);
    if (texts.empty() && inputs.snapshot.hidden_files.empty()) return std::nullopt;

    Mirror mirror(real_path(scratch) / mirror_folder_name, start);
    redirect_absolute_includes(mirror.root_, inputs.snapshot, files, texts);
    for (const auto& [path, bytes] : texts) {
        for (fs::path folder = real_path(path).parent_path(); !is_folder(folder); folder = folder.parent_path())
            mirror.missing_folders_.insert(folder);
    }
    WB_CHECK(mirror.open_up(inputs.snapshot.path.parent_path()));
    const HeaderOwners owners(inputs.toolkit, inputs.flags);
    for (const fs::path& folder : owners.user_folders()) WB_CHECK(mirror.open_up(folder));
    for (const auto& [path, bytes] : texts) WB_CHECK(mirror.replace(path, bytes));
    for (const auto& [path, content] : files) {
        // The preprocessor goes by the real path of an -isystem header, which for a symlink lies outside.
        const bool is_system = std::ranges::any_of(inputs.flags, [&file = path](const Flag& flag) {
            return flag.name == "-isystem" && file.native().starts_with(*flag.value);
        });
        if (is_system && !mirror.replaces(path)) {
            WB_CHECK(mirror.replace(path, compiler_bytes(content->text, content->encoding)));
        } else {
            WB_CHECK(mirror.redirect(path));
        }
    }
    // The copies of -isystem headers have the text of the real files, so they do not count as replaced.
    mirror.replaced_.clear();
    for (const auto& [path, bytes] : texts) mirror.replaced_.insert(real_path(path));
    for (const fs::path& file : inputs.snapshot.hidden_files) WB_CHECK(mirror.hide(file));
    return mirror;
}

std::vector<Flag> Mirror::reflect(std::span<const Flag> flags) const {
    std::vector<Flag> reflected(flags.begin(), flags.end());
    for (Flag& flag : reflected) {
        if (flag.name == "-include" && flag.value->starts_with('/')) {
            flag.value = at(*flag.value).string();
        } else if (const fs::path folder = include_folder_of(flag); opened_.contains(folder)) {
            flag.value = flag.value->substr(0, flag.value->size() - folder.native().size()) + at(folder).string();
        }
    }
    return reflected;
}

Lookups Mirror::restore(Lookups lookups) const {
    using lookup_log::Stamp;
    const auto paths = std::move(lookups.paths);
    lookups.paths.clear();
    for (auto [path, seen] : paths) {
        if (!path.starts_with(root_.native())) {
            lookups.add(path, seen);
            continue;
        }
        const std::string true_path = restore(path + '/');
        const std::string target = seen.stamp.kind == Stamp::Kind::absent ? "" : real_path(path).native();
        if (target.starts_with(root_.native())) {
            // This folder or file is the mirror's own. It stands for the user's, unless that has changed since.
            const std::string true_target = restore(target);
            if (seen.stamp.kind == Stamp::Kind::folder) {
                const Stamp folder = current_stamp(true_target + '/');
                seen.stamp = {folder.kind, folder.inode};
            } else {
                seen.stamp = stamp_since(true_target, start_);
            }
        } else if (seen.stamp.kind == Stamp::Kind::absent && hides(restore(path))) {
            seen.stamp = stamp_since(restore(path), start_);
        }
        lookups.add(true_path, seen);
    }
    return lookups;
}

Result<> Mirror::open_up(const fs::path& folder) {
    const bool has_files = is_folder(folder) || missing_folders_.contains(real_path(folder));
    if (!has_files || !opened_.insert(folder).second) return {};
    fs::path real = "/";
    WB_CHECK(fill(real));
    for (const fs::path& part : folder.relative_path()) {
        const fs::path next = real / part;
        real = real_path(next);
        if (is_link(next)) {
            WB_CHECK(redirect(next));
        } else {
            WB_CHECK(fill(real));
        }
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
    return mirror_result(error);
}

Result<> Mirror::vacate(const fs::path& path) const {
    // If the path led out of the mirror through a symlink, this would remove the user's own file.
    const fs::path parent = real_path(at(path).parent_path()) / "";
    if (!parent.native().starts_with((root_ / "").native()))
        return fail(ErrorKind::bad_input, "cannot compile unsaved text for {}; save it first", path.string());
    std::error_code error;
    fs::remove(at(path), error);
    return mirror_result(error);
}

Result<> Mirror::redirect(const fs::path& link) {
    WB_CHECK(open_up(link.parent_path()));
    if (!is_link(link)) return {};
    const fs::path target = real_path(link);
    WB_CHECK(open_up(is_folder(target) ? target : target.parent_path()));
    WB_CHECK(vacate(link));
    std::error_code error;
    fs::create_symlink(at(target), at(link), error);
    return mirror_result(error);
}

Result<> Mirror::replace(const fs::path& file, std::string_view bytes) {
    WB_CHECK(redirect(file));
    const fs::path real = real_path(file);
    WB_CHECK(vacate(real));
    replaced_.insert(real);
    WB_CHECK(write_file(at(real), bytes, Durability::disposable));
    copy_write_time(real, at(real));
    return {};
}

Result<> Mirror::hide(const fs::path& real_file) {
    WB_CHECK(open_up(real_file.parent_path()));
    hidden_.insert(real_file);
    return vacate(real_file);
}

bool Mirror::hides(const fs::path& file) const {
    // There are thousands of failed lookups to ask about, so only those that did not fail on disk are resolved.
    return !hidden_.empty() && is_file(file) && hidden_.contains(real_path(file));
}

bool Mirror::has_only_unsaved_headers(const Snapshot& snapshot) const {
    // Each unsaved header is among the replaced files, so equal counts mean that nothing else is replaced.
    return hidden_.empty() && replaced_.size() == snapshot.headers.size() && !replaces(snapshot.path);
}

void copy_write_time(const fs::path& from, const fs::path& to) {
    std::error_code error;
    const auto time = fs::last_write_time(from, error);
    if (!error) fs::last_write_time(to, time, error);
}

std::string compiler_bytes(std::string_view text, Encoding encoding) {
    return encode_text(text, encoding == Encoding::latin1 ? encoding : Encoding::utf8).value_or(std::string(text));
}

}  // namespace warpbench
