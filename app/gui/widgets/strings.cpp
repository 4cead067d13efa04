#include "widgets/strings.hpp"

#include <QStringList>

namespace warpbench::gui {

QString sentence(std::string_view message) {
    // Only these first words get a capital, since any other may be a name.
    static const QStringList words =
        QStringLiteral(
            "a all an another argument bank block cannot cap choose connection could denormal dropping findings float "
            "floats give in installing integer it just launch left local measured measured, neighbouring no on only "
            "parameters: profiling reading registers side some spill symbol that the there they this those tolerance: "
            "uncoalesced warps with")
            .split(' ');
    QString text = toQt(message);
    if (words.contains(text.section(' ', 0, 0))) text[0] = text[0].toUpper();
    return text;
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
