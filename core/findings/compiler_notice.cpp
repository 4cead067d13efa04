#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// A notice starts with the instruction that it is about, such as wgmma.mma_async or 'setmaxnreg'.
const PtxInstruction* instruction_named_in(const ExaminedFunction& subject, std::string_view notice) {
    consume(notice, "'");
    const auto name = consume_while(notice, [](char c) { return is_word_char(c) || c == '.'; });
    if (name.empty()) return nullptr;
    for (const PtxCode* code : subject.ptx) {
        const auto found = std::ranges::find_if(
            code->instructions, [name](const PtxInstruction& i) { return i.mnemonic().starts_with(name); });
        if (found != code->instructions.end()) return &*found;
    }
    return nullptr;
}

bool is_about(const PerformanceNotice& notice, const ExaminedFunction& subject) {
    if (!notice.function.empty())
        return std::ranges::any_of(subject.ptx,
                                   [&](const PtxCode* code) { return code->section->name == notice.function; });
    // A notice that names no function belongs to the functions that have the instruction it quotes, or to all of them
    // if it quotes none. A notice about setmaxnreg cannot be about a function in which setmaxnreg took effect.
    if (!notice.text.starts_with('\'')) return true;
    const auto sets_registers = [](const Instruction& i) { return i.opcode == "USETMAXREG"; };
    if (contains(notice.text, "setmaxnreg") && !subject.matching(sets_registers).empty()) return false;
    return instruction_named_in(subject, notice.text) != nullptr;
}

/// Returns the first instruction that uses an accumulator while a wgmma may still be at work on it, or null.
const PtxInstruction* first_to_touch_accumulator(const PtxCode& code) {
    std::set<std::string_view> in_flight;
    const auto is_in_flight = [&in_flight](std::string_view name) { return in_flight.contains(name); };
    for (const PtxInstruction& instruction : code.instructions) {
        if (instruction.opcode == "wgmma") {
            if (instruction.has("wait_group") && instruction.operand(0) == "0") in_flight.clear();
            if (instruction.has("mma_async"))
                std::ranges::copy(instruction.results(), std::inserter(in_flight, in_flight.end()));
        } else if (instruction.opcode != "mov" && std::ranges::any_of(instruction.sources(), is_in_flight)) {
            return &instruction;
        }
    }
    return nullptr;
}

void explain_serial_wgmma(Finding& found, const ExaminedFunction& subject) {
    found.advice =
        "Move calls and uses of the accumulators outside the code between wgmma.fence and wgmma.wait_group, and allow "
        "the kernel enough registers. Each multiply now waits for the one before.";
    const PtxInstruction* touch = subject.ptx.empty() ? nullptr : first_to_touch_accumulator(*subject.ptx.front());
    if (touch == nullptr || subject.place_of(*touch).line == 0) return;
    found.place = subject.place_of(*touch);
    found.message = "an accumulator is used before its wgmma has been waited for, and " + found.message;
    found.advice =
        "Move this after wgmma.wait_group, or before wgmma.fence. Each multiply now waits for the one before.";
    const auto registers = subject.function.resources.registers.value_or(0);
    if (contains(found.message, "insufficient register") && subject.total(&Resources::spill_store_bytes) == 0 &&
        !is_held_by_register_cap(subject))
        found.advice += fmt::format(" A shortage of registers is not the cause: the kernel uses {}.", registers);
}

std::string setmaxnreg_advice(const ExaminedFunction& subject) {
    const LaunchBounds bounds = subject.ptx.empty() ? LaunchBounds{} : subject.ptx.front()->bounds;
    if (bounds.min_blocks != 0 || bounds.max_registers != 0)
        return "Ask setmaxnreg for enough registers for the code, and inline every call.";
    return fmt::format(
        "{}, because setmaxnreg needs a known register count at entry. Ask setmaxnreg for enough registers for the "
        "code.",
        bounds.threads() != 0 ? "Add a minimum number of blocks to the kernel's launch bounds"
                              : "Give the kernel __launch_bounds__ with a minimum number of blocks");
}

}  // namespace

std::vector<Finding> find_compiler_notices(const ExaminedFunction& subject) {
    std::vector<Finding> findings;
    for (const PerformanceNotice& notice : subject.build.performance_notices) {
        if (!is_about(notice, subject)) continue;
        const bool wgmma = notice.text.starts_with("wgmma") || notice.text.starts_with("warpgroup");
        Finding found = subject.finding(FindingId::compiler_notice, subject.matching([wgmma](const Instruction& i) {
            return wgmma && i.opcode.ends_with("GMMA");
        }));
        const PtxInstruction* instruction = instruction_named_in(subject, notice.text);
        if (found.evidence.empty() && instruction != nullptr) found.place = subject.place_of(*instruction);
        found.message = fmt::format("ptxas warns of a potential performance loss: {}",
                                    // ptxas names a line of the PTX, which users would look for in their source.
                                    before(notice.text, " in around line"));
        found.advice = "ptxas prints this only as information, and only with -v. Remove the cause that it names.";
        if (wgmma) {
            explain_serial_wgmma(found, subject);
        } else if (contains(notice.text, "setmaxnreg")) {
            found.advice = setmaxnreg_advice(subject);
        }
        if (std::ranges::count(findings, found) == 0) findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
