#pragma once

#include <QString>
#include <vector>

namespace warpbench::gui {

/// One of the pages of docs/, as they are installed beside the program.
struct ManualPage {
    QString title;
    QString file;  ///< The file's name, such as "tour.md".
};

/// Lists the pages in the order of the README's table.
std::vector<ManualPage> manualPages();

/// Returns a page's Markdown, or why it cannot be read.
QString manualMarkdown(const QString& file);

}  // namespace warpbench::gui
