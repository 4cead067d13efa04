#pragma once

#include "analysis/opcode_table.hpp"
#include "language/indentation.hpp"
#include "model/diagnostic.hpp"
#include "parse/listing/tokens.hpp"

#include <QColor>
#include <QFont>
#include <QObject>

class QWheelEvent;

namespace warpbench::gui {

/// The colours of resources/themes/NAME.json.
struct Theme {
    QColor window, base, raised, border;
    QColor text, bright, muted, faint;
    QColor accent, onAccent, change, error, warning;
    QColor band;  ///< It lies behind the source line and the listing rows that belong together.
    QColor selection, match;
    QColor keyword, type, builtin, opcode, modifier, reg, predicate, number, string, comment, label;

    std::array<QColor, instruction_class_count> classes{};

    QColor color(InstructionClass kind) const { return classes.at(static_cast<std::size_t>(kind)); }
    QColor color(TokenRole role) const;
    QColor color(Severity severity) const;
};

/// How the user likes code to be shown and typed.
struct Editing {
    QString fontFamily{};       ///< An empty one, or one that is not installed, means the usual one.
    Indentation indentation{};  ///< It applies to a file that has no indentation of its own yet.
    bool closesBrackets = true;

    bool operator==(const Editing&) const = default;
};

/// The theme and the looks of code, which the whole application shares.
class Appearance : public QObject {
    Q_OBJECT

public:
    static constexpr int normalPointSize = 10;
    static constexpr int leastZoom = -4;
    static constexpr int mostZoom = 20;

    static Appearance& instance();

    /// The name is "dark" or "light". Any other means "dark".
    void setTheme(const QString& name);
    const QString& themeName() const { return themeName_; }
    const Theme& theme() const { return theme_; }

    /// The zoom is in points above the normal size.
    void setZoom(int zoom);
    int zoom() const { return zoom_; }
    void setEditing(Editing editing);
    const Editing& editing() const { return editing_; }
    QFont codeFont() const;
    /// Returns the font of code for fields and tables, which do not zoom.
    static QFont fixedFont();

signals:
    void changed();

private:
    QString themeName_;
    Theme theme_;
    int zoom_ = 0;
    Editing editing_;
};

inline QColor withAlpha(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

/// Zooms if Ctrl is held, and returns whether Ctrl was held.
bool zoomOnWheel(const QWheelEvent& event);

inline const Theme& theme() {
    return Appearance::instance().theme();
}

}  // namespace warpbench::gui
