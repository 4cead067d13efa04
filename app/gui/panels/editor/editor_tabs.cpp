#include "panels/editor/editor_tabs.hpp"

#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "live/live_build.hpp"
#include "widgets/icons.hpp"
#include "widgets/labels.hpp"
#include "widgets/strings.hpp"

#include <QHBoxLayout>
#include <QMenu>
#include <QTabBar>
#include <QToolButton>
#include <algorithm>

namespace warpbench::gui {
namespace {

QString tabRemark(const SourceFile& source, std::size_t tab) {
    const Tab& file = source.tabs()[tab];
    if (file.source && file.source->isBinary) return {};
    if (tab == source.compiledTab()) return EditorTabs::tr("\nThis is the file that is compiled.");
    if (file.source) return EditorTabs::tr("\nIt is compiled when you choose its tab.");
    if (file.isReadOnly) return EditorTabs::tr("\nThis file is open read-only.");
    return EditorTabs::tr("\nIt is compiled as a part of %1.").arg(pathText(file.owner.filename()));
}

/// Returns a tab's file name, with its folder in front if another open file has the same name.
QString tabTitle(const std::vector<Tab>& tabs, const Tab& tab) {
    const auto nameOf = [](const Tab& each) { return each.path.filename(); };
    const bool hasNamesake = std::ranges::count(tabs, nameOf(tab), nameOf) > 1;
    const QString name = pathText(hasNamesake ? tab.path.parent_path().filename() / nameOf(tab) : nameOf(tab));
    return menuText(tab.hasUnsavedChanges() ? name + QStringLiteral(" \u2022") : name);
}

}  // namespace

EditorTabs::EditorTabs(SourceFile& source, Navigator& navigator, const LiveBuild& builds)
    : source_(source),
      navigator_(navigator),
      builds_(builds),
      bar_(new QTabBar),
      headers_(new QToolButton),
      outline_(new QToolButton) {
    setObjectName("panelHeader");
    bar_->setAccessibleName(tr("Open files"));
    bar_->setIconSize({10, 10});
    bar_->setExpanding(false);
    bar_->setElideMode(Qt::ElideNone);
    bar_->setFocusPolicy(Qt::NoFocus);
    bar_->setContextMenuPolicy(Qt::CustomContextMenu);
    headers_->setText(tr("Headers \u25BE"));
    headers_->setAccessibleName(tr("Headers"));
    headers_->setToolTip(tr("Open a header that this build includes (Ctrl+Shift+O)"));
    headers_->setPopupMode(QToolButton::InstantPopup);
    headers_->setMenu(new QMenu(this));
    outline_->setText(tr("Outline \u25BE"));
    outline_->setAccessibleName(tr("Outline"));
    outline_->setToolTip(tr("Go to a declaration in this file (Ctrl+Alt+O)"));
    outline_->setFocusPolicy(Qt::NoFocus);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 6, 1);
    row->addWidget(bar_, 1);
    row->addWidget(headers_);
    row->addWidget(outline_);

    connect(bar_, &QTabBar::currentChanged, this, [this](int tab) { source_.choose(static_cast<std::size_t>(tab)); });
    // A panel may have shown a source without compiling it, so a click on the current tab must choose it too.
    connect(bar_, &QTabBar::tabBarClicked, this, [this](int tab) {
        if (tab == bar_->currentIndex()) source_.choose(static_cast<std::size_t>(tab));
    });
    connect(outline_, &QToolButton::clicked, this, &EditorTabs::outlineRequested);
    connect(bar_, &QWidget::customContextMenuRequested, this, &EditorTabs::showTabMenu);
    connect(headers_->menu(), &QMenu::aboutToShow, this, &EditorTabs::fillHeaderMenu);
    connect(&source_, &SourceFile::stateChanged, this, &EditorTabs::refresh);
    connect(&builds_, &LiveBuild::finished, this, [this] {
        const auto& build = builds_.latest();
        headers_->setVisible(build && !build->header_texts.empty());
    });
}

void EditorTabs::openHeaderMenu() {
    if (headers_->isVisible()) headers_->showMenu();
}

QWidget& EditorTabs::outlineButton() const {
    return *outline_;
}

void EditorTabs::refresh() {
    const QSignalBlocker quiet(bar_);
    const auto count = static_cast<int>(source_.tabs().size());
    while (bar_->count() > count) bar_->removeTab(bar_->count() - 1);
    while (bar_->count() < count) {
        const auto tab = static_cast<std::size_t>(bar_->addTab({}));
        auto* close = iconButton("close", tr("Close this file"));
        close->setObjectName("closeTab");
        close->setIconSize({12, 12});
        close->setFocusPolicy(Qt::NoFocus);
        // This is queued, since closing deletes a button.
        connect(close, &QToolButton::clicked, this, [this, tab] { emit closeRequested(tab); }, Qt::QueuedConnection);
        bar_->setTabButton(static_cast<int>(tab), QTabBar::RightSide, close);
    }
    for (std::size_t tab = 0; const Tab& file : source_.tabs()) {
        const auto index = static_cast<int>(tab);
        // The compiled file's tab is marked only when several files are open.
        const bool isMarked = tab == source_.compiledTab() && count > 1;
        const bool hasMark = !bar_->tabIcon(index).isNull();
        if (isMarked != hasMark) bar_->setTabIcon(index, isMarked ? icon("run", &Theme::accent) : QIcon());
        bar_->setTabText(index, tabTitle(source_.tabs(), file));
        bar_->setTabToolTip(index, plainTooltip(pathText(file.path) + tabRemark(source_, tab)));
        ++tab;
    }
    outline_->setVisible(source_.snapshot().traits().is_cuda);
    bar_->setCurrentIndex(static_cast<int>(source_.activeTab()));
}

void EditorTabs::fillHeaderMenu() {
    QMenu* menu = headers_->menu();
    menu->clear();
    const auto& build = builds_.latest();
    if (!build) return;
    // Hundreds of headers do not fit in one menu, so then each folder gets its own.
    constexpr std::size_t mostInOneMenu = 25;
    std::map<fs::path, QMenu*> folders;
    for (const auto& [path, text] : build->header_texts) {
        fs::path shown = path.lexically_relative(build->snapshot.path.parent_path());
        QMenu* parent = menu;
        if (build->header_texts.size() > mostInOneMenu && shown.has_parent_path()) {
            QMenu*& folder = folders[shown.parent_path()];
            if (folder == nullptr) folder = menu->addMenu(menuText(pathText(shown.parent_path())));
            parent = folder;
            shown = shown.filename();
        }
        parent->addAction(menuText(pathText(shown)), this, [this, file = path] { navigator_.openHeader(file); });
    }
}

void EditorTabs::showTabMenu(const QPoint& at) {
    if (bar_->tabAt(at) < 0) return;
    const auto tab = static_cast<std::size_t>(bar_->tabAt(at));
    QMenu menu(this);
    if (tab != source_.compiledTab())
        menu.addAction(tr("Compile this file instead"), this, [this, tab] { source_.compileAlone(tab); });
    menu.addAction(tr("Close"), this, [this, tab] { emit closeRequested(tab); });
    menu.exec(bar_->mapToGlobal(at));
}

}  // namespace warpbench::gui
