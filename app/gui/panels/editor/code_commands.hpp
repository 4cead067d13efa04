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

/// The editor's commands that need clangd. A command that can do nothing says why in a tip at the cursor. An answer
/// that comes after the user has gone on to something else is dropped.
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
    /// Asks for a new name for the symbol at the cursor, and renames it in all the build's files.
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
    /// Returns the callback for a request to clangd. It passes the answer to `use`, unless the answer is an error or
    /// the user has moved on.
    template <class T>
    LanguageClient::Answer<T> await(std::function<void(const T&)> use);
    /// Returns the entry of `files` that is the same file as `named`, or null. The two paths may differ, because clangd
    /// resolves symlinks.
    static const fs::path* fileAmong(const std::vector<fs::path>& files, const fs::path& named);
    void listReferences(const std::string& name, const std::vector<fs::path>& files,
                        const std::vector<FileRange>& found);
    void applyRename(const std::string& name, const std::vector<fs::path>& files, const FileEdits& edits);
    /// Lists the lines that use a name in a macro or an inactive #if branch, where clangd cannot tell what it means.
    /// The text is empty if there are none.
    QString unseenUses(const std::string& name, const std::vector<fs::path>& files);

    CodeEditor& editor_;
    CursorTip& tip_;
    ReferencesList& references_;
    SourceFile& source_;
    Navigator& navigator_;
    Requests& requests_;
    LiveClangd& clangd_;
    /// The number of the user's actions so far. An answer is dropped if this has changed since its request.
    std::uint64_t actions_ = 0;
    QTimer slowAnswer_;
};

}  // namespace warpbench::gui
