#include "findings/heat.hpp"

#include "analysis/control_bits.hpp"
#include "findings/user_source.hpp"
#include "names/names.hpp"
#include "parse/pairing.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

void place_counters(std::vector<Heat::Spot>& spots, const std::map<std::uint32_t, Counters>& counted) {
    for (auto [address, counters] : counted) {
        const auto next =
            std::ranges::upper_bound(spots, address, {}, [](const Heat::Spot& spot) { return spot.row().address; });
        if (next == spots.begin()) continue;
        const auto here = std::prev(next);
        // A warp that waits for its stores after EXIT is sampled at whatever follows, which may be another function.
        const bool follows_exit = here != spots.begin() && here->row().address == address &&
                                  here->code->instructions[here->instruction - 1].opcode == "EXIT";
        if (follows_exit && counters.of(Stall::drain) > 0) {
            std::prev(here)->counters.of(Stall::drain) += counters.of(Stall::drain);
            counters.of(Stall::drain) = 0;
        }
        here->counters += counters;
    }
}

/// Returns the instructions that `waiting` waits for, if they ran and could have caused a stall of this kind.
std::set<std::size_t> causes_of(const std::vector<Heat::Spot>& spots, const Heat::Spot& waiting, Stall stall) {
    std::set<std::size_t> causes;
    const ControlBits bits = control_bits(waiting.row());
    for (int barrier = 0; barrier < scoreboard_count; ++barrier) {
        if (!bits.waits_for(barrier)) continue;
        for (const auto at : awaited_instructions(*waiting.code, waiting.instruction, barrier)) {
            const InstructionClass kind = waiting.code->instructions[at].kind;
            const bool is_long = kind == InstructionClass::global_memory || kind == InstructionClass::local_memory ||
                                 kind == InstructionClass::texture;
            if (spots[at].counters.executed > 0 && is_long == (stall == Stall::long_scoreboard)) causes.insert(at);
        }
    }
    return causes;
}

void charge_waits(std::vector<Heat::Spot>& spots) {
    for (Heat::Spot& spot : spots) {
        spot.charged += static_cast<double>(spot.counters.samples());
        for (const Stall stall : {Stall::long_scoreboard, Stall::short_scoreboard}) {
            if (spot.counters.of(stall) == 0) continue;
            const auto causes = causes_of(spots, spot, stall);
            for (const auto cause : causes) {
                const double part = share_of(spot.counters.of(stall), std::uint64_t{causes.size()});
                spots[cause].charged += part;
                spot.charged -= part;
            }
        }
    }
}

}  // namespace

Heat::Heat(const Build& build, const SassProgram& sass, const std::string& kernel, const CodeCounters& counters)
    : listing_(sass.listing), total_(total_of(counters)) {
    const UserSource source(build);
    for (const auto& [name, counted] : counters) {
        const SassCode* code = sass.code_named(name);
        if (code == nullptr && name == kernel) {
            // The kernel's mangled name may hold a hash of the path that it was built at.
            const Function* renamed = find_counterpart(build.kernels, named_function(kernel));
            if (renamed != nullptr) code = sass.code_of(*renamed);
        }
        if (code == nullptr || spots_.contains(code)) continue;
        std::vector<Spot>& spots = spots_[code];
        for (const Instruction& instruction : code->instructions)
            spots.push_back({code, spots.size(), source.place(listing_, *instruction.row)});
        place_counters(spots, counted);
        charge_waits(spots);
    }
    gather_lines();
}

void Heat::gather_lines() {
    std::map<std::pair<std::string, int>, Line> by_place;
    for (const auto& [code, spots] : spots_) {
        for (const Spot& spot : spots) {
            if (spot.counters == Counters{}) continue;
            most_samples_ = std::max(most_samples_, spot.counters.samples());
            Line& line = by_place[{spot.place.file, spot.place.line}];
            line.counters += spot.counters;
            line.spots.push_back(&spot);
        }
    }
    for (auto& [place, line] : by_place) {
        std::ranges::stable_sort(line.spots, std::greater{}, [](const Spot* spot) { return spot->counters.samples(); });
        line.place = line.spots.front()->place;
        lines_.push_back(std::move(line));
    }
    std::ranges::stable_sort(lines_, std::greater{}, [](const Line& line) { return line.counters.samples(); });
}

std::span<const Heat::Spot> Heat::spots_in(const SassCode* code) const {
    const auto found = spots_.find(code);
    return found == spots_.end() ? std::span<const Spot>() : found->second;
}

std::map<int, Counters> Heat::by_line_of(std::string_view file) const {
    std::map<int, Counters> lines;
    const auto index = listing_.file_index(file);
    if (!index) return lines;
    for (const auto& [code, spots] : spots_) {
        for (const Spot& spot : spots) {
            const int line = listing_.line_in(spot.row(), *index);
            if (line != 0 && spot.counters != Counters{}) lines[line] += spot.counters;
        }
    }
    return lines;
}

double Heat::share_charged_to(const SassCode* code, std::span<const Evidence> evidence) const {
    const auto spots = spots_in(code);
    if (spots.empty()) return 0;
    double charged = 0;
    for (const Evidence& item : evidence) {
        if (const auto at = code->instruction_at(item.address)) charged += spots[*at].charged;
    }
    return std::clamp(share_of(charged, static_cast<double>(total_.samples())), 0.0, 1.0);
}

}  // namespace warpbench
