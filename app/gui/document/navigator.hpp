#pragma once

#include "compile/flags/flags.hpp"
#include "document/config_choice.hpp"
#include "document/requests.hpp"
#include "inspect/inspection.hpp"
#include "model/line_map.hpp"

namespace warpbench::gui {

/// Where the user is looking. It links the editor's line with the listings, and takes the editor to places in a build.
class Navigator : public QObject {
    Q_OBJECT

public:
    Navigator(SourceFile& source, const ConfigChoice& config, Requests& requests)
        : source_(source), config_(config), requests_(requests) {}

    /// The line of the active tab that is lit in the editor and in the listings.
    int linkedLine() const { return linkedLine_; }
    void linkLine(int line);

    /// Maps the lines of the active tab's file as a build read it to those of its text now.
    LineMap toEditor(const Build& build) const;
    /// Returns a place's line in the active tab, numbered as the build read that file. For a place in another file, it
    /// is the line of the compiled source that leads there. It is 0 if the active tab has no such line.
    int builtLine(const Place& place) const;

    enum class Intent : std::uint8_t {
        look,  ///< Light the place, in the active tab if that has a line for it.
        edit,  ///< Go to the place itself, and take the keyboard.
    };
    /// Shows a place, and opens its file if need be.
    void show(const Build& build, const Place& place, Intent intent, int column = 0);
    /// Takes the editor to where a function begins. It does nothing when either argument is null.
    void showFunction(const Inspection* inspection, const Function* function);

    /// A place in the editor. Both numbers count from 1, and the column is in bytes.
    struct Spot {
        fs::path file;
        int line = 1;
        int column = 1;

        bool operator==(const Spot&) const = default;
    };
    /// The editor reports its cursor here.
    void setCursor(int line, int column);
    /// Takes the editor to a spot, in a way that `goBack` can undo.
    void jumpTo(const Spot& spot);
    /// Shows a file with its cursor where it was, in a way that `goBack` can undo. Returns whether it could be opened.
    bool jumpIntoHeader(const fs::path& path);
    void goBack() { retrace(back_, forward_); }
    void goForward() { retrace(forward_, back_); }

    bool isUsersFile(const fs::path& path) const;
    /// Opens a header in a tab. A toolkit's or the system's file is opened for reading only.
    bool openHeader(const fs::path& path);
    /// Returns the file that an #include on a line of the active tab names, or an empty path.
    fs::path includedAt(int line) const;

signals:
    void linkedLineChanged();
    /// The editor is to go to a place and take the keyboard.
    void editRequested(int line, int column);
    /// One of the entries of `LiveFindings` is to be shown.
    void findingRequested(int index);
    /// An instruction of the chosen function's SASS is to be shown.
    void addressRequested(std::uint32_t address);
    /// The user chose a finding of the chosen function. The instruction that matters most comes first.
    void evidenceShown(const std::vector<Evidence>& evidence);

private:
    std::vector<Flag> flagsInUse() const;
    Spot cursor() const { return {source_.active().path, linkedLine_, column_}; }
    void noteJumpFrom(const Spot& spot);
    void retrace(std::vector<Spot>& from, std::vector<Spot>& to);

    SourceFile& source_;
    const ConfigChoice& config_;
    Requests& requests_;
    int linkedLine_ = 1;
    int column_ = 1;
    std::vector<Spot> back_;
    std::vector<Spot> forward_;
};

}  // namespace warpbench::gui
