#include "panels/editor/code_commands.hpp"
#include "panels/editor/code_editor.hpp"
#include "panels/editor/editor_pane.hpp"
#include "panels/listing/listing_guide.hpp"
#include "shell/menu_builder.hpp"
#include "shell/panels.hpp"

#include <QApplication>
#include <functional>

namespace warpbench::gui {
namespace {

/// Returns the guide of the listing that has the keyboard, or else of the one that is in front.
ListingGuide& currentGuide(MainWindow& window) {
    if (ListingPanel* focused = focusedListing(window)) return focused->guide();
    const Panels& panels = window.panels();
    ListingPanel* inFront = panels.sass->visibleRegion().isEmpty() ? panels.ptx : panels.sass;
    return inFront->guide();
}

/// Makes the command of a key that means one thing in the editor, and another in a listing.
std::function<void()> inEditorOrListing(MainWindow& window, std::function<void()> inEditor,
                                        void (ListingGuide::*inListing)()) {
    return [&window, inEditor = std::move(inEditor), inListing] {
        if (window.editorPane().isAncestorOf(window.focusWidget())) {
            inEditor();
        } else {
            (currentGuide(window).*inListing)();
        }
    };
}

/// A command with a check mark, whose state the window remembers.
struct RememberedSwitch {
    QString text;
    const char* keys = "";
    WindowSettings::Key setting;
    bool isOnAtFirst = false;
};

QAction* addRememberedSwitch(MenuBuilder& menu, WindowSettings& settings, const RememberedSwitch& option,
                             const std::function<void(bool)>& apply) {
    QAction* action = menu.add(option.text, option.keys, [&settings, setting = option.setting, apply](bool on) {
        settings.setValue(setting, on);
        apply(on);
    });
    const QVariant saved = settings.value(option.setting);
    action->setCheckable(true);
    action->setChecked(saved.isValid() ? saved.toBool() : option.isOnAtFirst);
    apply(action->isChecked());
    return action;
}

constexpr const char* liveRegistersSwitch = "liveRegistersSwitch";

/// Live registers are not counted while they are hidden, so this switches them on first.
void goToPeakOfLiveRegisters(MainWindow& window, ListingGuide::Direction direction) {
    if (!window.document().pressure.isEnabled()) window.findChild<QAction*>(liveRegistersSwitch)->trigger();
    window.panels().sass->goToPeak(direction);
}

void addReadingSwitches(MenuBuilder& menu, MainWindow& window) {
    using Setting = WindowSettings::Key;
    WindowSettings& settings = window.settings();
    LivePressure* pressure = &window.document().pressure;
    ListingPanel* sass = window.panels().sass;
    EditorPane* pane = &window.editorPane();

    QAction* liveRegisters = addRememberedSwitch(menu, settings,
                                                 {.text = MainWindow::tr("&Live registers"),
                                                  .keys = "Ctrl+Shift+R",
                                                  .setting = Setting::liveRegisters,
                                                  .isOnAtFirst = true},
                                                 [pressure](bool on) { pressure->setEnabled(on); });
    liveRegisters->setObjectName(liveRegistersSwitch);
    QAction* controlBits = addRememberedSwitch(
        menu, settings,
        {.text = MainWindow::tr("&Control bits"), .keys = "Ctrl+Shift+K", .setting = Setting::controlBits},
        [sass](bool on) { sass->showControlBits(on); });
    sass->addSwitch(controlBits);
    addRememberedSwitch(menu, settings,
                        {.text = MainWindow::tr("Lanes of the &selected access"),
                         .keys = "Ctrl+Shift+A",
                         .setting = Setting::lanes,
                         .isOnAtFirst = true},
                        [sass](bool on) { sass->accessPane()->setWanted(on); });
    addRememberedSwitch(menu, settings,
                        {.text = MainWindow::tr("Figures in the editor's &margin"),
                         .setting = Setting::costMargin,
                         .isOnAtFirst = true},
                        [pane](bool on) { pane->showCostMargin(on); });
    addRememberedSwitch(
        menu, settings, {.text = MainWindow::tr("W&rap long lines"), .keys = "Alt+Z", .setting = Setting::wrapLines},
        [pane](bool on) { pane->editor().setWrapMode(on ? QsciScintilla::WrapWord : QsciScintilla::WrapNone); });
}

}  // namespace

ListingPanel* focusedListing(MainWindow& window) {
    for (ListingPanel* panel : {window.panels().sass, window.panels().ptx}) {
        if (panel->isAncestorOf(QApplication::focusWidget())) return panel;
    }
    return nullptr;
}

void addReadMenu(MainWindow& window) {
    MenuBuilder menu(window, MainWindow::tr("&Read"));
    menu.add(MainWindow::tr("Next &finding"), "F9", [&window] { window.panels().findings->goToNext(); });
    menu.add(MainWindow::tr("Next &peak of live registers"), "F7",
             [&window] { goToPeakOfLiveRegisters(window, ListingGuide::Direction::next); });
    menu.add(MainWindow::tr("Pre&vious peak"), "Shift+F7",
             [&window] { goToPeakOfLiveRegisters(window, ListingGuide::Direction::previous); });

    menu.addSeparator();
    EditorPane* pane = &window.editorPane();
    Navigator* navigator = &window.document().navigator;
    menu.add(MainWindow::tr("Follow the &branch"), "F12",
             inEditorOrListing(window, [pane] { pane->follow(); }, &ListingGuide::followBranch));
    menu.add(MainWindow::tr("Go to what the instruction &waits for"), "Shift+F12",
             inEditorOrListing(window, [pane] { pane->commands().findReferences(); }, &ListingGuide::followWait));
    menu.add(MainWindow::tr("B&ack"), "Alt+Left",
             inEditorOrListing(window, [navigator] { navigator->goBack(); }, &ListingGuide::goBack));
    menu.add(MainWindow::tr("F&orward"), "Alt+Right",
             inEditorOrListing(window, [navigator] { navigator->goForward(); }, &ListingGuide::goForward));

    menu.addSeparator();
    addReadingSwitches(menu, window);
}

}  // namespace warpbench::gui
