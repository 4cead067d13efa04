#include "panels/editor/references_list.hpp"

#include "document/navigator.hpp"
#include "widgets/strings.hpp"
#include "widgets/table.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QStandardItemModel>
#include <QToolButton>

namespace warpbench::gui {

ReferencesList::ReferencesList(const SourceFile& source, Navigator& navigator, QWidget& editor)
    : source_(source),
      navigator_(navigator),
      editor_(editor),
      table_(new Table(tr("References"))),
      model_(new QStandardItemModel(this)) {
    title_->setObjectName("referencesTitle");
    table_->setModel(model_);
    table_->horizontalHeader()->hide();
    table_->horizontalHeader()->setStretchLastSection(true);
    auto* close = iconButton("close", tr("Close (Esc)"));
    auto* head = new QFrame;
    head->setObjectName("panelFooter");
    auto* row = new QHBoxLayout(head);
    row->setContentsMargins(8, 1, 6, 1);
    row->addWidget(title_, 1);
    row->addWidget(close);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(head);
    column->addWidget(table_);
    hide();

    connect(close, &QToolButton::clicked, this, &ReferencesList::dismiss);
    connect(table_, &QAbstractItemView::clicked, this, [this](const QModelIndex& index) { goTo(index.row()); });
    connect(&source, &SourceFile::opened, this, &QWidget::hide);
}

void ReferencesList::showReferences(const QString& title, std::vector<FileRange> places,
                                    std::map<fs::path, std::string> texts) {
    places_ = std::move(places);
    texts_ = std::move(texts);
    std::map<fs::path, LineStarts> lines;
    for (const auto& [path, text] : texts_) lines.emplace(path, LineStarts(text));

    model_->clear();
    for (const FileRange& place : places_) {
        const int line = place.range.start.line;
        auto* where = new QStandardItem(pathText(place.file.filename()) + ':' + QString::number(line));
        where->setForeground(theme().muted);
        auto* code = new QStandardItem(toQt(trim(lines.at(place.file).line(line))));
        code->setFont(Appearance::fixedFont());
        model_->appendRow({where, code});
    }
    title_->setText(title);
    table_->resizeColumnToContents(0);
    table_->setFixedHeight((std::min(model_->rowCount(), 6) * table_->verticalHeader()->defaultSectionSize()) + 2);
    table_->selectRow(0);
    show();
    table_->setFocus();
}

void ReferencesList::goTo(int row) {
    const FileRange& place = places_.at(static_cast<std::size_t>(row));
    int line = place.range.start.line;
    if (const auto tab = source_.tabOf(place.file)) {
        const int moved = LineMap(texts_.at(place.file), source_.tabs()[*tab].content.text).forward(line);
        if (moved != 0) line = moved;
    }
    navigator_.jumpTo({place.file, line, place.range.start.column + 1});
}

void ReferencesList::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        goTo(table_->currentIndex().row());
    } else {
        QFrame::keyPressEvent(event);
    }
}

void ReferencesList::dismiss() {
    editor_.setFocus();
    hide();
}

}  // namespace warpbench::gui
