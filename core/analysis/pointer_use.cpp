#include "analysis/pointer_use.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// For each register, the parameters that its value may come from.
using Origins = std::map<std::string_view, std::set<ParameterPlace>>;

bool is_address(std::string_view operand) {
    return operand.starts_with('[');
}

/// Finds the registers that 64-bit parameters are loaded into.
Origins loaded_parameters(const PtxCode& code) {
    Origins origins;
    for (const PtxInstruction& instruction : code.instructions) {
        if (instruction.opcode != "ld" || !instruction.has("param") || !instruction.modifiers.ends_with("64")) continue;
        const auto [symbol, start] = ptx_address(instruction.operand(1));
        const auto number = parse_number<std::size_t>(symbol.substr(symbol.rfind('_') + 1));
        if (!number) continue;
        auto offset = static_cast<std::uint64_t>(start);
        for (const auto result : instruction.results()) {
            origins[result].emplace(*number, offset);
            offset += 8;
        }
    }
    return origins;
}

Origins origins_of_registers(const PtxCode& code) {
    Origins origins = loaded_parameters(code);
    std::map<std::string_view, std::vector<const PtxInstruction*>> readers;
    for (const PtxInstruction& instruction : code.instructions) {
        if (std::ranges::any_of(instruction.operands, is_address) || instruction.opcode == "setp") continue;
        for (const auto source : instruction.sources()) readers[source].push_back(&instruction);
    }
    // A work list passes each origin on once. Repeated passes over the code would need one pass for each step that goes
    // against the code's order.
    std::vector<std::pair<std::string_view, ParameterPlace>> fresh;
    for (const auto& [name, places] : origins) {
        for (const ParameterPlace& place : places) fresh.emplace_back(name, place);
    }
    while (!fresh.empty()) {
        const auto [source, place] = fresh.back();
        fresh.pop_back();
        for (const PtxInstruction* reader : readers[source]) {
            for (const auto result : reader->results()) {
                if (origins[result].insert(place).second) fresh.emplace_back(result, place);
            }
        }
    }
    return origins;
}

}  // namespace

std::map<ParameterPlace, PointerUse> pointer_uses(const PtxCode& code) {
    Origins origins = origins_of_registers(code);
    std::map<ParameterPlace, PointerUse> uses;
    for (const PtxInstruction& instruction : code.instructions) {
        const auto opcode = instruction.opcode;
        for (const auto operand : instruction.operands) {
            if (!is_address(operand) && opcode != "st") continue;
            const auto pointer = is_address(operand) ? ptx_address(operand).first : operand;
            for (const ParameterPlace& place : origins[pointer]) {
                PointerUse& use = uses[place];
                if (opcode == "atom" || opcode == "red") {
                    use.atomics = true;
                } else if (opcode == "ld") {
                    use.loads = true;
                } else if (opcode == "st" && is_address(operand)) {
                    use.stores = true;
                } else {
                    // The pointer itself is stored, or another kind of instruction uses it, so anything may happen.
                    use.loads = true;
                    use.stores = true;
                }
            }
        }
    }
    return uses;
}

}  // namespace warpbench
