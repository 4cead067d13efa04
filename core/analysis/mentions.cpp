#include "analysis/mentions.hpp"

#include "parse/listing/tokens.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {

std::vector<Mention> mentions_of(const SassCode& code, std::string_view name) {
    std::vector<Mention> mentions;
    const auto wanted = Register::parse(name);
    if (!wanted) return mentions;
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
        const Instruction& instruction = code.instructions[i];
        for (const RegisterUse& use : instruction.registers.uses) {
            if (use.word.empty() || !use.covers(*wanted)) continue;
            mentions.push_back({code.outline.instruction_rows[i],
                                static_cast<std::size_t>(use.word.data() - instruction.row->text.data()),
                                use.word.size(), use.written});
        }
    }
    return mentions;
}

std::vector<Mention> mentions_of(const PtxCode& code, std::string_view name) {
    std::vector<Mention> mentions;
    if (!name.starts_with('%')) return mentions;
    const auto& rows = code.section->rows;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows[row].kind != ListingRow::Kind::instruction || !contains(rows[row].text, name)) continue;
        const auto instruction = code.outline.instruction_on(row);
        // The result is the first mention after the guard. Any later one is read.
        bool result_is_ahead = instruction && std::ranges::count(code.instructions[*instruction].results(), name) > 0;
        for (const Token& token : tokenize(rows[row].text, ListingLanguage::ptx)) {
            if (register_in(token) != name) continue;
            const auto end = static_cast<std::size_t>(token.text.data() - rows[row].text.data()) + token.text.size();
            const bool written = result_is_ahead && !token.text.starts_with('@');
            if (written) result_is_ahead = false;
            mentions.push_back({row, end - name.size(), name.size(), written});
        }
    }
    return mentions;
}

}  // namespace warpbench
