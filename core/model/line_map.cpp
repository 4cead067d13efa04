#include "model/line_map.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench {

LineMap::LineMap(std::string_view before, std::string_view after) {
    const auto [head, tail] = common_lines(before, after);
    const auto line_at = [](std::string_view text, std::size_t offset) {
        return static_cast<int>(std::ranges::count(text.substr(0, offset), '\n')) + 1;
    };
    first_changed_ = line_at(before, head);
    before_end_ = line_at(before, before.size() - tail);
    after_end_ = line_at(after, after.size() - tail);
    // No line has moved, so this map must compare equal to the default one.
    if (before_end_ == after_end_) *this = {};
}

int LineMap::map(int line, int from_end, int to_end) const {
    if (line < first_changed_ || from_end == to_end) return line;
    return line >= from_end ? line + to_end - from_end : 0;
}

}  // namespace warpbench
