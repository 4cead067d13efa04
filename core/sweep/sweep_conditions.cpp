#include "sweep/sweep_conditions.hpp"

#include "launch/expression.hpp"
#include "launch/template_launch.hpp"
#include "model/sm_limits.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

/// Whether the axis is a template parameter, a macro or a parameter. Only their keys have a dot, as in "define.TILE".
bool is_user_named_axis(std::string_view key) {
    return contains(key, ".");
}

/// Returns the name of a made-up parameter, which is 1 while the axis has the value with that index, and otherwise 0.
std::string indicator_name(const SweepAxis& swept, std::size_t index) {
    return fmt::format("{}_is_value_{}", axis::title(swept.key), index + 1);
}

/// If `rest` starts with a test such as "== half" or "!= half", where `half` is a non-numeric value of the axis, this
/// removes the test and returns it in terms of `indicator_name`. The result is empty for any other text.
std::string consume_word_test(std::string_view& rest, const SweepAxis& swept) {
    std::string_view test = trim(rest);
    const bool is_negated = consume(test, "!=");
    if (!is_negated && !consume(test, "==")) return "";
    test = trim(test);
    for (std::size_t i = 0; i < swept.values.size(); ++i) {
        const std::string& value = swept.values[i];
        const bool is_numeric = evaluate(value).has_value();
        if (is_numeric || !test.starts_with(value)) continue;

        // One value may be the start of another, as `unsigned` is of `unsigned char`.
        const std::string_view after_value = trim(test.substr(value.size()));
        std::string_view ahead = after_value;
        const std::string_view next_word = consume_while(ahead, is_word_char);
        const bool name_goes_on =
            !is_one_of(next_word, {"", "and", "or"}) || after_value.starts_with(':') || after_value.starts_with('<');
        if (name_goes_on) continue;
        rest = after_value;
        return fmt::format("({}{})", is_negated ? "!" : "", indicator_name(swept, i));
    }
    return "";
}

/// Rewrites tests such as `T == half` so that they can be evaluated. A type or an enumerator has no number that is
/// known here, so it is compared by its spelling. Any other use of it is left as it is, and fails to evaluate.
std::string with_words_compared(std::string_view condition, std::span<const SweepAxis> axes) {
    std::string text;
    while (!condition.empty()) {
        const std::string_view word = consume_while(condition, is_word_char);
        const auto named = std::ranges::find_if(axes, [word](const SweepAxis& each) {
            return is_user_named_axis(each.key) && axis::title(each.key) == word;
        });
        const std::string test = named != axes.end() ? consume_word_test(condition, *named) : "";
        text += test.empty() ? word : std::string_view(test);
        text += consume_while(condition, std::not_fn(is_word_char));
    }
    return text;
}

/// Walks through the combinations axis by axis, and tries each condition as soon as all its names have values. So a
/// condition that fails cuts off all the combinations of the later axes at once.
class ConditionWalk {
public:
    ConditionWalk(const SweepSpec& spec, const SweepJob& job, const ParameterExpressions& defaults,
                  const std::stop_token& stop)
        : space(spec.axes), stop_(stop), place_(spec.axes.size()), conditions_by_last_axis_(spec.axes.size()) {
        const Project& project = job.base.project();
        const Defines macros = job.base_build ? job.base_build->options.macros : Defines();
        names_ = project.parameters_with(job.assignments, macros).value_or(project.parameters);
        for (const auto& [name, expression] : project.parameter_expressions) {
            const auto sets_it = [&name](const std::string& each) { return trim(before(each, "=")) == name; };
            const auto sweeps_it = [&name](const SweepAxis& each) { return axis::title(each.key) == name; };
            const bool is_set = macros.contains(name) || std::ranges::any_of(job.assignments, sets_it) ||
                                std::ranges::any_of(spec.axes, sweeps_it);
            if (!is_set && !evaluate(expression)) derived_.emplace_back(name, expression);
        }
        derived_.insert(derived_.end(), defaults.begin(), defaults.end());
        // Derived parameters are evaluated again at each step of the walk, which is wasted if no condition uses them.
        if (!mentions_derived_parameter(join(spec.conditions, " "))) derived_.clear();

        for (const SweepAxis& each : spec.axes) {
            std::vector<Parameters>& of_axis = names_at_.emplace_back();
            for (std::size_t i = 0; i < each.values.size(); ++i) of_axis.push_back(names_of_value(each, i));
        }
        for (const std::string& condition : spec.conditions)
            conditions_by_last_axis_[last_axis_of(condition)].push_back(
                {condition, with_words_compared(condition, spec.axes)});
    }

    /// Tries each value of the axis at `index`. `earlier_error` is that of an earlier condition, such as a division by
    /// zero. It counts only if no other condition rules the combination out, so that their order does not matter.
    Result<> walk(std::size_t index, const std::optional<Error>& earlier_error) {
        if (index == place_.size()) {
            if (earlier_error) return fail(*earlier_error);
            space.add(place_);
            return {};
        }
        if (stop_.stop_requested()) return cancelled();
        for (std::size_t value = 0; value < names_at_[index].size(); ++value) {
            move_to(index, value);
            std::optional<Error> error = earlier_error;
            bool qualifies = true;
            for (const Condition& condition : conditions_by_last_axis_[index]) {
                const auto result = evaluate(condition.expression, names_);
                if (!result) {
                    if (!error) error = explained(result.error(), condition, index);
                } else if (!is_true(*result)) {
                    qualifies = false;
                    break;
                }
            }
            if (qualifies) WB_CHECK(walk(index + 1, error));
        }
        return {};
    }

    SweepSpace space;

private:
    struct Condition {
        std::string written;
        std::string expression;
    };

    /// Returns the numbers that one value of an axis gives to the conditions, by name.
    Parameters names_of_value(const SweepAxis& swept, std::size_t index) {
        const std::string& key = swept.key;
        const std::string& value = swept.values[index];
        if (key == axis::register_cap) return {{key, parse_number<std::int64_t>(value).value_or(max_thread_registers)}};
        if (key == axis::target) return {{key, std::int64_t{Target::parse(value).value().number}}};
        if (key == axis::block) {
            const Dimensions sides = block_sides(value);
            Parameters names{{std::string(block_size_name), static_cast<std::int64_t>(volume(sides))}};
            for (std::size_t i = 0; i < sides.size(); ++i) names.emplace(block_axis_names[i], std::int64_t{sides[i]});
            return names;
        }
        if (!is_user_named_axis(key)) return {};

        const TemplateArgument argument{axis::title(key), value};
        Parameters names = with_template_numbers({}, {&argument, 1});
        if (const auto number = evaluate(value, key.starts_with(axis::parameter) ? names_ : Parameters()))
            names.emplace(argument.name, *number);
        return names;
    }

    void move_to(std::size_t index, std::size_t value) {
        const SweepAxis& swept = space.axes()[index];
        const bool is_named = is_user_named_axis(swept.key);
        if (is_named && has_non_numeric_values(index)) {
            // The new value may have no number or size, so those of the previous value must not stay.
            names_.erase(axis::title(swept.key));
            names_.erase(size_name(axis::title(swept.key)));
            for (std::size_t i = 0; i < swept.values.size(); ++i)
                names_[indicator_name(swept, i)] = std::int64_t{i == value ? 1 : 0};
        }
        place_[index] = value;
        for (const auto& [name, number] : names_at_[index][value]) names_[name] = number;
        if (!is_named) return;

        for (const auto& [name, expression] : derived_) {
            names_.erase(name);
            if (const auto number = evaluate(expression, names_)) names_[name] = *number;
        }
    }

    bool has_non_numeric_values(std::size_t index) const {
        const std::string name = axis::title(space.axes()[index].key);
        return std::ranges::any_of(names_at_[index], [&name](const Parameters& set) { return !set.contains(name); });
    }

    Error explained(Error error, const Condition& condition, std::size_t last_axis) const {
        for (std::size_t i = 0; i <= last_axis; ++i) {
            const auto& [key, values] = space.axes()[i];
            const std::string name = axis::title(key);
            if (!is_user_named_axis(key) || !contains(error.message, fmt::format("no parameter '{}'", name))) continue;
            error.message = fmt::format(
                "in \"{}\": {} can be {}, whose numeric value is not known; compare it with == or != to one of its "
                "values",
                condition.written, name, values[place_[i]]);
            return error;
        }
        error.message = replace_all(error.message, condition.expression, condition.written);
        return error;
    }

    bool mentions_derived_parameter(const std::string& text) const {
        return std::ranges::any_of(derived_, [&text](const auto& entry) { return has_name(text, entry.first); });
    }

    /// Returns the index of the last axis that the condition depends on.
    std::size_t last_axis_of(const std::string& condition) const {
        const auto is_mentioned = [&condition](const auto& entry) { return has_name(condition, entry.first); };
        std::size_t last = 0;
        for (std::size_t i = 0; i < names_at_.size(); ++i) {
            const std::string& key = space.axes()[i].key;
            const bool matters = is_user_named_axis(key)
                                     ? has_name(condition, axis::title(key)) || mentions_derived_parameter(condition)
                                     : std::ranges::any_of(names_at_[i].front(), is_mentioned);
            if (matters) last = i;
        }
        return last;
    }

    const std::stop_token& stop_;
    SweepSpace::Place place_;
    Parameters names_;  ///< what the conditions can use at `place_`
    /// The parameters of the project and of the template that are written in terms of others.
    ParameterExpressions derived_;
    std::vector<std::vector<Parameters>> names_at_;  ///< for each axis, what each of its values sets
    std::vector<std::vector<Condition>> conditions_by_last_axis_;
};

}  // namespace

Dimensions block_sides(std::string_view value) {
    Dimensions sides{1, 1, 1};
    const auto texts = split(value, 'x');
    for (std::size_t i = 0; i < texts.size(); ++i) sides.at(i) = parse_number<std::uint32_t>(texts[i]).value();
    return sides;
}

Result<SweepSpace> points_that_qualify(const SweepSpec& spec, const SweepJob& job, const ParameterExpressions& defaults,
                                       const std::stop_token& stop) {
    const double combinations = count_combinations(spec.axes);
    if (combinations > max_combinations) {
        return fail(ErrorKind::bad_input, "the axes have {:.0f} combinations, and the limit is {}", combinations,
                    max_combinations);
    }
    ConditionWalk walk(spec, job, defaults, stop);
    WB_CHECK(about("where", walk.walk(0, std::nullopt)));
    if (walk.space.size() > 0) return std::move(walk.space);
    return fail(ErrorKind::bad_input, "no combination of the axes' values meets {}", join_with_and(spec.conditions));
}

}  // namespace warpbench
