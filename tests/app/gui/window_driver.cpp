#include "app/gui/window_driver.hpp"

#include "panels/editor/completion_list.hpp"
#include "shell/includer_finder.hpp"
#include "shell/source_memory.hpp"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <algorithm>
#include <array>

namespace warpbench::test {
namespace {

QAbstractButton* findButton(const QWidget& window, const QString& caption) {
    for (auto* button : window.findChildren<QAbstractButton*>()) {
        if (button->text() == caption && button->isVisible()) return button;
    }
    return nullptr;
}

void whileModal(const std::function<void(QWidget*)>& respond, const std::function<void()>& action) {
    bool opened = false;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [&] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (dialog == nullptr || !dialog->isActiveWindow()) return;
        poll.stop();
        opened = true;
        respond(dialog);
    });
    poll.start(5);
    QWidget* before = QApplication::activeWindow();
    action();
    // Some dialogs open only when work in the background has ended.
    EXPECT_TRUE(QTest::qWaitFor([&opened] { return opened; }, 60'000)) << "no dialog opened";
    // With no window manager, nothing gives the keyboard back.
    if (before != nullptr && before->isVisible()) {
        before->activateWindow();
        std::ignore = QTest::qWaitForWindowActive(before);
    }
}

}  // namespace

WindowDriver::WindowDriver() {
    if (qApp != nullptr) return;
    static std::string name = "warpbench-gui-tests";
    static std::array<char*, 2> argv{name.data(), nullptr};
    static int argc = 1;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
        // Any other warning of Qt's is a mistake of ours.
        if (!message.startsWith("This plugin does not support") && !message.contains("locale"))
            ADD_FAILURE() << message.toStdString();
    });
    // Never destroyed: that would come after the statics that it needs.
    static auto* const application = new QApplication(argc, argv.data());
    application->setQuitOnLastWindowClosed(false);
}

void WindowDriver::launch(const fs::path& path) {
    window.reset();
    window = std::make_unique<MainWindow>();
    if (!usesClangd) document().clangd.setEnabled(false);
    if (!countsLiveRegisters) document().pressure.setEnabled(false);
    window->start(pathText(path));
    window->setWindowState(Qt::WindowNoState);
    window->resize(1366, 740);
    // The first layout was made for the offscreen platform's small screen.
    if (window->settings().value(WindowSettings::Key::docks).isNull()) panels().resetLayout();
    window->show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    settle();
}

void WindowDriver::waitUntil(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, 120'000)) throw std::runtime_error("the window never got there");
}

void WindowDriver::settle() {
    const auto underWay = [this]() -> std::string {
        const Document& d = document();
        for (const auto& [busy, what] : {std::pair{!d.machine.gpu(), "finding a GPU"},
                                         {d.builds.isBuilding(), "building"},
                                         {window->includerFinder().isSearching(), "finding an includer"},
                                         {usesClangd && d.clangd.isBusy(), "asking clangd"},
                                         {d.builds.shown() && window->memory().isRestoring(), "restoring a baseline"},
                                         {d.inspections.isDisassembling(), "disassembling"},
                                         {d.timing.isRunning(), "timing"},
                                         {d.pressure.isCounting(), "counting"},
                                         {d.trace.isTracing(), "tracing"},
                                         {d.comparison.isComparing(), "comparing"},
                                         {d.comparison.isFindingCauses(), "finding causes"},
                                         {panels().compare->diffPage().isAligning(), "aligning"},
                                         {d.profile.isRunning() || d.profile.isLooking(), "profiling"}}) {
            if (busy) return what;
        }
        return {};
    };
    if (!QTest::qWaitFor([&underWay] { return underWay().empty(); }, 120'000))
        throw std::runtime_error("the window is still " + underWay());
}

void WindowDriver::type(const QString& keys) {
    for (const QChar key : keys) {
        if (key == '\n') {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        } else {
            QTest::keyClicks(QApplication::focusWidget(), key);
        }
    }
}

void WindowDriver::press(const char* shortcut) {
    QWidget* focused = QApplication::focusWidget();
    const QKeyCombination keys = QKeySequence(shortcut)[0];
    QTest::keyClick(focused != nullptr ? focused : QApplication::activeWindow(), keys.key(), keys.keyboardModifiers());
}

void WindowDriver::goToEndOf(std::string_view part) {
    ASSERT_TRUE(contains(text(), part)) << part;
    editor().setFocus();
    editor().goTo(static_cast<int>(split(before(text(), part), '\n').size()));
    press("End");
    // Scintilla reports the cursor when it next paints.
    waitUntil([this] { return document().navigator.linkedLine() == editor().currentLine(); });
}

void WindowDriver::goInto(std::string_view part) {
    ASSERT_TRUE(contains(text(), part)) << part;
    const TextPosition start = editor().positionOf(static_cast<long>(text().find(part)));
    editor().setFocus();
    editor().goTo(start.line, start.column + 1);
    editor().viewport()->repaint();
}

std::vector<std::string> WindowDriver::completions() {
    std::vector<std::string> names;
    const CompletionList& list = window->editorPane().completer().list();
    for (const Completion& item : list.items()) {
        if (list.isVisible()) names.push_back(item.name);
    }
    return names;
}

bool WindowDriver::showsLabel(const QString& part) {
    QApplication::processEvents();
    return std::ranges::any_of(window->findChildren<QLabel*>(), [&part](const QLabel* each) {
        return each->isVisible() && each->text().contains(part);
    });
}

QWidget& WindowDriver::reachable() {
    QWidget* dialog = QApplication::activeModalWidget();
    return dialog != nullptr ? *dialog : *window;
}

std::string WindowDriver::label(const char* name) {
    return window->findChild<QLabel*>(name)->text().toStdString();
}

void WindowDriver::pick(const QString& picker, const QString& item) {
    auto& box = named<QComboBox>(picker);
    const int index = box.findText(item);
    ASSERT_GE(index, 0) << item.toStdString();
    box.showPopup();
    QWidget* popup = QApplication::activePopupWidget();
    auto* list = popup->findChild<QAbstractItemView*>();
    list->setCurrentIndex(list->model()->index(index, 0));
    QTest::keyClick(popup->focusWidget() != nullptr ? popup->focusWidget() : list, Qt::Key_Return);
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

void WindowDriver::clickButton(const QString& caption) {
    waitUntil([&] { return hasButton(caption); });
    QTest::mouseClick(findButton(reachable(), caption), Qt::LeftButton);
}

bool WindowDriver::hasButton(const QString& caption) {
    QApplication::processEvents();
    return findButton(reachable(), caption) != nullptr;
}

std::string WindowDriver::answer(QMessageBox::StandardButton button, const std::function<void()>& action) {
    std::string question;
    whileModal(
        [&](QWidget* dialog) {
            auto* box = qobject_cast<QMessageBox*>(dialog);
            question = box->text().toStdString();
            box->button(button)->click();
        },
        action);
    return question;
}

void WindowDriver::fillIn(const QString& keys, const std::function<void()>& action) {
    whileModal(
        [&](QWidget* dialog) {
            QWidget* field = dialog->focusWidget();
            QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
            QTest::keyClicks(field, keys);
            QTest::keyClick(field, Qt::Key_Return);
        },
        action);
}

}  // namespace warpbench::test
