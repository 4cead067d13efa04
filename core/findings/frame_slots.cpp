#include "findings/frame_slots.hpp"

namespace warpbench {
namespace {

struct FrameAddress {
    std::int64_t slot = 0;
    bool indexed = false;

    bool operator==(const FrameAddress&) const = default;
};
using FrameAddresses = std::unordered_map<std::string_view, FrameAddress>;

/// Returns the address in the frame that an instruction computes from those known so far, if it computes one. nvcc
/// starts each variable's address as the frame pointer plus the variable's offset.
std::optional<FrameAddress> computed_address(const PtxInstruction& instruction, const FrameAddresses& known) {
    const auto op = instruction.opcode;
    if (op != "add" && op != "sub" && op != "or" && op != "mad" && op != "mov" && op != "cvta" && op != "selp")
        return std::nullopt;
    std::optional<FrameAddress> result;
    if (instruction.operand(1) == "%SP" || instruction.operand(1) == "%SPL") {
        if (const auto offset = ptx_integer(instruction.operand(2))) result = FrameAddress{*offset};
    }
    const auto sources = instruction.sources();
    for (const auto name : sources) {
        const auto from = known.find(name);
        if (from == known.end()) continue;
        const bool indexed = from->second.indexed || sources.size() > 1 || name == instruction.operand(0);
        result = FrameAddress{from->second.slot, indexed};
    }
    return result;
}

FrameAddresses frame_addresses(const PtxCode& code) {
    FrameAddresses addresses;
    bool changed = true;
    while (changed) {
        changed = false;
        for (const PtxInstruction& instruction : code.instructions) {
            const auto result = computed_address(instruction, addresses);
            if (!result) continue;
            const auto [entry, added] = addresses.try_emplace(instruction.operand(0), *result);
            if (added) changed = true;
            // A register that can hold two different addresses is chosen at run time, like an index.
            FrameAddress& known = entry->second;
            if (!known.indexed && known != *result) {
                known.indexed = true;
                changed = true;
            }
        }
    }
    return addresses;
}

/// If a store is part of copying a struct parameter to the frame, returns that parameter's operand. A copy shows in
/// that a field other than the first is stored at the offset from which it was loaded.
std::string_view struct_parameter_stored_by(const PtxInstruction& store, const PtxContext& context) {
    const auto sources = store.sources();
    if (store.opcode != "st" || store.has("param") || sources.size() < 2) return {};
    const PtxInstruction* load = context.values.only_definition(context.values.original(sources[1]));
    if (load == nullptr || load->opcode != "ld" || !load->has("param")) return {};
    const auto [base, offset] = ptx_address(load->memory_operand());
    // A large parameter is copied in a loop, through its address.
    for (const PtxInstruction* step : context.values.definitions(base)) {
        if (step->opcode == "mov" && !step->operand(1).starts_with('%') && store.has("local")) return step->operand(1);
    }
    return offset > 0 && offset == ptx_address(store.memory_operand()).second ? load->memory_operand() : "";
}

}  // namespace

std::vector<FrameSlot> frame_slots(const ExaminedFunction& subject, const PtxCode& code) {
    if (code.local_bytes == 0) return {};
    const FrameAddresses addresses = frame_addresses(code);
    std::map<std::int64_t, FrameSlot> by_offset;
    for (const auto& [name, address] : addresses) by_offset.try_emplace(address.slot);
    for (const PtxInstruction& access : code.instructions) {
        const UserStatement* statement = subject.statement_of(access);
        if (access.opcode != "ld" && access.opcode != "st") continue;
        const bool passes = access.has("param");
        const auto memory_operand = access.operand(access.opcode == "st" ? 0 : 1);
        const auto address = addresses.find(passes ? access.operand(1) : ptx_address(memory_operand).first);
        if (address == addresses.end()) continue;
        FrameSlot& slot = by_offset[address->second.slot];
        if (const auto parameter = struct_parameter_stored_by(access, subject.context_of(code)); !parameter.empty())
            slot.copied_parameter = parameter;
        if (statement == nullptr) continue;
        slot.users.insert(statement);
        if (passes) slot.passers.insert(statement);
        if (!passes && address->second.indexed) slot.indexers.insert(statement);
    }
    std::vector<FrameSlot> slots;
    for (auto slot = by_offset.begin(); slot != by_offset.end(); ++slot) {
        const auto next = std::next(slot);
        const std::int64_t end = next == by_offset.end() ? code.local_bytes : next->first;
        slot->second.bytes = end - slot->first;
        slots.push_back(std::move(slot->second));
    }
    return slots;
}

}  // namespace warpbench
