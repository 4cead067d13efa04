#include "model/profile.hpp"

#include <algorithm>
#include <numeric>

namespace warpbench {
namespace {

unsigned unknown_bit(std::uint64_t Counters::* count) {
    return 1U << (std::ranges::find(counter_fields, count, &CounterField::member) - counter_fields.begin());
}

}  // namespace

bool Counters::knows(std::uint64_t Counters::* count) const {
    return (unknown & unknown_bit(count)) == 0;
}

std::optional<std::uint64_t> Counters::known(std::uint64_t Counters::* count) const {
    return knows(count) ? std::optional(this->*count) : std::nullopt;
}

void Counters::set_unknown(std::uint64_t Counters::* count) {
    unknown |= static_cast<std::uint8_t>(unknown_bit(count));
}

std::uint64_t Counters::samples() const {
    return std::reduce(stalls.begin(), stalls.end());
}

std::vector<Stall> Counters::ranked_stalls() const {
    std::vector<Stall> ranked;
    for (const StallFacts& each : all_stalls) {
        if (of(each.stall) > 0) ranked.push_back(each.stall);
    }
    std::ranges::stable_sort(ranked, std::greater{}, [this](Stall stall) { return of(stall); });
    return ranked;
}

Counters& Counters::operator+=(const Counters& other) {
    for (const CounterField& field : counter_fields) this->*field.member += other.*field.member;
    std::ranges::transform(stalls, other.stalls, stalls.begin(), std::plus{});
    unknown |= other.unknown;
    return *this;
}

Counters total_of(const CodeCounters& code) {
    Counters sum;
    for (const auto& [name, instructions] : code) {
        for (const auto& [address, counters] : instructions) sum += counters;
    }
    return sum;
}

bool Profile::is_replaced_by(const Profile& other) const {
    return stable_name == other.stable_name && code_hash == other.code_hash && launch_hash == other.launch_hash &&
           gpu.name == other.gpu.name;
}

std::string format_share(double share) {
    const double percent = 100 * share;
    if (percent > 0 && percent < 0.05) return "<0.1%";
    if (percent > 0 && percent < 9.95) return fmt::format("{:.1f}%", percent);
    return fmt::format("{:.0f}%", percent);
}

std::string format_count(std::uint64_t count) {
    if (count < 1000) return std::to_string(count);
    auto value = static_cast<double>(count) / 1000;
    std::string_view prefixes = "kMGTPE";
    while (value >= 999.5) {
        value /= 1000;
        prefixes.remove_prefix(1);
    }
    if (value < 9.995) return fmt::format("{:.2f}{}", value, prefixes.front());
    if (value < 99.95) return fmt::format("{:.1f}{}", value, prefixes.front());
    return fmt::format("{:.0f}{}", value, prefixes.front());
}

}  // namespace warpbench
