#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

bool is_integer_division(const PtxInstruction& instruction) {
    return (instruction.opcode == "div" || instruction.opcode == "rem") && !instruction.has("f32") &&
           !instruction.has("f64");
}

bool is_a_stride(std::string_view divisor, const PtxContext& context) {
    return std::ranges::any_of(context.code.instructions, [&](const PtxInstruction& i) {
        return i.opcode == "add" &&
               (context.values.original(i.operand(1)) == divisor || context.values.original(i.operand(2)) == divisor);
    });
}

bool is_loop_header(std::string_view statement) {
    const auto keyword = consume_while(statement, is_word_char);
    return keyword == "for" || keyword == "while";
}

/// Whether the statement has the operator `sign`, with something other than a number on its right.
bool has_operator(const std::string& statement, std::string_view sign) {
    const auto words = source_words(statement);
    for (std::size_t i = 0; i + 2 < words.size(); ++i) {
        if (words[i] != sign) continue;
        const auto divisor = words[i + 1] == "=" ? words[i + 2] : words[i + 1];
        if (!is_digit(divisor.front())) return true;
    }
    return false;
}

/// Returns the first line from `first` to `last` that divides. Both signs are tried, because the compiler may make
/// either operation from the other.
std::optional<Place> written_between(const ExaminedFunction& subject, const Place& first, int last, bool quotient) {
    for (const std::string_view sign : {quotient ? "/" : "%", quotient ? "%" : "/"}) {
        for (Place place = first; place.line <= last; ++place.line) {
            if (has_operator(subject.expanded_code_at(place), sign)) return place;
            if (place.source_line == place.line) ++place.source_line;
        }
    }
    return std::nullopt;
}

struct Division {
    const UserStatement* statement = nullptr;  ///< the one that has its instructions
    Place place{};                             ///< where it is written
    bool wide = false;
    bool has_quotient = false;
    bool matters = false;
};

/// Finds where a division is written. A 64-bit division loses its line when the compiler adds a 32-bit short cut to it,
/// and its instructions then count to the line before. It is written between that line and the line of the next
/// instruction, or in a function that is inlined there.
std::optional<Division> locate_division(const ExaminedFunction& subject, const PtxCode& code, std::size_t at) {
    const PtxInstruction& division = code.instructions[at];
    const auto has_line = [](const PtxInstruction& i) { return i.row->origin != 0; };
    const auto here = code.instructions.begin() + static_cast<std::ptrdiff_t>(at);
    const auto earlier = std::find_if(std::reverse_iterator(here + 1), code.instructions.rend(), has_line);
    const auto later = std::find_if(here, code.instructions.end(), has_line);
    if (earlier == code.instructions.rend()) return std::nullopt;
    const UserStatement* statement = subject.statement_of(*earlier);
    const PtxContext& context = subject.context_of(code);
    const auto divisor = context.values.original(division.operand(2));
    if (statement == nullptr || !divisor.starts_with('%')) return std::nullopt;

    Division found{.statement = statement,
                   .place = subject.place_of(*earlier),
                   .wide = division.modifiers.ends_with("64"),
                   .has_quotient = division.opcode == "div"};
    // A 32-bit division takes some twenty instructions, which count only where a loop repeats them.
    found.matters = context.is_in_main_work(division) && (found.wide || context.is_repeated(division));
    if (subject.source.is_ptx()) return found;
    // The compiler divides by a loop's stride to count its trips before unrolling it, which is not the user's doing.
    const bool may_count_trips =
        found.has_quotient && division.modifiers.starts_with(".u") && is_a_stride(divisor, context);
    if (may_count_trips && is_loop_header(subject.code_at(found.place))) return std::nullopt;

    int last = found.place.line;
    if (!has_line(division)) {
        const Place next = later == code.instructions.end() ? Place{} : subject.place_of(*later);
        ++last;
        if (next.file == found.place.file) last = std::max(last, next.line);
    }
    if (const auto written = written_between(subject, found.place, last, found.has_quotient)) {
        found.place = *written;
        if (!has_operator(subject.expanded_code_at(found.place), "/")) found.has_quotient = false;
        return found;
    }
    if (has_line(division) || may_count_trips || subject.library_depth(*earlier) > 0) return std::nullopt;
    return found;
}

/// Whether an instruction makes the reciprocal, multiplies by it, or calls a routine that does both.
bool is_part_of_division(const Instruction& instruction) {
    const auto op = instruction.opcode;
    if (op.ends_with("I2F")) return instruction.has("RP");
    if (op == "MUFU") return instruction.has("RCP");
    if (op.ends_with("F2I")) return instruction.has("FTZ") && instruction.has("TRUNC");
    if (op.ends_with("IMAD")) return instruction.has("HI") || instruction.mnemonic() == "UIMAD.WIDE.U32";
    if (op == "XMAD") return instruction.has("CHI");
    if (!instruction.is_call()) return false;
    const auto routine = instruction.label();
    return (contains(routine, "_div_") || contains(routine, "_rem_")) && !contains(routine, "_f");
}

}  // namespace

std::vector<Finding> find_integer_divisions(const ExaminedFunction& subject) {
    std::map<std::pair<std::string, int>, Division> by_line;
    for (const PtxCode* code : subject.ptx) {
        for (std::size_t i = 0; i < code->instructions.size(); ++i) {
            if (!is_integer_division(code->instructions[i])) continue;
            const auto division = locate_division(subject, *code, i);
            if (!division) continue;
            Division& merged =
                by_line.try_emplace({division->place.file, division->place.line}, *division).first->second;
            merged.wide = merged.wide || division->wide;
            merged.matters = merged.matters || division->matters;
            merged.has_quotient = merged.has_quotient || division->has_quotient;
        }
    }
    std::vector<Finding> findings;
    for (const auto& [line, division] : by_line) {
        const auto& [statement, place, wide, divides, matters] = division;
        const auto evidence = subject.matching(*statement, is_part_of_division);
        if (evidence.empty()) continue;
        Finding found = subject.finding(FindingId::int_division, evidence, matters ? Concern::warning : Concern::note);
        found.place = place;
        found.message = fmt::format("{} {} by a run-time value{}", wide ? "64-bit" : "integer",
                                    divides ? "division" : "modulo", loop_text(found.loop_depth));
        found.advice = fmt::format(
            "There is no instruction for it, so it becomes {}. Make the divisor a compile-time constant, use a shift "
            "or a mask for a power of two, or pass in a precomputed multiplier.{}",
            wide ? "a call to a long routine" : "a reciprocal followed by correction steps",
            wide ? " If the values fit in 32 bits, divide in 32 bits." : "");
        findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
