#include "block_options.hpp"

#include "project/budget_text.hpp"

namespace warpbench::cli {

Dimensions sides_in(const std::string& text) {
    const std::string lower = replace_all(to_lower(text), ",", "x");
    const auto numbers = split(lower, 'x');
    Dimensions sides{1, 1, 1};
    if (numbers.size() > sides.size()) return {};

    for (std::size_t i = 0; i < numbers.size(); ++i)
        sides.at(i) = parse_number<std::uint32_t>(trim(numbers[i])).value_or(0);
    return sides;
}

Result<BlockChoice> BlockOptions::read() const {
    BlockChoice choice;
    if (!threads.empty()) {
        choice.sides = sides_in(threads);
        const std::uint64_t product = volume(*choice.sides);
        const std::uint32_t longest_side = std::ranges::max(*choice.sides);
        const bool is_too_large = !std::in_range<std::uint16_t>(product) || !std::in_range<std::uint16_t>(longest_side);
        if (product < 1 || is_too_large) {
            return fail(ErrorKind::bad_input, "--block {} is not a block size; write one such as 256 or 16x16",
                        threads);
        }
        choice.threads = static_cast<int>(product);
    }
    if (!dynamic_shared.empty()) {
        WB_TRY(bytes, parse_bytes("--dynamic-shared", dynamic_shared));
        choice.dynamic_shared_bytes = bytes;
    }
    return choice;
}

}  // namespace warpbench::cli
