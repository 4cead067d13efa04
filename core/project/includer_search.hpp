#pragma once

#include "compile/flags/flags.hpp"
#include "parse/source/includes.hpp"
#include "project/compile_database.hpp"

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <vector>

namespace warpbench {

/// Tells which sources include one header, directly or through others. It reads no file twice. It runs no preprocessor,
/// so an include counts even in a branch that is not taken.
class IncluderSearch {
public:
    explicit IncluderSearch(const fs::path& header) : header_(real_path(header)) {}

    bool includes_it(const CompileCommand& command);
    bool includes_it(const fs::path& source, std::span<const Flag> flags);

private:
    const std::vector<fs::path>& folders_for(std::span<const Flag> flags);
    bool is_toolkit_folder(const fs::path& folder);
    const std::vector<IncludeName>& includes_of(const fs::path& file);

    fs::path header_;
    std::map<std::string, std::vector<IncludeName>> includes_;
    /// The files that are known not to lead to the header, for each list of search folders.
    std::map<std::vector<fs::path>, std::set<std::string>> dead_ends_;
    std::map<std::vector<std::string>, std::vector<fs::path>> folders_;  ///< by the words of the flags
    std::map<fs::path, bool> is_toolkit_folder_;
};

/// Rates how likely a source is to include a header. A source with the header's stem rates highest, and any other by
/// the length of the start that the two paths share.
std::ptrdiff_t nearness_to_header(const fs::path& source, const fs::path& header);

}  // namespace warpbench
