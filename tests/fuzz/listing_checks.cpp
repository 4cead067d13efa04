#include "analysis/control_bits.hpp"
#include "analysis/mentions.hpp"
#include "analysis/mix.hpp"
#include "analysis/pointer_use.hpp"
#include "analysis/pressure.hpp"
#include "analysis/program.hpp"
#include "diff/ptx_shape.hpp"
#include "fuzz/checks.hpp"
#include "parse/listing/ptx_listing.hpp"
#include "parse/listing/sass_listing.hpp"
#include "parse/listing/tokens.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench::fuzz {
namespace {

void check_tokens(std::string_view line, ListingLanguage language) {
    std::string joined;
    for (const Token& token : tokenize(line, language)) {
        WB_REQUIRE(!token.text.empty() && lies_in(register_in(token), token.text));
        joined += token.text;
    }
    WB_REQUIRE(joined == line);
}

void check_listing(const Listing& listing) {
    WB_REQUIRE(listing.origins.at(0).empty());
    for (const Origin& origin : listing.origins) {
        for (const SourceLine& place : origin) WB_REQUIRE(place.file < listing.files.size() && place.line >= 0);
    }
    for (const ListingSection& section : listing.sections) {
        for (const ListingRow& row : section.rows) {
            WB_REQUIRE(row.origin < listing.origins.size() && !contains(row.text, "\n"));
            check_tokens(row.text, listing.language);
        }
    }
}

/// The blocks tile the instructions, and edges, loops and jumps lead to what exists.
void check_outline(const Outline& outline, std::size_t instructions, std::size_t rows) {
    WB_REQUIRE(outline.instruction_rows.size() == instructions && std::ranges::is_sorted(outline.instruction_rows));
    const auto& blocks = outline.flow.blocks();
    std::size_t next = 0;
    for (std::size_t i = 0; i < blocks.size(); next = blocks[i++].end) {
        WB_REQUIRE(blocks[i].begin == next && blocks[i].end > next && outline.flow.block_of(next) == i);
        for (const auto to : blocks[i].successors)
            WB_REQUIRE(std::ranges::binary_search(blocks.at(to).predecessors, i));
    }
    WB_REQUIRE(next == instructions);
    for (const Loop& loop : outline.flow.loops()) {
        WB_REQUIRE(std::ranges::binary_search(loop.blocks, loop.header));
        WB_REQUIRE(std::ranges::binary_search(loop.blocks, outline.flow.block_of(outline.flow.closing_branch(loop))));
    }
    for (const auto& [name, label] : outline.labels) WB_REQUIRE(label.row < rows && label.instruction < instructions);
    for (const Jump& jump : outline.jumps)
        WB_REQUIRE(jump.from_row < rows && jump.to_row < rows && jump.lane < outline.lanes);
}

void check_instruction(const Instruction& instruction) {
    for (const RegisterUse& use : instruction.registers.uses)
        WB_REQUIRE(use.count >= 1 && use.count <= 256 && lies_in(use.word, instruction.row->text));
    WB_REQUIRE(lies_in(instruction.label(), instruction.row->text));
    if (const auto address = instruction.address()) WB_REQUIRE(lies_in(address->base, instruction.row->text));
}

}  // namespace

void check_ptx(std::string_view bytes) {
    const PtxProgram program(parse_ptx_listing(bytes));
    check_listing(program.listing);
    for (const PtxCode& code : program.codes()) {
        const auto& rows = code.section->rows;
        check_outline(code.outline, code.instructions.size(), rows.size());
        WB_REQUIRE(code.local_bytes >= 0 && code.bounds.threads() >= 0 && code.bounds.max_registers >= 0);
        for (const Mention& mention : mentions_of(code, "%r1"))
            WB_REQUIRE(rows.at(mention.row).text.substr(mention.offset, mention.length) == "%r1");
        for (const auto& [place, use] : pointer_uses(code)) WB_REQUIRE(use.loads || use.stores || use.atomics);
    }
    for (const PtxModule& module : read_ptx_modules(bytes)) {
        for (const PtxDeclaration& declaration : module.declarations) {
            WB_REQUIRE(declaration.kind == PtxDeclaration::Kind::other || !declaration.names.empty());
            for (const PtxShape::Use& use : ptx_shape_of(declaration).uses) WB_REQUIRE(is_ptx_identifier(use.name));
        }
    }
    if (!program.codes().empty()) WB_REQUIRE(!ptx_of_function(bytes, program.listing.sections.back().name).empty());
}

void check_sass(std::string_view bytes) {
    const Listing listing = parse_sass_listing(bytes);
    check_listing(listing);
    const auto live = parse_live_registers(bytes, listing.sections.empty() ? "" : listing.sections.front().name);
    for (const auto& [address, count] : live) WB_REQUIRE(count >= 0);
    for (const Target target : {Target{52}, Target{86}}) {
        const SassProgram program(listing, target);
        for (const SassCode& code : program.codes()) {
            const auto& rows = code.section->rows;
            const std::size_t count = code.instructions.size();
            check_outline(code.outline, count, rows.size());
            std::ranges::for_each(code.instructions, check_instruction);
            WB_REQUIRE(std::cmp_equal(mix_of(code).total, count));
            for (const Mention& mention : mentions_of(code, "R2"))
                WB_REQUIRE(Register::parse(rows.at(mention.row).text.substr(mention.offset, mention.length)));
            for (const auto peak : Pressure(code, live).peaks) WB_REQUIRE(peak < count);
            if (count == 0) continue;
            for (const auto setter : awaited_instructions(code, count - 1, 0)) WB_REQUIRE(setter < count);
        }
    }
}

void check_statement(std::string_view bytes) {
    const Statement statement = parse_statement(bytes);
    for (const auto part : {statement.guard, statement.mnemonic(), statement.annotation})
        WB_REQUIRE(lies_in(part, bytes));
    for (const auto operand : statement.operands) WB_REQUIRE(lies_in(operand, bytes) && trim(operand) == operand);
    if (!statement.modifiers.empty()) WB_REQUIRE(statement.has(statement.modifier_list().back()));
    check_tokens(bytes, ListingLanguage::ptx);
    check_tokens(bytes, ListingLanguage::sass);

    const PtxInstruction in_ptx{statement};
    for (const auto& registers : {in_ptx.results(), in_ptx.sources()}) {
        for (const auto name : registers) WB_REQUIRE(name.starts_with('%') && lies_in(name, bytes));
    }
    const ListingSection section{"k", {{ListingRow::Kind::instruction, std::string(bytes)}}};
    for (const Target target : {Target{52}, Target{86}})
        check_instruction(SassCode(section, target).instructions.at(0));
}

}  // namespace warpbench::fuzz
