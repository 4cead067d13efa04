#include "diff/diff_lines.hpp"

#include "analysis/loop_remark.hpp"
#include "diff/operand_shape.hpp"
#include "findings/source_text.hpp"
#include "names/names.hpp"
#include "support/utf8.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

/// `part` must point into `whole`, which has the line's text.
void add_piece(DiffLine& line, std::string_view whole, std::string_view part, std::string shape) {
    line.pieces.push_back({static_cast<std::size_t>(part.data() - whole.data()), part.size(), std::move(shape)});
}

bool lies_in(std::string_view part, std::string_view whole) {
    return !part.empty() && std::less_equal<>()(whole.data(), part.data()) &&
           std::less<>()(part.data(), whole.data() + whole.size());
}

/// Names a function so that both sides agree. `$kernel$callee` and `$__internal_0_$routine` go by the callee alone, and
/// the kernel is just "kernel".
std::string function_key(std::string_view symbol, const ComparedKernel& compared) {
    if (symbol == compared.kernel.name) return "kernel";
    if (symbol.starts_with('$')) symbol = after(symbol.substr(1), "$");
    return source_name(before(symbol, "$"));
}

/// Each architecture puts the parameters at another offset of constant bank 0.
std::int64_t first_parameter_offset(Target target) {
    if (target.number >= 100) return 0x380;
    if (target.number >= 90) return 0x210;
    return target.number >= 70 ? 0x160 : 0x140;
}

/// Sets a line's loop depth, and the remark on the loop that starts at its row, if one does.
void mark_loops(DiffLine& line, const ListingSection& section, const Outline& outline, std::size_t row) {
    if (const auto instruction = outline.instruction_from(row)) line.loop_depth = outline.flow.loop_depth(*instruction);
    line.loop_remark = loop_remark(section, outline, row);
}

/// Turns label names into the lines that they stand on, once those are known.
class LabelLinks {
public:
    void define(std::string_view name, std::size_t line) { lines_[name] = line; }
    void refer(std::string_view name, std::size_t line, std::size_t piece) { uses_.emplace_back(name, line, piece); }
    void resolve(std::vector<DiffLine>& lines) const {
        for (const auto& [name, line, piece] : uses_) {
            if (const auto found = lines_.find(name); found != lines_.end())
                lines[line].pieces[piece].target = found->second;
        }
    }

private:
    std::map<std::string_view, std::size_t> lines_;
    std::vector<std::tuple<std::string_view, std::size_t, std::size_t>> uses_;
};

class SassLines {
public:
    SassLines(const ComparedKernel& compared, const SassCode& code, std::vector<DiffLine>& lines)
        : compared_(compared), code_(code), lines_(lines) {}

    void read() {
        const auto& rows = code_.section->rows;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (const auto instruction = code_.outline.instruction_on(row)) {
                add_instruction(*instruction);
                mark_loops(lines_.back(), *code_.section, code_.outline, row);
            } else if (rows[row].kind == ListingRow::Kind::label && code_.outline.instruction_from(row)) {
                const auto name = std::string_view(rows[row].text).substr(0, rows[row].text.size() - 1);
                links_.define(name, lines_.size());
                DiffLine line{DiffLine::Kind::label, rows[row].text};
                add_piece(line, line.text, line.text, name.starts_with(".L") ? "label" : function_key(name, compared_));
                mark_loops(line, *code_.section, code_.outline, row);
                lines_.push_back(std::move(line));
            }
        }
        links_.resolve(lines_);
    }

private:
    void add_instruction(std::size_t index) {
        const Instruction& instruction = code_.instructions[index];
        const ListingRow& row = *instruction.row;
        DiffLine line{.kind = DiffLine::Kind::instruction,
                      .text = row.text,
                      .address = row.address,
                      .in_callee = code_.section->name != compared_.kernel.name,
                      .source_line = compared_.line_of(row),
                      .instruction_class = instruction.kind};
        line.pieces.reserve(instruction.operands.size() + 2);
        if (!instruction.guard.empty()) add_operand(line, instruction, instruction.guard, index);
        line.mnemonic = line.pieces.size();
        add_piece(line, row.text, instruction.mnemonic(), std::string(instruction.mnemonic()));
        for (const auto operand : instruction.operands) add_operand(line, instruction, operand, index);
        for (const RegisterUse& use : instruction.registers.uses) {
            if (!use.written) continue;
            for (int i = 0; i < use.count; ++i) writers_[{use.first.file, use.first.number + i}] = lines_.size();
        }
        lines_.push_back(std::move(line));
    }

    void add_operand(DiffLine& line, const Instruction& instruction, std::string_view operand, std::size_t index) {
        std::string shape = operand_shape(operand, compared_.image, [&](std::string_view name) -> std::string {
            if (name.starts_with("$str") || name.starts_with("__unnamed")) return "string";
            if (!name.starts_with(".L")) return function_key(name, compared_);
            links_.refer(name, lines_.size(), line.pieces.size());
            return "label";
        });
        if (const auto constant = constant_operand(operand); constant && constant->bank == 0) {
            const std::int64_t parameter =
                constant->offset.value_or(0) - first_parameter_offset(compared_.build.config.target);
            if (parameter >= 0)
                shape =
                    fmt::format("{}parameter {}{}", before(shape, "c["), parameter, shape.substr(shape.rfind(']') + 1));
        }
        if (is_code_address(instruction, operand, index)) shape = "address";
        add_piece(line, instruction.row->text, operand, std::move(shape));
        Piece& piece = line.pieces.back();
        for (const RegisterUse& use : instruction.registers.uses) {
            if (use.written || !lies_in(use.word, operand)) continue;
            const auto writer = writers_.find(use.first);
            piece.producers.push_back(writer == writers_.end() ? DiffLine::no_producer : writer->second);
        }
    }

    /// Whether an operand is a jump table's base, or a return address that is loaded shortly before its call.
    bool is_code_address(const Instruction& instruction, std::string_view operand, std::size_t index) const {
        constexpr std::size_t reach = 16;
        if (instruction.opcode.starts_with("BRX")) return kind_of_operand(operand) == OperandKind::immediate;
        if (instruction.kind != InstructionClass::move || !consume(operand, "0x")) return false;
        const auto address = parse_number<std::uint32_t>(operand, 16);
        if (!address) return false;
        const auto after_call = code_.instruction_at(*address);
        if (!after_call || *after_call <= index + 1 || *after_call > index + reach) return false;
        return code_.instructions[*after_call - 1].is_call();
    }

    const ComparedKernel& compared_;
    const SassCode& code_;
    std::vector<DiffLine>& lines_;
    std::map<Register, std::size_t> writers_;
    LabelLinks links_;
};

/// Returns PTX text in which registers are all alike, and names keep only what a person gave them.
std::string ptx_shape(std::string_view text, const ComparedKernel& compared) {
    std::string shape;
    while (!text.empty()) {
        auto word = consume_while(text, is_ptx_symbol_char);
        if (word.starts_with("$L") || word.starts_with("$str") || word.starts_with("__local_depot")) {
            shape += word.substr(0, 2);
        } else if (word.starts_with('%') && is_digit(word.back())) {
            shape += '%';
        } else if (contains(word, "_param_")) {
            shape += word.substr(word.rfind("_param_"));
        } else if (word.starts_with("_Z") || word == compared.kernel.name) {
            shape += function_key(word, compared);
        } else {
            shape += word;
        }
        shape += replace_all(consume_while(text, std::not_fn(is_ptx_symbol_char)), " ", "");
    }
    return shape;
}

class PtxLines {
public:
    PtxLines(const ComparedKernel& compared, const PtxCode& code, std::vector<DiffLine>& lines)
        : compared_(compared), code_(code), lines_(lines) {}

    void read() {
        const auto file = compared_.ptx.listing.file_index(compared_.file.native());
        for (std::size_t index = 0; index < code_.section->rows.size(); ++index) {
            const ListingRow& row = code_.section->rows[index];
            const auto text = trim(before(row.text, "//"));
            if (text.empty() || text.starts_with(".reg ")) continue;
            DiffLine line{.text = row.text,
                          .in_callee = &code_ != compared_.ptx_codes.front(),
                          .source_line = file ? compared_.ptx.listing.line_in(row, *file) : 0};
            mark_loops(line, *code_.section, code_.outline, index);
            const PtxInstruction instruction{parse_statement(before(text, ";")), &row};
            const bool is_one_statement = std::ranges::count(text, ';') == 1 && text.ends_with(';');
            if (row.kind == ListingRow::Kind::instruction && !instruction.opcode.empty() && is_one_statement) {
                add_instruction(line, instruction);
            } else {
                line.kind = row.kind == ListingRow::Kind::label ? DiffLine::Kind::label : DiffLine::Kind::text;
                links_.define(before(text, ":"), lines_.size());
                add_piece(line, row.text, text, ptx_shape(text, compared_));
            }
            lines_.push_back(std::move(line));
        }
        links_.resolve(lines_);
    }

private:
    void add_instruction(DiffLine& line, const PtxInstruction& instruction) {
        line.kind = DiffLine::Kind::instruction;
        line.instruction_class = instruction.kind();
        if (!instruction.guard.empty()) add_operand(line, instruction, instruction.guard);
        line.mnemonic = line.pieces.size();
        add_piece(line, instruction.row->text, instruction.mnemonic(), ptx_shape(instruction.mnemonic(), compared_));
        for (const auto operand : instruction.operands) add_operand(line, instruction, operand);
        for (const auto name : instruction.results()) writers_[name] = lines_.size();
    }

    void add_operand(DiffLine& line, const PtxInstruction& instruction, std::string_view operand) {
        if (operand.starts_with("$L")) links_.refer(operand, lines_.size(), line.pieces.size());
        add_piece(line, instruction.row->text, operand, ptx_shape(operand, compared_));
        Piece& piece = line.pieces.back();
        if (operand == instruction.guard) {
            consume(operand, "!");
            if (!operand.empty()) piece.producers.push_back(writer_of(operand));
            return;
        }
        for (const auto name : instruction.sources()) {
            if (lies_in(name, operand)) piece.producers.push_back(writer_of(name));
        }
    }

    std::size_t writer_of(std::string_view name) const {
        const auto writer = writers_.find(name);
        return writer == writers_.end() ? DiffLine::no_producer : writer->second;
    }

    const ComparedKernel& compared_;
    const PtxCode& code_;
    std::vector<DiffLine>& lines_;
    std::map<std::string_view, std::size_t> writers_;
    LabelLinks links_;
};

/// Makes a piece of each word. `source_words` splits a character that is not ASCII into its bytes, which are joined
/// again here.
void add_words(DiffLine& line) {
    constexpr std::size_t most_words = 200;
    const std::string_view text = line.text;
    std::size_t end = 0;
    for (auto word : source_words(text)) {
        const auto offset = static_cast<std::size_t>(word.data() - text.data());
        if (offset < end) continue;
        // Matching the words of two lines takes quadratic time, so the rest of a very long line counts as one word.
        if (line.pieces.size() == most_words) word = trim(text.substr(offset));
        if (word.size() == 1) word = first_characters(text.substr(offset), 1);
        add_piece(line, text, word, std::string(word));
        end = offset + word.size();
    }
}

}  // namespace

std::vector<DiffLine> sass_lines(const ComparedKernel& compared) {
    std::vector<DiffLine> lines;
    for (const SassCode* code : compared.sass_codes()) SassLines(compared, *code, lines).read();
    return lines;
}

std::vector<DiffLine> ptx_lines(const ComparedKernel& compared) {
    std::vector<DiffLine> lines;
    for (const PtxCode* code : compared.ptx_codes) PtxLines(compared, *code, lines).read();
    return lines;
}

std::vector<DiffLine> source_lines(std::string_view text, int first, int last) {
    std::vector<DiffLine> lines;
    int number = 0;
    for (const auto raw : split_lines(text)) {
        ++number;
        if (number < first || number > last) continue;
        DiffLine line{.text = replace_all(raw, "\t", "    "), .source_line = number};
        add_words(line);
        lines.push_back(std::move(line));
    }
    return lines;
}

}  // namespace warpbench
