#include "language/indentation.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {

Indentation indentation_of(std::string_view text, Indentation usual) {
    constexpr std::size_t enough_text = 200'000;
    // The first count is of steps by a tab, and the others are of steps by that many spaces.
    std::array<int, 9> steps{};
    // The indentation of the last line, if that opened a block.
    std::size_t opener = std::string_view::npos;
    for (std::string_view line : split_lines(text.substr(0, enough_text))) {
        const std::string_view indent = consume_while(line, is_space);
        if (line.empty() || line.starts_with('#')) continue;
        if (opener != std::string_view::npos && indent.size() > opener) {
            const std::size_t step = indent.ends_with('\t') ? 0 : indent.size() - opener;
            if (step < steps.size()) ++steps.at(step);
        }
        opener = trim(before(line, "//")).ends_with('{') ? indent.size() : std::string_view::npos;
    }
    const auto commonest = std::ranges::max_element(steps);
    if (*commonest == 0) return usual;
    if (commonest == steps.begin()) return {true, usual.width};
    return {false, static_cast<int>(commonest - steps.begin())};
}

}  // namespace warpbench
