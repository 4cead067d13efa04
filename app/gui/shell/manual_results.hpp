#pragma once

#include "shell/manual_search.hpp"

#include <QListWidget>
#include <QRegularExpression>
#include <vector>

namespace warpbench::gui {

/// Lists the matches of a search in the manual, each as its place above an excerpt.
class ManualResults : public QListWidget {
public:
    ManualResults();

    /// `words` matches what is to be lit in the excerpts.
    void setMatches(std::vector<ManualMatch> matches, QRegularExpression words);
    const ManualMatch& matchAt(int row) const { return matches_.at(static_cast<std::size_t>(row)); }
    const QRegularExpression& words() const { return words_; }

private:
    std::vector<ManualMatch> matches_;
    QRegularExpression words_;
};

}  // namespace warpbench::gui
