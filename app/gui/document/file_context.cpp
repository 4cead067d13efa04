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
    // The result for the previous file may be queued already, and must not be taken for this file's.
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

    // A source of the open folder gets the same flags as in the Project panel, from a database that may lie anywhere.
    // `look_up_source` reads the project file again, so it is not used while that file is broken.
    const ProjectSource* listed = listedSource();
    isListed_ = listed != nullptr;
    if (isListed_ && !source_.projectError()) {
        lane_.submit([whole = projectChoice_.project(), listed = *listed, setup = machine_.setup()](
                         const std::stop_token& stop) { return look_up_source(*whole, listed, setup->toolkits, stop); },
                     [this](const Result<Input>& found) { take(found); });
        return;
    }

    // The look-up does not need the text, which may be megabytes, so the job gets no copy of it.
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
    const fs::path fileRead = source_.snapshot().traits().is_source ? input.project.imported.database : path_;
    const fs::path namedFile = is_folder(named) ? named / "compile_commands.json" : named;
    std::vector<fs::path> files{fileRead, namedFile};
    std::erase(files, fs::path());
    watch_.watch(files);

    // New flags need no `changed` from here, because the source announces them as a change of its project.
    source_.setImported(input.project.imported);
    ready_ = true;
    if (!wasReady) emit becameReady();
    if (!wasReady || hadError || error_ || compiled_) emit changed();
}

}  // namespace warpbench::gui
