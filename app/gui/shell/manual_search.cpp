#include "shell/manual_search.hpp"

#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextTable>
#include <algorithm>
#include <functional>

namespace warpbench::gui {
namespace {

QStringList wordsSought(const QString& typed) {
    return typed.simplified().split(' ', Qt::SkipEmptyParts);
}

bool continuesATableRow(const QTextBlock& block) {
    const QTextCursor cursor(block);
    const QTextTable* table = cursor.currentTable();
    return table != nullptr && table->cellAt(cursor).column() > 0;
}

/// Starts at a word a little before the match, so that the match is within the lines that the list shows.
QString excerptAround(const QString& text, qsizetype match) {
    constexpr qsizetype mostBefore = 28;
    constexpr qsizetype mostInAll = 200;
    qsizetype start = 0;
    if (match > mostBefore) {
        const qsizetype space = text.indexOf(' ', match - mostBefore);
        start = space >= 0 && space < match ? space + 1 : match;
    }
    const QString excerpt = text.mid(start, mostInAll).replace('\t', QStringLiteral(" \u00b7 ")).simplified();
    return start > 0 ? QChar(0x2026) + excerpt : excerpt;
}

}  // namespace

QRegularExpression withAnyWord(const QString& typed) {
    QStringList words = wordsSought(typed);
    if (words.isEmpty()) return QRegularExpression("(?!)");
    // Of two words that start alike, the longer must be tried first.
    std::ranges::sort(words, std::greater{}, &QString::size);
    for (QString& word : words) word = QRegularExpression::escape(word);
    return QRegularExpression(words.join('|'), QRegularExpression::CaseInsensitiveOption);
}

ManualSearch::ManualSearch() {
    for (const ManualPage& page : manualPages()) addPage(page);
}

void ManualSearch::addPage(const ManualPage& page) {
    QTextDocument document;
    document.setMarkdown(manualMarkdown(page.file));
    QString place = page.title;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        const int level = block.blockFormat().headingLevel();
        if (level > 1) place = page.title + QStringLiteral(" \u203a ") + block.text();
        if (continuesATableRow(block)) {
            // The edge of a cell takes one position in the document, as the tab does here.
            passages_.back().text += '\t' + block.text();
        } else {
            passages_.push_back({page.file, place, block.text(), block.position(), level > 0});
        }
    }
}

std::vector<ManualMatch> ManualSearch::find(const QString& typed) const {
    const QStringList words = wordsSought(typed);
    if (words.isEmpty()) return {};

    const QString phrase = words.join(' ');
    std::vector<ManualMatch> headings;
    std::vector<ManualMatch> withPhrase;
    std::vector<ManualMatch> withWords;
    for (const Passage& passage : passages_) {
        const auto isInPassage = [&passage](const QString& word) {
            return passage.text.contains(word, Qt::CaseInsensitive);
        };
        if (!std::ranges::all_of(words, isInPassage)) continue;

        const bool hasPhrase = isInPassage(phrase);
        const QString& found = hasPhrase ? phrase : words.front();
        const qsizetype offset = passage.text.indexOf(found, 0, Qt::CaseInsensitive);
        ManualMatch match{passage.file, passage.place, excerptAround(passage.text, offset),
                          passage.position + static_cast<int>(offset), static_cast<int>(found.size())};
        if (passage.isHeading) {
            headings.push_back(std::move(match));
        } else if (hasPhrase) {
            withPhrase.push_back(std::move(match));
        } else {
            withWords.push_back(std::move(match));
        }
    }

    std::vector<ManualMatch> matches = std::move(headings);
    matches.insert(matches.end(), withPhrase.begin(), withPhrase.end());
    matches.insert(matches.end(), withWords.begin(), withWords.end());
    return matches;
}

}  // namespace warpbench::gui
