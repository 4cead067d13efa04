#include "analysis/occupancy_steps.hpp"
#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

struct Cap {
    int registers = 0;
    std::string origin;
};

/// Returns the cap that the kernel's own attributes set. They take the place of -maxrregcount.
std::optional<Cap> cap_in_source(const ExaminedFunction& subject) {
    const LaunchBounds& bounds = subject.ptx.front()->bounds;
    if (bounds.max_registers != 0)
        return Cap{bounds.max_registers, fmt::format("__maxnreg__({})", bounds.max_registers)};
    const auto limits = sm_limits(subject.build.config.target);
    if (bounds.threads() == 0 || !limits) return std::nullopt;
    // ptxas ignores a number of blocks that no SM could hold.
    const bool possible = bounds.min_blocks <= Occupancy(*limits, {.threads = bounds.threads()}).blocks;
    const int blocks = possible ? std::max(1, bounds.min_blocks) : 1;
    const int registers = most_registers(*limits, bounds.threads(), blocks).value_or(0);
    if (bounds.min_blocks == 0) return Cap{registers, fmt::format("__launch_bounds__({})", bounds.threads())};
    return Cap{registers, fmt::format("__launch_bounds__({}, {})", bounds.threads(), bounds.min_blocks)};
}

/// Reads ptxas's "For profile sm_90 adjusting per thread register count of 16 to lower bound of 24".
std::optional<int> raised_to(const Build& build, const Cap& cap) {
    const auto marker = fmt::format("register count of {} to lower bound of ", cap.registers);
    for (const auto& diagnostic : build.diagnostics) {
        if (const auto bound = parse_number<int>(after(diagnostic.message, marker))) return bound;
    }
    return std::nullopt;
}

/// Whether the cap is what limits the kernel's registers.
bool binds(const ExaminedFunction& subject, const Cap& cap) {
    // A kernel that uses setmaxnreg is always given its whole cap, to share out among its warps.
    if (std::ranges::count(subject.ptx.front()->instructions, "setmaxnreg", &Statement::opcode) > 0) return false;
    const auto used = subject.function.resources.registers.value_or(0);
    return used == cap.registers || (subject.total(&Resources::spill_store_bytes) > 0 && used + 8 > cap.registers);
}

}  // namespace

bool is_held_by_register_cap(const ExaminedFunction& subject) {
    if (subject.ptx.empty()) return false;
    const Cap cap =
        cap_in_source(subject).value_or(Cap{subject.build.options.register_cap.value_or(max_thread_registers), ""});
    return cap.registers < max_thread_registers && binds(subject, cap);
}

std::vector<Finding> find_ignored_bounds(const ExaminedFunction& subject) {
    const Target target = subject.build.config.target;
    const auto limits = sm_limits(target);
    if (subject.ptx.empty() || !limits || subject.ptx.front()->bounds.threads() == 0) return {};
    const LaunchBounds& bounds = subject.ptx.front()->bounds;
    const int most = Occupancy(*limits, {.threads = bounds.threads()}).blocks;
    if (most == 0 || bounds.min_blocks <= most) return {};
    const std::string limit = bounds.min_blocks > limits->blocks ? fmt::format("{} blocks", limits->blocks)
                                                                 : fmt::format("{} threads", limits->warps * warp_size);
    return {{.id = FindingId::launch_bounds,
             .place = subject.place(),
             .message = fmt::format("the launch bounds ask for {} blocks of {} threads, but an SM of {} holds at most "
                                    "{}, so ptxas ignores the number of blocks and derives no register cap from it",
                                    bounds.min_blocks, bounds.threads(), target.name(), limit),
             .advice = fmt::format("Ask for at most {} on this target, for example under a test of __CUDA_ARCH__.",
                                   count_of(static_cast<std::size_t>(most), "block"))}};
}

std::vector<Finding> find_register_cap(const ExaminedFunction& subject) {
    const Figure used = subject.function.resources.registers;
    if (!used || subject.ptx.empty() || !subject.build.is_kernel(subject.function)) return {};
    std::vector<Finding> findings;
    const auto report = [&](Severity severity, std::string message, std::string advice) {
        findings.push_back({FindingId::register_cap, severity, subject.place(), std::move(message), std::move(advice)});
    };

    auto cap = cap_in_source(subject);
    if (const auto asked = subject.build.options.register_cap) {
        const auto flag = fmt::format("-maxrregcount={}", *asked);
        if (cap) {
            report(*used > *asked ? Severity::warning : Severity::note,
                   fmt::format("{} is overridden by {}; the kernel uses {} registers", flag, cap->origin, *used),
                   "Set the cap in one place: change the kernel's attribute, or remove it.");
        } else {
            cap = Cap{*asked, flag};
        }
    }
    if (!cap || cap->registers >= max_thread_registers) return findings;

    const bool spills = subject.total(&Resources::spill_store_bytes) > 0;
    if (const auto least = raised_to(subject.build, *cap)) {
        report(Severity::warning,
               fmt::format("{} was raised to {}, the lowest cap that ptxas accepts; the kernel uses {} registers",
                           cap->origin, *least, *used),
               fmt::format("Ask for {} or more, or drop the cap.", *least));
    } else if (binds(subject, *cap)) {
        const std::string advice =
            "A cap gives up registers to fit more warps, which may or may not save time. Build without it too, and "
            "time both.";
        if (spills) {
            report(Severity::warning,
                   fmt::format("{} is limiting: the kernel uses {} of the {} registers that it allows, and spills",
                               cap->origin, *used, cap->registers),
                   advice);
        } else {
            // ptxas may use up a generous cap although it would take fewer registers with none.
            report(Severity::note,
                   fmt::format("{} may be limiting: the kernel uses all the registers that it allows", cap->origin),
                   advice);
        }
    }
    return findings;
}

}  // namespace warpbench
