#include "trace/decode.hpp"

#include "support/text.hpp"
#include "trace/arithmetic.hpp"
#include "trace/launch_memory.hpp"
#include "trace/slice.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

Word access_bytes(const Operands& in) {
    if (in.has("U8") || in.has("S8")) return 1;
    if (in.has("U16") || in.has("S16")) return 2;
    if (in.has("64") || in.has("F64") || in.has("S64") || in.has("U64")) return 8;
    if (in.has("256")) return 32;
    return in.has("128") ? 16 : 4;
}

std::size_t words_in(Word bytes) {
    return std::max<std::size_t>(1, bytes / sizeof(Word));
}

void decode_matrix_access(const Operands& in, AccessForm& form) {
    Word matrices = 1;
    if (in.has("2")) matrices = 2;
    if (in.has("4")) matrices = 4;
    // Eight lanes give the addresses of each matrix's rows.
    form.bytes = 16;
    form.lanes = all_lanes >> (32 - 8 * matrices);
    form.rule = BankRule::shares_words;
}

bool decode_access(Operands& in, Results results) {
    const std::string_view op = in.opcode;
    const bool is_matrix = op == "LDSM" || op == "STSM";
    const bool is_atomic = is_one_of(op, {"ATOM", "ATOMG", "ATOMS", "RED", "REDG"});
    if (!in.instruction.is_load() && !in.instruction.is_store() && !is_matrix && !is_atomic && op != "LDGSTS")
        return false;
    // The vector forms of atomics and the other shapes of matrices have widths of their own.
    if (is_atomic && (contains(in.instruction.modifiers, "x4") || contains(in.instruction.modifiers, "x8") ||
                      contains(in.instruction.modifiers, "32x2") || in.has("ARRIVE")))
        return false;
    if (is_matrix && !in.has_only("16 M88 MT88 2 4")) return false;

    AccessForm form{.bytes = access_bytes(in), .is_signed = in.has("S8") || in.has("S16")};
    if (is_one_of(op, {"LDG", "STG", "ATOMG", "RED", "REDG"})) form.space = MemorySpace::global;
    if (is_one_of(op, {"LDS", "STS", "ATOMS", "LDSM", "STSM", "LDGSTS"})) form.space = MemorySpace::shared;
    if (is_one_of(op, {"LDL", "STL"})) form.space = MemorySpace::local;
    if (op.starts_with("ST") || op == "LDGSTS") form.kind = AccessKind::store;
    if (in.instruction.is_load()) form.rule = BankRule::shares_and_pairs;
    if (is_matrix) decode_matrix_access(in, form);
    if (is_atomic) {
        form.kind = AccessKind::atomic;
        if (!in.has("POPC")) form.rule = BankRule::serial;
        if (in.has("CAS") || in.has("CAST")) form.rule = BankRule::serial_twice;
    }
    std::size_t first = 0;
    while (first < in.value_count() && kind_of_operand(in.value(first)) != OperandKind::memory) ++first;
    form.address = in.address(in.value(first), in.has("E") && op != "LDGSTS");
    if (op == "LDGSTS") {
        form.copies_from = in.address(in.value(first + 1), true);
        form.bypasses_cache = in.has("BYPASS");
        form.can_fill = in.predicate_count() > 0;
        in.add_predicate(0, true);
    } else if (in.instruction.is_store() && form.space != MemorySpace::global) {
        in.add_integer(first + 1, words_in(form.bytes));
    }
    if (results == Results::needed && in.instruction.is_load() && form.bytes <= 16) {
        in.set_loaded(words_in(form.bytes));
    } else if (results == Results::needed) {
        for (const Register reg : written_registers(in.instruction))
            in.step.unknown_results.push_back(in.slots().of(reg));
    }
    in.step.action = Action::access;
    in.step.access = form;
    return true;
}

bool decode_constant_load(Operands& in) {
    if (!is_one_of(in.opcode, {"LDC", "LDCU"}) || !in.has_only("U8 S8 U16 S16 64 128")) return false;
    const Word bytes = access_bytes(in);
    in.add_constant_address(0);
    in.set_loaded(words_in(bytes));
    in.step.action = Action::load_constant;
    in.step.access = AccessForm{.bytes = bytes, .is_signed = in.has("S8") || in.has("S16")};
    return true;
}

/// QSPC says whether a generic address leads to a space.
bool decode_space_query(Operands& in) {
    if (in.opcode != "QSPC" || !in.has_only("E G S L")) return false;
    const AddressForm form = in.address(in.value(0), true);
    in.step.sources = {form.own[1], form.uniform[1]};
    in.set_results(0, 1);
    return in.instruction.operand(1) == "RZ" &&
           compute<2>(in, [shared = in.has("S"), local = in.has("L")](Word own, Word uniform) {
               const bool is_shared = own + uniform == LaunchMemory::shared_window;
               const bool is_local = own + uniform == LaunchMemory::local_window;
               return Outcome{.first_predicate = is_shared == shared && is_local == local ? 1U : 0U};
           });
}

Variant variant_of(const Operands& in) {
    constexpr auto names = std::to_array<std::pair<std::string_view, Variant>>({{"IDX", Variant::index},
                                                                                {"UP", Variant::up},
                                                                                {"DOWN", Variant::down},
                                                                                {"BFLY", Variant::butterfly},
                                                                                {"ALL", Variant::all},
                                                                                {"AND", Variant::all},
                                                                                {"ANY", Variant::any},
                                                                                {"OR", Variant::any},
                                                                                {"EQ", Variant::equal},
                                                                                {"POPC", Variant::count}});
    const auto* found = std::ranges::find_if(names, [&in](const auto& name) { return in.has(name.first); });
    return found == names.end() ? Variant::none : found->second;
}

bool decode_reduction(Operands& in) {
    if (!in.has_only("SUM MIN MAX OR XOR AND S32")) return false;
    in.add_integer(0);
    // Flipping the sign bits turns a signed order into an unsigned one.
    const Word flip = in.has("S32") ? 0x80000000U : 0;
    std::function<Word(Word, Word)> join = std::bit_and<Word>{};
    if (in.has("SUM")) join = std::plus<Word>{};
    if (in.has("OR")) join = std::bit_or<Word>{};
    if (in.has("XOR")) join = std::bit_xor<Word>{};
    if (in.has("MIN")) join = [flip](Word a, Word b) { return std::min(a ^ flip, b ^ flip) ^ flip; };
    if (in.has("MAX")) join = [flip](Word a, Word b) { return std::max(a ^ flip, b ^ flip) ^ flip; };
    compute<2>(in, join);
    in.set_results(1);
    in.step.action = Action::reduce;
    return true;
}

bool decode_exchange(Operands& in) {
    Step& step = in.step;
    step.variant = variant_of(in);
    if (in.opcode == "REDUX" || in.opcode == "CREDUX") return decode_reduction(in);
    if (in.opcode == "SHFL") {
        step.action = Action::shuffle;
        for (const std::size_t index : {0U, 1U, 2U}) in.add_integer(index);
    } else if (in.opcode == "VOTE" || in.opcode == "VOTEU") {
        step.action = Action::vote;
        in.add_predicate(0, true);
    } else if (in.opcode == "MATCH") {
        step.action = Action::match;
        in.add_integer(0, in.has("U64") ? 2 : 1);
    } else if (in.opcode == "R2UR" && in.has_only("")) {
        step.action = Action::first_lane;
        in.add_integer(0);
        in.set_results(1);
        return true;
    } else if (in.opcode == "B2R" && in.has("RESULT")) {
        step.sources = {{in.slots().named("BAR")}};
        in.set_results(1, 1);
        return compute<1>(in, [](Word result) { return Outcome{result, 0, result != 0 ? 1U : 0U}; });
    } else {
        return false;
    }
    in.set_results(1, 1);
    return step.variant != Variant::none;
}

void decode_block_barrier(Operands& in) {
    in.step.action = in.has("ARV") ? Action::arrive : Action::sync_block;
    in.add_integer(0);
    in.add_integer(1);
    in.add_predicate(0, false);
    if (in.has("RED")) {
        in.step.variant = variant_of(in);
        in.step.results = {in.slots().named("BAR")};
    }
}

void decode_call(Operands& in, const FlowNode& node) {
    if (!in.instruction.is_call()) {
        in.step.action = node.target ? Action::branch : Action::unsupported;
    } else if (node.callees.empty()) {
        in.step.action = Action::call_outside;
        // A callee keeps R1, R2, R16 to R31 and the upper uniform registers. It may have changed any other.
        for (int number = 0; number < max_thread_registers; ++number) {
            const bool is_kept = number == 1 || number == 2 || (number >= 16 && number < 32);
            if (!is_kept) in.step.unknown_results.push_back(in.slots().of({RegisterFile::general, number}));
        }
        constexpr int first_kept_uniform = 36;
        for (const auto& [file, count] : {std::pair(RegisterFile::uniform, first_kept_uniform),
                                          {RegisterFile::predicate, 7},
                                          {RegisterFile::uniform_predicate, 7}}) {
            for (int number = 0; number < count; ++number)
                in.step.unknown_results.push_back(in.slots().of({file, number}));
        }
    } else if (in.value_count() == 0) {
        in.step.action = node.target ? Action::call : Action::unsupported;
    } else {
        in.step.action = Action::call_through_register;
        in.add_integer(0);
    }
}

bool may_jump(const Instruction& instruction, const FlowNode& node) {
    if (instruction.kind == InstructionClass::unknown) return node.target.has_value();
    return instruction.kind == InstructionClass::control &&
           !is_one_of(instruction.opcode, {"BMOV", "BPT", "YIELD", "NANOSLEEP", "PREEXIT", "RPCMOV"});
}

/// Returns false for an instruction that neither waits nor changes where lanes go.
bool decode_control(Operands& in, const FlowNode& node) {
    Step& step = in.step;
    const std::string_view op = in.opcode;
    if (op == "BAR") {
        decode_block_barrier(in);
        return true;
    }
    if (op == "LDGDEPBAR" || op == "DEPBAR") {
        step.action = op == "DEPBAR" ? Action::await_copies : Action::commit_copies;
        step.offset = in.number(1);
        return true;
    }
    if (op == "CALL") {
        decode_call(in, node);
    } else if (op == "BRA" && node.target && !in.has("CONV")) {
        step.action = in.has("DIV") ? Action::branch_if_apart : Action::branch;
        if (in.value_count() > 0) in.add_integer(0);
    } else if ((op == "BRX" || op == "BRXU") && !node.successors.empty()) {
        step.action = Action::jump_through_register;
        in.add_integer(0);
        step.offset = as_signed(in.number(1));
    } else if (op == "BSSY") {
        step.action = Action::expect_lanes;
        step.results = {in.slots().named(in.value(0))};
    } else if (op == "BSYNC" || op == "BREAK") {
        step.action = op == "BSYNC" ? Action::await_lanes : Action::leave_lanes;
        step.sources = {{in.slots().named(in.value(0))}};
    } else if (op == "WARPSYNC") {
        step.action = Action::sync_warp;
        if (in.value_count() == 0) {
            in.add_number(all_lanes);
        } else {
            in.add_integer(0);
        }
    } else if (op == "RET" || op == "EXIT") {
        step.action = op == "RET" ? Action::return_to_caller : Action::exit;
    } else if (op == "BPT" && in.has("TRAP")) {
        step.action = Action::trap;
    } else if (may_jump(in.instruction, node)) {
        step.action = Action::unsupported;
    } else {
        return false;
    }
    if (in.predicate_count() > 0) step.guards[1] = in.predicate_source(in.predicate(0));
    return true;
}

Action action_when_not_understood(const Instruction& instruction, Results results) {
    using enum InstructionClass;
    const InstructionClass kind = instruction.kind;
    const bool waits = is_one_of(instruction.opcode, {"SYNCS", "ARRIVES", "UCGABAR_WAIT", "WARPGROUP", "ACQBULK"});
    if (waits || instruction.has("ARRIVE") || kind == unknown) return Action::unknown_wait;
    const bool is_access = kind == global_memory || kind == shared_memory || kind == local_memory || kind == texture;
    if (is_access && !contains(instruction.opcode, "CCTL")) return Action::untraced_access;
    // Where ptxas knows that a warp is together, it turns __syncwarp into a NOP.
    if (kind == warp || instruction.opcode == "NOP") return Action::order_warp;
    if (results == Results::unused) return Action::nothing;
    const bool is_by_lane = kind == fp32 || kind == fp64 || kind == fp16 || kind == special_function ||
                            kind == conversion || kind == integer;
    return is_by_lane && instruction.registers.complete ? Action::obscure : Action::forget;
}

Step step_when_not_understood(const Instruction& instruction, Results results, Slots& slots) {
    Step step{.action = action_when_not_understood(instruction, results)};
    if (results == Results::unused) return step;
    std::vector<Slot>& written = step.action == Action::obscure ? step.results : step.unknown_results;
    for (const Register reg : written_registers(instruction)) written.push_back(slots.of(reg));
    for (const RegisterUse& use : instruction.registers.uses) {
        if (use.written) continue;
        for (int i = 0; i < use.count && step.sources.size() < most_sources; ++i)
            step.sources.push_back({slots.of({use.first.file, use.first.number + i})});
    }
    std::erase_if(step.sources, [](const Source& source) { return source.slot.kind == Slot::Kind::none; });
    return step;
}

}  // namespace

Step decode(const FlowNode& node, Results results, Slots& slots) {
    const Instruction& instruction = *node.instruction;
    if (instruction.opcode == "BMOV") results = Results::needed;
    if (instruction.guard == "!PT" || instruction.guard == "!UPT" ||
        (only_computes(instruction.kind) && results == Results::unused))
        return {};

    Step step;
    Operands in(instruction, slots, step);
    const auto decodes_values = [&in] {
        return decode_integer(in) || decode_bits(in) || decode_real(in) || decode_constant_load(in) ||
               decode_space_query(in) || decode_exchange(in);
    };
    const bool is_decoded =
        decode_control(in, node) || decode_access(in, results) || (results == Results::needed && decodes_values());
    // An operand that was not understood reads as an unknown value. Branches and accesses cope with that, so their
    // steps are kept. Any other step is replaced.
    const bool steers_or_accesses = step.action >= Action::branch || step.action == Action::access;
    if (!is_decoded || (!in.is_understood() && !steers_or_accesses))
        step = step_when_not_understood(instruction, results, slots);
    if (instruction.mnemonic() == "BMOV.32.CLEAR" && step.action == Action::compute && instruction.operand(0) != "RZ")
        step.action = Action::save_barrier;
    std::erase_if(step.unknown_results, [](Slot slot) { return slot.kind == Slot::Kind::none; });
    if (!instruction.guard.empty()) step.guards[0] = in.predicate_source(instruction.guard);
    step.salt = static_cast<Word>(std::hash<std::string_view>{}(instruction.mnemonic()));
    return step;
}

}  // namespace warpbench::tracing
