#pragma once

#include <QRegularExpression>
#include <QString>
#include <cstdint>
#include <optional>

namespace warpbench::gui {

struct SearchQuery {
    QString text;
    bool matchCase = false;
    bool wholeWord = false;
    bool regex = false;

    /// The result is unset for a query that is empty or not valid.
    std::optional<QRegularExpression> expression() const;
};

/// `stay` moves to the nearest match, and `recount` does not move at all.
enum class SearchStep : std::uint8_t { stay, next, previous, recount };

struct SearchResult {
    int current = 0;  ///< It counts from 1, and is 0 when there is no match.
    int total = 0;
};

/// A view that a find bar can drive.
class Searchable {
public:
    virtual ~Searchable() = default;

    /// Marks every match and moves to one, wrapping round. An empty query clears the marks.
    virtual SearchResult search(const SearchQuery& query, SearchStep step) = 0;
    /// Returns the text to put in the find bar when it opens.
    virtual QString searchSeed() const { return {}; }
};

/// Returns the index of the match that a step leads to. Of the `total` matches, `before` lie before the current place,
/// and `atMatch` says whether one lies exactly there.
int matchAfterStep(int before, bool atMatch, int total, SearchStep step);

}  // namespace warpbench::gui
