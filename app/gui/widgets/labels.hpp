#pragma once

#include <QLabel>
#include <cstdint>

class QToolButton;

namespace warpbench::gui {

enum class Tone : std::uint8_t { normal, muted, faint, bright, change, warning, error, accent };

/// Plain text in one of the theme's tones.
class Label : public QLabel {
public:
    explicit Label(Tone tone = Tone::normal, const QString& text = {});

    void setTone(Tone tone);
    /// Scales the font.
    void emphasize(double scale, QFont::Weight weight);
};

/// A label of one line that is cut with an ellipsis when room is short, and then shows its whole text as a tooltip.
class ElidedLabel : public Label {
public:
    using Label::Label;

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

/// Makes a flat button with an icon. `name` is its tooltip and its accessible name.
QToolButton* iconButton(const QString& iconName, const QString& name);

QToolButton* buttonShownWhileEnabled(QAction* action);

}  // namespace warpbench::gui
