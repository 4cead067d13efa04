#pragma once

#include "language/language_client.hpp"

#include <QObject>
#include <QTimer>

namespace warpbench::gui {

class CodeEditor;
class CursorTip;
class LiveClangd;
class Navigator;
class ReferencesList;
class Requests;
class SourceFile;

/// The editor's commands that need clangd. Each says at the cursor why it could do nothing. An answer that comes after
/// the user has gone on to something else is dropped.
class CodeCommands : public QObject {
    Q_OBJECT

public:
    struct Parts {
        CodeEditor& editor;
        CursorTip& tip;
        ReferencesList& references;
        SourceFile& source;
        Navigator& navigator;
        Requests& requests;
        LiveClangd& clangd;
    };

    explicit CodeCommands(const Parts& parts);

    void goToDefinition();
    void describe();
    void showParameters();
    void findReferences();
    /// Asks for a new name, and gives it to the one at the cursor in all the build's files.
    void rename();
    /// Formats the selection, or else the whole file.
    void format();
    /// Lists the file's declarations under `anchor`.
    void showOutline(QWidget& anchor);

private:
    /// Returns null, after saying why, if clangd cannot be asked.
    LanguageClient* client();
    /// Returns the name at the cursor, or an empty text after saying that there is none.
    std::string nameAtCursor();
    /// Starts a command, and wraps what is to be done with its answer.
    template <class T>
    LanguageClient::Answer<T> await(std::function<void(const T&)> use);
    /// Returns those of `files` that `named` is a name of, since clangd resolves symlinks.
    static const fs::path* fileAmong(const std::vector<fs::path>& files, const fs::path& named);
    void listReferences(const std::string& name, const std::vector<fs::path>& files,
                        const std::vector<FileRange>& found);
    void applyRename(const std::string& name, const std::vector<fs::path>& files, const FileEdits& edits);
    /// Names the lines on which clangd cannot see what a name means. The text is empty if there are none.
    QString unseenUses(const std::string& name, const std::vector<fs::path>& files);

    CodeEditor& editor_;
    CursorTip& tip_;
    ReferencesList& references_;
    SourceFile& source_;
    Navigator& navigator_;
    Requests& requests_;
    LiveClangd& clangd_;
    /// It counts the user's actions, so that an answer can tell whether it is still wanted.
    std::uint64_t actions_ = 0;
    QTimer slowAnswer_;
};

}  // namespace warpbench::gui
