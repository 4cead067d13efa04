#include "shell/manual_results.hpp"

#include "widgets/theme.hpp"

#include <QPainter>
#include <QStyledItemDelegate>
#include <QTextLayout>

namespace warpbench::gui {
namespace {

class ManualMatchDelegate : public QStyledItemDelegate {
public:
    explicit ManualMatchDelegate(ManualResults& results) : QStyledItemDelegate(&results), results_(results) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {0, ((1 + excerptLines) * option.fontMetrics.height()) + (2 * padding)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const ManualMatch& match = results_.matchAt(index.row());
        const QRect room = option.rect.adjusted(padding, padding, -padding, -padding);
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, theme().band);
        painter->setPen(theme().border);
        painter->drawLine(option.rect.bottomLeft(), option.rect.bottomRight());

        painter->setPen(theme().accent);
        painter->drawText(room, Qt::AlignTop, option.fontMetrics.elidedText(match.place, Qt::ElideRight, room.width()));
        painter->setPen(theme().text);
        paintExcerpt(*painter, option, match.excerpt, room.adjusted(0, option.fontMetrics.height(), 0, 0));
        painter->restore();
    }

private:
    static constexpr int excerptLines = 2;
    static constexpr int padding = 6;

    void paintExcerpt(QPainter& painter, const QStyleOptionViewItem& option, const QString& excerpt,
                      const QRect& room) const {
        QTextCharFormat lit;
        lit.setFontWeight(QFont::DemiBold);
        lit.setForeground(theme().bright);
        lit.setBackground(theme().match);
        QList<QTextLayout::FormatRange> ranges;
        for (const auto& word : results_.words().globalMatch(excerpt))
            ranges.append({static_cast<int>(word.capturedStart()), static_cast<int>(word.capturedLength()), lit});

        QTextLayout layout(excerpt, option.font);
        QTextOption wrapping;
        wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        layout.setTextOption(wrapping);
        layout.setFormats(ranges);
        layout.beginLayout();
        for (int row = 0; row < excerptLines; ++row) {
            QTextLine line = layout.createLine();
            if (!line.isValid()) break;
            line.setLineWidth(room.width());
            line.setPosition(QPoint(0, row * option.fontMetrics.height()));
        }
        layout.endLayout();
        layout.draw(&painter, room.topLeft());
    }

    const ManualResults& results_;
};

}  // namespace

ManualResults::ManualResults() {
    setAccessibleName(tr("Results"));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new ManualMatchDelegate(*this));
}

void ManualResults::setMatches(std::vector<ManualMatch> matches, QRegularExpression words) {
    clear();
    matches_ = std::move(matches);
    words_ = std::move(words);
    // The delegate paints from the matches. These texts are for screen readers.
    for (const ManualMatch& match : matches_) addItem(match.place + ": " + match.excerpt);
}

}  // namespace warpbench::gui
