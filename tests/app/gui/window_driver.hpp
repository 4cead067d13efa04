#pragma once

#include "harness/sandbox.hpp"
#include "panels/editor/editor_pane.hpp"
#include "shell/main_window.hpp"
#include "shell/panels.hpp"
#include "widgets/strings.hpp"

#include <QMessageBox>
#include <QTest>

inline void PrintTo(const QString& text, std::ostream* out) {
    *out << '"' << text.toStdString() << '"';
}

namespace warpbench::test {

using namespace gui;

/// The real window, driven with key and mouse events, on the real compiler.
class WindowDriver {
protected:
    WindowDriver();

    /// Shows a window on `path`, or as on a first start, and waits for its build.
    void launch(const fs::path& path = {});
    /// Until no build, disassembly or run is under way.
    void settle();
    static void waitUntil(const std::function<bool()>& condition);

    Document& document() { return window->document(); }
    CodeEditor& editor() { return window->editorPane().editor(); }
    Panels& panels() { return window->panels(); }
    std::string text() { return std::string(editor().contents()); }

    /// These go to the widget that has the keyboard.
    static void type(const QString& keys);
    static void press(const char* shortcut);
    /// Puts the cursor at the end of the line that holds `part`.
    void goToEndOf(std::string_view part);
    /// Puts the cursor where `part` starts.
    void goInto(std::string_view part);
    /// The names in the editor's list of completions, if that is shown.
    std::vector<std::string> completions();

    /// The window, or the dialog that blocks it.
    QWidget& reachable();
    /// The text of the label with that object name.
    std::string label(const char* name);
    bool showsLabel(const QString& part);
    template <class Widget>
    Widget& named(const QString& accessibleName) {
        for (Widget* widget : reachable().findChildren<Widget*>()) {
            if (widget->accessibleName() == accessibleName && widget->isVisible()) return *widget;
        }
        throw std::runtime_error("nothing visible is called " + accessibleName.toStdString());
    }
    void pick(const QString& picker, const QString& item);
    void clickButton(const QString& caption);
    bool hasButton(const QString& caption);
    /// Runs `action`, which must open a message box, and presses one of its buttons. Returns the box's text.
    static std::string answer(QMessageBox::StandardButton button, const std::function<void()>& action);
    /// Runs `action`, which must open a dialog, and enters `keys` there.
    static void fillIn(const QString& keys, const std::function<void()>& action);

    /// clangd would add a second or more to every test, so only its own tests have it.
    bool usesClangd = false;
    /// Only the tests that look at live registers count them, because that starts nvdisasm again after each build.
    bool countsLiveRegisters = false;
    std::unique_ptr<MainWindow> window;
};

/// The driver comes second, so that the window goes before its sandbox.
template <class Base>
class WindowIn : public Base, public WindowDriver {};
using Window = WindowIn<Sandbox>;

}  // namespace warpbench::test
