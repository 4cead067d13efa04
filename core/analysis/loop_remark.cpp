#include "analysis/loop_remark.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

namespace warpbench {

std::string loop_remark(const ListingSection& section, const Outline& outline, std::size_t row) {
    const auto is_label = [&section](std::size_t at) {
        return at < section.rows.size() && section.rows[at].kind == ListingRow::Kind::label;
    };
    // Of several labels in a row, only the last gets the remark.
    if (!is_label(row) || is_label(row + 1)) return {};
    const auto first = outline.instruction_from(row);
    if (!first) return {};
    const Loop* loop = outline.loop_headed_by(*first);
    if (loop == nullptr) return {};
    return fmt::format("loop of {}, depth {}", count_of(outline.flow.instructions_of(*loop).size(), "instruction"),
                       loop->depth);
}

}  // namespace warpbench
