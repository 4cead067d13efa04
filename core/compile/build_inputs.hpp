#pragma once

#include "compile/flags/flags.hpp"
#include "model/build.hpp"
#include "model/snapshot.hpp"
#include "parse/source/includes.hpp"
#include "toolchain/toolkit.hpp"

#include <functional>
#include <span>

namespace warpbench {

/// Everything that decides what the compiler makes, apart from the headers it will read.
struct BuildInputs {
    const Toolkit& toolkit;
    const Snapshot& snapshot;

    std::span<const Flag> flags;
};

/// Returns the folder that a flag adds to the include path: with -I or -isystem, or with a host compiler's option such
/// as -iquote. The folder is always the end of the flag's value. Returns an empty path for any other flag.
fs::path include_folder_of(const Flag& flag);
/// Returns the folders that are searched for includes: those of the flags, and then those of the environment.
std::vector<fs::path> search_folders(std::span<const Flag> flags);

/// Finds the file that an include in `includer` names. Returns an empty path if it is neither beside it nor in
/// `folders`.
fs::path locate_include(const IncludeName& include, const fs::path& includer, std::span<const fs::path> folders);

/// Tells the user's own files from the toolkits' and the system's.
class HeaderOwners {
public:
    HeaderOwners(const Toolkit& toolkit, std::span<const Flag> flags);

    bool is_the_users(std::string_view path) const;
    const std::vector<fs::path>& user_folders() const { return user_folders_; }

private:
    std::vector<std::string> system_prefixes_;
    std::vector<fs::path> user_folders_;
};

/// Returns the user's headers, to be shown and kept with a build. `entered` lists the files that the preprocessor read.
/// The result has the user's files among them, and those that they or the snapshot include, even in a branch that is
/// not taken. It does not say what the build depends on: only the footprint does.
HeaderTexts named_headers(const BuildInputs& inputs, std::span<const std::string> entered);

/// Returns the text of a file, or null when there is no such file.
using TextFinder = std::function<std::shared_ptr<const DecodedText>(const fs::path&)>;
/// Does the same, but takes the texts from `text_of`, which is asked once about each place where a header could be.
HeaderTexts named_headers(const BuildInputs& inputs, std::span<const std::string> entered, const TextFinder& text_of);

/// Returns the unsaved text of a header, or else its file's, or null when there is neither. Equal texts are one object.
std::shared_ptr<const DecodedText> current_text(const fs::path& header, const Snapshot& snapshot);

}  // namespace warpbench
