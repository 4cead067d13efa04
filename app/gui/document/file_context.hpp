#pragma once

#include "document/machine.hpp"
#include "document/project_choice.hpp"
#include "files/source_file.hpp"

namespace warpbench::gui {

/// What must be looked up before a file can be built: a source's flags in its compile database, or the targets of a
/// compiled file. Either can take seconds.
class FileContext : public QObject {
    Q_OBJECT

public:
    FileContext(SourceFile& source, const Machine& machine, const ProjectChoice& projectChoice);

    bool isReady() const { return ready_; }
    const std::optional<Error>& error() const { return error_; }
    /// The compiled file's table of contents. It is null for a source.
    const std::shared_ptr<const CompiledFile>& compiled() const { return compiled_; }
    /// Looks for a compile database again if none was found, as the build system may have written one since.
    void lookAgain();

signals:
    /// The first look since the file was opened has ended. `changed` follows at once.
    void becameReady();
    void changed();

private:
    void restart();
    void look();
    /// Returns the source as the open folder lists it, or null.
    const ProjectSource* listedSource() const;
    void take(const Result<Input>& found);

    SourceFile& source_;
    const Machine& machine_;
    const ProjectChoice& projectChoice_;
    // What the last look was for: the file, and the compile database that its project names.
    fs::path path_;
    std::optional<fs::path> namedDatabase_;
    bool isListed_ = false;  ///< The last look was for a source of the open folder.
    bool ready_ = false;
    std::optional<Error> error_;
    std::shared_ptr<const CompiledFile> compiled_;
    FileWatch watch_;
    JobLane lane_;
};

}  // namespace warpbench::gui
