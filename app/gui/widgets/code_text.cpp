#include "widgets/code_text.hpp"

#include <QCache>
#include <QCoreApplication>
#include <QStaticText>

namespace warpbench::gui {
namespace {

/// The cache is a child of the application, so that it is destroyed while fonts still exist.
struct ShapedWords : QObject {
    using QObject::QObject;

    QCache<QString, QStaticText> words{4096};
};

}  // namespace

void drawWord(QPainter& painter, QPointF baseline, const QString& word) {
    if (QStringView(word).trimmed().isEmpty()) return;
    static auto* const shaped = new ShapedWords(QCoreApplication::instance());
    QStaticText* text = shaped->words.object(word);
    if (text == nullptr) {
        text = new QStaticText(word);
        text->setTextFormat(Qt::PlainText);
        shaped->words.insert(word, text);
    }
    painter.drawStaticText(baseline - QPointF(0, QFontMetricsF(painter.font()).ascent()), *text);
}

}  // namespace warpbench::gui
