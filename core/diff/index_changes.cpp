#include "analysis/ptx_values.hpp"
#include "diff/change.hpp"
#include "findings/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

namespace warpbench {
namespace {

/// The arithmetic that leads to one side's addresses and loop tests. Instructions in loops count for more.
struct IndexWork {
    double wide = 0;
    double narrow = 0;
    std::set<std::pair<std::string_view, int>> wide_lines{};
};

/// Whether an instruction's width shows the type of an index. Additions, left shifts and widening multiplications do
/// not, because scaling an index and adding it to a pointer always take 64 bits.
bool is_index_arithmetic(const PtxInstruction& instruction) {
    if (instruction.has("wide") || contains(instruction.modifiers, ".f")) return false;
    return is_one_of(instruction.opcode,
                     {"mul", "mad", "div", "rem", "setp", "min", "max", "shr", "and", "xor", "sub"});
}

void add_index_work(const PtxCode& code, const Listing& listing, IndexWork& work) {
    const PtxValues values(code);
    std::vector<std::string_view> pending;
    std::unordered_set<std::string_view> data;
    for (const PtxInstruction& instruction : code.instructions) {
        const auto is_loaded_data = [&data](std::string_view name) { return data.contains(name); };
        if (instruction.reads_memory() || std::ranges::any_of(instruction.sources(), is_loaded_data))
            std::ranges::copy(instruction.results(), std::inserter(data, data.end()));
        const auto base = ptx_address(instruction.memory_operand()).first;
        if (base.starts_with('%')) pending.push_back(base);
        // A branch on loaded data tests no index.
        const auto predicate = instruction.guard.substr(instruction.guard.starts_with('!') ? 1 : 0);
        if (instruction.opcode == "bra" && !is_loaded_data(predicate)) pending.push_back(predicate);
    }
    std::unordered_set<std::string_view> seen;
    while (!pending.empty()) {
        const auto name = pending.back();
        pending.pop_back();
        if (!seen.insert(name).second) continue;
        for (const PtxInstruction* step : values.definitions(name)) {
            if (step->reads_memory()) continue;
            std::ranges::copy(step->sources(), std::back_inserter(pending));
            if (!is_index_arithmetic(*step)) continue;
            const double runs = runs_at_depth(code.outline.flow.loop_depth(code.index_of(*step)));
            const Origin& origin = listing.origins[step->row->origin];
            if (!step->modifiers.ends_with("64")) {
                work.narrow += runs;
                continue;
            }
            work.wide += runs;
            if (!origin.empty()) work.wide_lines.emplace(listing.files[origin.front().file], origin.front().line);
        }
    }
}

IndexWork index_work_of(const ComparedKernel& side) {
    IndexWork work;
    for (const PtxCode* code : side.ptx_codes) add_index_work(*code, side.ptx.listing, work);
    return work;
}

/// Returns the number of integer instructions per memory access. Unlike their total, it changes little with unrolling.
double integer_work_per_access(const SassCode& code) {
    double integer = 0;
    double accesses = 0;
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
        const Instruction& instruction = code.instructions[i];
        const double runs = runs_at_depth(code.outline.flow.depth_with_calls(i));
        if (instruction.kind == InstructionClass::integer || instruction.kind == InstructionClass::uniform)
            integer += runs;
        if (instruction.is_load() || instruction.is_store() || instruction.opcode.starts_with("ATOM") ||
            instruction.opcode == "REDG")
            accesses += runs;
    }
    return share_of(integer, accesses);
}

/// Returns the instructions on `work.wide_lines` that pass on a carry, or that divide in 64 bits.
std::vector<std::size_t> carries_on(const IndexWork& work, const ComparedKernel& side) {
    const Listing& listing = side.sass->listing;
    return side.matching([&](const Instruction& i) {
        const Origin& origin = listing.origins[i.row->origin];
        const bool carries =
            i.has("X") || i.has("EX") || i.has("WIDE") || i.has("64") || i.has("U64") || contains(i.label(), "64");
        return carries && !i.is_load() && !i.is_store() && !origin.empty() &&
               work.wide_lines.contains({listing.files[origin.front().file], origin.front().line});
    });
}

}  // namespace

std::optional<Change> wide_index_change(const ComparedKernels& sides) {
    constexpr double clear_share = 0.3;
    constexpr double clear_ratio = 1.05;
    const IndexWork in_a = index_work_of(sides.a);
    const IndexWork in_b = index_work_of(sides.b);
    const double more_in_b =
        share_of(in_b.wide, in_b.wide + in_b.narrow) - share_of(in_a.wide, in_a.wide + in_a.narrow);
    if (std::abs(more_in_b) < clear_share) return std::nullopt;
    const ComparedKernel& wide = more_in_b > 0 ? sides.b : sides.a;
    const ComparedKernel& narrow = sides.other_than(wide);
    const double work_if_wide = integer_work_per_access(wide.code());
    const double work_if_narrow = integer_work_per_access(narrow.code());
    if (work_if_wide <= clear_ratio * work_if_narrow) return std::nullopt;

    Change change =
        change_against(FindingId::wide_index, sides, wide, carries_on(more_in_b > 0 ? in_b : in_a, wide), {});
    change.message = fmt::format(
        "indices are computed in 64 bits in {} and in 32 bits in {}, which takes about {:.2g} integer instructions per "
        "access instead of {:.2g}",
        sides.letter_of(wide), sides.letter_of(narrow), work_if_wide, work_if_narrow);
    if (change.trend == Trend::appeared)
        change.advice = "Where the sizes allow, keep indices and strides in int, and widen only the final offset.";
    return change;
}

}  // namespace warpbench
