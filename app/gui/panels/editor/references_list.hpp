#pragma once

#include "language/code_places.hpp"
#include "widgets/labels.hpp"

#include <QFrame>
#include <map>

class QStandardItemModel;

namespace warpbench::gui {

class Navigator;
class SourceFile;
class Table;

/// The places at which a name is used, under the editor. They are followed through later edits.
class ReferencesList : public QFrame {
    Q_OBJECT

public:
    ReferencesList(const SourceFile& source, Navigator& navigator, QWidget& editor);

    /// `texts` has the text of each file as it was searched.
    void showReferences(const QString& title, std::vector<FileRange> places, std::map<fs::path, std::string> texts);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void goTo(int row);
    void dismiss();

    const SourceFile& source_;
    Navigator& navigator_;
    QWidget& editor_;
    ElidedLabel* title_ = new ElidedLabel(Tone::muted);
    Table* table_;
    QStandardItemModel* model_;
    std::vector<FileRange> places_;
    std::map<fs::path, std::string> texts_;
};

}  // namespace warpbench::gui
