#include "findings/rules.hpp"
#include "model/units.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// The slow paths of division and square root are calls to routines that ptxas supplies.
std::vector<std::size_t> calls_to(const ExaminedFunction& subject, std::initializer_list<std::string_view> routines) {
    return subject.matching([routines](const Instruction& i) {
        return i.is_call() && std::ranges::any_of(routines, [&i](auto name) { return contains(i.label(), name); });
    });
}

/// The rare path of sinf starts with this conversion.
bool converts_int64_to_double(const Instruction& instruction) {
    return instruction.opcode == "I2F" && instruction.has("F64") && instruction.has("S64");
}

void add_local_memory(const ExaminedFunction& subject, std::vector<Finding>& findings) {
    const auto accesses =
        subject.matching([](const Instruction& i) { return i.kind == InstructionClass::local_memory; });
    if (accesses.empty()) return;
    Finding found = subject.finding(FindingId::local_memory, accesses);
    std::string what = count_of(accesses.size(), "local-memory instruction") + loop_text(found.loop_depth);
    // A cubin gives no size for a stack that recursion grows.
    if (const auto stack = subject.function.resources.stack_bytes; stack.value_or(0) > 0) {
        what += fmt::format(", with {} of stack", format_figure(stack, Unit::bytes));
    }
    // The PTX declares every variable that lives in local memory. If it declares none, all local accesses are spills.
    if (!subject.ptx.empty() &&
        std::ranges::all_of(subject.ptx, [](const auto* code) { return code->local_bytes == 0; })) {
        found.id = FindingId::spills;
        found.message = "registers spill: " + what;
        found.advice = "Raise the register cap, or keep fewer values live at once.";
    } else {
        // The arguments of printf and the rare path of sinf use local memory too.
        if (found.loop_depth == 0 || std::ranges::any_of(subject.sass->instructions, converts_int64_to_double))
            found.severity = Severity::note;
        found.message = what;
        found.advice =
            "They come from spills, an array that is indexed at run time, or library code. Open the source to see "
            "which.";
    }
    findings.push_back(std::move(found));
}

void add_stray_doubles(const ExaminedFunction& subject, std::vector<Finding>& findings) {
    const auto converts = [&subject](std::string_view types) {
        return std::ranges::any_of(subject.sass->instructions, [types](const Instruction& i) {
            return i.opcode == "F2F" && contains(i.modifiers, types);
        });
    };
    if (contains(subject.function.display_name, "double") || !converts(".F64.F32") || !converts(".F32.F64")) return;
    const auto doubles = subject.matching(
        [](const Instruction& i) { return i.kind == InstructionClass::fp64 || (i.opcode == "F2F" && i.has("F64")); });
    Finding found = subject.finding(FindingId::fp64, doubles);
    found.message =
        fmt::format("floats are widened to double, worked on and narrowed again{}", loop_text(found.loop_depth));
    found.advice = "If that is not intended, look for a literal without its f, or a call to a double function.";
    findings.push_back(std::move(found));
}

}  // namespace

std::vector<Finding> find_in_machine_code(const ExaminedFunction& subject) {
    std::vector<Finding> findings;
    if (subject.sass == nullptr) return findings;
    add_local_memory(subject, findings);
    add_stray_doubles(subject, findings);
    if (const auto calls = calls_to(subject, {"_div_s64", "_div_u64", "_rem_s64", "_rem_u64"}); !calls.empty()) {
        Finding found = subject.finding(FindingId::int_division, calls);
        found.message = fmt::format("a 64-bit integer division{} calls a long routine", loop_text(found.loop_depth));
        found.advice = "Use 32-bit integers where the values allow, or a divisor that is known at compile time.";
        findings.push_back(std::move(found));
    }
    if (const auto calls = calls_to(subject, {"f32_slowpath"}); !calls.empty()) {
        Finding found = subject.finding(FindingId::precise_math, calls);
        found.severity = Severity::note;
        found.message = fmt::format("float division or square root is rounded exactly{}", loop_text(found.loop_depth));
        found.advice = "Where an error of a few ULP will do, --use_fast_math makes it a few instructions.";
        findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
