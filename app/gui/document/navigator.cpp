#include "document/navigator.hpp"

#include "compile/build_inputs.hpp"
#include "compile/library_headers.hpp"
#include "toolchain/header_packages.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {

LineMap Navigator::toEditor(const Build& build) const {
    const std::string* built = build.text_of(source_.active().path);
    return built != nullptr ? LineMap(*built, source_.active().content.text) : LineMap();
}

int Navigator::builtLine(const Place& place) const {
    if (place.file == source_.active().path.native()) return place.line;
    return source_.isCompiledTabActive() ? place.source_line : 0;
}

void Navigator::linkLine(int line) {
    if (linkedLine_ == line) return;
    linkedLine_ = line;
    emit linkedLineChanged();
}

void Navigator::show(const Build& build, const Place& place, Intent intent, int column) {
    if (place.line == 0) return;
    if (intent == Intent::edit) noteJumpFrom(cursor());

    const bool isUsersFile = build.text_of(place.file) != nullptr;
    const bool staysInThisTab = builtLine(place) != 0 && (intent == Intent::look || !isUsersFile);
    if (!staysInThisTab) {
        // A compiled file may name sources that are on another machine. Merely looking at its code shows no error for
        // them.
        const bool isOutOfReach = !is_file(place.file) && !source_.tabOf(place.file);
        if (intent == Intent::look && isOutOfReach) return;
        if (!openHeader(place.file)) return;
    }

    const int line = toEditor(build).forward(staysInThisTab ? builtLine(place) : place.line);
    if (intent == Intent::edit) {
        const bool isThePlaceItself = place.file == source_.active().path.native();
        emit editRequested(line != 0 ? line : place.line, isThePlaceItself ? column : 0);
    } else if (line != 0) {
        linkLine(line);
    }
}

void Navigator::showFunction(const Inspection* inspection, const Function* function) {
    if (inspection == nullptr || function == nullptr) return;
    const auto found = inspection->findings.find(function->inside.empty() ? function->name : function->inside);
    if (found != inspection->findings.end()) show(*inspection->build, found->second.place, Intent::edit);
}

void Navigator::setCursor(int line, int column) {
    column_ = column;
    linkLine(line);
}

void Navigator::noteJumpFrom(const Spot& spot) {
    constexpr std::size_t mostSpots = 100;
    if (back_.empty() || back_.back() != spot) back_.push_back(spot);
    if (back_.size() > mostSpots) back_.erase(back_.begin());
    forward_.clear();
}

bool Navigator::jumpIntoHeader(const fs::path& path) {
    const Spot from = cursor();
    if (!openHeader(path)) return false;
    noteJumpFrom(from);
    return true;
}

void Navigator::jumpTo(const Spot& spot) {
    if (jumpIntoHeader(spot.file)) emit editRequested(spot.line, spot.column);
}

void Navigator::retrace(std::vector<Spot>& from, std::vector<Spot>& to) {
    // A spot in a file that has been closed since is passed over.
    while (!from.empty() && !source_.tabOf(from.back().file)) from.pop_back();
    if (from.empty()) return;
    const Spot spot = from.back();
    from.pop_back();
    to.push_back(cursor());
    source_.choose(source_.tabOf(spot.file).value());
    emit editRequested(spot.line, spot.column);
}

std::vector<Flag> Navigator::flagsInUse() const {
    const auto spec = config_.spec();
    if (!spec) return {};
    return read_flags(spec->flags, source_.snapshot().path.parent_path()).value_or(std::vector<Flag>{});
}

bool Navigator::isUsersFile(const fs::path& path) const {
    return HeaderOwners(config_.toolkit().value_or(Toolkit{}), flagsInUse()).is_the_users(path.native());
}

bool Navigator::openHeader(const fs::path& path) {
    const bool isOwn = source_.snapshot().traits().is_source && isUsersFile(path);
    const auto opened = source_.openHeader(path, isOwn ? SourceFile::Access::edit : SourceFile::Access::read);
    if (!opened) emit requests_.failed(sentence(opened.error().message));
    return opened.has_value();
}

fs::path Navigator::includedAt(int line) const {
    const auto includes = include_names(source_.active().content.text);
    const auto include = std::ranges::find(includes, line, &IncludeName::line);
    if (include == includes.end()) return {};
    auto folders = search_folders(flagsInUse());
    if (const auto toolkit = config_.toolkit()) {
        // As in a build, the chosen toolkit's headers come before another's.
        const auto foreign = std::ranges::stable_partition(
            folders, [](const fs::path& folder) { return release_of_include_folder(folder).empty(); });
        auto own = installed_package_folders(toolkit->version);
        own.insert(own.begin(), {toolkit->headers.path, toolkit->headers.path / "cccl"});
        folders.insert(foreign.begin(), own.begin(), own.end());
    }
    folders.insert(folders.end(), {"/usr/local/include", "/usr/include"});
    return locate_include(*include, source_.active().path, folders);
}

}  // namespace warpbench::gui
