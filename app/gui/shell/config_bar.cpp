#include "shell/config_bar.hpp"

#include "document/config_choice.hpp"
#include "report/build/text_report.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QStylePainter>
#include <QToolButton>
#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr int widestPicker = 360;

/// An item with no text is a separator.
struct PickerItem {
    QString text;
    QString key;
    QString tooltip{};
};

/// A picker for long texts. It takes a share of the bar's spare room, and shows with an ellipsis where it cuts a text.
class WidePicker : public QComboBox {
public:
    WidePicker() {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        setMaximumWidth(widestPicker);
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        if (currentIndex() < 0) {
            QComboBox::paintEvent(event);
            return;
        }
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, field.width() - 2);
        QStylePainter painter(this);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

QComboBox* makeBarPicker(const QString& name, int characters, QComboBox* picker = new QComboBox) {
    picker->setAccessibleName(name);
    picker->setToolTip(name);
    picker->setMaxVisibleItems(25);
    picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    picker->setMinimumContentsLength(characters);
    // Qt adds the width of an icon to the minimum length, though these items have no icons.
    picker->setIconSize({0, 0});
    return picker;
}

bool pickerHolds(const QComboBox& picker, const QList<PickerItem>& items) {
    if (picker.count() != items.size()) return false;
    for (int i = 0; i < picker.count(); ++i) {
        if (picker.itemText(i) != items[i].text || picker.itemData(i).toString() != items[i].key) return false;
    }
    return true;
}

void refillPicker(QComboBox& picker, const QList<PickerItem>& items) {
    picker.clear();
    for (const PickerItem& item : items) {
        if (item.text.isEmpty()) {
            picker.insertSeparator(picker.count());
            continue;
        }
        picker.addItem(item.text, item.key);
        picker.setItemData(picker.count() - 1, plainTooltip(item.tooltip), Qt::ToolTipRole);
    }
    picker.view()->setMinimumWidth(std::min(700, picker.view()->sizeHintForColumn(0) + 24));
}

/// Leaves the items alone when they are the same, so that a rebuild does not disturb an open list.
void setPickerItems(QComboBox& picker, const QList<PickerItem>& items, const QString& currentKey) {
    if (!pickerHolds(picker, items)) refillPicker(picker, items);
    const int index = picker.findData(currentKey);
    if (index != picker.currentIndex()) picker.setCurrentIndex(index);
}

QString configOptionsText(const ConfigSpec& config) {
    return toQt(options_text(config.flags, config.defines));
}

}  // namespace

ConfigBar::ConfigBar(const Sources& sources)
    : QToolBar(tr("Config")),
      source_(sources.source),
      machine_(sources.machine),
      config_(sources.config),
      toolkitPicker_(makeBarPicker(tr("Toolkit"), 9)),
      targetPicker_(makeBarPicker(tr("Target"), 7)),
      projectConfigPicker_(makeBarPicker(tr("Config of the project file"), 9)),
      entryPicker_(makeBarPicker(tr("Entry of the compile database"), 9, new WidePicker)),
      flags_(new QLineEdit) {
    setObjectName("configBar");
    setMovable(false);
    setIconSize({16, 16});
    toolkitPicker_->setPlaceholderText(tr("No toolkit"));
    flags_->setMinimumWidth(fontMetrics().averageCharWidth() * 16);
    flags_->setAccessibleName(tr("Flags"));
    flags_->setToolTip(
        tr("More nvcc flags, or a whole nvcc command (Ctrl+L). Relative paths start at the source's folder."));
    flags_->setFont(Appearance::fixedFont());

    origin_ = flags_->addAction(icon(Severity::note), QLineEdit::TrailingPosition);
    origin_->setToolTip(tr("Where the flags come from, and which were left out"));
    origin_->setVisible(false);
    connect(origin_, &QAction::triggered, this, &ConfigBar::flagDetailsRequested);

    connect(toolkitPicker_, &QComboBox::activated, this, &ConfigBar::takeToolkit);
    connect(targetPicker_, &QComboBox::textActivated, this,
            [this](const QString& name) { config_.setTarget(Target::parse(name.toStdString()).value()); });
    connect(projectConfigPicker_, &QComboBox::activated, this,
            [this] { config_.setProjectConfig(projectConfigPicker_->currentData().toString().toStdString()); });
    connect(entryPicker_, &QComboBox::activated, this,
            [this](int index) { config_.setDatabaseEntry(static_cast<std::size_t>(index)); });
    connect(flags_, &QLineEdit::textEdited, &config_, &ConfigChoice::setFlags);
    connect(&config_, &ConfigChoice::changed, this, &ConfigBar::showConfig);
}

void ConfigBar::addConfigControls() {
    addWidget(toolkitPicker_);
    addWidget(targetPicker_);
    projectConfigSlot_ = addWidget(projectConfigPicker_);
    entrySlot_ = addWidget(entryPicker_);
    entrySlot_->setVisible(false);
    addWidget(flags_);
}

QToolButton* ConfigBar::addButton(QAction* action, Yield yield, Qt::ToolButtonStyle style) {
    // The button is a widget of its own, because hiding the action would hide it in the menus too.
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setIconSize(iconSize());
    button->setFocusPolicy(Qt::NoFocus);
    button->setToolButtonStyle(style);
    buttons_.push_back({button, addWidget(button), yield, style});
    return button;
}

void ConfigBar::resizeEvent(QResizeEvent* event) {
    const int characters = width() / fontMetrics().averageCharWidth();
    for (const Button& button : buttons_) {
        button.widget->setToolButtonStyle(characters < 135 ? Qt::ToolButtonIconOnly : button.style);
        button.slot->setVisible(button.yield != Yield::hides || characters >= 112);
    }
    QToolBar::resizeEvent(event);
}

void ConfigBar::focusFlags() {
    flags_->setFocus();
    flags_->selectAll();
}

void ConfigBar::takeToolkit() {
    const QString key = toolkitPicker_->currentData().toString();
    if (key.startsWith('/')) {
        config_.setToolkit(toPath(key));
        return;
    }
    // The item is no toolkit's folder, so the picker goes back to the toolkit in use.
    showToolkits();
    emit manageToolkitsRequested();
}

void ConfigBar::showConfig() {
    showToolkits();
    showTargets();
    showProjectConfigs();
    showDatabaseEntries();

    const bool isSource = source_.snapshot().traits().is_source;
    toolkitPicker_->setEnabled(isSource);
    flags_->setEnabled(isSource);
    origin_->setVisible(!config_.notes().empty());
    if (flags_->text() != config_.flags()) flags_->setText(config_.flags());
}

void ConfigBar::showToolkits() {
    const ToolkitSet* set = machine_.toolkits();
    if (set == nullptr) return;
    QList<PickerItem> items;
    for (const auto& toolkit : set->toolkits) {
        QString text = tr("CUDA %1").arg(toQt(toolkit.version));
        if (!toolkit.warnings.empty()) text += tr(" (mixed)");
        if (std::ranges::count(set->toolkits, toolkit.version, &Toolkit::version) > 1)
            text += "  " + pathText(toolkit.root);
        items.append({text, pathText(toolkit.root), pathText(toolkit.root)});
    }

    QString key;
    if (const auto current = config_.toolkit()) {
        key = pathText(current->root);
    } else if (const auto spec = config_.spec(); spec && !spec->toolkit.empty()) {
        // The project file may name a toolkit that is missing, or a folder outside the usual places.
        key = toQt(spec->toolkit);
        items.append({key, key});
    }
    items.append({tr("Manage toolkits\u2026"), "manage"});
    setPickerItems(*toolkitPicker_, items, key);
}

void ConfigBar::showTargets() {
    const Target current = config_.target();
    const auto offered = config_.offeredTargets();
    std::vector<Target> others = offered;
    if (source_.snapshot().traits().is_source) others = config_.toolkit().value_or(Toolkit{}).targets;
    if (std::ranges::count(others, current) == 0) others.push_back(current);
    QList<PickerItem> items;
    for (const Target& target : offered) {
        std::erase(others, target);
        items.append({toQt(target.name()), toQt(target.name()), tr("A target that this file is set up for")});
    }
    if (!offered.empty() && !others.empty()) items.append(PickerItem{});
    for (const Target& target : others) items.append({toQt(target.name()), toQt(target.name())});
    setPickerItems(*targetPicker_, items, toQt(current.name()));
}

void ConfigBar::showProjectConfigs() {
    const Project& project = source_.project();
    QList<PickerItem> items{{tr("default"), "", configOptionsText(project.config("").value())}};
    for (const auto& config : project.configs) {
        if (config.name != "default") items.append({toQt(config.name), toQt(config.name), configOptionsText(config)});
    }
    setPickerItems(*projectConfigPicker_, items, toQt(config_.projectConfig()));
    projectConfigSlot_->setVisible(!project.configs.empty());
    flags_->setPlaceholderText(flagsPlaceholder());
}

void ConfigBar::showDatabaseEntries() {
    QList<PickerItem> items;
    for (const DatabaseEntry& entry : source_.project().imported.entries) {
        const QString number = QString::number(items.size() + 1);
        items.append({number + ": " + toQt(entry.distinction), number, configOptionsText(entry.config)});
    }
    setPickerItems(*entryPicker_, items, QString::number(config_.merged().entry + 1));
    entryPicker_->setToolTip(plainTooltip(entryPicker_->accessibleName() + '\n' + entryPicker_->currentText()));
    // Short entries leave the spare room to the flags.
    const int needed = std::max(entryPicker_->sizeHint().width(), entryPicker_->view()->minimumWidth() + 12);
    entryPicker_->setMaximumWidth(std::min(needed, widestPicker));
    entrySlot_->setVisible(items.size() > 1);
}

QString ConfigBar::flagsPlaceholder() const {
    const Project& project = source_.project();
    if (!project.imported.file.empty()) {
        const fs::path& database = project.imported.database;
        return tr("more flags, after those in %1")
            .arg(pathText(database.parent_path().filename() / database.filename()));
    }
    const QString given = configOptionsText(project.config(config_.projectConfig()).value_or(ConfigSpec{}));
    return given.isEmpty() ? tr("nvcc flags") : tr("more flags, after the config's %1").arg(given);
}

}  // namespace warpbench::gui
