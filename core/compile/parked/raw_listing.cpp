#include "compile/parked/raw_listing.hpp"

#include "parse/binary/line_table.hpp"
#include "parse/listing/sass_listing.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstring>

namespace warpbench::parked {
namespace {

constexpr std::string_view code_prefix = ".text.";
constexpr std::size_t instruction_bytes = 16;

std::string_view mnemonic_of(std::string_view text) {
    return before(text.starts_with('@') ? after(text, " ") : text, " ");
}

bool ends_in_a_code_address(std::string_view mnemonic) {
    const auto opcode = before(mnemonic, ".");
    return opcode == "BRA" || opcode == "BSSY" || opcode == "LEPC" || contains(mnemonic, ".REL") ||
           mnemonic.starts_with("WARPSYNC.COLLECTIVE");
}

/// Puts sections, labels and source lines back into the rows of a raw disassembly.
class Relabeller {
public:
    Relabeller(std::string_view cubin, const ElfImage& image) : image_(image), lines_(cubin, image, builder_) {}

    /// Adds a section whose `rows` begin at `start` in the raw code. Returns false if they cannot be listed truly.
    bool add_section(std::size_t index, std::span<ListingRow> rows, std::uint64_t start) {
        const ElfSection& section = image_.sections[index];
        std::map<std::uint64_t, std::string> labels;
        for (const ElfSymbol& symbol : image_.symbols) {
            if (symbol.section == index && !symbol.is_section) labels[symbol.value] = symbol.name;
        }
        std::size_t offset = 0;
        for (ListingRow& row : rows) {
            row.kind = ListingRow::Kind::instruction;
            row.address = static_cast<std::uint32_t>(offset);
            offset += instruction_bytes;
            if (std::memcmp(row.encoding.data(), &section.bytes[row.address], instruction_bytes) != 0 ||
                !name_target(row.text, start, section.size, labels))
                return false;
        }

        builder_.listing.sections.emplace_back(section.name.substr(code_prefix.size()));
        auto& listed = builder_.listing.sections.back().rows;
        for (ListingRow& row : rows) {
            if (const auto label = labels.find(row.address); label != labels.end())
                listed.push_back({ListingRow::Kind::label, label->second + ':'});
            row.origin = lines_.origin_at(index, row.address);
            listed.push_back(std::move(row));
        }
        mark_padding(listed);
        return true;
    }

    Listing finish() { return std::move(builder_.listing); }

private:
    /// Replaces a branch's address with a label, numbered as nvdisasm does: in the order in which instructions first
    /// name them. Returns false for a branch whose target cannot be named.
    bool name_target(std::string& text, std::uint64_t start, std::uint64_t size,
                     std::map<std::uint64_t, std::string>& labels) {
        const auto mnemonic = mnemonic_of(text);
        if (mnemonic.starts_with("BRX") || mnemonic.starts_with("JM")) return false;
        const auto number = text.rfind(" 0x");
        if (!ends_in_a_code_address(mnemonic) || number == std::string::npos) return true;
        const auto target = parse_number<std::uint64_t>(std::string_view(text).substr(number + 3), 16);
        if (!target || *target < start || *target >= start + size) return false;
        const auto [label, is_new] = labels.try_emplace(*target - start);
        if (is_new) label->second = fmt::format(".L_x_{}", label_count_++);
        text.replace(number, std::string::npos, fmt::format(" `({})", label->second));
        return true;
    }

    const ElfImage& image_;
    ListingBuilder builder_{ListingLanguage::sass};
    LineTable lines_;
    int label_count_ = 0;
};

}  // namespace

std::optional<std::string> raw_code(const ElfImage& image) {
    std::string code;
    for (const ElfSection& section : image.sections) {
        if (!section.name.starts_with(code_prefix)) continue;
        if (!section.relocations.empty()) return std::nullopt;
        code += section.bytes;
    }
    return code;
}

std::optional<Listing> listing_from_raw(std::string_view disassembly, std::string_view cubin, const ElfImage& image) {
    Listing raw = parse_sass_listing(fmt::format(".section {}raw,\n{}", code_prefix, disassembly));
    std::span<ListingRow> rows = raw.sections.front().rows;
    Relabeller relabeller(cubin, image);
    std::uint64_t start = 0;
    for (std::size_t i = 0; i < image.sections.size(); ++i) {
        if (!image.sections[i].name.starts_with(code_prefix)) continue;
        const std::size_t count = image.sections[i].bytes.size() / instruction_bytes;
        if (count > rows.size() || !relabeller.add_section(i, rows.first(count), start)) return std::nullopt;
        rows = rows.subspan(count);
        start += image.sections[i].size;
    }
    return relabeller.finish();
}

}  // namespace warpbench::parked
