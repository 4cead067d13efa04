#include "block_options.hpp"

#include "project/budget_text.hpp"

namespace warpbench::cli {

namespace {

/// Returns 0 unless the text is one to three numbers, with an x or a comma between them.
std::int64_t product_of_sides(const std::string& text) {
    const std::string lower = replace_all(to_lower(text), ",", "x");
    const auto sides = split(lower, 'x');
    if (sides.size() > 3) return 0;

    std::int64_t product = 1;
    for (const auto side : sides) product *= parse_number<std::uint16_t>(trim(side)).value_or(0);
    return product;
}

}  // namespace

Result<BlockChoice> BlockOptions::read() const {
    BlockChoice choice;
    if (!threads.empty()) {
        const std::int64_t product = product_of_sides(threads);
        if (product < 1 || !std::in_range<std::uint16_t>(product)) {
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
