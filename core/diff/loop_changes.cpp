#include "analysis/mix.hpp"
#include "analysis/operand_widths.hpp"
#include "diff/change.hpp"
#include "findings/subject.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace warpbench {
namespace {

/// The largest of the loops that one source loop became. The others take the trips that are left over.
struct MainLoop {
    LoopMix loop;
    int bytes = 0;  ///< that it loads and stores, outside its inner loops
    int arithmetic = 0;
    bool has_inner_loops = false;
};

/// Whether the statement on a line is a loop, or uses a macro that has one. Other statements get their loops from
/// library code, such as the rare path of sinf.
bool is_written_as_a_loop(UserSource& source, const ComparedKernel& compared, int line) {
    if (source.is_ptx()) return true;
    const SourceText& text = source.text_of(compared.file);
    const std::string statement = text.statement_from(text.statement_start(line));
    return has_loop_word(statement) || std::ranges::any_of(source_words(statement), [&source](std::string_view word) {
               return has_loop_word(source.expansion_of(word));
           });
}

/// Returns the main loops by the source line of their condition.
std::map<int, MainLoop> main_loops(const ComparedKernel& compared, const SassCode& code) {
    using enum InstructionClass;
    const ControlFlow& flow = code.outline.flow;
    UserSource source(compared.build);
    std::map<int, MainLoop> loops;
    for (const Loop& loop : flow.loops()) {
        MainLoop found{{flow.blocks()[loop.header].begin, flow.closing_branch(loop), loop.depth}};
        for (const auto i : flow.instructions_of(loop)) {
            const Instruction& instruction = code.instructions[i];
            if (flow.loop_depth(i) != loop.depth) {
                found.has_inner_loops = true;
                continue;
            }
            found.loop.mix.add(instruction);
            if (instruction.kind != local_memory && (instruction.is_load() || instruction.is_store()))
                found.bytes += access_bytes(instruction);
        }
        found.arithmetic =
            found.loop.mix.of(fp32) + found.loop.mix.of(fp64) + found.loop.mix.of(fp16) + found.loop.mix.of(tensor);
        const int line = compared.line_of(*code.instructions[found.loop.closing].row);
        if (line == 0 || !is_written_as_a_loop(source, compared, line)) continue;
        if (!loops.contains(line) || loops[line].loop.mix.total < found.loop.mix.total) loops[line] = std::move(found);
    }
    return loops;
}

/// Returns how many times as much work one trip of B's loop does as one of A's. Returns nothing if that ratio is close
/// to 1, or if the bytes and the arithmetic disagree on it.
std::optional<double> unroll_ratio(const MainLoop& a, const MainLoop& b) {
    constexpr double least = 1.5;
    // The leftover trips of an unrolled inner loop lie in the outer loop, and would be mistaken for its own work.
    if (a.has_inner_loops || b.has_inner_loops) return std::nullopt;
    std::vector<double> ratios;
    for (const auto work : {&MainLoop::bytes, &MainLoop::arithmetic}) {
        if (a.*work > 0 && b.*work > 0) ratios.push_back(static_cast<double>(b.*work) / a.*work);
    }
    if (ratios.empty()) return std::nullopt;
    const auto [low, high] = std::ranges::minmax(ratios);
    if (high > least * low || (low < least && high > 1 / least)) return std::nullopt;
    return ratios.back();
}

/// Whether `straight` has fully unrolled a loop of `looped`: it has more code from the lines of the loop's body, and
/// none of that code is as deep in loops. `to_straight` maps a line of `looped` to its partner.
bool is_fully_unrolled(const ComparedKernel& looped, const SassCode& code, const MainLoop& loop,
                       const ComparedKernel& straight, const std::function<int(int)>& to_straight) {
    const auto is_work = [](const Instruction& i) {
        return i.is_load() || i.is_store() || i.kind <= InstructionClass::tensor;
    };
    std::set<int> body_lines;
    int work_in_loop = 0;
    for (const auto i : code.outline.flow.instructions_of(*code.outline.loop_headed_by(loop.loop.header))) {
        if (!is_work(code.instructions[i])) continue;
        body_lines.insert(to_straight(looped.line_of(*code.instructions[i].row)));
        ++work_in_loop;
    }
    if (body_lines.contains(0) || !straight.build.options.unoptimised_by.empty()) return false;
    const auto copies = straight.matching(
        [&](const Instruction& i) { return is_work(i) && body_lines.contains(straight.line_of(*i.row)); });
    const bool is_still_a_loop = std::ranges::any_of(
        copies, [&](std::size_t i) { return straight.code().outline.flow.loop_depth(i) >= loop.loop.depth; });
    return std::cmp_greater(copies.size(), work_in_loop) && !is_still_a_loop;
}

/// Returns B's line for each of A's loops that B has too. If each side is left with one loop, those two are paired,
/// because an edit of a loop's condition leaves its line without a partner.
std::map<int, int> paired_loops(const ComparedKernels& sides, const std::map<int, MainLoop>& in_a,
                                const std::map<int, MainLoop>& in_b) {
    std::map<int, int> pairs;
    std::vector<const MainLoop*> lone_in_a;
    std::map<int, const MainLoop*> lone_in_b;
    for (const auto& [line, loop] : in_b) lone_in_b[line] = &loop;
    int lone_line = 0;
    for (const auto& [line, loop] : in_a) {
        if (lone_in_b.erase(sides.in_b(line)) > 0) {
            pairs[line] = sides.in_b(line);
        } else {
            lone_in_a.push_back(&loop);
            lone_line = line;
        }
    }
    if (lone_in_a.size() == 1 && lone_in_b.size() == 1 &&
        lone_in_a.front()->loop.depth == lone_in_b.begin()->second->loop.depth)
        pairs[lone_line] = lone_in_b.begin()->first;
    return pairs;
}

Change loop_change(FindingId id, const ComparedKernels& sides, const MainLoop* a, const MainLoop* b) {
    const auto closing = [](const MainLoop* loop) {
        return loop != nullptr ? std::vector{loop->loop.closing} : std::vector<std::size_t>{};
    };
    return change_with_evidence(id, sides, closing(a), closing(b));
}

/// Lists the classes whose counts differ, the largest difference first, as in "FP32 +8, integer -2".
std::string mix_difference_text(const Mix& a, const Mix& b) {
    std::multimap<int, std::string, std::greater<>> by_size;
    for (std::size_t i = 0; i < instruction_class_count; ++i) {
        const auto kind = static_cast<InstructionClass>(i);
        const int difference = b.of(kind) - a.of(kind);
        if (difference == 0) continue;
        const auto title = kind <= InstructionClass::fp16 ? std::string(title_of(kind)) : to_lower(title_of(kind));
        by_size.emplace(std::abs(difference), fmt::format("{} {:+}", title, difference));
    }
    std::vector<std::string> parts;
    parts.reserve(by_size.size());
    for (const auto& [size, text] : by_size) parts.push_back(text);
    return join(parts, ", ");
}

}  // namespace

std::vector<Change> unrolling_changes(const ComparedKernels& sides) {
    std::vector<Change> changes;
    auto loops_b = main_loops(sides.b, sides.code_b());
    const auto loops_a = main_loops(sides.a, sides.code_a());
    auto pairs = paired_loops(sides, loops_a, loops_b);
    for (const auto& [line, a] : loops_a) {
        const auto partner = loops_b.extract(pairs[line]);
        if (!partner) {
            if (!is_fully_unrolled(sides.a, sides.code_a(), a, sides.b,
                                   std::bind_front(&ComparedKernels::in_b, &sides)))
                continue;
            Change change = loop_change(FindingId::unrolling, sides, &a, nullptr);
            change.trend = Trend::appeared;
            if (const int moved = sides.in_b(line); moved != 0) {
                change.place = sides.b.place(moved);
                change.is_placed_in_a = false;
            }
            change.message = fmt::format("the loop on line {} is fully unrolled in B, but not in A", change.place.line);
            changes.push_back(std::move(change));
        } else if (const auto ratio = unroll_ratio(a, partner.mapped())) {
            Change change = loop_change(FindingId::unrolling, sides, &a, &partner.mapped());
            change.trend = *ratio > 1 ? Trend::appeared : Trend::vanished;
            change.message = fmt::format(
                "the loop on line {} is unrolled further in {}: one iteration does {:.3g} times the work, with {} "
                "instructions in A and {} in B",
                partner.key(), *ratio > 1 ? 'B' : 'A', std::max(*ratio, 1 / *ratio), a.loop.mix.total,
                partner.mapped().loop.mix.total);
            changes.push_back(std::move(change));
        }
    }
    auto b_to_a = sides.partners_of(sides.b);
    for (const auto& [line, b] : loops_b) {
        if (!is_fully_unrolled(sides.b, sides.code_b(), b, sides.a, [&b_to_a](int at) { return b_to_a[at]; })) continue;
        Change change = loop_change(FindingId::unrolling, sides, nullptr, &b);
        change.trend = Trend::vanished;
        change.message = fmt::format("the loop on line {} is fully unrolled in A, but not in B", line);
        changes.push_back(std::move(change));
    }
    const bool a_has_loops = !sides.code_a().outline.flow.loops().empty();
    const bool b_has_loops = !sides.code_b().outline.flow.loops().empty();
    if (!changes.empty() || a_has_loops == b_has_loops) return changes;

    // No unrolling was recognised, but it is still worth saying that only one side has loops.
    const ComparedKernel& looped = a_has_loops ? sides.a : sides.b;
    const auto& loops = a_has_loops ? loops_a : loops_b;
    if (loops.empty() || !looped.build.options.unoptimised_by.empty()) return changes;
    const auto& [line, loop] = *loops.begin();
    Change change = a_has_loops ? loop_change(FindingId::unrolling, sides, &loop, nullptr)
                                : loop_change(FindingId::unrolling, sides, nullptr, &loop);
    change.message = fmt::format("{} has a loop on line {}, and {} has none", sides.letter_of(looped), line,
                                 sides.letter_of(sides.other_than(looped)));
    changes.push_back(std::move(change));
    return changes;
}

std::vector<Change> loop_mix_changes(const ComparedKernels& sides) {
    std::vector<Change> changes;
    const auto loops_b = main_loops(sides.b, sides.code_b());
    for (const auto& [line, a] : main_loops(sides.a, sides.code_a())) {
        const auto partner = loops_b.find(sides.in_b(line));
        if (partner == loops_b.end()) continue;
        const MainLoop& b = partner->second;
        if (a.loop.mix.by_class == b.loop.mix.by_class) continue;
        Change change = loop_change(FindingId::loop_mix, sides, &a, &b);
        change.message = fmt::format("the loop on line {}{} goes from {} to {} instructions: {}", partner->first,
                                     a.has_inner_loops || b.has_inner_loops ? ", not counting inner loops," : "",
                                     a.loop.mix.total, b.loop.mix.total, mix_difference_text(a.loop.mix, b.loop.mix));
        changes.push_back(std::move(change));
    }
    std::ranges::stable_sort(changes, std::greater{}, &Finding::loop_depth);
    return changes;
}

}  // namespace warpbench
