#pragma once

#include "model/input_kind.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace warpbench {

constexpr std::uint64_t max_source_bytes = 64 * mebibyte;

/// The texts of files, by absolute path.
using FileTexts = std::map<fs::path, DecodedText>;

/// A source as typed. The file at `path` may differ from it, or not exist.
struct Snapshot {
    fs::path path;     ///< absolute
    std::string text;  ///< UTF-8
    Encoding encoding = Encoding::utf8;
    FileTexts headers{};                   ///< unsaved texts, which stand in for these files
    std::vector<std::string> instances{};  ///< of template kernels, such as tile<float, 8>, to compile as well
    bool is_binary = false;  ///< The file starts as compiled code does, and `text` is empty. Ask `kind` instead.
    /// The real paths of files that are on disk and that the compiler must not find, because a revision lacks them.
    std::set<fs::path> hidden_files{};

    /// Returns a header's unsaved text, even if `file` reaches it through a symlink. Returns null when the file on disk
    /// is to be read.
    const DecodedText* unsaved_header(const fs::path& file) const {
        if (headers.empty()) return nullptr;
        const fs::path real = real_path(file);
        for (const auto& [name, content] : headers) {
            // A revision can bring hundreds of headers and `real_path` is slow, so the file names are compared first.
            std::error_code ignored;
            if (name.filename() != real.filename() && !fs::is_symlink(name, ignored)) continue;
            if (real_path(name) == real) return &content;
        }
        return nullptr;
    }
    InputKind kind() const {
        if (is_binary) return InputKind::compiled_file;
        return to_lower(path.extension().string()) == ".ptx" ? InputKind::ptx : InputKind::cuda_source;
    }
    InputTraits traits() const { return traits_of(kind()); }
    bool operator==(const Snapshot&) const = default;
};

}  // namespace warpbench
