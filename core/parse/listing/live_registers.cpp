#include "parse/listing/live_registers.hpp"

#include "parse/listing/sass_listing.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {

LiveRegisters parse_live_registers(std::string_view disassembly, std::string_view section) {
    LiveRegisters live;
    std::optional<std::size_t> column;
    const std::string text = sass_of_function(disassembly, section);
    for (auto line : split_lines(text)) {
        const auto table = line.rfind("// |");
        if (table == std::string_view::npos) continue;
        auto cells = split(line.substr(table), '|');
        std::ranges::transform(cells, cells.begin(), trim);
        if (const auto title = std::ranges::find(cells, "GPR"); title != cells.end()) column = title - cells.begin();
        line = trim(line);
        if (!column || *column >= cells.size() || !consume(line, "/*")) continue;
        const auto address = parse_number<std::uint32_t>(before(line, "*/"), 16);
        if (address) live[*address] = parse_number<std::uint16_t>(cells[*column]).value_or(0);
    }
    return live;
}

}  // namespace warpbench
