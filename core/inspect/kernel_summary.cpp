#include "inspect/kernel_summary.hpp"

#include "findings/subject.hpp"
#include "support/hash.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

std::string machine_code_hash(const ElfImage& cubin, const Function& kernel) {
    const auto section = std::ranges::find(cubin.sections, ".text." + kernel.name, &ElfSection::name);
    return section != cubin.sections.end() ? hash_of(section->bytes).substr(0, 16) : "";
}

std::string ptx_code_hash(const PtxCode* code) {
    if (code == nullptr) return {};
    KeyBuilder key;
    for (const PtxInstruction& instruction : code->instructions) {
        key.add(instruction.guard, instruction.mnemonic());
        for (const auto operand : instruction.operands) key.add("", operand);
    }
    return key.key().substr(0, 16);
}

using BytesByCode = std::map<const PtxCode*, std::int64_t>;

/// Returns the stack of the deepest chain of calls that starts in `code`, without its own frame.
std::int64_t stack_below(const PtxCode& code, const PtxProgram& ptx, const BytesByCode& frames, BytesByCode& known) {
    if (known.contains(&code)) return known.at(&code);
    // A recursive call finds this 0, and so the chain ends there.
    known[&code] = 0;
    std::int64_t deepest = 0;
    for (const PtxInstruction& instruction : code.instructions) {
        const PtxCode* callee = ptx.code_named(instruction.callee());
        if (callee == &code || !frames.contains(callee)) continue;
        deepest = std::max(deepest, frames.at(callee) + stack_below(*callee, ptx, frames, known));
    }
    known[&code] = deepest;
    return deepest;
}

}  // namespace

CalleeUse callee_use(const Build& build, const Function& kernel, const PtxProgram& ptx) {
    if (build.functions.empty()) return {};
    // Under -G and -rdc a callee has code of its own, and only the PTX says who calls it.
    const auto called = with_callees(ptx, kernel);
    CalleeUse use;
    BytesByCode frames;
    BytesByCode spills;
    for (const Function& callee : build.functions) {
        const PtxCode* code = ptx.code_of(callee);
        const bool is_called =
            callee.inside.empty() ? std::ranges::count(called, code) > 0 : callee.inside == kernel.name;
        if (!is_called) continue;
        const Resources& used = callee.resources;
        const auto spilled = used.spill_store_bytes.value_or(0) + used.spill_load_bytes.value_or(0);
        use.registers = std::max(use.registers, used.registers.value_or(0));
        use.stack_bytes = std::max(use.stack_bytes, used.stack_bytes.value_or(0));
        if (code == nullptr) {
            use.spill_bytes += spilled;
            continue;
        }
        // A function and its clones share their PTX, and the kernel calls only one of them. The largest is counted.
        frames[code] = std::max(frames[code], used.stack_bytes.value_or(0));
        spills[code] = std::max(spills[code], spilled);
    }
    for (const auto& [code, spilled] : spills) use.spill_bytes += spilled;
    BytesByCode known;
    if (!called.empty()) use.stack_bytes = std::max(use.stack_bytes, stack_below(*called.front(), ptx, frames, known));
    return use;
}

SweptKernel summarise_kernel(const Build& build, const Function& kernel, const ElfImage& cubin, const PtxProgram& ptx,
                             const std::optional<BlockShape>& shape) {
    const BlockShape block = shape.value_or(BlockShape{assumed_block_threads});
    const auto occupancy = occupancy_of(kernel, build.config.target, block);
    return {.name = kernel.name,
            .display_name = kernel.display_name,
            .short_name = kernel.short_name,
            .resources = kernel.resources,
            .occupancy = occupancy ? std::optional(occupancy->fraction()) : std::nullopt,
            .block = block.threads,
            .block_is_assumed = !shape,
            .code_hash = machine_code_hash(cubin, kernel),
            .ptx_hash = ptx_code_hash(ptx.code_named(kernel.name)),
            .callees = callee_use(build, kernel, ptx)};
}

}  // namespace warpbench
