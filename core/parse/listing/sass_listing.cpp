#include "parse/listing/sass_listing.hpp"

#include "parse/listing/listing_builder.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

std::optional<std::uint64_t> word_in(std::string_view line) {
    return parse_number<std::uint64_t>(before(after(line, "/* 0x"), " "), 16);
}

class SassReader {
public:
    Listing read(std::string_view disassembly) {
        for (const auto line : split_lines(disassembly)) read_line(trim(line));
        for (auto& section : builder_.listing.sections) mark_padding(section.rows);
        return std::move(builder_.listing);
    }

private:
    void read_line(std::string_view line) {
        auto& sections = builder_.listing.sections;
        if (consume(line, ".section") && !line.empty() && is_space(line.front())) {
            line = trim(line);
            in_code_ = consume(line, ".text.");
            if (in_code_) sections.push_back({std::string(before(line, ","))});
            awaited_word_.reset();
            bundle_control_.reset();
            origin_ = 0;
        } else if (!in_code_) {
            return;
        } else if (consume(line, "//## File ")) {
            read_place(line);
        } else if (line.starts_with("/* 0x")) {
            read_lone_word(line);
        } else if (consume(line, "/*")) {
            read_instruction(line);
        } else if (line.ends_with(':') && !contains(line, " ") && !line.starts_with(".text.")) {
            // A function with no line table of its own must not inherit the line of the one before it.
            if (!line.starts_with(".L")) origin_ = 0;
            sections.back().rows.push_back({ListingRow::Kind::label, std::string(line)});
        }
    }

    /// nvdisasm prints one comment for each level: `"h", line 3 inlined at "k", line 9`, then `"k", line 9`, which ends
    /// the chain.
    void read_place(std::string_view line) {
        const auto file = consume_string_literal(line);
        if (!file || !consume(line, ", line ")) return;
        chain_.push_back({builder_.file(*file), parse_number<int>(consume_while(line, is_digit)).value_or(0)});
        if (contains(line, "inlined at")) return;
        origin_ = builder_.origin(chain_);
        chain_.clear();
    }

    void read_instruction(std::string_view line) {
        const auto address = parse_number<std::uint32_t>(before(line, "*/"), 16);
        if (!address) return;
        auto text = with_single_spaces(replace_all(before(after(line, "*/"), "/*"), ";", ""));
        auto& rows = builder_.listing.sections.back().rows;
        last_instruction_ = rows.size();
        rows.push_back({ListingRow::Kind::instruction, std::move(text), origin_, *address});
        ListingRow& row = rows.back();
        const auto first_word = word_in(line);
        row.encoding[0] = first_word.value_or(0);
        if (!first_word) {
            awaited_word_ = 0;
        } else if (bundle_control_) {
            awaited_word_.reset();
        } else {
            awaited_word_ = 1;
        }
        if (bundle_control_) {
            // A bundle is a control word and three instructions, each of which has 21 bits of that word.
            constexpr unsigned bits = 21;
            // The first instruction is the bundle's second word, and has slot 0.
            const unsigned slot = ((*address / 8) + 3) % 4;
            row.encoding[1] = (*bundle_control_ >> (bits * (slot % 3)) & ((1U << bits) - 1)) << control_bits_shift;
        }
    }

    /// Reads a line that has only a word of the encoding. From sm_70, that is an instruction's second word. Before
    /// sm_70, it is the control word of the next three instructions, or else the word of an instruction whose own line
    /// has a closing brace where the word would stand.
    void read_lone_word(std::string_view line) {
        const std::uint64_t word = word_in(line).value_or(0);
        if (awaited_word_) {
            builder_.listing.sections.back().rows[last_instruction_].encoding.at(*awaited_word_) = word;
            awaited_word_.reset();
        } else {
            bundle_control_ = word;
        }
    }

    ListingBuilder builder_{ListingLanguage::sass};
    Origin chain_;
    std::uint32_t origin_ = 0;
    /// The word of the last instruction's encoding that the next lone word supplies, if any.
    std::optional<std::size_t> awaited_word_;
    std::size_t last_instruction_ = 0;  ///< its row; a label may come before the awaited word
    std::optional<std::uint64_t> bundle_control_;
    bool in_code_ = false;
};

}  // namespace

void mark_padding(std::vector<ListingRow>& rows) {
    while (!rows.empty() && rows.back().kind == ListingRow::Kind::label) rows.pop_back();
    std::size_t end = rows.size();
    while (end > 0 && rows[end - 1].text.starts_with("NOP")) --end;
    if (end > 1 && rows[end - 2].kind == ListingRow::Kind::label &&
        rows[end - 1].text == fmt::format("BRA `({})", before(rows[end - 2].text, ":"))) {
        end -= 2;
    }
    for (auto& row : std::span(rows).subspan(end)) {
        if (row.kind == ListingRow::Kind::instruction) row.kind = ListingRow::Kind::padding;
        row.origin = 0;
    }
}

Listing parse_sass_listing(std::string_view disassembly) {
    return SassReader().read(disassembly);
}

std::string sass_of_function(std::string_view disassembly, std::string_view name) {
    const auto at = disassembly.find(fmt::format("\t.section\t.text.{},", name));
    if (at == std::string_view::npos) return {};
    return std::string(before(disassembly.substr(at), "\n\n//---------"));
}

}  // namespace warpbench
