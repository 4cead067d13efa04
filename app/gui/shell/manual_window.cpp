#include "shell/manual_window.hpp"

#include "support/environment.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QListWidget>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>
#include <QUrl>

namespace warpbench::gui {
namespace {

fs::path manualFolder() {
    return real_path(program_folder() / "docs");
}

QString manualFileText(const fs::path& file) {
    const auto text = read_file(file);
    return toQt(text ? *text : text.error().message);
}

void restyleBlocks(QTextDocument& document) {
    QTextCharFormat code;
    code.setFontFamilies({Appearance::fixedFont().family()});
    code.setFontPointSize(document.defaultFont().pointSizeF() * 0.88);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeFence);
        if (format.headingLevel() > 1) format.setTopMargin(22);
        if (isCode) format.setBackground(QGuiApplication::palette().window());
        cursor.setBlockFormat(format);
        for (const auto& [start, length, run] : block.textFormats()) {
            if (!isCode && !run.fontFixedPitch()) continue;
            cursor.setPosition(block.position() + start);
            cursor.setPosition(block.position() + start + length, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(code);
        }
    }
}

void restyleTables(QTextDocument& document) {
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (table == nullptr) continue;
        QTextTableFormat format = table->format();
        format.setBorderCollapse(true);
        format.setBorderBrush(QGuiApplication::palette().placeholderText());
        format.setCellPadding(5);
        table->setFormat(format);
    }
}

}  // namespace

ManualWindow::ManualWindow(QWidget& parent) : QDialog(&parent), browser_(new QTextBrowser), pages_(new QListWidget) {
    setWindowTitle(tr("Warpbench manual"));
    setAttribute(Qt::WA_DeleteOnClose);
    pages_->setAccessibleName(tr("Pages"));
    pages_->setFixedWidth(fontMetrics().averageCharWidth() * 30);
    // The pages are listed in the order of the README's table.
    static const QRegularExpression row(R"(\| \[(.*)\]\(docs/(.*\.md)\) \|)");
    for (const auto& match : row.globalMatch(manualFileText(manualFolder().parent_path() / "README.md"))) {
        auto* item = new QListWidgetItem(match.captured(1), pages_);
        item->setData(Qt::UserRole, match.captured(2));
    }
    browser_->setAccessibleName(tr("Page"));
    browser_->setOpenLinks(false);
    browser_->document()->setDocumentMargin(18);
    auto* columns = new QHBoxLayout(this);
    columns->addWidget(pages_);
    columns->addWidget(browser_, 1);
    resize(QSize(1080, 800).boundedTo(parent.size() * 0.92));
    connect(browser_, &QTextBrowser::anchorClicked, this, &ManualWindow::load);
    connect(pages_, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { load(item->data(Qt::UserRole).toString()); });
}

void ManualWindow::showPage(QWidget& parent, const QString& page) {
    auto* window = parent.findChild<ManualWindow*>();
    if (window == nullptr) window = new ManualWindow(parent);
    window->show();
    window->raise();
    window->activateWindow();
    window->browser_->setFocus();
    window->load(page);
}

void ManualWindow::load(const QUrl& link) {
    if (!link.path().isEmpty()) {
        // The pictures are left out, since the window that they show is right behind this one.
        static const QRegularExpression picture(R"(!\[.*\]\(.*\))");
        browser_->setMarkdown(manualFileText(manualFolder() / toPath(link.path())).remove(picture));
        // Qt's own look for Markdown is cramped, and has no theme.
        restyleBlocks(*browser_->document());
        restyleTables(*browser_->document());
        const QSignalBlocker quiet(pages_);
        for (int row = 0; row < pages_->count(); ++row) {
            if (pages_->item(row)->data(Qt::UserRole) == link.path()) pages_->setCurrentRow(row);
        }
    }
    for (QTextBlock block = browser_->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0 || block.text().toLower().replace(' ', '-') != link.fragment())
            continue;
        // Scrolling up from the end brings the heading to the top.
        browser_->moveCursor(QTextCursor::End);
        browser_->setTextCursor(QTextCursor(block));
    }
}

}  // namespace warpbench::gui
