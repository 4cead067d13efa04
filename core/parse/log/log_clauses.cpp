#include "parse/log/log_clauses.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

constexpr int most_clauses = 24;

struct Wording {
    std::string_view words;
    Figure Resources::* field;
};

constexpr auto stack_wordings = std::to_array<Wording>({
    {"stack frame", &Resources::stack_bytes},
    {"spill stores", &Resources::spill_store_bytes},
    {"spill loads", &Resources::spill_load_bytes},
});

/// Takes words such as "stack frame", and stores `value` as that figure. Words for a figure that is already set are not
/// taken, because they start the next report.
bool take_stack_words(LogCursor& cursor, Figure value, Resources& resources) {
    for (const auto& [words, field] : stack_wordings) {
        if (resources.*field || !cursor.take(words)) continue;
        resources.*field = value;
        return true;
    }
    return false;
}

bool take_further_clause(LogCursor& cursor, Clauses& clauses) {
    if (!cursor.take("used")) cursor.take("Used");
    const auto digits = cursor.take_wrapped_digits();
    if (digits.empty()) return false;
    Figure value = to_figure(digits);
    // sm_1x prints sums, such as "32+16 bytes smem".
    const Figure second = cursor.take("+") ? to_figure(cursor.take_wrapped_digits()) : Figure(0);
    value = value && second ? Figure(*value + *second) : std::nullopt;
    const bool in_bytes = cursor.take("bytes");
    Resources& resources = clauses.resources;
    if (cursor.take("smem")) {
        resources.static_shared_bytes = value;
        clauses.has_system_shared = second > 0;
    } else if (cursor.take("lmem")) {
        clauses.local_bytes = value;
    } else if (cursor.take("cmem")) {
        if (!cursor.take("[")) return true;
        const Figure bank = to_figure(cursor.take_wrapped_digits());
        if (cursor.take("]") && bank && value) clauses.banks.emplace_back(*bank, *value);
    } else if (cursor.take("barriers")) {
        resources.barriers = value;
    } else if (cursor.take("cumulative stack")) {
        cursor.take("size");
        resources.cumulative_stack_bytes = value;
    } else if (!in_bytes && cursor.take("stack")) {
        resources.stack_bytes = value;
        clauses.has_linker_stack = true;
    } else {
        return take_stack_words(cursor, value, resources) || cursor.take("textures") || cursor.take("surfaces") ||
               cursor.take("samplers");
    }
    return true;
}

bool has_bank(const ConstantBanks& banks, std::int64_t number) {
    return std::ranges::any_of(banks, [&](const auto& bank) { return bank.first == number; });
}

}  // namespace

std::optional<Clauses> take_register_clauses(LogCursor& cursor) {
    LogCursor ahead = cursor;
    if (!ahead.take("Used") && !ahead.take("used")) return std::nullopt;
    const auto digits = ahead.take_wrapped_digits();
    if (digits.empty() || !(ahead.take("registers") || ahead.take("register"))) return std::nullopt;
    Clauses clauses;
    clauses.resources.registers = to_figure(digits);
    for (;;) {
        cursor = ahead;
        ++clauses.count;
        if (clauses.count >= most_clauses || !ahead.take(",") || !take_further_clause(ahead, clauses)) break;
    }
    return clauses;
}

std::optional<Clauses> take_stack_clauses(LogCursor& cursor) {
    Clauses clauses;
    for (LogCursor ahead = cursor; clauses.count < std::ssize(stack_wordings); ++clauses.count) {
        // The first figure is never taken as wrapped, because the line above it may end in a digit of a name.
        const bool follows_comma = clauses.count > 0 && ahead.take(",");
        const auto digits = follows_comma ? ahead.take_wrapped_digits() : ahead.take_digits();
        if (digits.empty() || !ahead.take("bytes") || !take_stack_words(ahead, to_figure(digits), clauses.resources)) {
            break;
        }
        cursor = ahead;
    }
    if (clauses.count == 0) return std::nullopt;
    return clauses;
}

bool Clauses::predates_kepler() const {
    // Since Kepler, the driver's data alone take this much of bank 0.
    constexpr std::int64_t driver_bytes = 320;
    return std::ranges::any_of(banks, [](const auto& bank) { return bank.first == 0 && bank.second < driver_bytes; });
}

void Clauses::apply_to(LoggedFunction& logged) const {
    Resources& all = logged.function.resources;
    for (const auto field :
         {&Resources::registers, &Resources::stack_bytes, &Resources::cumulative_stack_bytes, &Resources::barriers,
          &Resources::spill_store_bytes, &Resources::spill_load_bytes, &Resources::static_shared_bytes}) {
        if (resources.*field) all.*field = resources.*field;
    }
    if (local_bytes) logged.local_bytes = local_bytes;
    if (banks.empty()) return;
    std::optional<Target> target = logged.target;
    if (!target && has_system_shared) target = Target{10};
    all.constant_bytes = own_constant_bytes(banks, target);
}

Figure own_constant_bytes(const ConstantBanks& banks, const std::optional<Target>& target) {
    // The __constant__ variables are in bank 0 on sm_1x, in 2 on sm_2x and in 3 since. The compiler's literals are in
    // 1, 16 and 2, which gives away the generation of a report that names no target.
    const bool is_tesla = target ? target->number < 20 : has_bank(banks, 1);
    const bool is_fermi = target ? target->number < 30 : has_bank(banks, 16);
    const std::int64_t literal_bank = is_fermi ? 16 : 2;
    Figure sum;
    for (const auto& [bank, bytes] : banks) {
        const bool is_own = is_tesla ? bank == 1 : (bank == 0 || bank == literal_bank);
        if (is_own) sum = sum.value_or(0) + bytes;
    }
    return sum;
}

}  // namespace warpbench
