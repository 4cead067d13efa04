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

}  // namespace

std::vector<Finding> find_compiler_notices(const ExaminedFunction& subject) {
    std::vector<Finding> findings;
    for (const auto& [text, function] : subject.build.performance_notices) {
        const PtxInstruction* instruction = instruction_named_in(subject, text);
        const auto is_named = [&function](const PtxCode* code) { return code->section->name == function; };
        if (function.empty()) {
            // A notice that names no function belongs to those that have its instruction, or to all of them if it
            // names no instruction either.
            const bool names_an_instruction = text.starts_with('\'');
            if (names_an_instruction && instruction == nullptr) continue;
        } else if (std::ranges::none_of(subject.ptx, is_named)) {
            continue;
        }

        const bool wgmma = text.starts_with("wgmma");
        Finding found = subject.finding(FindingId::compiler_notice, subject.matching([wgmma](const Instruction& i) {
            return wgmma && i.opcode.ends_with("GMMA");
        }));
        if (found.evidence.empty() && instruction != nullptr) found.place = subject.place_of(*instruction);
        found.message = fmt::format("ptxas warns of a potential performance loss: {}", text);
        found.advice = "ptxas prints this only as information, and only with -v. Remove the cause that it names.";
        if (wgmma) {
            found.advice =
                "Each multiply now waits for the one before. Between wgmma.fence and wgmma.wait_group, leave the "
                "accumulators alone and make no call, and allow the kernel enough registers.";
        } else if (contains(text, "setmaxnreg")) {
            found.advice =
                "setmaxnreg needs a known register count at entry: give the kernel __launch_bounds__ with a "
                "number of blocks, and ask for counts that its code can meet.";
        }
        if (std::ranges::count(findings, found) == 0) findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
