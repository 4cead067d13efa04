#pragma once

#include <string_view>

namespace warpbench {

/// Follows line numbers from one text to an edited one, so that a listing stays linked to a source that has moved on.
/// Lines before the first change and after the last keep their partners. Those between do so only if their count stays
/// the same. Lines count from 1, and 0 means no partner.
class LineMap {
public:
    LineMap() = default;
    LineMap(std::string_view before, std::string_view after);

    int forward(int line) const { return map(line, before_end_, after_end_); }
    int backward(int line) const { return map(line, after_end_, before_end_); }
    /// Whether every line has the same partner in both.
    bool operator==(const LineMap&) const = default;

private:
    int map(int line, int from_end, int to_end) const;

    int first_changed_ = 0;
    int before_end_ = 0;  ///< the first line of the unchanged end, in each text
    int after_end_ = 0;
};

}  // namespace warpbench
