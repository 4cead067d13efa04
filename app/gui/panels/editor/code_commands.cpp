#include "panels/editor/code_commands.hpp"

#include "document/navigator.hpp"
#include "language/skipped_lines.hpp"
#include "live/live_clangd.hpp"
#include "panels/editor/code_editor.hpp"
#include "panels/editor/cursor_tip.hpp"
#include "panels/editor/references_list.hpp"
#include "widgets/search_picker.hpp"
#include "widgets/strings.hpp"

#include <QInputDialog>
#include <QStandardItemModel>
#include <algorithm>

namespace warpbench::gui {

CodeCommands::CodeCommands(const Parts& parts)
    : QObject(&parts.editor),
      editor_(parts.editor),
      tip_(parts.tip),
      references_(parts.references),
      source_(parts.source),
      navigator_(parts.navigator),
      requests_(parts.requests),
      clangd_(parts.clangd) {
    slowAnswer_.setSingleShot(true);
    slowAnswer_.setInterval(400);
    connect(&slowAnswer_, &QTimer::timeout, this,
            [this] { tip_.say(tr("Waiting for clangd. Any key cancels this.")); });
    const auto moveOn = [this] {
        ++actions_;
        slowAnswer_.stop();
    };
    connect(&editor_, &CodeEditor::keyHandled, this, moveOn);
    connect(&source_, &SourceFile::snapshotChanged, this, moveOn);
    connect(&source_, &SourceFile::activeChanged, this, moveOn);
}

LanguageClient* CodeCommands::client() {
    const auto usable = clangd_.client();
    if (!usable) tip_.say(sentence(usable.error().message) + '.');
    return usable.value_or(nullptr);
}

std::string CodeCommands::nameAtCursor() {
    std::string name = editor_.wordAtCaret();
    if (name.empty()) tip_.say(tr("The cursor is not on a name."));
    return name;
}

template <class T>
LanguageClient::Answer<T> CodeCommands::await(std::function<void(const T&)> use) {
    slowAnswer_.start();
    return [this, action = ++actions_, caret = editor_.caret(), use = std::move(use)](const Result<T>& answer) {
        if (action != actions_) return;
        slowAnswer_.stop();
        tip_.dismiss();
        if (caret != editor_.caret()) return;
        if (answer) {
            use(*answer);
        } else {
            tip_.say(sentence(answer.error().message) + '.');
        }
    };
}

void CodeCommands::goToDefinition() {
    const std::string name = nameAtCursor();
    if (name.empty()) return;
    LanguageClient* asked = client();
    if (asked == nullptr) return;
    asked->definition(source_.active().path, editor_.positionOf(editor_.caret()),
                      await<std::vector<FileRange>>([this, name](const std::vector<FileRange>& places) {
                          if (places.empty()) {
                              tip_.say(tr("clangd finds no definition of %1.").arg(toQt(name)));
                              return;
                          }
                          const TextPosition start = places.front().range.start;
                          navigator_.jumpTo({clangd_.originalOf(places.front().file), start.line, start.column + 1});
                      }));
}

void CodeCommands::describe() {
    LanguageClient* asked = client();
    if (asked == nullptr) return;
    asked->describe(source_.active().path, editor_.positionOf(editor_.caret()),
                    await<std::string>([this](const std::string& text) {
                        tip_.say(text.empty() ? tr("clangd has no information about this.") : toQt(text));
                    }));
}

void CodeCommands::showParameters() {
    if (client() != nullptr) tip_.followCall();
}

const fs::path* CodeCommands::fileAmong(const std::vector<fs::path>& files, const fs::path& named) {
    const auto found = std::ranges::find(files, real_path(named), real_path);
    return found == files.end() ? nullptr : &*found;
}

QString CodeCommands::unseenUses(const std::string& name, const std::vector<fs::path>& files) {
    const auto asked = clangd_.client();
    std::vector<std::string> places;
    for (const fs::path& file : files) {
        const LanguageClient::FileState* state = asked ? (*asked)->state_of(file) : nullptr;
        if (state == nullptr) continue;
        for (const int line : unseen_uses(state->text, name, state->unread))
            places.push_back(fmt::format("{}:{}", file.filename().string(), line));
    }
    constexpr std::size_t mostNamed = 8;
    if (places.size() > mostNamed) {
        const std::size_t others = places.size() - mostNamed;
        places.resize(mostNamed);
        places.push_back(count_of(others, "other line"));
    }
    return toQt(join_with_and(places));
}

void CodeCommands::findReferences() {
    const std::string name = nameAtCursor();
    if (name.empty()) return;
    const auto files = std::make_shared<std::vector<fs::path>>();
    const auto answer = await<std::vector<FileRange>>(
        [this, name, files](const std::vector<FileRange>& found) { listReferences(name, *files, found); });
    clangd_.withFilesNaming(name,
                            [files, answer, file = source_.active().path, at = editor_.positionOf(editor_.caret())](
                                const Result<LanguageClient*>& asked, const std::vector<fs::path>& read) {
                                *files = read;
                                if (asked) {
                                    (*asked)->references(file, at, answer);
                                } else {
                                    answer(fail(asked.error()));
                                }
                            });
}

void CodeCommands::listReferences(const std::string& name, const std::vector<fs::path>& files,
                                  const std::vector<FileRange>& found) {
    const LanguageClient* asked = client();
    if (asked == nullptr) return;
    std::set<FileRange> places;
    std::map<fs::path, std::string> texts;
    for (const FileRange& place : found) {
        const fs::path* file = fileAmong(files, place.file);
        const LanguageClient::FileState* state = file != nullptr ? asked->state_of(*file) : nullptr;
        if (state == nullptr) continue;
        places.insert({*file, place.range});
        texts.try_emplace(*file, state->text);
    }
    if (places.empty()) {
        tip_.say(tr("clangd finds no uses of %1.").arg(toQt(name)));
        return;
    }
    QString title = tr("%1: %2 in this build").arg(toQt(name), toQt(count_of(places.size(), "place")));
    if (const QString unseen = unseenUses(name, files); !unseen.isEmpty())
        title += tr(", and perhaps at %1, in a macro or an inactive #if branch").arg(unseen);
    references_.showReferences(title, {places.begin(), places.end()}, std::move(texts));
}

void CodeCommands::rename() {
    const std::string name = nameAtCursor();
    if (name.empty() || client() == nullptr) return;
    const QString typed = QInputDialog::getText(&editor_, tr("Rename"), tr("New name for %1").arg(toQt(name)),
                                                QLineEdit::Normal, toQt(name));
    const std::string newName = typed.trimmed().toStdString();
    if (newName.empty() || newName == name) return;

    const auto files = std::make_shared<std::vector<fs::path>>();
    const auto answer =
        await<FileEdits>([this, name, files](const FileEdits& edits) { applyRename(name, *files, edits); });
    clangd_.withFilesNaming(
        name, [files, answer, newName, file = source_.active().path, at = editor_.positionOf(editor_.caret())](
                  const Result<LanguageClient*>& asked, const std::vector<fs::path>& read) {
            *files = read;
            if (asked) {
                (*asked)->rename(file, at, newName, answer);
            } else {
                answer(fail(asked.error()));
            }
        });
}

void CodeCommands::applyRename(const std::string& name, const std::vector<fs::path>& files, const FileEdits& edits) {
    const QString unseen = unseenUses(name, files);
    const fs::path start = source_.active().path;
    // Every file is opened and checked before any is changed, so that a rename is never half done.
    std::map<fs::path, std::vector<TextEdit>> checked;
    std::size_t places = 0;
    for (const auto& [named, changes] : edits) {
        const fs::path* file = fileAmong(files, named);
        // clangd also offers edits for old texts of sources that were open earlier and are not part of this build.
        if (file == nullptr && navigator_.isUsersFile(named)) continue;
        const bool isOpen = file != nullptr && navigator_.openHeader(*file);
        const auto replacesTheName = [this, &name](const TextEdit& change) {
            return editor_.textBetween(editor_.offsetOf(change.range.start), editor_.offsetOf(change.range.end)) ==
                   name;
        };
        if (!isOpen || source_.active().isReadOnly || !std::ranges::all_of(changes, replacesTheName)) {
            navigator_.openHeader(start);
            tip_.say(tr("Nothing was renamed, because %1 cannot be changed.").arg(pathText(named)));
            return;
        }
        const bool isNewFile = checked.try_emplace(*file, changes).second;
        if (isNewFile) places += changes.size();
    }
    for (const auto& [file, changes] : checked) {
        navigator_.openHeader(file);
        editor_.applyEdits(changes);
    }
    navigator_.openHeader(start);

    QString done = tr("Renamed %1 in %2.").arg(toQt(count_of(places, "place")), toQt(count_of(checked.size(), "file")));
    if (checked.size() > 1 || !source_.isCompiledTabActive())
        done += tr(" Sources other than %1 were not searched.").arg(source_.name());
    tip_.say(done);
    if (!unseen.isEmpty()) {
        emit requests_.failed(
            tr("%1 also appears in a macro or an inactive #if branch, where it was not renamed. Check %2.")
                .arg(toQt(name), unseen));
    }
}

void CodeCommands::format() {
    if (editor_.isReadOnly()) return;
    LanguageClient* asked = client();
    if (asked == nullptr) return;
    std::optional<TextRange> range;
    if (editor_.hasSelection()) {
        range = {editor_.positionOf(editor_.send(Sci::SCI_GETSELECTIONSTART)),
                 editor_.positionOf(editor_.send(Sci::SCI_GETSELECTIONEND))};
    }
    asked->format(source_.active().path, range,
                  await<std::vector<TextEdit>>([this](const std::vector<TextEdit>& edits) {
                      if (edits.empty()) tip_.say(tr("The code is already formatted."));
                      editor_.applyEdits(edits);
                  }));
}

void CodeCommands::showOutline(QWidget& anchor) {
    LanguageClient* asked = client();
    if (asked == nullptr) return;
    const auto list = [this, &anchor](const std::vector<CodeSymbol>& symbols) {
        if (symbols.empty()) {
            tip_.say(tr("This file has no declarations to list."));
            return;
        }
        auto* model = new QStandardItemModel;
        int current = 0;
        for (const CodeSymbol& symbol : symbols) {
            if (symbol.position.line <= editor_.currentLine()) current = model->rowCount();
            auto* item = new QStandardItem(toQt(symbol.name + "    " + symbol.detail));
            item->setData(toQt(symbol.name), SearchPicker::searchRole);
            model->appendRow(item);
        }
        auto* popup = showSearchList(anchor, *model, current, [this, symbols](int row) {
            const TextPosition start = symbols.at(static_cast<std::size_t>(row)).position;
            navigator_.jumpTo({source_.active().path, start.line, start.column + 1});
        });
        model->setParent(popup);
    };
    asked->outline(source_.active().path, await<std::vector<CodeSymbol>>(list));
}

}  // namespace warpbench::gui
