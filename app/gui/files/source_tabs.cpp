#include "files/source_file.hpp"
#include "project/source.hpp"

#include <algorithm>
#include <set>

namespace warpbench::gui {

void SourceFile::openNew() {
    const auto isTaken = [this](const fs::path& path) {
        const auto tab = tabOf(path);
        return tab && tabs_[*tab].hasUnsavedChanges();
    };
    fs::path path = untitledPath("untitled");
    for (int number = 2; isTaken(path); ++number) path = untitledPath(QStringLiteral("untitled-%1").arg(number));
    openTab(newTab(path));
}

void SourceFile::openExample(const QString& name) {
    openTab(exampleTab(name));
}

Result<> SourceFile::open(const fs::path& path) {
    WB_TRY(tab, sourceTab(path));
    const auto known = tabOf(tab.path);
    // A file that is open under another name keeps that name, because its cursor and its undo history are kept by name.
    if (known && tabs_[*known].path != tab.path && !is_project_file(path)) return open(fs::path(tabs_[*known].path));
    const bool isSourceAlready = known && tabs_[*known].source;
    if (!isSourceAlready && tab.mayBeAHeader() && role().includes(tab.path)) return openHeader(tab.path, Access::edit);
    openTab(std::move(tab));
    return {};
}

Result<> SourceFile::compile(const fs::path& path) {
    if (tabOf(path) != compiled_) return open(path);
    activate(compiled_);
    return {};
}

Result<> SourceFile::openBehind(const fs::path& path, const fs::path& owner) {
    const auto ownersTab = tabOf(owner);
    const bool isHeader = !owner.empty() && owner != path;
    if (isHeader && !(ownersTab && tabs_[*ownersTab].source)) return {};
    WB_TRY(tab, sourceTab(path));
    tab.source->standsAlone = owner == path;
    if (isHeader) makeHeader(tab, tabs_[*ownersTab].path);
    if (!tabOf(tab.path)) tabs_.push_back(std::move(tab));
    return {};
}

void SourceFile::openTab(Tab tab) {
    leave();
    dropUntouchedUntitled();
    const fs::path path = tab.path;
    const auto known = tabOf(path);
    if (known && tabs_[*known].source) tab.source->standsAlone = tabs_[*known].source->standsAlone;
    if (!known) {
        tabs_.push_back(std::move(tab));
    } else if (Tab& open = tabs_[*known]; !open.hasUnsavedChanges()) {
        open = std::move(tab);
    } else if (!open.isUntitled()) {
        open.source = std::move(tab.source);
    }
    begin(path, path);
}

void SourceFile::dropUntouchedUntitled() {
    std::set<fs::path> owners;
    for (const Tab& tab : tabs_) {
        if (!tab.source) owners.insert(tab.owner);
    }
    std::erase_if(tabs_, [&owners](const Tab& tab) {
        return tab.isUntitled() && !tab.hasUnsavedChanges() && !owners.contains(tab.path);
    });
}

void SourceFile::restore(const UnsavedText& unsaved) {
    leave();
    dropUntouchedUntitled();
    for (Tab& tab : restoredTabs(unsaved)) {
        if (const auto known = tabOf(tab.path); !known) {
            tabs_.push_back(std::move(tab));
        } else if (tab.source || !tabs_[*known].source) {
            tabs_[*known] = std::move(tab);
        } else {
            // A file that is open as a source stays one, since headers may belong to it.
            static_cast<TextFile&>(tabs_[*known]) = tab;
        }
    }
    begin(unsaved.snapshot.path, unsaved.snapshot.path);
    checkDisk();
}

Result<> SourceFile::compileThrough(const fs::path& includer) {
    WB_TRY(tab, sourceTab(includer));
    leave();
    const fs::path header = snapshot_.path;
    makeHeader(tabs_[compiled_], tab.path);
    if (const auto known = tabOf(tab.path); !known) {
        // The new tab goes last, so that no other tab's index changes. An open dialog may be holding such an index.
        tabs_.push_back(std::move(tab));
    } else if (!tabs_[*known].source) {
        tabs_[*known].source = tab.source;
    }
    begin(includer, header);
    return {};
}

void SourceFile::makeHeader(Tab& tab, const fs::path& owner) {
    for (Tab& other : tabs_) {
        if (other.owner == tab.path) other.owner = owner;
    }
    tab.source.reset();
    tab.owner = owner;
}

void SourceFile::leave() {
    if (!snapshot_.path.empty()) emit leaving();
}

void SourceFile::begin(const fs::path& compiled, const fs::path& active) {
    compiled_ = tabOf(compiled).value();
    active_ = tabOf(active).value();
    tabs_[compiled_].owner.clear();
    adoptHeaders();
    project_ = {.path = role().projectPath};
    readProject();
    updateSnapshot();
    watchFiles();
    emit opened();
    emit projectChanged();
    emit snapshotChanged();
    emit stateChanged();
}

std::optional<std::size_t> SourceFile::tabOf(const fs::path& path) const {
    auto found = std::ranges::find(tabs_, path, &TextFile::path);
    if (found == tabs_.end())
        found = std::ranges::find(tabs_, real_path(path), [](const TextFile& tab) { return real_path(tab.path); });
    if (found == tabs_.end()) return std::nullopt;
    return static_cast<std::size_t>(found - tabs_.begin());
}

void SourceFile::activate(std::size_t tab) {
    if (active_ == tab) return;
    active_ = tab;
    emit activeChanged();
    emit stateChanged();
}

void SourceFile::choose(std::size_t tab) {
    const fs::path path = tabs_[tab].path;
    const std::size_t source = tabs_[tab].source ? tab : tabOf(tabs_[tab].owner).value_or(compiled_);
    if (source == compiled_) {
        activate(tab);
        return;
    }
    leave();
    begin(fs::path(tabs_[source].path), path);
}

void SourceFile::compileAlone(std::size_t tab) {
    leave();
    const fs::path path = tabs_[tab].path;
    if (!tabs_[tab].source) tabs_[tab].source = SourceRole{.projectPath = project_path_for(path)};
    tabs_[tab].source->standsAlone = true;
    begin(path, path);
}

Result<> SourceFile::openHeader(const fs::path& path, Access access) {
    if (!tabOf(path)) {
        // The header is opened under the name that the build has for it, because messages and lines are found by that
        // name.
        const auto named = role().headersByRealPath.find(real_path(path));
        WB_TRY(header, TextFile::load(named != role().headersByRealPath.end() ? named->second : path));
        header.isReadOnly = access == Access::read;
        tabs_.push_back({std::move(header), std::nullopt, snapshot_.path});
        watchFiles();
    }
    const std::size_t index = tabOf(path).value_or(tabs_.size() - 1);
    if (Tab& tab = tabs_[index]; !tab.source) {
        tab.owner = snapshot_.path;
        if (access == Access::edit) tab.isReadOnly = false;
    }
    activate(index);
    return {};
}

void SourceFile::setIncluded(const std::vector<fs::path>& headers) {
    // Most builds read the same headers as the last, and looking at hundreds of paths would hold up the window.
    if (role().headers == headers) return;
    role().headers = headers;
    role().headersByRealPath.clear();
    for (const fs::path& header : headers) role().headersByRealPath[real_path(header)] = header;
    adoptHeaders();
    if (updateSnapshot()) emit snapshotChanged();
    emit stateChanged();
}

void SourceFile::adoptHeaders() {
    const fs::path compiled = tabs_[compiled_].path;
    for (Tab& tab : tabs_) {
        if (tab.path != compiled && role().includes(tab.path) && tab.mayBeAHeader()) makeHeader(tab, compiled);
    }
}

const Tab* SourceFile::heirOf(const Tab& header, const fs::path& closing) const {
    const auto heir = std::ranges::find_if(
        tabs_, [&](const Tab& tab) { return tab.source && tab.path != closing && tab.source->includes(header.path); });
    return heir == tabs_.end() ? nullptr : &*heir;
}

std::vector<std::size_t> SourceFile::tabsClosingWith(std::size_t tab) const {
    std::vector<std::size_t> closing;
    for (std::size_t each = 0; each < tabs_.size(); ++each) {
        const bool isItsHeader = !tabs_[each].source && tabs_[each].owner == tabs_[tab].path;
        if (each == tab || (isItsHeader && heirOf(tabs_[each], tabs_[tab].path) == nullptr)) closing.push_back(each);
    }
    return closing;
}

void SourceFile::close(std::size_t tab) {
    const fs::path closed = tabs_[tab].path;
    const fs::path compiled = snapshot_.path;
    const bool closesCompiled = tab == compiled_;
    const auto closing = tabsClosingWith(tab);
    if (closesCompiled) {
        leave();
    } else if (std::ranges::count(closing, active_) > 0) {
        activate(compiled_);
    }
    const fs::path active = tabs_[active_].path;
    for (Tab& header : tabs_) {
        const Tab* heir = header.owner == closed ? heirOf(header, closed) : nullptr;
        if (heir != nullptr) header.owner = heir->path;
    }
    std::erase_if(tabs_, [&closed](const Tab& each) { return each.path == closed || each.owner == closed; });

    if (!closesCompiled) {
        compiled_ = tabOf(compiled).value();
        active_ = tabOf(active).value();
        watchFiles();
        announceTexts();
        return;
    }
    // The source that takes over is the nearest on the left, or else the first.
    fs::path next;
    for (std::size_t each = 0; each < tabs_.size(); ++each) {
        if (tabs_[each].source && (next.empty() || each < tab)) next = tabs_[each].path;
    }
    if (next.empty()) {
        next = untitledPath("untitled");
        tabs_.push_back(newTab(next));
    }
    begin(next, next);
}

}  // namespace warpbench::gui
