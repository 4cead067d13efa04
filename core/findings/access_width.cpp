#include "analysis/operand_widths.hpp"
#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr int widest_access = 16;

/// Accesses that differ only in their offsets.
struct Family {
    bool store = false;
    bool shared = false;
    int bytes = 0;
    std::string_view root{};
    LinearForm base{};
    std::string_view guard{};
    /// The index at which the accesses' stretch of straight code begins. A barrier or a change of the base starts a new
    /// stretch.
    std::size_t stretch = 0;

    auto operator<=>(const Family&) const = default;
};
/// The accesses of one family, by their offsets.
using Members = std::multimap<std::int64_t, const UserStatement*>;

/// Neighbouring accesses that fill an aligned window of `window` bytes, so that one wide access could replace them.
struct Run {
    Family family;
    int window = 0;
    bool per_thread = false;
    bool is_hoped = false;  ///< The window is aligned only if the length of a row is a multiple of it.
    std::vector<const UserStatement*> statements{};
};

/// Returns 0 for anything but a plain load or store of global or shared memory.
int plain_access_bytes(const PtxInstruction& access) {
    if (access.opcode != "ld" && access.opcode != "st") return 0;
    if ((!access.has("global") && !access.has("shared")) || access.is_ordered_access()) return 0;
    int elements = 1;
    if (access.has("v2")) elements = 2;
    if (access.has("v4")) elements = 4;
    return elements * parse_number<int>(access.modifier_list().back().substr(1)).value_or(0) / 8;
}

std::map<Family, Members> families_in(const ExaminedFunction& subject, const PtxContext& context) {
    const PtxCode& code = context.code;
    std::map<Family, Members> families;
    std::unordered_map<std::string_view, std::size_t> last_set;
    std::size_t last_barrier = 0;
    for (std::size_t at = 0; at < code.instructions.size(); ++at) {
        const PtxInstruction& instruction = code.instructions[at];
        const auto op = instruction.opcode;
        const int bytes = plain_access_bytes(instruction);
        if (bytes > 0 && subject.statement_of(instruction) != nullptr) {
            const LinearForm address = context.values.address_of(instruction);
            auto stretch = std::max(code.outline.flow.blocks()[code.block_of(instruction)].begin, last_barrier);
            for (const auto& [term, factor] : address.terms)
                stretch = std::max({stretch, last_set[term.first], last_set[term.second]});
            const Family family{.store = op == "st",
                                .shared = instruction.has("shared"),
                                .bytes = bytes,
                                .root = context.facts.of_terms(address).root,
                                .base = {address.terms},
                                .guard = instruction.guard,
                                .stretch = stretch};
            families[family].emplace(address.constant, subject.statement_of(instruction));
        }
        if (op.starts_with("bar") || op == "membar" || op == "fence") last_barrier = at;
        for (const auto name : instruction.results()) last_set[name] = at;
    }
    return families;
}

/// Takes the members of each full window out of `members`, the widest windows first.
void take_runs(const Family& family, Members& members, const AddressFact& base, std::vector<Run>& runs) {
    const int sure_window = 1 << std::min(base.zero_bits, 8);
    const int hoped_window = 1 << std::min(base.hoped_zero_bits, 8);
    const int widest = std::min(widest_access, sure_window > family.bytes ? sure_window : hoped_window);
    // In an array of records with four fields, a load of three may safely read the fourth too. A lone triple may lie at
    // the end of its buffer, where that would overrun.
    const bool is_of_records = family.base.terms.size() > 1 && widest <= sure_window;
    for (int window = widest; window > family.bytes; window /= 2) {
        for (auto first = members.begin(); first != members.end();) {
            const auto last = members.lower_bound((first->first & -std::int64_t{window}) + window);
            std::set<std::int64_t> offsets;
            Run run{family, window, base.per_thread, window > sure_window};
            for (auto member = first; member != last; ++member) {
                offsets.insert(member->first);
                run.statements.push_back(member->second);
            }
            const auto filled = std::ssize(offsets) * family.bytes;
            const bool lacks_a_quarter = 4 * filled == std::ptrdiff_t{3} * window;
            if (filled == window || (lacks_a_quarter && is_of_records && !family.store)) {
                runs.push_back(std::move(run));
                members.erase(first, last);
            }
            first = last;
        }
    }
}

/// Returns the size of the unbroken stretch of members that an offset lies in.
std::int64_t span_around(std::int64_t offset, const Members& members, int bytes) {
    std::int64_t first = offset;
    std::int64_t last = offset;
    while (members.contains(first - bytes) && offset - first <= widest_access) first -= bytes;
    while (members.contains(last + bytes) && last - offset <= widest_access) last += bytes;
    return last - first + bytes;
}

/// The runs are looked for in the PTX, which shows on every target alike whether a wide access would be aligned.
std::vector<Run> runs_in(const ExaminedFunction& subject, const PtxContext& context) {
    auto families = families_in(subject, context);
    std::vector<Run> runs;
    std::map<std::tuple<const UserStatement*, std::string_view, bool>, std::set<std::int64_t>> spans_left_over;
    for (auto& [family, members] : families) {
        const Members all = members;
        take_runs(family, members, context.facts.of_terms(family.base), runs);
        for (const auto& [offset, statement] : members) {
            const std::int64_t span = span_around(offset, all, family.bytes);
            spans_left_over[{statement, family.root, family.store}].insert(span);
            // The SASS does not say which array an access uses, so these neighbours would be mistaken for the evidence
            // of any run in the statement. An empty root stands for every array.
            if (members.contains(offset + family.bytes)) spans_left_over[{statement, "", family.store}].insert(span);
        }
    }
    // A run is dropped if its statement also has accesses that no wide one could replace, as in the remainder of an
    // unrolled loop or at the edges of a stencil. Left-over accesses that span just the run's window do not count: they
    // are a copy of the run whose base the compiler has moved.
    std::erase_if(runs, [&](const Run& run) {
        const auto has_other_groups = [&](const UserStatement* statement, std::string_view root) {
            const auto& spans = spans_left_over[{statement, root, run.family.store}];
            return spans.size() > (spans.contains(run.window) ? 1U : 0U);
        };
        return run.family.root.empty() || std::ranges::any_of(run.statements, [&](const UserStatement* statement) {
                   return has_other_groups(statement, run.family.root) || has_other_groups(statement, "");
               });
    });
    return runs;
}

Place first_place(const Run& run) {
    return std::ranges::min(run.statements, {}, [](const UserStatement* s) { return s->place.line; })->place;
}

/// ptxas joins some accesses itself, so only those that are still narrow neighbours in the SASS count.
std::vector<std::size_t> still_narrow(const ExaminedFunction& subject, const Run& run) {
    std::vector<std::size_t> narrow;
    bool has_wider = false;
    std::map<std::tuple<std::size_t, std::string_view, std::int64_t>, std::size_t> by_address;
    const auto kind = run.family.shared ? InstructionClass::shared_memory : InstructionClass::global_memory;
    for (const UserStatement* statement : std::set(run.statements.begin(), run.statements.end())) {
        for (const auto at : statement->sass) {
            const Instruction& access = subject.sass->instructions[at];
            const bool same_direction = run.family.store ? access.is_store() : access.is_load();
            if (access.kind != kind || !same_direction) continue;
            if (access_bytes(access) >= run.window) has_wider = true;
            if (access_bytes(access) != run.family.bytes) continue;
            narrow.push_back(at);
            if (const auto address = access.address())
                by_address[{subject.sass->outline.flow.block_of(at), address->base, address->offset}] = at;
        }
    }
    std::vector<std::size_t> found;
    for (const auto& [key, at] : by_address) {
        const auto& [block, base, offset] = key;
        if (by_address.contains({block, base, offset + run.family.bytes}) ||
            by_address.contains({block, base, offset - run.family.bytes}))
            found.push_back(at);
    }
    // An unsigned index may wrap, so each neighbour then has an address register of its own.
    if (found.empty() && narrow.size() > 1 && !has_wider) found = narrow;
    std::ranges::sort(found);
    return found;
}

std::string widening_advice(const Run& run, const Build& build) {
    if (run.family.shared && build.is_before_link) {
        return fmt::format(
            "Under -rdc the linker places shared arrays, so ptxas knows only the alignment that they declare. Declare "
            "this one with alignas({}).",
            run.window);
    }
    return fmt::format(
        "The compiler does not know that the address is aligned to {0} bytes. Copy a whole struct that is declared "
        "alignas({0}), or use a vector type of that size. The buffer itself must be aligned too.",
        run.window);
}

}  // namespace

std::vector<Finding> find_narrow_accesses(const ExaminedFunction& subject) {
    if (subject.sass == nullptr || subject.statements.empty()) return {};
    std::map<std::tuple<std::string, int, bool, bool, int>, Run> by_line;
    for (const PtxCode* code : subject.ptx) {
        for (const Run& run : runs_in(subject, subject.context_of(*code))) {
            const Place place = first_place(run);
            const std::tuple key(place.file, place.line, run.family.store, run.family.shared, run.family.bytes);
            Run& merged = by_line.try_emplace(key, run).first->second;
            merged.window = std::min(merged.window, run.window);
            merged.per_thread = merged.per_thread || run.per_thread;
            merged.is_hoped = merged.is_hoped || run.is_hoped;
            merged.statements.insert(merged.statements.end(), run.statements.begin(), run.statements.end());
        }
    }
    std::vector<Finding> findings;
    for (const auto& [key, run] : by_line) {
        const auto evidence = still_narrow(subject, run);
        if (evidence.empty()) continue;
        Finding found = subject.finding(FindingId::access_width, evidence);
        found.place = first_place(run);
        // An address that all threads share is one broadcast for the warp, and is seldom worth the change. Nor is it
        // worth restricting the kernel's sizes to join accesses that are whole words already.
        const bool matters = run.per_thread && (!run.is_hoped || run.family.bytes < 4);
        found.severity = matters ? Severity::warning : Severity::note;
        const std::string_view access = run.family.store ? "store" : "load";
        found.message = fmt::format("neighbouring {}-bit {} {}s{}, where one {}-bit {} could replace {}",
                                    8 * run.family.bytes, run.family.shared ? "shared" : "global", access,
                                    loop_text(found.loop_depth), 8 * run.window, access, run.window / run.family.bytes);
        if (run.is_hoped)
            found.message += fmt::format(" if the length of a row is a multiple of {}", run.window / run.family.bytes);
        if (run.family.shared && subject.build.is_before_link)
            found.message += ", because the array's alignment is unknown under -rdc";
        found.advice = widening_advice(run, subject.build);
        findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
