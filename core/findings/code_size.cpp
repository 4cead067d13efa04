#include "findings/rules.hpp"
#include "model/profile.hpp"
#include "model/units.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// The instruction cache that an SM can reach without going to L2, from sm_70 on.
constexpr std::int64_t instruction_cache_bytes = std::int64_t{128} * 1024;

/// Returns the line of the innermost loop whose body holds a line, or 0 if there is none in its function.
int enclosing_loop(const SourceText& text, int line) {
    std::ptrdiff_t closed = 0;
    const int own = text.statement_start(line);
    for (int start = own; start >= 1; start = text.statement_start(start - 1)) {
        const std::string statement = text.statement_from(start);
        const auto opened = std::ranges::count(statement, '{') - std::ranges::count(statement, '}');
        const bool is_bare_header = start == text.statement_start(own - 1) && trim(statement).ends_with(')');
        if (has_loop_word(statement) && (start == own || is_bare_header || opened > closed)) return start;
        if (start != own) closed = std::max<std::ptrdiff_t>(0, closed - opened);
    }
    return 0;
}

}  // namespace

std::vector<Finding> find_large_code(const ExaminedFunction& subject) {
    const std::int64_t bytes = subject.function.resources.code_bytes.value_or(0);
    if (subject.sass == nullptr || 2 * bytes < instruction_cache_bytes) return {};
    const UserStatement* largest = nullptr;
    for (const auto& [key, statement] : subject.statements) {
        if (largest == nullptr || statement.sass.size() > largest->sass.size()) largest = &statement;
    }
    // The evidence is a single instruction. With all the code as its evidence, this finding would outweigh every other.
    std::vector<std::size_t> evidence;
    if (largest != nullptr && !largest->sass.empty()) evidence.push_back(largest->sass.front());
    const bool overflows = bytes > instruction_cache_bytes;
    Finding found = subject.finding(FindingId::code_size, evidence, overflows ? Concern::warning : Concern::note);
    found.message = fmt::format("the code takes {} KiB, which is {} for an instruction cache of about {}", bytes / 1024,
                                overflows ? "too large" : "large", format_figure(instruction_cache_bytes, Unit::bytes));
    found.advice =
        "Unroll less, for example with #pragma unroll 4, or stop inlining a large function that is called in many "
        "places.";
    if (evidence.empty() || subject.source.is_ptx()) return {found};

    found.message +=
        fmt::format("; {} of it comes from line {}",
                    format_share(share_of(largest->sass.size(), subject.sass->instructions.size())), found.place.line);
    const int loop = enclosing_loop(subject.source.text_of(found.place.file), found.place.line);
    if (loop != 0 && found.loop_depth == 0) {
        found.message += fmt::format(", whose loop on line {} is fully unrolled", loop);
        if (found.place.source_line == found.place.line) found.place.source_line = loop;
        found.place.line = loop;
    }
    return {found};
}

}  // namespace warpbench
