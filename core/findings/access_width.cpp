#include "analysis/operand_widths.hpp"
#include "findings/address_facts.hpp"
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
    std::string_view base{};
    std::string_view guard{};
    std::size_t stretch = 0;  ///< of straight code with no barrier in it and no change of the base

    auto operator<=>(const Family&) const = default;
};
/// The accesses of one family, by their offsets.
using Members = std::multimap<std::int64_t, const UserStatement*>;

/// Neighbours that fill an aligned window.
struct Run {
    Family family;
    int window = 0;
    bool per_thread = false;
    std::vector<const UserStatement*> statements{};
};

/// Returns 0 for anything but a plain load or store of global or shared memory.
int plain_access_bytes(const PtxInstruction& access) {
    if (access.opcode != "ld" && access.opcode != "st") return 0;
    if (!access.has("global") && !access.has("shared")) return 0;
    if (access.has("volatile") || access.has("relaxed") || access.has("acquire") || access.has("release")) return 0;
    int elements = 1;
    if (access.has("v2")) elements = 2;
    if (access.has("v4")) elements = 4;
    return elements * parse_number<int>(access.modifier_list().back().substr(1)).value_or(0) / 8;
}

std::map<Family, Members> families_in(const ExaminedFunction& subject, const PtxCode& code, const AddressFacts& facts) {
    std::map<Family, Members> families;
    std::unordered_map<std::string_view, std::size_t> last_set;
    // Inline assembly, as in __ldg, has its offset added beforehand.
    std::unordered_map<std::string_view, std::pair<std::string_view, std::int64_t>> offset_from;
    std::size_t last_barrier = 0;
    for (std::size_t at = 0; at < code.instructions.size(); ++at) {
        const PtxInstruction& instruction = code.instructions[at];
        const auto op = instruction.opcode;
        const int bytes = plain_access_bytes(instruction);
        if (bytes > 0 && subject.statement_of(instruction) != nullptr) {
            auto [base, offset] = ptx_address(instruction.operand(op == "st" ? 0 : 1));
            if (const auto from = offset_from.find(base);
                from != offset_from.end() && last_set[from->second.first] < last_set[base]) {
                offset += from->second.second;
                base = from->second.first;
            }
            const ControlFlow& flow = code.outline.flow;
            const auto stretch = std::max({flow.blocks()[flow.block_of(at)].begin, last_barrier, last_set[base]});
            const Family family{.store = op == "st",
                                .shared = instruction.has("shared"),
                                .bytes = bytes,
                                .root = facts.of(base).root,
                                .base = base,
                                .guard = instruction.guard,
                                .stretch = stretch};
            families[family].emplace(offset, subject.statement_of(instruction));
        }
        if (op.starts_with("bar") || op == "membar" || op == "fence") last_barrier = at;
        for (const auto name : instruction.results()) {
            const bool is_first_write = last_set.insert_or_assign(name, at).second;
            offset_from.erase(name);
            if (!is_first_write || op != "add") continue;
            const auto step = ptx_integer(instruction.operand(2));
            if (step) offset_from[name] = {instruction.operand(1), *step};
        }
    }
    return families;
}

/// Takes the members of each full window out of `members`, the widest windows first.
void take_runs(const Family& family, Members& members, const AddressFact& base, std::vector<Run>& runs) {
    for (int window = std::min(widest_access, 1 << std::min(base.zero_bits, 8)); window > family.bytes; window /= 2) {
        for (auto first = members.begin(); first != members.end();) {
            const auto last = members.lower_bound((first->first & -std::int64_t{window}) + window);
            std::set<std::int64_t> offsets;
            Run run{family, window, base.per_thread};
            for (auto member = first; member != last; ++member) {
                offsets.insert(member->first);
                run.statements.push_back(member->second);
            }
            // A load may also fetch a fourth field that nobody reads. A store may not write it.
            const auto filled = std::ssize(offsets) * family.bytes;
            const bool full = filled == window || (!family.store && 4 * filled == std::ptrdiff_t{3} * window);
            if (full) {
                runs.push_back(std::move(run));
                members.erase(first, last);
            }
            first = last;
        }
    }
}

/// The runs are looked for in the PTX, which shows on every target alike whether a wide access would be aligned.
std::vector<Run> runs_in(const ExaminedFunction& subject, const PtxCode& code) {
    const bool is_kernel = &code == subject.ptx.front() && subject.build.is_kernel(subject.function);
    const AddressFacts facts(code, is_kernel ? &subject.function : nullptr);
    auto families = families_in(subject, code, facts);
    std::vector<Run> runs;
    std::set<std::tuple<const UserStatement*, std::string_view, bool>> left_over;
    for (auto& [family, members] : families) {
        take_runs(family, members, facts.of(family.base), runs);
        for (const auto& [offset, statement] : members) {
            left_over.emplace(statement, family.root, family.store);
            // In the SASS, neighbours that cannot be joined would pass for the evidence of those that can.
            if (members.contains(offset + family.bytes)) left_over.emplace(statement, "", family.store);
        }
    }
    // A loop that the compiler unrolled has a remainder, and a stencil has edges: there, no one access would do.
    std::erase_if(runs, [&](const Run& run) {
        return run.family.root.empty() || std::ranges::any_of(run.statements, [&](const UserStatement* statement) {
                   return left_over.contains({statement, run.family.root, run.family.store}) ||
                          left_over.contains({statement, "", run.family.store});
               });
    });
    return runs;
}

Place first_place(const Run& run) {
    return std::ranges::min(run.statements, {}, [](const UserStatement* s) { return s->place.line; })->place;
}

/// ptxas joins some accesses itself, so only those that are still narrow neighbours in the SASS count.
std::vector<std::size_t> still_narrow(const ExaminedFunction& subject, const Run& run) {
    std::map<std::tuple<std::size_t, std::string_view, std::int64_t>, std::size_t> by_address;
    const auto kind = run.family.shared ? InstructionClass::shared_memory : InstructionClass::global_memory;
    for (const UserStatement* statement : std::set(run.statements.begin(), run.statements.end())) {
        for (const auto at : statement->sass) {
            const Instruction& access = subject.sass->instructions[at];
            const bool same_direction = run.family.store ? access.is_store() : access.is_load();
            if (access.kind != kind || !same_direction || access_bytes(access) != run.family.bytes) continue;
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
    std::ranges::sort(found);
    return found;
}

}  // namespace

std::vector<Finding> find_narrow_accesses(const ExaminedFunction& subject) {
    if (subject.sass == nullptr || subject.statements.empty()) return {};
    std::map<std::tuple<std::string, int, bool, bool, int>, Run> by_line;
    for (const PtxCode* code : subject.ptx) {
        for (const Run& run : runs_in(subject, *code)) {
            const Place place = first_place(run);
            const std::tuple key(place.file, place.line, run.family.store, run.family.shared, run.family.bytes);
            Run& merged = by_line.try_emplace(key, run).first->second;
            merged.window = std::min(merged.window, run.window);
            merged.per_thread = merged.per_thread || run.per_thread;
            merged.statements.insert(merged.statements.end(), run.statements.begin(), run.statements.end());
        }
    }
    std::vector<Finding> findings;
    for (const auto& [key, run] : by_line) {
        const auto evidence = still_narrow(subject, run);
        if (evidence.empty()) continue;
        Finding found = subject.finding(FindingId::access_width, evidence);
        found.place = first_place(run);
        // What all threads read alike is one broadcast for the warp, and seldom worth the change.
        found.severity = run.per_thread ? Severity::warning : Severity::note;
        const std::string_view access = run.family.store ? "store" : "load";
        found.message = fmt::format("neighbouring {}-bit {} {}s{}, where one {}-bit {} could do for {}",
                                    8 * run.family.bytes, run.family.shared ? "shared" : "global", access,
                                    loop_text(found.loop_depth), 8 * run.window, access, run.window / run.family.bytes);
        found.advice = fmt::format(
            "The compiler does not know that the address is aligned to {0} bytes. Copy the whole of a struct declared "
            "alignas({0}), or use a vector type of that size. The buffer itself must be aligned too.",
            run.window);
        findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
