#pragma once

#include "panels/editor/code_editor.hpp"
#include "widgets/searchable.hpp"

#include <QRegularExpressionMatch>
#include <vector>

namespace warpbench::gui {

/// Find and replace in the editor.
class EditorSearch : public Searchable {
public:
    explicit EditorSearch(CodeEditor& editor) : editor_(editor) {}

    SearchResult search(const SearchQuery& query, SearchStep step) override;
    QString searchSeed() const override;

    /// Replaces the selected match, and moves to the next.
    SearchResult replace(const SearchQuery& query, const QString& replacement);
    /// Replaces every match, as one step that can be undone.
    /// Returns how many matches there were.
    int replaceAll(const SearchQuery& query, const QString& replacement);

private:
    struct Match {
        long start;
        long end;
        QRegularExpressionMatch groups;
    };

    std::vector<Match> matches(const SearchQuery& query) const;
    bool isSelected(const Match& match) const;
    void replaceMatch(const SearchQuery& query, const Match& match, const QString& replacement);

    CodeEditor& editor_;
};

}  // namespace warpbench::gui
