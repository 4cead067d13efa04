#pragma once

#include "support/files.hpp"

#include <optional>

namespace warpbench::gui {

/// The text of one of the editor's tabs, and whether it agrees with its file on disk.
struct TextFile {
    /// What has happened to the file on disk, where reloading it would lose the editor's text.
    enum class DiskState : std::uint8_t { same, changed, gone };

    fs::path path{};
    DecodedText content{};
    /// The file's text when it was last read or written. It is unset when no text on disk is known.
    std::optional<std::string> savedText = "";
    bool isReadOnly = false;
    DiskState diskState = DiskState::same;

    static Result<TextFile> load(const fs::path& path);
    /// Brings back unsaved edits. `savedHash` is the hash of the text that they began from. If the file has changed
    /// since, they are in conflict with it.
    static TextFile restored(const fs::path& path, DecodedText content, const std::string& savedHash);

    bool isModified() const { return !isReadOnly && (savedText != content.text || diskState == DiskState::gone); }
    std::string savedHash() const;

    Result<> saveAs(const fs::path& target, Encoding encoding);
    Result<> reload();
    /// Keeps the editor's text, and stops asking about the file as it is now.
    void keepMine();
    /// Takes the text on disk if that loses nothing.
    void checkDisk();
};

}  // namespace warpbench::gui
