#include "inspect/kernel_summary.hpp"

#include "names/names.hpp"
#include "parse/binary/cubin.hpp"
#include "support/hash.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

constexpr std::size_t stored_hash_digits = 16;

/// The target is left out, because the driver compiles the PTX of any target for the GPU that it has.
std::string ptx_code_hash(const PtxImage& ptx) {
    KeyBuilder key;
    for (const PtxPart& part : ptx.parts) key.add("part", part.hash);
    return key.key().substr(0, stored_hash_digits);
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

std::int64_t spilled_bytes(const Resources& used) {
    return used.spill_store_bytes.value_or(0) + used.spill_load_bytes.value_or(0);
}

/// Adds up the copies of functions that lie in a kernel's own code. Only the PTX says which of them calls which.
CalleeUse use_of_copies(const Build& build, const Function& kernel, const PtxProgram& ptx) {
    CalleeUse use;
    BytesByCode frames;
    BytesByCode spills;
    for (const Function& copy : build.functions) {
        if (copy.inside != kernel.name || copy.module != kernel.module) continue;
        const PtxCode* code = ptx.code_of(copy);
        const std::int64_t frame = copy.resources.stack_bytes.value_or(0);
        use.stack_bytes = std::max(use.stack_bytes, frame);
        if (code == nullptr) {
            use.spill_bytes += spilled_bytes(copy.resources);
            continue;
        }
        // A function and its clones share their PTX, and the kernel calls only one of them. The largest is counted.
        frames[code] = std::max(frames[code], frame);
        spills[code] = std::max(spills[code], spilled_bytes(copy.resources));
    }
    for (const auto& [code, spilled] : spills) use.spill_bytes += spilled;
    BytesByCode known;
    if (const PtxCode* own = ptx.code_of(kernel); own != nullptr && !frames.empty())
        use.stack_bytes = std::max(use.stack_bytes, stack_below(*own, ptx, frames, known));
    return use;
}

/// Follows a kernel's calls to the functions that have code of their own, as they have under -G and -rdc.
class CallWalk {
public:
    CallWalk(const Build& build, const Function& kernel) {
        if (!kernel.calls.functions.empty()) {
            for (const Function& function : build.functions) {
                if (function.inside.empty() && function.module == kernel.module) by_name_[function.name] = &function;
            }
        }
        use.stack_bytes = stack_below(kernel);
        for (const auto& [symbol, bytes] : shared_) use.shared_bytes += bytes;
    }

    CalleeUse use;
    bool calls_through_a_pointer = false;
    std::set<std::string> missing;  ///< The callees that the kernel's module does not have.

private:
    /// Returns the stack of the deepest chain of calls that starts in `caller`, without its own frame.
    std::int64_t stack_below(const Function& caller) {
        calls_through_a_pointer = calls_through_a_pointer || caller.calls.through_a_pointer;
        shared_.insert(caller.unplaced_shared.begin(), caller.unplaced_shared.end());
        std::int64_t deepest = 0;
        for (const std::string& name : caller.calls.functions) deepest = std::max(deepest, stack_from(name));
        return deepest;
    }

    std::int64_t stack_from(const std::string& name) {
        const auto found = by_name_.find(name);
        if (found == by_name_.end()) {
            missing.insert(name);
            return 0;
        }
        // A recursive call finds the 0 that is put here, and so the chain ends there.
        const auto [known, is_new] = stacks_.try_emplace(name, 0);
        if (!is_new) return known->second;
        const Resources& used = found->second->resources;
        use.registers = std::max(use.registers, used.registers.value_or(0));
        use.spill_bytes += spilled_bytes(used);
        known->second = used.stack_bytes.value_or(0) + stack_below(*found->second);
        return known->second;
    }

    std::map<std::string_view, const Function*> by_name_;
    std::map<std::string, std::int64_t> stacks_;
    std::map<std::string, std::int64_t> shared_;
};

/// Whether a callee is one of the driver's functions or the compiler's helpers, for which no link adds any figures.
bool needs_no_link(std::string_view symbol) {
    return symbol == "vprintf" || symbol == "malloc" || symbol == "free" || symbol == "__assertfail" ||
           symbol.starts_with("__cuda_");
}

}  // namespace

CalleeUse callee_use(const Build& build, const Function& kernel, const PtxProgram& ptx) {
    const CalleeUse copies = use_of_copies(build, kernel, ptx);
    const CalleeUse others = CallWalk(build, kernel).use;
    return {.spill_bytes = copies.spill_bytes + others.spill_bytes,
            .stack_bytes = std::max(copies.stack_bytes, others.stack_bytes),
            .registers = others.registers,
            .shared_bytes = others.shared_bytes};
}

Result<Occupancy> occupancy_after_link(Function kernel, const CalleeUse& callees, Target target,
                                       const BlockShape& shape) {
    if (Figure& shared = kernel.resources.static_shared_bytes) *shared += callees.shared_bytes;
    return occupancy_of(kernel, target, shape);
}

std::optional<std::string> call_left_to_the_link(const Build& build, const Function& kernel) {
    if (!is_relocatable(build.cubin_of(kernel))) return std::nullopt;
    const CallWalk walk(build, kernel);
    const auto elsewhere = std::ranges::find_if_not(walk.missing, needs_no_link);
    if (elsewhere != walk.missing.end())
        return fmt::format("it calls {}, which is in another file", named_function(*elsewhere).label);
    if (walk.calls_through_a_pointer) return "it calls through a pointer, which may lead into another file";
    return std::nullopt;
}

Result<SweptKernel> KernelSummaries::of(const Function& kernel, const std::optional<BlockShape>& shape) {
    if (!cubins_.contains(kernel.module)) {
        WB_TRY(elf, read_elf(build_.cubin_of(kernel)));
        cubins_.try_emplace(kernel.module, std::move(elf));
    }
    const CubinIndex& cubin = cubins_.at(kernel.module);
    const auto ptx = ptx_index_.image_of(kernel.name, cubin);
    // A compiled file's PTX need not be what its cubin was made from.
    const PtxImage* made_from = ptx && !build_.modules ? &*ptx : nullptr;
    const KernelImage image = kernel_image(build_, cubin, made_from, nullptr, kernel);

    const BlockShape block = shape.value_or(BlockShape{assumed_block_threads});
    const CalleeUse callees = callee_use(build_, kernel, ptx_);
    const auto occupancy = occupancy_after_link(kernel, callees, build_.config.target, block);
    return SweptKernel{.name = kernel.name,
                       .display_name = kernel.display_name,
                       .short_name = kernel.short_name,
                       .resources = kernel.resources,
                       .occupancy = occupancy ? std::optional(occupancy->fraction()) : std::nullopt,
                       .block = block.threads,
                       .block_is_assumed = !shape,
                       .code_hash = hash_of(image.exact).substr(0, stored_hash_digits),
                       .ptx_hash = ptx ? ptx_code_hash(*ptx) : "",
                       .callees = callees,
                       .stable_name = kernel.stable_name,
                       .block_is_from_source = block.origin == BlockShape::Origin::source};
}

}  // namespace warpbench
