#include "experiment/kernel_summary.hpp"

#include "findings/subject.hpp"
#include "support/hash.hpp"

namespace warpbench {
namespace {

std::string code_hash(const ElfImage& cubin, const Function& kernel) {
    const auto section = std::ranges::find(cubin.sections, ".text." + kernel.name, &ElfSection::name);
    return section != cubin.sections.end() ? hash_of(section->bytes).substr(0, 16) : "";
}

std::string ptx_hash(const PtxCode* code) {
    if (code == nullptr) return {};
    KeyBuilder key;
    for (const PtxInstruction& instruction : code->instructions) {
        key.add(instruction.guard, instruction.mnemonic());
        for (const auto operand : instruction.operands) key.add("", operand);
    }
    return key.key().substr(0, 16);
}

using Frames = std::map<const PtxCode*, std::int64_t>;

/// The stack of the deepest chain of calls that starts in `code`, without its own frame.
std::int64_t stack_below(const PtxCode& code, const PtxProgram& ptx, const Frames& frames, Frames& known) {
    // While it is being worked out, a recursion finds 0.
    if (const auto [entry, is_new] = known.try_emplace(&code); !is_new) return entry->second;
    std::int64_t deepest = 0;
    for (const PtxInstruction& instruction : code.instructions) {
        const PtxCode* callee = ptx.code_named(instruction.callee());
        if (callee == &code || !frames.contains(callee)) continue;
        deepest = std::max(deepest, frames.at(callee) + stack_below(*callee, ptx, frames, known));
    }
    return known[&code] = deepest;
}

}  // namespace

CalleeUse callee_use(const Build& build, const Function& kernel, const PtxProgram& ptx) {
    if (build.functions.empty()) return {};
    // Under -G and -rdc a callee has code of its own, and only the PTX says who calls it.
    const auto called = with_callees(ptx, kernel);
    CalleeUse use;
    Frames frames;
    Frames spills;
    for (const Function& callee : build.functions) {
        const PtxCode* code = ptx.code_of(callee);
        if (callee.inside.empty() ? std::ranges::count(called, code) == 0 : callee.inside != kernel.name) continue;
        const Resources& used = callee.resources;
        const auto spilled = used.spill_store_bytes.value_or(0) + used.spill_load_bytes.value_or(0);
        use.registers = std::max(use.registers, used.registers.value_or(0));
        use.stack_bytes = std::max(use.stack_bytes, used.stack_bytes.value_or(0));
        if (code == nullptr) {
            use.spill_bytes += spilled;
            continue;
        }
        // Of a function and its clones, the kernel calls one.
        frames[code] = std::max(frames[code], used.stack_bytes.value_or(0));
        spills[code] = std::max(spills[code], spilled);
    }
    for (const auto& [code, spilled] : spills) use.spill_bytes += spilled;
    Frames known;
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
            .code_hash = code_hash(cubin, kernel),
            .ptx_hash = ptx_hash(ptx.code_named(kernel.name)),
            .callees = callee_use(build, kernel, ptx)};
}

}  // namespace warpbench
