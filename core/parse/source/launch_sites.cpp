#include "parse/source/launch_sites.hpp"

#include "parse/source/code_reader.hpp"
#include "parse/source/host_expressions.hpp"

namespace warpbench {
namespace cxx {
namespace {

/// Whether a kernel's name stands in a call that asks about it or sets it up, which launches nothing.
bool is_only_asked_about(const Tokens& tokens, std::size_t name) {
    const std::string_view callee = tokens[std::size_t{tokens.at(name).enclosing} - 1];
    return callee.starts_with("cudaFunc") || callee.starts_with("cudaOccupancy");
}

/// Returns the first of the three `>` that end a launch's configuration.
std::optional<std::size_t> end_of_configuration(const Tokens& tokens, std::size_t chevrons) {
    for (std::size_t at = chevrons + 1; !is_one_of(tokens[at], {"", ";", "<<<", ")", "}"}); at = tokens.next(at)) {
        if (tokens.is_shift_right(at) && tokens[at + 2] == ">" && tokens[at + 3] == "(") return at;
    }
    return std::nullopt;
}

bool starts_a_lambda(const Tokens& tokens, std::size_t at) {
    if (tokens[at] != "[" || is_one_of(tokens[at - 1], {")", "]"})) return false;
    return !tokens.is_name(at - 1) || tokens[at - 1] == "return";
}

}  // namespace

SourceKernels CodeReader::read() {
    read_all({0, tokens_.size()}, scopes_.emplace_back(Scope{.kind = Scope::Kind::name_space}));
    // Code that was skipped may launch any kernel in any way, so the sites that were found prove nothing.
    if (has_skipped_code_) {
        for (auto& named : kernels_) named.second.sites.clear();
    }
    return std::move(kernels_);
}

/// Goes through an expression for what it does to variables and kernels.
void CodeReader::read_uses(Range range, Scope& scope) {
    if (!tokens_.has_launch) return;
    std::vector<std::pair<Range, std::string>> used_kernels;
    for (std::size_t at = range.begin; at < std::min(range.end, tokens_.size());) {
        if (starts_a_lambda(tokens_, at)) {
            at = read_lambda(at, scope);
        } else if (tokens_[at] == "{" && tokens_[tokens_.next(at) - 2] == ";") {
            read_all(tokens_.inside(at), new_scope(scope));
            at = tokens_.next(at);
        } else if ((tokens_.is_name(at) || tokens_[at] == "::") && !is_one_of(tokens_[at - 1], {".", "->"})) {
            const Name name = read_name(tokens_, at, scope);
            const auto kind = name.entity != nullptr ? name.entity->kind : Entity::Kind::unknown;
            if (kind == Entity::Kind::variable) variables_.note_use(*name.entity, at, scope);
            if (kind == Entity::Kind::kernel) used_kernels.emplace_back(Range{at, name.end}, name.entity->kernel_name);
            if (kind == Entity::Kind::unknown && tokens_[tokens_.after_angles(name.end)] == "<<<" &&
                spend(kernels_.size())) {
                // Argument-dependent lookup may have found a kernel of any namespace, so each gets an unknown site.
                for (auto& [qualified, kernel] : kernels_) {
                    if (qualified.ends_with(name.last_word)) kernel.sites.emplace_back();
                }
            }
            at = name.end;
        } else {
            ++at;
        }
    }
    // The kernels are read last, so that their sites use no value that the same statement changes.
    for (const auto& [name, kernel] : used_kernels) read_kernel_use(name, kernel, scope);
}

std::size_t CodeReader::read_lambda(std::size_t bracket, Scope& scope) {
    std::size_t brace = tokens_.next(bracket);
    std::optional<std::size_t> parenthesis;
    for (; tokens_[brace] != "{"; brace = std::max(tokens_.next(brace), tokens_.after_angles(brace))) {
        if (is_one_of(tokens_[brace], {"", ";", ",", ")", "}", "["})) return bracket + 1;
        if (tokens_[brace] == "(" && !parenthesis) parenthesis = brace;
    }
    Scope& body = new_scope(scope);
    ++body.lambda_depth;
    for (const Range capture : tokens_.items(tokens_.inside(bracket))) {
        const std::size_t sign = tokens_.find(capture, "=");
        if (sign == capture.begin || sign == capture.end) continue;
        if (Entity* bound = look_up(scope, tokens_[sign + 1]); bound != nullptr && tokens_[capture.begin] == "&")
            variables_.let_escape(*bound);
        body.declare(tokens_[sign - 1], {});
    }
    const std::size_t angle = tokens_.next(bracket);
    for (const Range parameter : tokens_.items({angle + 1, tokens_.after_angles(angle) - 1}))
        body.declare(tokens_[tokens_.find(parameter, "=") - 1], {});
    if (parenthesis) variables_.declare_parameters(body, read_parameters(tokens_, tokens_.inside(*parenthesis), body));
    read_all(tokens_.inside(brace), body);
    return tokens_.next(brace);
}

/// Adds a site for one mention of a kernel. A mention without `<<<` adds a site whose values are all unknown, because
/// the kernel may be launched through its address.
void CodeReader::read_kernel_use(Range name, const std::string& kernel, Scope& scope) {
    const std::size_t end = tokens_.after_angles(name.end);
    if (tokens_[end] != "<<<" && is_only_asked_about(tokens_, name.begin)) return;
    LaunchSite site{.file = tokens_.file_of(name.begin), .line = tokens_.at(name.begin).line};
    const std::vector<Range> arguments = tokens_.items({name.end + 1, end - 1});
    site.template_arguments.reserve(arguments.size());
    for (const Range argument : arguments) {
        if (tokens_[argument.end - 1] == "...") break;
        const auto type = whole_type(tokens_, argument, scope);
        if (!type) {
            site.template_arguments.push_back(variables_.in_terms_of(value_of(tokens_, argument, scope).number(), {}));
        } else if (type->is_const) {
            site.template_arguments.emplace_back();
        } else {
            site.template_arguments.push_back(type->layout.spelling + type->size_placeholder);
        }
    }
    if (tokens_[end] == "<<<" && !tokens_.differs_on_host({name.begin, end + 1})) read_launch(end, scope, site);
    kernels_[kernel].sites.push_back(std::move(site));
}

void CodeReader::read_launch(std::size_t chevrons, Scope& scope, LaunchSite& site) {
    const auto end = end_of_configuration(tokens_, chevrons);
    if (!end) return;
    const std::vector<Range> configuration = tokens_.items({chevrons + 1, *end});
    if (configuration.size() < 2) return;

    const std::vector<Range> passed = tokens_.items(tokens_.inside(*end + 3));
    site.lists_arguments = std::ranges::none_of(passed, [this](Range each) { return tokens_[each.end - 1] == "..."; });
    std::vector<Term> arguments;
    if (site.lists_arguments) {
        arguments.reserve(passed.size());
        site.arguments.reserve(passed.size());
        for (const Range argument : passed) {
            arguments.push_back(value_of(tokens_, argument, scope).number());
            site.arguments.push_back(variables_.in_terms_of(arguments.back(), {}));
        }
    }
    const auto sides_of = [&](Range range) {
        const Operand value = as_type(value_of(tokens_, range, scope), {.is_dim3 = true});
        std::array<std::string, 3> sides;
        std::ranges::transform(value.sides, sides.begin(),
                               [&](const Term& side) { return variables_.in_terms_of(side, arguments); });
        return sides;
    };
    site.grid = sides_of(configuration[0]);
    site.block = sides_of(configuration[1]);
    const Term shared =
        configuration.size() > 2 ? value_of(tokens_, configuration[2], scope).number() : whole_number(0);
    site.dynamic_shared = variables_.in_terms_of(converted(shared, ScalarType::u64), arguments);
}

}  // namespace cxx

SourceKernels find_source_kernels(std::string_view preprocessed, const cxx::UserFiles& user_files) {
    const cxx::Tokens tokens(preprocessed, user_files);
    cxx::Variables variables(tokens);
    // The first reading tells `variables` which statements change what.
    if (tokens.has_launch) cxx::CodeReader(tokens, variables).read();
    return cxx::CodeReader(tokens, variables).read();
}

}  // namespace warpbench
