#include "widgets/theme.hpp"

#include "widgets/strings.hpp"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPalette>
#include <QWheelEvent>
#include <algorithm>

namespace warpbench::gui {
namespace {

Theme readTheme(const QJsonObject& colors) {
    const auto named = [&colors](const char* name) { return QColor(colors[QLatin1String(name)].toString()); };
    Theme read{.window = named("window"),
               .base = named("base"),
               .raised = named("raised"),
               .border = named("border"),
               .text = named("text"),
               .bright = named("bright"),
               .muted = named("muted"),
               .faint = named("faint"),
               .accent = named("accent"),
               .onAccent = named("on_accent"),
               .change = named("change"),
               .error = named("error"),
               .warning = named("warning"),
               .band = named("band"),
               .selection = named("selection"),
               .match = named("match"),
               .keyword = named("keyword"),
               .type = named("type"),
               .builtin = named("builtin"),
               .opcode = named("opcode"),
               .modifier = named("modifier"),
               .reg = named("register"),
               .predicate = named("predicate"),
               .number = named("number"),
               .string = named("string"),
               .comment = named("comment"),
               .label = named("label")};
    for (std::size_t i = 0; i < read.classes.size(); ++i) {
        read.classes.at(i) =
            QColor(colors["instruction_classes"][toQt(to_string(static_cast<InstructionClass>(i)))].toString());
    }
    return read;
}

QPalette paletteFor(const Theme& colors) {
    QPalette palette(colors.text, colors.raised, colors.raised, colors.border, colors.border, colors.text,
                     colors.bright, colors.base, colors.window);
    palette.setColor(QPalette::AlternateBase, colors.window);
    palette.setColor(QPalette::Highlight, colors.selection);
    palette.setColor(QPalette::HighlightedText, colors.bright);
    palette.setColor(QPalette::PlaceholderText, colors.faint);
    palette.setColor(QPalette::Link, colors.change);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, colors.faint);
    }
    return palette;
}

void applyStyleOnce() {
    QApplication::setStyle(QStringLiteral("Fusion"));
    // The tarball carries its own fonts.
    for (const QFileInfo& file : QDir(QApplication::applicationDirPath() + "/fonts").entryInfoList(QDir::Files))
        QFontDatabase::addApplicationFont(file.filePath());
    QFont font = QApplication::font();
    if (QFontDatabase::hasFamily(QStringLiteral("Inter"))) font.setFamily(QStringLiteral("Inter"));
    // With shaping, Inter would draw 0x10 with a multiplication sign and -> as an arrow. Qt 6.4 cannot turn off single
    // font features, so all shaping is turned off.
    font.setStyleStrategy(QFont::PreferNoShaping);
    // Inter looks large for its point size, so it is made smaller. A size above 12 is kept, as the user has asked for
    // large text.
    if (font.pointSizeF() <= 12) font.setPointSizeF(9.5);
    QApplication::setFont(font);
}

}  // namespace

QColor Theme::color(TokenRole role) const {
    switch (role) {
        case TokenRole::opcode:
            return opcode;
        case TokenRole::modifier:
            return modifier;
        case TokenRole::reg:
            return reg;
        case TokenRole::predicate:
            return predicate;
        case TokenRole::special_register:
            return type;
        case TokenRole::number:
            return number;
        case TokenRole::label:
            return label;
        case TokenRole::directive:
            return keyword;
        case TokenRole::comment:
            return comment;
        case TokenRole::plain:
            break;
    }
    return muted;
}

QColor Theme::color(Severity severity) const {
    if (severity == Severity::error) return error;
    if (severity == Severity::warning) return warning;
    return change;
}

Appearance& Appearance::instance() {
    static Appearance appearance;
    return appearance;
}

void Appearance::setTheme(const QString& name) {
    const QString known = name == QLatin1String("light") ? name : QStringLiteral("dark");
    if (known == themeName_) return;
    if (themeName_.isEmpty()) applyStyleOnce();
    themeName_ = known;

    const auto colors = QJsonDocument::fromJson(resourceBytes(QStringLiteral(":/themes/%1.json").arg(known))).object();
    theme_ = readTheme(colors);
    QString sheet = QString::fromUtf8(resourceBytes(QStringLiteral(":/themes/widgets.qss")));
    for (auto color = colors.begin(); color != colors.end(); ++color) {
        sheet.replace('@' + color.key() + '@', color.value().toString());
    }
    QApplication::setPalette(paletteFor(theme_));
    qApp->setStyleSheet(sheet);
    emit changed();
}

void Appearance::setZoom(int zoom) {
    zoom_ = std::clamp(zoom, leastZoom, mostZoom);
    emit changed();
}

void Appearance::setEditing(Editing editing) {
    if (!QFontDatabase::hasFamily(editing.fontFamily)) editing.fontFamily.clear();
    if (editing == editing_) return;
    editing_ = std::move(editing);
    emit changed();
}

bool zoomOnWheel(const QWheelEvent& event) {
    if (!event.modifiers().testFlag(Qt::ControlModifier)) return false;
    // A touchpad sends a notch in many small parts.
    static int turned = 0;
    turned += event.angleDelta().y();
    const int notches = turned / QWheelEvent::DefaultDeltasPerStep;
    turned %= QWheelEvent::DefaultDeltasPerStep;
    if (notches != 0) Appearance::instance().setZoom(Appearance::instance().zoom() + notches);
    return true;
}

QFont Appearance::codeFont() const {
    QFont font = fixedFont();
    font.setPointSize(normalPointSize + zoom_);
    return font;
}

QFont Appearance::fixedFont() {
    // The family is chosen once, since asking for the system's font takes milliseconds. Without shaping, no family
    // turns `<=` and `->` into other signs.
    static const QString family = [] {
        for (const char* preferred : {"Hack", "DejaVu Sans Mono"}) {
            if (QFontDatabase::hasFamily(preferred)) return QString(preferred);
        }
        return QFontDatabase::systemFont(QFontDatabase::FixedFont).family();
    }();
    const QString& chosen = instance().editing_.fontFamily;
    QFont font(chosen.isEmpty() ? family : chosen);
    font.setStyleStrategy(QFont::PreferNoShaping);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

}  // namespace warpbench::gui
