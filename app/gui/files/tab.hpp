#pragma once

#include "files/text_file.hpp"
#include "user/recovery.hpp"

#include <QStringList>

namespace warpbench::gui {

/// What a tab has besides its text if it is a source, which is a file that is compiled when its tab is chosen.
struct SourceRole {
    bool isUntitled = false;
    bool isBinary = false;
    /// The user wants this file compiled by itself, even if it is a header that another source includes.
    bool standsAlone = false;
    fs::path projectPath{};
    /// The project file of an untitled source, which is not on disk either.
    std::string projectText{};
    bool hasUnsavedProject = false;
    std::vector<std::string> triedInstances{};
    /// The headers that its last build read, as the build names them and by their real paths. They are unknown until
    /// it has been built.
    std::optional<std::vector<fs::path>> headers{};
    std::map<fs::path, fs::path> headersByRealPath{};

    bool includes(const fs::path& file) const { return headersByRealPath.contains(real_path(file)); }
};

/// An open file: a source, or a header that belongs to one.
struct Tab : TextFile {
    std::optional<SourceRole> source{};
    /// For a header, this is the last source that was compiled with it.
    fs::path owner{};

    bool isUntitled() const { return source && source->isUntitled; }
    bool hasUnsavedChanges() const { return isModified() || (source && source->hasUnsavedProject); }
    /// Whether the file is to be compiled through a source that includes it, if there is such a source.
    bool mayBeAHeader() const;
    /// The file that opens this tab again. It is the tab's own file, unless the tab is a source whose project file does
    /// not have the usual name. Then it is that project file.
    const fs::path& entryPath() const;
};

QStringList exampleNames();

/// A document with no file still needs a path to be compiled under. Nothing is written there.
fs::path untitledPath(const QString& name);

Tab newTab(const fs::path& untitledPath);
Tab exampleTab(const QString& name);
/// Reads a source, a compiled file, or the source of a project file.
Result<Tab> sourceTab(const fs::path& path);
/// The source comes first, and its headers follow.
std::vector<Tab> restoredTabs(const UnsavedText& unsaved);

/// Writes a source's project file beside `saved`, which is a copy of that source.
Result<> copyProject(const SourceRole& source, const fs::path& saved);

}  // namespace warpbench::gui
