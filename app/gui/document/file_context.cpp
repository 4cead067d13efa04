#include "document/file_context.hpp"

#include "request/input.hpp"

#include <algorithm>

namespace warpbench::gui {

FileContext::FileContext(SourceFile& source, const Machine& machine, const ProjectChoice& projectChoice)
    : source_(source), machine_(machine), projectChoice_(projectChoice) {
    connect(&source, &SourceFile::opened, this, &FileContext::restart);
    connect(&source, &SourceFile::projectChanged, this, [this] {
        if (path_ != source_.snapshot().path || namedDatabase_ != source_.project().compile_commands) restart();
    });
    connect(&machine, &Machine::toolkitsChanged, this, &FileContext::look);
    connect(&watch_, &FileWatch::changed, this, &FileContext::look);
    for (const auto changed : {&ProjectChoice::opened, &ProjectChoice::listed}) {
        connect(&projectChoice, changed, this, [this] {
            if (isListed_ || listedSource() != nullptr) look();
        });
    }
}

void FileContext::restart() {
    // What has been found for the last file may be on its way here already.
    lane_.cancel();
    path_ = source_.snapshot().path;
    namedDatabase_ = source_.project().compile_commands;
    ready_ = false;
    error_.reset();
    compiled_ = nullptr;
    look();
}

void FileContext::lookAgain() {
    if (ready_ && source_.snapshot().traits().is_source && source_.project().imported.file.empty()) look();
}

const ProjectSource* FileContext::listedSource() const {
    if (!projectChoice_.project()) return nullptr;
    const std::vector<ProjectSource>& sources = projectChoice_.project()->sources;
    const auto found = std::ranges::find(sources, source_.snapshot().path, &ProjectSource::path);
    return found == sources.end() ? nullptr : &*found;
}

void FileContext::look() {
    if (machine_.toolkits() == nullptr || source_.snapshot().path.empty()) return;

    // A source of the open folder gets the flags of its row, from a database that may lie anywhere. That look reads the
    // project file again, so it would fail while the file is broken.
    const ProjectSource* listed = listedSource();
    isListed_ = listed != nullptr;
    if (isListed_ && !source_.projectError()) {
        lane_.submit([whole = projectChoice_.project(), listed = *listed, setup = machine_.setup()](
                         const std::stop_token& stop) { return look_up_source(*whole, listed, setup->toolkits, stop); },
                     [this](const Result<Input>& found) { take(found); });
        return;
    }

    // The text plays no part, and may be megabytes.
    const Snapshot withoutText{.path = source_.snapshot().path, .text = "", .is_binary = source_.snapshot().is_binary};
    Project project = source_.project();
    // A document with no file lies in no project's folder, so it has no compile database.
    if (source_.isUntitled()) project.compile_commands = fs::path();
    lane_.submit([withoutText, project, setup = machine_.setup()](
                     const std::stop_token& stop) { return look_up(withoutText, project, setup->toolkits, stop); },
                 [this](const Result<Input>& found) { take(found); });
}

void FileContext::take(const Result<Input>& found) {
    const bool wasReady = ready_;
    const bool hadError = error_.has_value();
    const Input input = found.value_or(Input{});
    error_ = errorOf(found);
    compiled_ = input.compiled;

    const fs::path named = namedDatabase_.value_or("");
    std::vector files{source_.snapshot().traits().is_source ? input.project.imported.database : path_,
                      is_folder(named) ? named / "compile_commands.json" : named};
    std::erase(files, fs::path());
    watch_.watch(files);

    // New flags are announced by the source, as a change of its project.
    source_.setImported(input.project.imported);
    ready_ = true;
    if (!wasReady) emit becameReady();
    if (!wasReady || hadError || error_ || compiled_) emit changed();
}

}  // namespace warpbench::gui
