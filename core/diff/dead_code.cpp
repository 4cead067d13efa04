#include "diff/change.hpp"
#include "findings/ranking.hpp"
#include "findings/subject.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// The lines of a side's own file that an instruction came from, the outermost first.
using CallChain = std::vector<int>;

CallChain chain_of(const ListingRow& row, const Listing& listing, const fs::path& file) {
    CallChain chain;
    for (const SourceLine& at : listing.origins[row.origin]) {
        if (listing.files[at.file] == file.native()) chain.insert(chain.begin(), at.line);
    }
    return chain;
}

/// The compiler never removes such an instruction as unused, so a side that lacks it leaves it out on purpose.
bool has_effect(const PtxInstruction& instruction) {
    const bool calls_runtime = is_one_of(instruction.callee(), {"__assertfail", "vprintf", "malloc"});
    return calls_runtime || is_one_of(instruction.opcode, {"atom", "red", "membar", "fence"}) ||
           instruction.is_ordered_access();
}

/// The source lines that one side's PTX comes from. The front end has already removed dead code from the PTX, so a dead
/// line is missing here.
struct LinesWithCode {
    explicit LinesWithCode(const ComparedKernel& side) : text(split_lines(side.text())) {
        for (const PtxCode* code : side.ptx_codes) {
            for (const PtxInstruction& instruction : code->instructions) {
                const CallChain chain = chain_of(*instruction.row, side.ptx.listing, side.file);
                if (chain.empty()) continue;
                if (instruction.opcode == "st" || instruction.opcode == "atom") storing.insert(chain.back());
                if (has_effect(instruction)) with_effects.insert(chain);
                // A value such as threadIdx.x is read on the first line that names it, even if that line is dead.
                if (is_one_of(instruction.opcode, {"mov", "ret", "cvta"}) || instruction.has("param")) continue;
                work[chain] += runs_at_depth(code->outline.flow.loop_depth(code->index_of(instruction)));
                all.insert(chain.begin(), chain.end());
                computing.insert(chain.back());
            }
        }
    }

    std::string_view text_of(int line) const {
        if (line < 1 || std::cmp_greater(line, text.size())) return "";
        return trim(text[static_cast<std::size_t>(line) - 1]);
    }

    std::vector<std::string_view> text;
    std::map<CallChain, double> work;  ///< the instructions of each chain, of which those in loops count for more
    std::set<CallChain> with_effects;  ///< the chains that have an instruction which passes `has_effect`
    std::set<int> all;                 ///< every line of the chains in `work`
    std::set<int> storing;             ///< the innermost line of each store or atomic
    std::set<int> computing;           ///< the innermost line of each chain in `work`
};

/// Finds the lines that both sides have in their text, but that have code only on the full side. The full side is the
/// one with more instructions, and the other is the lean side.
class DroppedLines {
public:
    DroppedLines(const ComparedKernels& sides, const ComparedKernel& full)
        : full_(full), lean_(sides.other_than(full)), partners_(sides.partners_of(full)) {}

    /// Returns the full side's lines, or none unless they are most of its work and nothing takes their place.
    std::set<int> find() const {
        std::set<int> dropped;
        double dropped_work = 0;
        double all_work = 0;
        for (const auto& [chain, work] : full_.work) {
            all_work += work;
            if (const int line = dropped_line_of(chain); line != 0 && !full_.with_effects.contains(chain)) {
                dropped.insert(line);
                dropped_work += work;
            }
        }
        if (2 * dropped_work < all_work || has_replacement()) return {};
        return dropped;
    }

    int partner_of(int line) const {
        const auto found = partners_.find(line);
        return found != partners_.end() ? found->second : 0;
    }
    std::string_view text_of(int line) const { return full_.text_of(line); }

private:
    /// Returns the outermost line of a chain that the lean side reaches and has no code for, or 0 if there is none.
    int dropped_line_of(const CallChain& chain) const {
        for (std::size_t level = 0; level < chain.size(); ++level) {
            const int partner = partner_of(chain[level]);
            const bool is_same = partner != 0 && lean_.text_of(partner) == full_.text_of(chain[level]);
            if (is_same && !lean_.all.contains(partner) && (level == 0 || is_function_reached(chain, level)))
                return chain[level];
        }
        return 0;
    }

    /// Whether the lean side has code from the inlined function that this level of a chain lies in.
    bool is_function_reached(const CallChain& chain, std::size_t level) const {
        const auto calls = std::span(chain).first(level);
        return std::ranges::any_of(full_.work, [&](const auto& entry) {
            const CallChain& other = entry.first;
            return other.size() > level && std::ranges::equal(calls, std::span(other).first(level)) &&
                   lean_.all.contains(partner_of(other[level]));
        });
    }

    /// Whether the lean side computes on a line of its own, other than one that stores a result.
    bool has_replacement() const {
        std::set<int> shared;
        for (const int line : full_.all) shared.insert(partner_of(line));
        return std::ranges::any_of(lean_.computing,
                                   [&](int line) { return !shared.contains(line) && !lean_.storing.contains(line); });
    }

    LinesWithCode full_;
    LinesWithCode lean_;
    std::map<int, int> partners_;
};

/// Returns a clause which says that a line is commented out or under an #if, or an empty string if it is neither.
std::string why_switched_off(const ComparedKernel& side, int line) {
    const SourceText code(side.text());
    if (code.is_blank(line)) return "because it is commented out";
    const auto lines = split_lines(side.text());
    int unmatched_endifs = 0;
    for (int above = std::min(line, static_cast<int>(lines.size())); above > 0; --above) {
        std::string_view text = trim(lines[static_cast<std::size_t>(above) - 1]);
        // An #if above the function covers all of it, so it cannot explain why only some lines have no code.
        if (contains(text, "__global__") || contains(text, "__device__")) break;
        if (!consume(text, "#")) continue;
        if (trim(text).starts_with("endif")) ++unmatched_endifs;
        if (!trim(text).starts_with("if")) continue;
        if (unmatched_endifs == 0) return fmt::format("where it is under the #if on line {}", above);
        --unmatched_endifs;
    }
    return {};
}

}  // namespace

std::optional<Change> dead_code_change(const ComparedKernels& sides) {
    if (sides.a.build.snapshot.kind() != InputKind::cuda_source ||
        sides.b.build.snapshot.kind() != InputKind::cuda_source)
        return std::nullopt;
    const bool a_is_full = sides.code_a().instructions.size() > sides.code_b().instructions.size();
    const ComparedKernel& full = a_is_full ? sides.a : sides.b;
    const ComparedKernel& lean = sides.other_than(full);
    if (!full.build.options.unoptimised_by.empty()) return std::nullopt;
    const DroppedLines lines(sides, full);
    const std::set<int> dropped = lines.find();
    if (dropped.empty()) return std::nullopt;

    const auto evidence = full.matching([&](const Instruction& i) {
        const CallChain chain = chain_of(*i.row, full.sass->listing, full.file);
        return std::ranges::any_of(chain, [&dropped](int line) { return dropped.contains(line); });
    });
    Change change = change_against(FindingId::dead_code, sides, full, evidence, {});
    const auto loop = std::ranges::find_if(dropped, [&lines](int line) { return has_loop_word(lines.text_of(line)); });
    const int line = lines.partner_of(loop != dropped.end() ? *loop : *dropped.begin());
    change.severity = Severity::warning;
    change.place = lean.place(line);
    change.is_placed_in_a = !a_is_full;
    const std::string switched_off = why_switched_off(lean, line);
    change.message =
        fmt::format("the {0} on line {1} has no code in {2}, {3}, so {2} does less work",
                    loop != dropped.end() ? "loop" : "work", line, sides.letter_of(lean),
                    switched_off.empty() ? "because its result is not used or is known at compile time" : switched_off);
    if (switched_off.empty())
        change.advice =
            "If that is not intended, make both sides store what they compute before you compare their times.";
    return change;
}

}  // namespace warpbench
