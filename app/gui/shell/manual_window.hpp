#pragma once

#include "shell/manual_search.hpp"

#include <QDialog>
#include <optional>

class QLineEdit;
class QListWidget;
class QTextBrowser;
class QTextDocument;

namespace warpbench::gui {

class Label;
class ManualResults;

/// Shows the pages of the manual, and searches them.
class ManualWindow : public QDialog {
    Q_OBJECT

public:
    /// Shows a page such as "tour.md", perhaps with a "#heading", in the one such window that `parent` has.
    static void showPage(QWidget& parent, const QString& page);
    /// Shows that window with the keyboard in its search box.
    static void showSearch(QWidget& parent);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    explicit ManualWindow(QWidget& parent);
    static ManualWindow& presented(QWidget& parent);
    QWidget* makeSideColumn();
    void load(const QUrl& link);
    void loadFile(const QString& file);

    void focusSearch();
    void search(const QString& typed);
    void stepThroughResults(int step);
    void showResult(int row);
    void lightWords();

    QTextBrowser* browser_;
    QListWidget* pages_;
    ManualResults* results_;
    QLineEdit* searchField_;
    Label* resultCount_;
    QString shownFile_;
    QTextDocument* shownPage_ = nullptr;
    std::optional<ManualSearch> search_;  ///< It reads all pages, so it is not made until the first search.
};

}  // namespace warpbench::gui
