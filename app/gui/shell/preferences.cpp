#include "shell/preferences.hpp"

#include "live/live_clangd.hpp"
#include "shell/window_settings.hpp"
#include "widgets/labels.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFontComboBox>
#include <QFormLayout>
#include <QSpinBox>
#include <algorithm>

namespace warpbench::gui {
namespace {

using Preference = WindowSettings::Key;

constexpr int widestTab = 8;

bool isOnUnlessStored(const WindowSettings& settings, Preference key) {
    const QVariant stored = settings.value(key);
    return !stored.isValid() || stored.toBool();
}

QSpinBox* makeNumberBox(int least, int most, int value) {
    auto* box = new QSpinBox;
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    return box;
}

QComboBox* makeEitherBox(const QString& first, const QString& second, bool isSecond) {
    auto* box = new QComboBox;
    box->addItems({first, second});
    box->setCurrentIndex(isSecond ? 1 : 0);
    return box;
}

QString clangdStateText(const LiveClangd& clangd) {
    if (clangd.problem()) return sentence(clangd.problem()->message) + '.';
    if (clangd.version().isEmpty()) return PreferencesDialog::tr("clangd starts once a CUDA source has been built.");
    return PreferencesDialog::tr("clangd %1 is running.").arg(clangd.version());
}

}  // namespace

void applyLooks(const WindowSettings& settings) {
    Appearance& appearance = Appearance::instance();
    appearance.setTheme(settings.value(Preference::theme).toString());
    appearance.setZoom(settings.value(Preference::zoom).toInt());
    const int width = settings.value(Preference::tabWidth).toInt();
    appearance.setEditing({.fontFamily = settings.value(Preference::font).toString(),
                           .indentation = {settings.value(Preference::indentWithTabs).toBool(),
                                           width > 0 ? std::min(width, widestTab) : Indentation().width},
                           .closesBrackets = isOnUnlessStored(settings, Preference::closeBrackets)});
}

bool usesClangd(const WindowSettings& settings) {
    return isOnUnlessStored(settings, Preference::clangd);
}

PreferencesDialog::PreferencesDialog(WindowSettings& settings, LiveClangd& clangd, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Preferences"));
    const Appearance& appearance = Appearance::instance();
    const Indentation indentation = appearance.editing().indentation;
    QComboBox* theme = makeEitherBox(tr("Dark"), tr("Light"), appearance.themeName() == "light");
    auto* font = new QFontComboBox;
    font->setFontFilters(QFontComboBox::MonospacedFonts);
    font->setEditable(false);
    font->setCurrentFont(appearance.codeFont());
    QSpinBox* size =
        makeNumberBox(Appearance::normalPointSize + Appearance::leastZoom,
                      Appearance::normalPointSize + Appearance::mostZoom, appearance.codeFont().pointSize());
    QComboBox* tabs = makeEitherBox(tr("Spaces"), tr("Tabs"), indentation.uses_tabs);
    QSpinBox* width = makeNumberBox(1, widestTab, indentation.width);
    auto* brackets = new QCheckBox(tr("Close &brackets and quotes"));
    brackets->setChecked(appearance.editing().closesBrackets);
    auto* useClangd = new QCheckBox(tr("Understand the code with &clangd"));
    useClangd->setChecked(usesClangd(settings));
    auto* state = new Label(Tone::muted, clangdStateText(clangd));
    state->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);

    auto* form = new QFormLayout(this);
    const auto addRow = [form](const QString& label, QWidget* field) {
        field->setAccessibleName(QString(label).remove('&'));
        form->addRow(label, field);
    };
    addRow(tr("&Theme"), theme);
    addRow(tr("Code &font"), font);
    addRow(tr("&Size in points"), size);
    addRow(tr("&Indent with"), tabs);
    addRow(tr("Tab &width"), width);
    form->addRow(QString(), new Label(Tone::muted, tr("A file that is already indented keeps its own style.")));
    form->addRow(QString(), brackets);
    form->addRow(QString(), useClangd);
    form->addRow(QString(), state);
    form->addRow(buttons);

    const auto store = [&settings](Preference key, const QVariant& value) {
        // The menus and the wheel change the theme and the zoom without storing them. They are stored now, or
        // `applyLooks` would undo those changes.
        settings.setValue(Preference::theme, Appearance::instance().themeName());
        settings.setValue(Preference::zoom, Appearance::instance().zoom());
        settings.setValue(key, value);
        applyLooks(settings);
    };
    connect(theme, &QComboBox::activated, this,
            [store](int row) { store(Preference::theme, row == 1 ? "light" : "dark"); });
    connect(font, &QComboBox::textActivated, this, [store](const QString& name) { store(Preference::font, name); });
    connect(size, &QSpinBox::valueChanged, this,
            [store](int points) { store(Preference::zoom, points - Appearance::normalPointSize); });
    connect(tabs, &QComboBox::activated, this, [store](int row) { store(Preference::indentWithTabs, row == 1); });
    connect(width, &QSpinBox::valueChanged, this, [store](int columns) { store(Preference::tabWidth, columns); });
    connect(brackets, &QCheckBox::toggled, this, [store](bool on) { store(Preference::closeBrackets, on); });
    connect(useClangd, &QCheckBox::toggled, this, [store, &clangd](bool on) {
        store(Preference::clangd, on);
        clangd.setEnabled(on);
    });
    connect(&clangd, &LiveClangd::stateChanged, state, [state, &clangd] { state->setText(clangdStateText(clangd)); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

}  // namespace warpbench::gui
