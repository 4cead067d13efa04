#pragma once

#include "shell/manual_pages.hpp"

#include <QRegularExpression>
#include <QString>
#include <vector>

namespace warpbench::gui {

/// A place in the manual that has all the words that were sought.
struct ManualMatch {
    QString file;
    QString place;  ///< The page's title and the heading.
    QString excerpt;
    /// Where the match lies in the document that is made of the page's Markdown.
    int position = 0;
    int length = 0;
};

/// Matches any of the typed words, in any case. It matches nothing when there are none.
QRegularExpression withAnyWord(const QString& typed);

/// The text of all pages as the reader sees it, without their markup.
class ManualSearch {
public:
    ManualSearch();

    /// Finds the paragraphs, headings and table rows that have each of the words. Headings come first, and then the
    /// places that have the words just as they were typed.
    std::vector<ManualMatch> find(const QString& typed) const;

private:
    struct Passage {
        QString file;
        QString place;
        QString text;  ///< A tab stands between the cells of a row.
        int position = 0;
        bool isHeading = false;
    };

    void addPage(const ManualPage& page);

    std::vector<Passage> passages_;
};

}  // namespace warpbench::gui
