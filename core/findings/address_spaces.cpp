#include "findings/rules.hpp"

#include <algorithm>
#include <bit>

namespace warpbench {
namespace {

/// Whether all that is done with a loaded value is to put it in shared memory, which is the usual remedy.
bool is_copied_to_shared(const PtxInstruction& load, const PtxCode& code) {
    const auto loaded = load.results();
    const auto rest = std::span(code.instructions).subspan(code.index_of(load) + 1);
    const auto user = std::ranges::find_if(rest, [&loaded](const PtxInstruction& i) {
        const auto sources = i.sources();
        return std::ranges::find_first_of(sources, loaded) != sources.end();
    });
    return user != rest.end() && user->opcode == "st" && user->has("shared");
}

/// Whether an address is made of i % 3, which the compiler writes as i - 3 * (i / 3). A warp then has only three
/// addresses.
bool is_of_a_small_remainder(const PtxInstruction& load, const PtxValues& values) {
    const LinearForm address = values.address_of(load);
    return std::ranges::any_of(address.terms, [&address](const auto& quotient) {
        const auto is_its_dividend = [&quotient](const auto& dividend) {
            return dividend.second > 1 && quotient.second / dividend.second == -3;
        };
        return quotient.second < 0 && std::ranges::any_of(address.terms, is_its_dividend);
    });
}

bool makes_shared_generic(const PtxInstruction& instruction) {
    return instruction.opcode == "cvta" && instruction.has("shared") && !instruction.has("to");
}

/// Why the compiler no longer knows the address space of a pointer.
struct LostSpace {
    bool is_shared = false;
    const PtxInstruction* at = nullptr;
    std::string_view how{};
    std::string_view remedy{};
};

LostSpace lost_space_of(const PtxInstruction& access, const ExaminedFunction& subject, bool has_generic_shared) {
    const PtxContext& context = subject.context_of(access);
    // Only 64-bit values can be pointers. The others are indices.
    const auto is_last = [](const PtxInstruction& i) {
        return i.reads_memory() || is_one_of(i.opcode, {"cvta", "mapa", "mul", "shl"}) || !i.modifiers.ends_with("64");
    };
    LostSpace lost;
    for (const PtxInstruction* step : context.values.slice(ptx_address(access.memory_operand()).first, is_last)) {
        // The shared memory of another block of a cluster is reached this way on purpose.
        if (step->opcode == "mapa") return {};
        if (makes_shared_generic(*step)) lost.is_shared = true;
        if (lost.at != nullptr || !step->modifiers.ends_with("64")) continue;
        const bool is_argument = step->has("param") && &context.code != subject.ptx.front();
        if (step->opcode == "and" || step->opcode == "shr") {
            lost = {lost.is_shared, step, "was cast to an integer and back",
                    "Work out the offset as an integer and add it to the pointer, or declare the array with alignas."};
        } else if (step->opcode == "selp") {
            lost = {lost.is_shared, step, "is chosen at run time",
                    "Choose between offsets into one array, or make the choice a template parameter."};
        } else if (step->opcode == "ld" && is_argument) {
            lost = {has_generic_shared, step, "is passed to a function that is not inlined",
                    "Let the function be inlined."};
        } else if (step->opcode == "ld" && !step->has("param")) {
            lost = {has_generic_shared && !step->has("global"), step, "is kept in memory",
                    "Keep offsets instead of pointers."};
        }
    }
    return lost;
}

}  // namespace

std::vector<Finding> find_constant_indices(const ExaminedFunction& subject) {
    // With fewer bits, a warp has at most four addresses.
    constexpr int least_lane_bits = 3;
    const auto differs_by_lane = [&subject](const PtxInstruction& load) {
        if (load.opcode != "ld" || !(load.has("const") || load.has("param"))) return false;
        if (!ptx_address(load.memory_operand()).first.starts_with('%')) return false;
        const PtxContext& context = subject.context_of(load);
        const auto lane_bits = context.facts.of(ptx_address(load.memory_operand()).first).lane_bits;
        return std::popcount(lane_bits) >= least_lane_bits && !context.is_for_few_threads(load) &&
               !is_copied_to_shared(load, context.code) && !is_of_a_small_remainder(load, context.values);
    };
    std::vector<Finding> findings;
    for (const auto& [statement, loads] : subject.parts(differs_by_lane)) {
        const auto evidence = subject.matching(statement, [](const Instruction& i) {
            return i.opcode == "LDC" && contains(i.operand(1), "][R") && !contains(i.operand(1), "][RZ");
        });
        if (evidence.empty()) continue;
        const bool matters = subject.any_of(loads, &PtxContext::is_in_main_work);
        Finding found =
            subject.finding(FindingId::constant_index, evidence, matters ? Concern::warning : Concern::note);
        found.message = fmt::format(
            "each thread reads {} at a different index{}, so the warp's reads are served one address at a time",
            loads.front()->has("param") ? "a parameter, which lies in constant memory," : "__constant__ memory",
            loop_text(found.loop_depth));
        found.advice =
            "Constant memory is fast only when a whole warp reads the same address. Copy the table to shared memory, "
            "or keep it in global memory and read it with __ldg.";
        findings.push_back(std::move(found));
    }
    return findings;
}

std::vector<Finding> find_generic_addresses(const ExaminedFunction& subject) {
    const PtxInstructions generic =
        subject.in_ptx([](const PtxInstruction& i) { return i.is_generic_access() && !i.is_ordered_access(); });
    if (generic.empty()) return {};
    const bool has_generic_shared = std::ranges::any_of(
        subject.ptx, [](const PtxCode* code) { return std::ranges::any_of(code->instructions, makes_shared_generic); });
    PtxInstructions of_shared;
    LostSpace cause;
    std::set<std::string_view> seen;
    for (const PtxInstruction* access : generic) {
        if (!seen.insert(ptx_address(access->memory_operand()).first).second) continue;
        const LostSpace lost = lost_space_of(*access, subject, has_generic_shared);
        if (lost.is_shared) of_shared.push_back(access);
        if (cause.at == nullptr || (lost.is_shared && !cause.is_shared)) cause = lost;
    }
    const auto evidence = subject.matching(of_shared.empty() ? generic : of_shared,
                                           [](const Instruction& i) { return is_one_of(i.opcode, {"LD", "ST"}); });
    if (evidence.empty()) return {};

    // An access to global memory costs the same whether or not its address is generic.
    Concern concern = subject.any_of(of_shared, &PtxContext::is_in_main_work) ? Concern::warning : Concern::note;
    if (of_shared.empty()) concern = Concern::deliberate;
    Finding found = subject.finding(FindingId::generic_address, evidence, concern);
    found.message = fmt::format("{}memory is reached through generic addresses on {}",
                                of_shared.empty() ? "" : "shared ", lines_text(found.evidence, found.place.file));
    if (cause.at != nullptr) {
        const Evidence where{.text = "", .place = subject.place_of(*cause.at)};
        found.message += fmt::format(", because the pointer {}", cause.how);
        if (where.place.line != 0 && !cause.at->has("param"))
            found.message += " on " + lines_text({&where, 1}, found.place.file);
        found.advice = fmt::format("{} ", cause.remedy);
    }
    found.advice +=
        fmt::format("{}__builtin_assume({}(p)) tells the compiler the address space, so that it can use {}.",
                    cause.at != nullptr ? "Or " : "", of_shared.empty() ? "__isGlobal" : "__isShared",
                    of_shared.empty() ? "LDG and STG" : "LDS and STS");
    return {found};
}

}  // namespace warpbench
