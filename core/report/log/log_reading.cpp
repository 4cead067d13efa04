#include "report/log/log_reading.hpp"

#include "analysis/occupancy_steps.hpp"
#include "inspect/inspection.hpp"
#include "report/log/log_report.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::string_view logged_spills_advice = "Raise or drop any register cap, or keep fewer values live at once.";
constexpr std::string_view logged_stack_advice =
    "Look for an array that is indexed at run time, a variable whose address is taken, or a call such as printf.";

std::string logged_bytes(Figure bytes) {
    return format_figure(bytes, Unit::bytes);
}

/// The bytes that are stored and loaded for spills. It is unset if the log does not say.
Figure logged_spills(const Resources& resources) {
    if (!resources.spill_store_bytes && !resources.spill_load_bytes) return std::nullopt;
    return resources.spill_store_bytes.value_or(0) + resources.spill_load_bytes.value_or(0);
}

std::string logged_spills_text(const Resources& resources) {
    return fmt::format("{} stored and {} loaded", logged_bytes(resources.spill_store_bytes),
                       logged_bytes(resources.spill_load_bytes));
}

std::string notice_message(std::string_view text) {
    return fmt::format("ptxas warns of a potential performance loss: {}", text);
}

/// A pair's two reports, seen from the side that has more of something.
struct HeavierSide {
    HeavierSide(const LoggedPair& pair, bool is_b)
        : name(is_b ? 'B' : 'A'),
          other_name(is_b ? 'A' : 'B'),
          own((is_b ? pair.b : pair.a).function.resources),
          other((is_b ? pair.a : pair.b).function.resources) {}

    bool has_fewer_registers() const { return own.registers && other.registers && *own.registers < *other.registers; }
    std::string registers_text() const {
        return fmt::format("{} registers where {} has {}", own.registers.value_or(0), other_name,
                           other.registers.value_or(0));
    }

    char name;
    char other_name;
    const Resources& own;
    const Resources& other;
};

std::string notice_answer(const LoggedPair& pair) {
    for (const auto& [name, own, other] : {std::tuple{'B', &pair.b, &pair.a}, std::tuple{'A', &pair.a, &pair.b}}) {
        for (const std::string& notice : own->notices) {
            if (std::ranges::count(other->notices, notice) == 0)
                return fmt::format("Only for {}, {}.", name, notice_message(notice));
        }
    }
    return "";
}

std::string spills_answer(const LoggedPair& pair) {
    const Figure a = logged_spills(pair.a.function.resources);
    const Figure b = logged_spills(pair.b.function.resources);
    if (!a || !b || a == b) return "";
    const HeavierSide side(pair, *b > *a);
    std::string text = std::min(*a, *b) == 0
                           ? fmt::format("Only {} spills: {}", side.name, logged_spills_text(side.own))
                           : fmt::format("{} spills more: {}, where {} has {}", side.name, logged_spills_text(side.own),
                                         side.other_name, logged_spills_text(side.other));
    if (!side.has_fewer_registers()) return fmt::format("{}. {}", text, logged_spills_advice);
    return fmt::format("{}. It has {}, so look for a register cap or launch bounds.", text, side.registers_text());
}

std::string stack_answer(const LoggedPair& pair) {
    const Figure a = pair.a.function.resources.stack_bytes;
    const Figure b = pair.b.function.resources.stack_bytes;
    if (!a || !b || a == b) return "";
    const HeavierSide side(pair, *b > *a);
    if (logged_spills(side.own) != 0) return "";
    std::string text =
        fmt::format("{} has a stack of {} with no spills", side.name, logged_bytes(side.own.stack_bytes));
    if (std::min(*a, *b) > 0)
        text += fmt::format(" ({} has {})", side.other_name, logged_bytes(side.other.stack_bytes));
    if (side.has_fewer_registers()) {
        text += fmt::format(", and {}: a variable has moved from registers to local memory", side.registers_text());
    } else {
        text += ": it keeps more variables in local memory";
    }
    return fmt::format("{}. {}", text, logged_stack_advice);
}

std::optional<Occupancy> logged_occupancy(const LoggedFunction& logged) {
    if (!logged.target || !logged.function.resources.registers) return std::nullopt;
    // ptxas leaves out the shared memory of a kernel that has none.
    Function kernel = logged.function;
    kernel.resources.static_shared_bytes = kernel.resources.static_shared_bytes.value_or(0);
    const auto occupancy = occupancy_of(kernel, *logged.target, {assumed_block_threads});
    return occupancy ? std::optional(*occupancy) : std::nullopt;
}

std::string resources_answer(const LoggedPair& pair) {
    std::vector<std::string> parts;
    const Resources& a = pair.a.function.resources;
    const Resources& b = pair.b.function.resources;
    if (a.registers && b.registers && a.registers != b.registers)
        parts.push_back(fmt::format("{} registers where A has {}", *b.registers, *a.registers));
    if (a.static_shared_bytes && b.static_shared_bytes && a.static_shared_bytes != b.static_shared_bytes) {
        parts.push_back(fmt::format("{} of shared memory where A has {}", logged_bytes(b.static_shared_bytes),
                                    logged_bytes(a.static_shared_bytes)));
    }
    if (parts.empty()) return "";
    const std::string text = "B has " + join(parts, ", and ");
    const auto in_a = logged_occupancy(pair.a);
    const auto in_b = logged_occupancy(pair.b);
    if (!in_a || !in_b) return text + ". That matters only if it changes how many blocks an SM holds.";
    const std::string occupancy = percent_text(*in_a) == percent_text(*in_b)
                                      ? "stays at " + percent_text(*in_b)
                                      : fmt::format("goes from {} to {}", percent_text(*in_a), percent_text(*in_b));
    return fmt::format("{}. With blocks of {} threads (assumed), occupancy {}.", text, assumed_block_threads,
                       occupancy);
}

}  // namespace

std::vector<Finding> logged_findings(const LoggedFunction& logged) {
    std::vector<Finding> findings;
    findings.reserve(logged.notices.size());
    for (const std::string& notice : logged.notices)
        findings.push_back({.id = FindingId::compiler_notice, .message = notice_message(notice)});
    const Resources& resources = logged.function.resources;
    const Figure spills = logged_spills(resources);
    if (spills.value_or(0) > 0) {
        findings.push_back({.id = FindingId::spills,
                            .message = "registers spill to local memory, with " + logged_spills_text(resources),
                            .advice = std::string(logged_spills_advice)});
    } else if (spills && resources.stack_bytes.value_or(0) > 0) {
        findings.push_back(
            {.id = FindingId::local_memory,
             .message = fmt::format("a stack of {} with no spills means that variables live in local memory",
                                    logged_bytes(resources.stack_bytes)),
             .advice = std::string(logged_stack_advice)});
    }
    // Each spill slot is stored to at least once, so spills take no more of the stack than the bytes that are stored.
    const std::int64_t stored = resources.spill_store_bytes.value_or(0);
    const std::int64_t beyond_spills = resources.stack_bytes.value_or(0) - stored;
    if (stored > 0 && beyond_spills > stored) {
        // The variables take more of the stack than the spills, so this goes before the finding on spills.
        findings.insert(
            findings.end() - 1,
            {.id = FindingId::local_memory,
             .message = fmt::format("at least {} of the stack are not spills, but variables that live in local memory",
                                    logged_bytes(beyond_spills)),
             .advice = std::string(logged_stack_advice)});
    }
    return findings;
}

std::string notice_reading(const LoggedNotice& notice) {
    const std::string& name = notice.function.display_name;
    return fmt::format("{} (log line {}): {}.", name.empty() ? "An unnamed function" : name, notice.line,
                       notice_message(notice.text));
}

std::vector<std::string> log_readings(const CompilerLog& log) {
    std::vector<std::string> lines;
    std::ranges::transform(log.notices, std::back_inserter(lines), notice_reading);
    // Many instances of a template often have the same fault, whose advice is given once.
    std::set<std::string> advised;
    for (const auto* reports : {&log.kernels, &log.functions}) {
        for (const LoggedFunction& logged : *reports) {
            for (const Finding& finding : logged_findings(logged)) {
                if (finding.id == FindingId::compiler_notice) continue;
                lines.push_back(
                    fmt::format("{} (log line {}): {}.", logged_name(logged), logged.line, finding.message));
                if (advised.insert(finding.advice).second) lines.back() += ' ' + finding.advice;
            }
        }
    }
    return lines;
}

std::string logged_answer(const LoggedPair& pair) {
    for (const auto read : {notice_answer, spills_answer, stack_answer, resources_answer}) {
        if (std::string answer = read(pair); !answer.empty()) return answer;
    }
    return pair.differs() ? "The figures differ, but none of those would explain a difference in speed."
                          : "No figure differs, so the logs cannot explain a difference in speed.";
}

std::vector<std::string> log_answers(const LogComparison& comparison) {
    if (comparison.pairs.size() == 1) return {logged_answer(comparison.pairs.front())};
    std::vector<std::string> answers;
    for (const LoggedPair& pair : comparison.pairs) {
        if (pair.differs() || pair.a.notices != pair.b.notices)
            answers.push_back(fmt::format("{}{}: {}", logged_name(pair.b),
                                          pair.b.target ? " on " + logged_target(pair.b) : "", logged_answer(pair)));
    }
    return answers;
}

}  // namespace warpbench
