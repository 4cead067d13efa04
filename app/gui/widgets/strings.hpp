#pragma once

#include "model/units.hpp"
#include "support/files.hpp"

#include <QFile>
#include <QRegularExpression>
#include <QString>
#include <string_view>

namespace warpbench::gui {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString pathText(const fs::path& path) {
    return QFile::decodeName(path.c_str());
}

inline fs::path toPath(const QString& text) {
    return QFile::encodeName(text).toStdString();
}

/// Formats a figure, or gives a dash when it is unknown.
inline QString figureText(Figure value, Unit unit) {
    return value ? toQt(format_figure(value, unit)) : QString(QChar(0x2013));
}

/// Capitalizes one of core's messages, which start in lower case to follow a program's name. Names such as nvcc and
/// gemv.cu keep their case.
QString sentence(std::string_view message);

/// Escapes text for a tooltip. Tooltips guess at markup, and compiler output is full of angle brackets.
QString plainTooltip(const QString& text);

/// Matches text that has each of the typed words, in any order and case.
QRegularExpression withAllWords(const QString& typed);

/// Escapes text for a menu or a tab, which take & to mark a shortcut.
inline QString menuText(QString text) {
    return text.replace('&', "&&");
}

/// Splits text such as "N=1024 scale = min(a, b)" into its assignments.
std::vector<std::string> splitAssignments(const QString& text);

/// Returns the contents of a file that is built into the program.
QByteArray resourceBytes(const QString& path);

}  // namespace warpbench::gui
