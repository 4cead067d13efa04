#pragma once

#include <string_view>

namespace warpbench {

/// Follows line numbers from one text to an edited one, so that a listing stays linked to a source that has moved on.
/// Each line before the first change or after the last has a partner in the other text. The lines in between have
/// partners only if the edit neither added nor removed lines. Lines count from 1, and 0 means no partner.
class LineMap {
public:
    LineMap() = default;
    LineMap(std::string_view before, std::string_view after);

    int forward(int line) const { return map(line, before_end_, after_end_); }
    int backward(int line) const { return map(line, after_end_, before_end_); }
    /// Two maps are equal when they give every line the same partner.
    bool operator==(const LineMap&) const = default;

private:
    int map(int line, int from_end, int to_end) const;

    int first_changed_ = 0;
    int before_end_ = 0;  ///< This and `after_end_` are the first line after the last change, in each text.
    int after_end_ = 0;
};

}  // namespace warpbench
