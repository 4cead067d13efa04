#include "diff/ptx_shape.hpp"

#include "support/hash.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace warpbench {
namespace {

/// Finds what each name of a declaration stands for. Labels can be used before they are declared, so that takes two
/// passes: one over the statements, and one that writes the shape.
class PtxShapeReader {
public:
    explicit PtxShapeReader(const PtxDeclaration& declaration) : declaration_(declaration) {
        auto text = declaration.text;
        for (auto token = consume_ptx_token(text); !token.empty(); token = consume_ptx_token(text))
            words_.push_back({token});
    }

    PtxShape read() {
        for (std::size_t at = read_head(); at < words_.size();) at = read_statement(at);
        for (Word& word : words_) {
            if (word.role == Role::operand || word.role == Role::callee) resolve(word);
        }
        for (const Word& word : words_) write(word);
        shape_.hash = hash_of(text_);
        shape_.registers = hash_of(registers_);
        return std::move(shape_);
    }

private:
    enum class Role : std::uint8_t { literal, left_out, own_name, declared, label, label_colon, operand, callee };

    /// A name that is declared inside the function, or a range of registers such as %r<8>.
    struct Local {
        const char* visible_from = nullptr;  ///< It is null for a label, which its whole scope can see.
        std::string register_type{};
        bool is_range = false;
        bool is_used = false;
        std::unordered_map<std::string_view, std::size_t> numbers{};  ///< of each of its names that has been written
    };

    struct Scope {
        std::size_t parent = 0;
        std::unordered_map<std::string_view, std::size_t> names{};
        std::unordered_map<std::string_view, std::size_t> ranges{};
    };

    struct Word {
        std::string_view text;
        Role role = Role::literal;
        std::size_t scope = 0;
        std::optional<std::size_t> local{};
    };

    std::string_view text_at(std::size_t index) const { return index < words_.size() ? words_[index].text : ""; }

    void declare(Word& word, Role role, Local local) {
        Scope& scope = scopes_[scope_];
        auto& declared = local.is_range ? scope.ranges : scope.names;
        declared[word.text] = locals_.size();
        word.role = role;
        word.local = locals_.size();
        locals_.push_back(std::move(local));
    }

    /// Reads all of a declaration that is not a function's body, and returns where the body starts.
    std::size_t read_head() {
        using Kind = PtxDeclaration::Kind;
        const bool is_code = declaration_.kind == Kind::function || declaration_.kind == Kind::kernel;
        const auto& own = declaration_.names;
        auto next_own = own.begin();
        for (std::size_t at = 0; at < words_.size(); ++at) {
            Word& word = words_[at];
            if (is_code && word.text == "{") return at;
            // .visible only lets other modules use the name, so it makes no difference to the shape.
            if (word.text == ".visible") word.role = Role::left_out;
            if (word.text == ".align" && !is_code) shape_.alignment = parse_number<std::uint64_t>(text_at(at + 1));
            if (!is_ptx_identifier(word.text) || declaration_.kind == Kind::other) continue;
            if (next_own != own.end() && next_own->data() == word.text.data()) {
                word.role = Role::own_name;
                ++next_own;
            } else if (is_code) {
                declare(word, Role::declared, {.visible_from = &word.text.front()});
            } else {
                word.role = Role::operand;
            }
        }
        return words_.size();
    }

    /// Reads a brace, a label or a statement, and returns where the next one starts.
    std::size_t read_statement(std::size_t at) {
        const auto first = words_[at].text;
        if (first == "{") {
            scopes_.push_back({scope_});
            scope_ = scopes_.size() - 1;
            return at + 1;
        }
        if (first == "}") {
            scope_ = scopes_[scope_].parent;
            return at + 1;
        }
        if (text_at(at + 1) == ":") {
            declare(words_[at], Role::label, {});
            words_[at + 1].role = Role::label_colon;
            words_[at + 1].local = words_[at].local;
            return at + 2;
        }
        auto statement = std::span(words_).subspan(at);
        if (const auto end = std::ranges::find(statement, ";", &Word::text); end != statement.end())
            statement = std::span(statement.begin(), std::next(end));
        for (Word& word : statement) word.scope = scope_;
        if (first == ".reg") {
            read_registers(statement);
        } else if (first == ".param" || first == ".local" || first == ".shared" || first == ".const" ||
                   first == ".global") {
            read_variables(statement);
        } else {
            read_instruction(statement);
        }
        return at + statement.size();
    }

    /// How many registers are declared does not matter. The type of each is written where it is used.
    void read_registers(std::span<Word> statement) {
        std::string type;
        for (std::size_t i = 0; i < statement.size(); ++i) {
            Word& word = statement[i];
            word.role = Role::left_out;
            if (word.text.starts_with('.')) type += word.text;
            if (!is_ptx_identifier(word.text)) continue;
            const bool is_range = i + 1 < statement.size() && statement[i + 1].text == "<";
            declare(word, Role::left_out, {&word.text.front(), type, is_range});
        }
    }

    void read_variables(std::span<Word> statement) {
        bool in_value = false;
        for (Word& word : statement) {
            if (word.text == "=") in_value = true;
            if (!is_ptx_identifier(word.text)) continue;
            if (in_value) {
                word.role = Role::operand;
            } else {
                declare(word, Role::declared, {.visible_from = &word.text.front()});
            }
        }
    }

    /// A directive is read as an instruction whose opcode starts with a dot.
    static void read_instruction(std::span<Word> statement) {
        std::size_t opcode = 0;
        if (statement.size() > 2 && statement[0].text == "@") opcode = statement[1].text == "!" ? 3 : 2;
        bool awaits_callee = opcode < statement.size() && statement[opcode].text == "call";
        bool in_list = false;
        for (std::size_t i = 0; i < statement.size(); ++i) {
            Word& word = statement[i];
            if (word.text == "(" || word.text == ")") in_list = word.text == "(";
            if (i == opcode || !is_ptx_identifier(word.text)) continue;
            word.role = Role::operand;
            if (awaits_callee && i > opcode && !in_list) {
                word.role = Role::callee;
                awaits_callee = false;
            }
        }
    }

    /// Links a word to the local that it names, if any, searching from its own scope outwards.
    void resolve(Word& word) {
        const auto range = word.text.substr(0, word.text.find_last_not_of("0123456789") + 1);
        const auto look_up = [&](const auto& locals, std::string_view name) {
            const auto found = locals.find(name);
            if (word.local || found == locals.end()) return;
            Local& local = locals_[found->second];
            if (local.visible_from != nullptr && local.visible_from > word.text.data()) return;
            local.is_used = true;
            word.local = found->second;
        };
        for (std::size_t scope = word.scope;; scope = scopes_[scope].parent) {
            look_up(scopes_[scope].names, word.text);
            if (range != word.text) look_up(scopes_[scope].ranges, range);
            if (word.local || scope == 0) return;
        }
    }

    void write(const Word& word) {
        if (word.role == Role::left_out) return;
        if (word.local) {
            write_local(word, locals_[*word.local]);
        } else if (word.role == Role::own_name) {
            text_ += "#own ";
        } else if (word.role == Role::literal) {
            text_.append(word.text).append(" ");
        } else {
            text_ += "#use ";
            shape_.uses.push_back({word.text, word.role == Role::callee});
        }
    }

    void write_local(const Word& word, Local& local) {
        // Labels that no instruction names are there for the debugger.
        if ((word.role == Role::label || word.role == Role::label_colon) && !local.is_used) return;
        if (word.role == Role::label_colon) {
            text_ += ": ";
            return;
        }
        if (word.role == Role::callee) shape_.calls_through_pointers = true;
        if (local.is_range) registers_.append(word.text).append(" ");
        const auto [entry, is_new] = local.numbers.try_emplace(word.text, written_names_);
        if (is_new) ++written_names_;
        text_.append("#").append(std::to_string(entry->second)).append(local.register_type).append(" ");
    }

    const PtxDeclaration& declaration_;
    std::vector<Word> words_;
    std::vector<Scope> scopes_{Scope{}};
    std::size_t scope_ = 0;
    std::vector<Local> locals_;
    std::size_t written_names_ = 0;
    std::string text_;
    std::string registers_;
    PtxShape shape_;
};

}  // namespace

PtxShape ptx_shape_of(const PtxDeclaration& declaration) {
    return PtxShapeReader(declaration).read();
}

}  // namespace warpbench
