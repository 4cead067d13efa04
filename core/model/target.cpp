#include "model/target.hpp"

#include "support/text.hpp"

namespace warpbench {

Result<Target> Target::parse(std::string_view text) {
    const std::string lower = to_lower(trim(text));
    std::string_view rest = lower;
    for (const char* prefix : {"sm_", "sm-", "sm"}) {
        if (consume(rest, prefix)) break;
    }
    std::string digits(consume_while(rest, is_digit));
    bool well_formed = !digits.empty();
    if (consume(rest, ".")) {
        const auto minor = consume_while(rest, is_digit);
        well_formed = well_formed && minor.size() == 1;
        digits += minor;
    }
    const int number = parse_number<int>(digits).value_or(0);
    const bool has_known_ending = rest.empty() || rest == "a" || rest == "f";
    if (!well_formed || number < 10 || number > 999 || !has_known_ending) {
        return fail(ErrorKind::bad_input, "'{}' is not a target; write one such as sm_90 or sm_90a", text);
    }
    return Target{number, rest.empty() ? '\0' : rest.front()};
}

std::string Target::name() const {
    if (suffix == 0) return fmt::format("sm_{}", number);
    return fmt::format("sm_{}{}", number, suffix);
}

}  // namespace warpbench
