#include "parse/listing/ptx_module.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

bool continues_ptx_word(char c) {
    return is_word_char(c) || c == '$' || c == '%';
}

std::string_view consume_rest_of_line(std::string_view& text) {
    return consume_while(text, [](char c) { return c != '\n'; });
}

std::size_t ptx_token_length(std::string_view text) {
    std::size_t length = 1;
    if (text.front() == '"') {
        while (length < text.size() && text[length] != '"' && text[length] != '\n') {
            length += text[length] == '\\' ? 2 : 1;
        }
        return std::min(length + 1, text.size());
    }
    if (text.front() != '.' && !continues_ptx_word(text.front())) return length;
    while (length < text.size()) {
        if (continues_ptx_word(text[length])) {
            ++length;
        } else if (text.substr(length).starts_with("::")) {
            length += 2;
        } else {
            break;
        }
    }
    return length;
}

/// Reads one declaration, a token at a time.
class PtxDeclarationReader {
    using Kind = PtxDeclaration::Kind;

public:
    /// `text` starts at the declaration's first token, and is left after its last.
    PtxDeclaration read(std::string_view& text) {
        const std::string_view start = text;
        bool has_ended = false;
        while (!has_ended) {
            const auto token = consume_ptx_token(text);
            has_ended = token.empty() || add(token);
        }
        made_.text = start.substr(0, start.size() - text.size());
        // A range of variables, such as x<4>, declares names that it does not spell.
        if (made_.names.empty() || is_range_) made_.kind = Kind::other;
        if (made_.kind == Kind::variable || made_.kind == Kind::alias) made_.is_definition = !is_extern_;
        return std::move(made_);
    }

private:
    /// Returns whether the token ends the declaration.
    bool add(std::string_view token) {
        if (token == "{" || token == "(" || token == "[") {
            ++depth_;
        } else if (token == "}" || token == ")" || token == "]") {
            --depth_;
            made_.is_definition = depth_ <= 0 && token == "}" && !in_value_;
            return made_.is_definition;
        } else if (depth_ <= 0) {
            return add_outside_brackets(token);
        }
        return false;
    }

    bool add_outside_brackets(std::string_view token) {
        constexpr auto spaces = std::to_array<std::string_view>(
            {".global", ".const", ".shared", ".local", ".tex", ".texref", ".samplerref", ".surfref"});
        if (token == ";") {
            // A pragma in a function's header has a semicolon of its own.
            const bool ends_pragma = in_header_pragma_;
            in_header_pragma_ = false;
            return !ends_pragma;
        }
        if (token == ".pragma") in_header_pragma_ = made_.kind == Kind::function || made_.kind == Kind::kernel;
        if (token == "=") in_value_ = true;
        if (token == ",") in_value_ = false;
        if (token == "<" && !in_value_) is_range_ = true;
        if (token == ".extern") is_extern_ = true;
        if (token == ".visible" || token == ".weak" || token == ".common") made_.is_exported = true;
        if (token == ".shared") made_.is_shared = true;
        if (token == ".entry") made_.kind = Kind::kernel;
        if (token == ".func") made_.kind = Kind::function;
        if (token == ".alias") made_.kind = Kind::alias;
        if (std::ranges::count(spaces, token) > 0) made_.kind = Kind::variable;
        const bool takes_a_name = made_.kind == Kind::variable ? !in_value_ : made_.names.empty();
        if (takes_a_name && is_ptx_identifier(token)) made_.names.push_back(token);
        return false;
    }

    PtxDeclaration made_;
    int depth_ = 0;
    bool in_value_ = false;
    bool in_header_pragma_ = false;
    bool is_extern_ = false;
    bool is_range_ = false;
};

void read_ptx_target(std::string_view& text, PtxModule& module) {
    module.target = consume_ptx_token(text);
    auto rest = text;
    while (consume_ptx_token(rest) == ",") {
        module.options.push_back(consume_ptx_token(rest));
        text = rest;
    }
}

}  // namespace

std::string_view consume_ptx_token(std::string_view& text) {
    while (true) {
        consume_while(text, is_space);
        if (text.empty()) return text;
        if (text.starts_with("//")) {
            consume_rest_of_line(text);
            continue;
        }
        if (consume(text, "/*")) {
            text.remove_prefix(std::min(before(text, "*/").size() + 2, text.size()));
            continue;
        }
        const auto token = text.substr(0, ptx_token_length(text));
        text.remove_prefix(token.size());
        if (token != ".loc" && token != ".file") return token;
        // `.loc` and `.file` end with their line, which is skipped. If a statement shares the line of a `.loc`, nothing
        // is skipped, and the `.loc` is read as a part of that statement.
        auto rest = text;
        if (contains(consume_rest_of_line(rest), ";") && token == ".loc") return token;
        text = rest;
    }
}

bool is_ptx_identifier(std::string_view token) {
    return !token.empty() && continues_ptx_word(token.front()) && !is_digit(token.front());
}

std::vector<PtxModule> read_ptx_modules(std::string_view ptx) {
    std::vector<PtxModule> modules;
    while (true) {
        auto rest = ptx;
        const auto token = consume_ptx_token(rest);
        if (token.empty()) return modules;
        if (token == ".version" || modules.empty()) modules.emplace_back();
        PtxModule& module = modules.back();
        if (token == ".version") {
            consume_while(rest, is_space);
            consume_while(rest, [](char c) { return is_digit(c) || c == '.'; });
        } else if (token == ".target") {
            read_ptx_target(rest, module);
        } else if (token == ".address_size") {
            module.options.push_back(consume_ptx_token(rest));
        } else {
            const bool is_debug_section = token == ".section" && consume_ptx_token(rest).starts_with(".debug_");
            rest = ptx.substr(static_cast<std::size_t>(token.data() - ptx.data()));
            PtxDeclaration declaration = PtxDeclarationReader().read(rest);
            if (!is_debug_section) module.declarations.push_back(std::move(declaration));
        }
        ptx = rest;
    }
}

}  // namespace warpbench
