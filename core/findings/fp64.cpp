#include "findings/double_flow.hpp"
#include "findings/rules.hpp"

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

bool is_double_literal(std::string_view word) {
    if (word.size() < 2 || (!is_digit(word.front()) && word.front() != '.')) return false;
    const auto lower = to_lower(word);
    const bool real = lower.starts_with("0x") ? contains(lower, "p") : contains(lower, ".") || contains(lower, "e");
    return real && (is_digit(lower.back()) || lower.back() == '.');
}

/// Whether a word names a math function whose float form ends in f. Given an integer, the plain name computes in
/// double.
bool is_math_function(std::string_view word) {
    static const auto names = split(
        "sqrt rsqrt cbrt pow exp exp2 exp10 log log2 log10 sin cos tan atan atan2 tanh erf fmod fmin fmax hypot", ' ');
    return std::ranges::count(names, word) > 0;
}

/// Whether the word at `at` is cast, as in (float)0.3 and T(0.3). The compiler folds such a cast.
bool is_cast(std::span<const std::string_view> words, std::size_t at) {
    const std::size_t start = at > 0 && words[at - 1] == "-" ? at - 1 : at;
    const auto back = [&](std::size_t distance) { return start >= distance ? words[start - distance] : ""; };
    if (back(1) == ")") return back(3) == "(" && is_identifier(back(2)) && back(4) != "if" && back(4) != "while";
    return back(1) == "(" && at + 1 < words.size() && words[at + 1] == ")" && !is_math_function(back(2)) &&
           (is_identifier(back(2)) || back(2) == ">");
}

bool has_double_literal(std::string_view code) {
    const auto words = source_words(code);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (is_double_literal(words[i]) && !is_cast(words, i)) return true;
    }
    return false;
}

/// Whether a word is a library's double constant, such as M_PI. Its float form and the user's own definition are not.
bool is_library_double(const ExaminedFunction& subject, std::string_view word) {
    if (!word.starts_with("M_") && !word.starts_with("CUDART_") && !word.starts_with("DBL_")) return false;
    return !word.ends_with("_F") && !word.ends_with('f') && subject.source.expansion_of(word).empty();
}

/// What in a statement's text brings the double in.
struct DoubleCause {
    std::string what;
    std::string remedy;
};

std::optional<DoubleCause> cause_in(const ExaminedFunction& subject, const UserStatement& statement) {
    const std::string code = subject.code_at(statement.place);
    const auto words = source_words(code);
    std::vector<std::string> culprits;
    std::vector<std::string> fixes;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto word = words[i];
        if (is_cast(words, i) || std::ranges::count(culprits, word) > 0) continue;
        if (is_double_literal(word)) {
            fixes.push_back(fmt::format("{}f", word));
        } else if (is_library_double(subject, word) || has_double_literal(subject.source.expansion_of(word))) {
            fixes.push_back(fmt::format("float({})", word));
        } else {
            continue;
        }
        culprits.emplace_back(word);
    }
    // An integer argument shows in the PTX as a conversion. The constant in pow(x, 2) leaves none, so pow is always
    // suspected.
    const bool takes_integer = std::ranges::any_of(statement.ptx, [](const PtxInstruction* i) {
        return i->opcode == "cvt" && (i->modifiers.ends_with(".f64.s32") || i->modifiers.ends_with(".f64.u32"));
    });
    auto function = std::ranges::find(words, "pow");
    if (function == words.end() && takes_integer && culprits.empty())
        function = std::ranges::find_if(words, is_math_function);
    if (function != words.end()) {
        const auto exponent = constant_exponent(subject, statement);
        const std::string cheap = exponent ? cheap_power(*exponent) : "";
        fixes.push_back(cheap.empty() ? fmt::format("{}f", *function) : "the power as " + cheap);
    }
    if (fixes.empty()) return std::nullopt;
    const std::string remedy = fmt::format("Write {}.", join_with_and(fixes));
    if (culprits.empty())
        return DoubleCause{fmt::format("{} computes in double when it is given an integer", *function), remedy};
    const std::string_view verb = culprits.size() == 1 ? "is a double" : "are doubles";
    return DoubleCause{fmt::format("{} {}", join_with_and(culprits), verb), remedy};
}

bool computes_or_calls(const Instruction& instruction) {
    return instruction.kind == InstructionClass::fp64 || instruction.is_call();
}

bool touches_doubles(const Instruction& instruction) {
    return instruction.kind == InstructionClass::fp64 || instruction.has("F64");
}

constexpr std::string_view fp64_cost =
    " FP64 runs at half the FP32 rate at best, and at 1/32 or 1/64 of it on most GPUs; the conversions add to the "
    "cost.";

/// Returns the nearest statement at or above a place that declares `name` with auto, and its place.
std::optional<UserStatement> deduced_declaration(const ExaminedFunction& subject, std::string_view name, Place place) {
    const SourceText& text = subject.source.text_of(place.file);
    for (int start = text.statement_start(place.line); start >= 1; start = text.statement_start(start - 1)) {
        const std::string code = text.statement_from(start);
        const auto words = source_words(code);
        const auto found = std::ranges::find(words, name);
        if (found != words.end() && found != words.begin() && is_identifier(found[-1]) && found[-1] != "return") {
            if (found[-1] != "auto") break;
            if (place.source_line == place.line) place.source_line = start;
            place.line = start;
            return UserStatement{place};
        }
    }
    return std::nullopt;
}

/// A literal that makes a variable a double, by way of auto or of a template's parameter.
struct DeducedDouble {
    Place place;
    DoubleCause cause;
};

std::optional<DeducedDouble> deduced_double_in(const DoubleDetour& detour, const ExaminedFunction& subject) {
    std::vector<UserStatement> users;
    for (const UserStatement* statement : detour.statements) {
        users.push_back({statement->place});
        for (const PtxInstruction* instruction : statement->ptx) {
            if (!instruction->has("f64")) continue;
            for (Place& call : subject.calls_that_inlined(*instruction)) users.push_back({std::move(call)});
            break;
        }
    }
    const auto says_double = [&subject](const UserStatement& user) {
        return contains(subject.expanded_code_at(user.place), "double");
    };
    if (std::ranges::any_of(users, says_double)) return std::nullopt;
    for (const UserStatement& user : users) {
        const std::string code = subject.code_at(user.place);
        for (const auto word : source_words(code)) {
            const auto declaration =
                is_identifier(word) ? deduced_declaration(subject, word, user.place) : std::nullopt;
            if (!declaration || !has_double_literal(subject.code_at(declaration->place))) continue;
            if (auto cause = cause_in(subject, *declaration)) {
                cause->what += fmt::format(", which makes {} a double too", word);
                return DeducedDouble{declaration->place, std::move(*cause)};
            }
        }
    }
    for (const UserStatement& user : users) {
        if (auto cause = cause_in(subject, user)) return DeducedDouble{user.place, std::move(*cause)};
    }
    return std::nullopt;
}

/// Adds findings for doubles that are carried from one statement to another. A finding that names its cause replaces
/// the notes on the same statements.
void add_detours(const ExaminedFunction& subject, std::vector<Finding>& findings) {
    for (const DoubleDetour& detour : double_detours(subject)) {
        const auto is_on_its_lines = [&](const Finding& finding) {
            return std::ranges::any_of(detour.statements, [&](const UserStatement* s) {
                return subject.code_at(s->place) == subject.code_at(finding.place);
            });
        };
        const auto already_warns = [&](const Finding& finding) {
            return finding.severity == Severity::warning && is_on_its_lines(finding);
        };
        PtxInstructions computing;
        for (const UserStatement* statement : detour.statements) {
            std::ranges::copy_if(statement->ptx, std::back_inserter(computing), [&subject](const PtxInstruction* i) {
                return i->has("f64") && subject.library_depth(*i) <= 1;
            });
        }
        if (std::ranges::any_of(findings, already_warns) || subject.matching(computing, computes_or_calls).empty())
            continue;
        const auto deduced = detour.is_named ? std::nullopt : deduced_double_in(detour, subject);
        if (!deduced && std::ranges::any_of(findings, is_on_its_lines)) continue;

        Finding found = subject.finding(FindingId::fp64, subject.matching(computing, touches_doubles),
                                        deduced ? Concern::warning : Concern::deliberate);
        found.message = fmt::format("float code computes in FP64{} on {}", loop_text(found.loop_depth),
                                    lines_text(found.evidence, found.place.file));
        found.advice = "Unless the precision is needed, declare the variables as float.";
        if (deduced) {
            found.place = deduced->place;
            found.message += ", because " + deduced->cause.what;
            found.advice = deduced->cause.remedy;
            std::erase_if(findings, is_on_its_lines);
        }
        found.advice += fp64_cost;
        findings.push_back(std::move(found));
    }
}

}  // namespace

std::vector<Finding> find_stray_doubles(const ExaminedFunction& subject) {
    // A template that is instantiated for double is meant to use it.
    if (std::ranges::count(source_words(subject.function.short_name), "double") > 0) return {};
    if (subject.in_ptx([](const PtxInstruction& i) { return i.opcode == "cvt" && i.has("f64"); }).empty()) return {};
    const auto passing = statements_with_passing_doubles(subject);
    std::vector<Finding> findings;
    for (const auto& [key, statement] : subject.statements) {
        // One level of library is an overload such as sqrt(int). Deeper down, the doubles are the library's own.
        const auto is_the_users = [&subject](const PtxInstruction* i) {
            return i->opcode == "cvt" && i->has("f64") && subject.library_depth(*i) <= 1;
        };
        if (!passing.contains(&statement) || std::ranges::none_of(statement.ptx, is_the_users)) continue;
        if (subject.matching(statement, computes_or_calls).empty()) continue;
        const auto evidence = subject.matching(statement, touches_doubles);
        if (evidence.empty()) continue;
        const auto cause = cause_in(subject, statement);
        const bool floats = passing.at(&statement) == DoubleNeighbours::floats;
        if (!cause && !floats) continue;
        Finding found = subject.finding(FindingId::fp64, evidence);
        found.severity = cause && floats ? Severity::warning : Severity::note;
        found.message = fmt::format("{} code computes in FP64{}{}", floats ? "float" : "integer",
                                    loop_text(found.loop_depth), cause ? ", because " + cause->what : "");
        found.advice =
            cause ? cause->remedy : "If that is not intended, look for a constant or a function that gives a double.";
        found.advice += fp64_cost;
        findings.push_back(std::move(found));
    }
    add_detours(subject, findings);
    return findings;
}

}  // namespace warpbench
