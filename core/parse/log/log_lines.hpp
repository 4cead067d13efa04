#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace warpbench {

/// A line without what was put before it: quoting, comment marks, time stamps, a logger's prefix.
struct LogLine {
    std::string_view text;
    std::size_t origin = 0;  ///< the offset of `text` in the log
    std::string_view job{};  ///< the number of a parallel build's job, from MSBuild's `2>` or Docker's `#2`
    char diff_mark = 0;      ///< '+' or '-'
};

/// Walks the lines of the result of `plain_text`, except those that are left empty.
class LogLines {
public:
    explicit LogLines(std::string_view log) : log_(log), rest_(log) {}

    std::optional<LogLine> next();

private:
    void remove_common_prefixes(LogLine& line) const;
    void remove_learned_prefix(LogLine& line);

    std::string_view log_;
    std::string_view rest_;
    std::string_view learned_;  ///< what stood before the last "ptxas info"
    bool after_digit_ = false;  ///< The previous line ended in a digit.
};

/// The length of the "ptxas info :", "nvlink error :" or the like that `text` starts with, up to its severity; or 0.
std::size_t tool_label_length(std::string_view text);

}  // namespace warpbench
