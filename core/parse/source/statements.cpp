// The part of CodeReader that follows blocks and statements.
#include "parse/source/code_reader.hpp"
#include "parse/source/host_expressions.hpp"

namespace warpbench::cxx {

Scope& CodeReader::new_scope(Scope& parent, Scope::Kind kind) {
    return scopes_.emplace_back(Scope{.kind = kind, .parent = &parent, .lambda_depth = parent.lambda_depth});
}

bool CodeReader::spend(std::size_t steps) {
    constexpr std::size_t most_steps = 500'000;
    steps_spent_ += steps;
    if (steps_spent_ > most_steps) has_skipped_code_ = true;
    return !has_skipped_code_;
}

void CodeReader::let_all_escape(Scope& block) {
    if (!spend(block.names.size())) return;
    for (auto& named : block.names) {
        if (!named.second.has_escaped) variables_.let_escape(named.second);
    }
}

void CodeReader::read_all(Range range, Scope& scope) {
    range.end = std::min(range.end, tokens_.size());

    while (!range.empty()) {
        if (scope.kind == Scope::Kind::block) variables_.start_statement(scope, range.begin);
        range.begin = std::max(range.begin + 1, read_statement(range, scope));
    }
    read_host_words(range.end, scope);
}

/// Code that only the host compiler sees may change a variable or launch a kernel.
void CodeReader::read_host_words(std::size_t up_to, Scope& scope) {
    const auto& words = tokens_.host_words;
    // Outside functions, a kernel is most often named only by its own definition.
    bool may_launch = scope.kind == Scope::Kind::block;
    for (auto word = words.lower_bound(host_words_read_); word != words.end() && word->first <= up_to; ++word) {
        if (word->second == "<<<") may_launch = true;
        Entity* entity = look_up(scope, word->second);
        if (entity == nullptr) continue;
        variables_.let_escape(*entity);
        if (entity->kind == Entity::Kind::kernel && may_launch) kernels_[entity->kernel_name].sites.emplace_back();
    }
    host_words_read_ = std::max(host_words_read_, up_to + 1);
}

/// The depth is limited here, because nested statements and declarations all pass through this function.
std::size_t CodeReader::read_statement(Range rest, Scope& scope) {
    constexpr int most_depth = 100;
    if (rest.empty()) return rest.end;
    if (depth_ == most_depth) {
        has_skipped_code_ = true;
        return rest.end;
    }
    read_host_words(rest.begin, scope);
    if (tokens_[rest.begin] == ";") return rest.begin + 1;
    if (is_one_of(tokens_[rest.begin], {"public", "protected", "private"})) return rest.begin + 2;
    ++depth_;
    std::size_t end = read_declaration(rest, scope);
    if (end == rest.begin)
        end = scope.kind == Scope::Kind::block ? read_in_block(rest, scope) : read_function_or_variables(rest, scope);
    --depth_;
    return end;
}

std::size_t CodeReader::read_in_block(Range rest, Scope& scope) {
    const std::size_t at = rest.begin;
    const std::string_view word = tokens_[at];
    if (word == "{") {
        read_all(tokens_.inside(at), new_scope(scope));
        return tokens_.next(at);
    }
    if (is_one_of(word, {"if", "for", "while", "switch", "do", "try", "catch"})) return read_control(rest, scope);
    if (word == "case" || (tokens_.is_name(at) && tokens_[at + 1] == ":")) {
        // A jump to a label may pass over an assignment, or repeat one. A switch's jump affects only its own block.
        const bool is_of_a_switch = word == "case" || word == "default";
        for (Scope* block = &scope; block->kind == Scope::Kind::block; block = block->parent) {
            let_all_escape(*block);
            if (is_of_a_switch) break;
        }
        return tokens_.find(rest, ":") + 1;
    }
    const Range statement{at, tokens_.find(rest, ";")};
    if (!read_assignment(statement, scope) && !read_variables(statement, scope)) read_uses(statement, scope);
    return statement.end + 1;
}

std::size_t CodeReader::read_control(Range rest, Scope& scope) {
    Scope& header = new_scope(scope);
    std::size_t at = rest.begin;
    // A chain of `else if` is read in a loop, so that its length does not count as depth.
    while (true) {
        const std::string_view keyword = tokens_[at];
        at += tokens_[at + 1] == "constexpr" ? 2U : 1U;
        if (keyword != "do" && tokens_[at] == "(") {
            for (Range clauses = tokens_.inside(at); !clauses.empty();) {
                const Range clause{clauses.begin, tokens_.find(clauses, ";")};
                // `a && b` has the form of a declaration, but a condition that declares also initialises.
                const bool may_declare = keyword != "if" && keyword != "while";
                const bool initialises =
                    tokens_.find(clause, "=") < clause.end || tokens_.find(clause, "{") < clause.end;
                bool has_declared = false;
                if (may_declare || initialises) has_declared = read_variables(clause, header);
                if (!has_declared) read_uses(clause, header);
                clauses.begin = clause.end + 1;
            }
            let_all_escape(header);
            at = tokens_.next(at);
        }
        at = read_statement({at, rest.end}, new_scope(header));
        if (at >= rest.end) return at;
        if (keyword == "if" && tokens_[at] == "else") {
            ++at;
            if (tokens_[at] != "if") return read_statement({at, rest.end}, new_scope(header));
        } else if (!(keyword == "do" && tokens_[at] == "while") && tokens_[at] != "catch") {
            return at;
        }
    }
}

/// Follows `size = ...` and `block.x = ...` where they are statements of the block that declares the variable.
bool CodeReader::read_assignment(Range range, Scope& scope) {
    const auto found = scope.names.find(tokens_[range.begin]);
    if (found == scope.names.end() || !found->second.is_changeable) return false;
    Entity& variable = found->second;
    const std::string_view member = tokens_[range.begin + 2];
    const bool is_of_a_side =
        variable.type.is_dim3 && tokens_[range.begin + 1] == "." && is_one_of(member, {"x", "y", "z"});
    const std::size_t sign = range.begin + (is_of_a_side ? 3 : 1);
    if (tokens_[sign] != "=" || tokens_.differs_on_host(range)) return false;

    const Range expression{sign + 1, range.end};
    read_uses(expression, scope);
    const Operand given = value_of(tokens_, expression, scope);
    Operand value = is_of_a_side ? variable.value : as_type(given, variable.type);
    if (is_of_a_side)
        value.sides.at(static_cast<std::size_t>(member.front() - 'x')) = converted(given.number(), ScalarType::u32);
    variables_.assign(variable, value);
    return true;
}

}  // namespace warpbench::cxx
