#include "shell/manual_pages.hpp"

#include "support/environment.hpp"
#include "widgets/strings.hpp"

#include <QRegularExpression>

namespace warpbench::gui {
namespace {

fs::path manualFolder() {
    return real_path(program_folder() / "docs");
}

QString manualFileText(const fs::path& file) {
    const auto text = read_file(file);
    return toQt(text ? *text : text.error().message);
}

}  // namespace

std::vector<ManualPage> manualPages() {
    static const QRegularExpression row(R"(\| \[(.*)\]\(docs/(.*\.md)\) \|)");
    std::vector<ManualPage> pages;
    for (const auto& match : row.globalMatch(manualFileText(manualFolder().parent_path() / "README.md")))
        pages.push_back({match.captured(1), match.captured(2)});
    return pages;
}

QString manualMarkdown(const QString& file) {
    // The pictures are left out, since the window that they show is right behind the manual.
    static const QRegularExpression picture(R"(!\[.*\]\(.*\))");
    return manualFileText(manualFolder() / toPath(file)).remove(picture);
}

}  // namespace warpbench::gui
