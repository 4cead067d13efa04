#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// `# 12 "k.cuh" 1` in the preprocessor's output.
struct LineMarker {
    int line = 0;
    std::string file;
    bool enters = false;
};

std::optional<LineMarker> line_marker(std::string_view line);

/// Every file that the preprocessor entered, once, as its line markers name it.
std::vector<std::string> entered_files(std::string_view preprocessed);

/// A header name in a source's text.
struct IncludeName {
    std::string name;
    bool quoted = false;
    int line = 0;
};

/// The names after `#include` and `__has_include`, whether or not the preprocessor would reach them.
std::vector<IncludeName> include_names(std::string_view source);

}  // namespace warpbench
