#include "panels/editor/editor_search.hpp"

#include "widgets/strings.hpp"

#include <QRegularExpressionMatch>
#include <algorithm>
#include <ranges>

namespace warpbench::gui {
namespace {

/// Fills in the groups \0 to \9 and the escapes \n and \t of a replacement.
QString expandEscapes(const QString& replacement, const QRegularExpressionMatch& match) {
    QString text;
    for (qsizetype i = 0; i < replacement.size(); ++i) {
        if (replacement[i] != '\\' || i + 1 == replacement.size()) {
            text += replacement[i];
            continue;
        }
        ++i;
        const QChar next = replacement[i];
        if (next.isDigit()) {
            text += match.captured(next.digitValue());
        } else if (next == 'n') {
            text += '\n';
        } else if (next == 't') {
            text += '\t';
        } else {
            text += next;
        }
    }
    return text;
}

}  // namespace

std::vector<EditorSearch::Match> EditorSearch::matches(const SearchQuery& query) const {
    std::vector<Match> found;
    const auto expression = query.expression();
    if (!expression) return found;
    const QString text = toQt(editor_.contents());
    // Qt counts UTF-16 units, and Scintilla counts bytes. `byteOffset` converts offsets, which must not decrease.
    qsizetype counted = 0;
    long bytes = 0;
    const auto byteOffset = [&](qsizetype offset) {
        bytes += QStringView(text).sliced(counted, offset - counted).toUtf8().size();
        counted = offset;
        return bytes;
    };
    for (const auto& match : expression->globalMatch(text)) {
        if (match.capturedStart() < counted) continue;
        found.push_back({byteOffset(match.capturedStart()), byteOffset(match.capturedEnd()), match});
    }
    return found;
}

bool EditorSearch::isSelected(const Match& match) const {
    return match.start == editor_.send(Sci::SCI_GETSELECTIONSTART) &&
           match.end == editor_.send(Sci::SCI_GETSELECTIONEND);
}

SearchResult EditorSearch::search(const SearchQuery& query, SearchStep step) {
    const auto found = matches(query);
    editor_.clearIndicator(CodeEditor::searchMatch);
    if (found.empty()) return {};

    const auto here = std::ranges::lower_bound(found, editor_.send(Sci::SCI_GETSELECTIONSTART), {}, &Match::start);
    const auto total = static_cast<int>(found.size());
    const int index =
        matchAfterStep(static_cast<int>(here - found.begin()), here != found.end() && isSelected(*here), total, step);
    if (step != SearchStep::recount) {
        const Match& current = found[static_cast<std::size_t>(index)];
        editor_.goTo(static_cast<int>(editor_.send(Sci::SCI_LINEFROMPOSITION, current.start)) + 1);
        editor_.send(Sci::SCI_SETSEL, current.start, current.end);
    }
    // The current match is told from the others by being selected and not marked.
    for (const Match& match : found) {
        if (!isSelected(match)) editor_.fillIndicator(CodeEditor::searchMatch, match.start, match.end);
    }
    return {index + 1, total};
}

QString EditorSearch::searchSeed() const {
    const QString selected = editor_.selectedText();
    return selected.contains('\n') ? QString() : selected;
}

void EditorSearch::replaceMatch(const SearchQuery& query, const Match& match, const QString& replacement) {
    editor_.replaceRange(match.start, match.end,
                         (query.regex ? expandEscapes(replacement, match.groups) : replacement).toStdString());
}

SearchResult EditorSearch::replace(const SearchQuery& query, const QString& replacement) {
    const auto found = matches(query);
    if (const auto selected = std::ranges::find_if(found, [this](const Match& match) { return isSelected(match); });
        selected != found.end()) {
        replaceMatch(query, *selected, replacement);
        editor_.send(Sci::SCI_GOTOPOS, editor_.send(Sci::SCI_GETTARGETEND));
    }
    return search(query, SearchStep::stay);
}

int EditorSearch::replaceAll(const SearchQuery& query, const QString& replacement) {
    const auto found = matches(query);
    editor_.inOneStep([&] {
        // The last match is replaced first, so that the offsets of the earlier ones stay valid.
        for (const Match& match : std::views::reverse(found)) replaceMatch(query, match, replacement);
    });
    search(query, SearchStep::recount);
    return static_cast<int>(found.size());
}

}  // namespace warpbench::gui
