#include "widgets/strings.hpp"

#include "report/sentences.hpp"

#include <QStringList>

namespace warpbench::gui {

QString sentence(std::string_view message) {
    return toQt(capitalized(std::string(message)));
}

QString plainTooltip(const QString& text) {
    if (text.isEmpty()) return {};
    const bool isLong = text.size() > 100 * (text.count('\n') + 1);
    return QStringLiteral("<p style='white-space:%1'>%2</p>").arg(isLong ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

std::vector<std::string> splitAssignments(const QString& text) {
    // The text is split only before each NAME=, so that a value may hold spaces and commas.
    static const QRegularExpression separator(R"([\s,;]+(?=\w+\s*=))");
    std::vector<std::string> assignments;
    for (const QString& part : text.trimmed().split(separator, Qt::SkipEmptyParts))
        assignments.push_back(part.toStdString());
    return assignments;
}

QRegularExpression withAllWords(const QString& typed) {
    QString pattern = "^";
    for (const QString& word : typed.split(' ', Qt::SkipEmptyParts))
        pattern += "(?=.*" + QRegularExpression::escape(word) + ')';
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

QByteArray resourceBytes(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

}  // namespace warpbench::gui
