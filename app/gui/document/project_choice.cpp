#include "document/project_choice.hpp"

#include "project/project_folders.hpp"
#include "revision/git.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

#include <set>

namespace warpbench::gui {
namespace {

/// Returns the files below a folder that look like sources, headers or settings. All of them count as inputs, because a
/// digest does not say which ones its build read.
std::set<fs::path> headersAndSettingsBelow(const fs::path& root, const std::stop_token& stop) {
    std::set<fs::path> files;
    std::size_t entries = 0;
    std::error_code error;
    fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::recursive_directory_iterator() && !stop.stop_requested(); entry.increment(error)) {
        if (++entries > most_entries_searched) break;
        const fs::path& path = entry->path();
        std::error_code ignored;
        if (entry->is_directory(ignored)) {
            if (path.filename().native().starts_with('.') || holds_build_output(path))
                entry.disable_recursion_pending();
        } else if (is_one_of(path.extension().native(),
                             {".cu", ".cuh", ".h", ".hpp", ".hxx", ".inl", ".inc", ".toml"})) {
            files.insert(path);
        }
    }
    return files;
}

std::string stampOfProject(const WholeProject& project, const std::string& revision, const std::stop_token& stop) {
    std::set<fs::path> files = headersAndSettingsBelow(project.root, stop);
    files.insert({project.database, project.settings.path});
    for (const ProjectSource& source : project.sources) files.insert(source.path);

    std::string stamps;
    for (const fs::path& file : files) stamps += file.native() + file_stamp(file);
    if (!revision.empty()) {
        // A failure of git is ignored here, because the comparison will meet the same failure and report it.
        const auto git = Git::open(project.root, stop);
        if (git) stamps += git->commit_named(revision, stop).value_or("");
    }
    return hash_of(stamps);
}

}  // namespace

ProjectChoice::ProjectChoice(const SourceFile& source) {
    connect(&watch_, &FileWatch::changed, this, &ProjectChoice::lookAgain);
    connect(&source, &SourceFile::tabSaved, this, [this, &source](std::size_t tab) {
        // A header may lie anywhere and have any name, so the stamp may not cover it.
        if (source.tabs()[tab].source) {
            lookAgain();
        } else {
            readAgain();
        }
    });
}

void ProjectChoice::open(const fs::path& path) {
    lane_.cancel();
    watch_.watch({});
    path_ = path;
    revision_.clear();
    project_ = nullptr;
    error_.reset();
    isReading_ = false;
    readAgain();
    emit opened();
}

void ProjectChoice::setRevision(const std::string& name) {
    if (!isOpen()) return;
    revision_ = name;
    readAgain();
    emit revisionChanged();
}

void ProjectChoice::readAgain() {
    isReading_ = isOpen();
    lookAgain();
}

void ProjectChoice::lookAgain() {
    if (!isOpen()) return;
    lane_.submit(
        [path = path_, revision = revision_](const std::stop_token& stop) -> Result<Listing> {
            if (!is_file(path) && !is_folder(path))
                return fail(ErrorKind::bad_input, "{} does not exist", path.string());
            WB_TRY(project, open_whole_project(path, {}, {}, stop));
            std::string stamp = stampOfProject(project, revision, stop);
            return Listing{std::make_shared<const WholeProject>(std::move(project)), std::move(stamp)};
        },
        [this](const Result<Listing>& listing) { take(listing); });
}

void ProjectChoice::take(const Result<Listing>& listing) {
    const bool isUnchanged = listing && project_ && listing->stamp == stamp_;
    if (isUnchanged && !isReading_) return;
    isReading_ = false;
    error_ = errorOf(listing);
    project_ = listing ? listing->project : nullptr;
    // After a failure the old files stay watched, since a database may be half written.
    if (listing) {
        stamp_ = listing->stamp;
        watchFiles();
    }
    emit listed();
}

void ProjectChoice::watchFiles() {
    std::vector<fs::path> files{project_->database, project_->settings.path, project_->root / shared_settings_name};
    for (const ProjectSource& source : project_->sources) {
        files.push_back(source.path);
        files.push_back(project_path_for(source.path));
    }
    std::erase(files, fs::path());
    watch_.watch(files);
}

}  // namespace warpbench::gui
