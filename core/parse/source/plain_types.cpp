#include "parse/source/plain_types.hpp"

#include "support/text.hpp"

#include <map>

namespace warpbench {
namespace {

struct NamedScalar {
    ScalarType type;
    std::string_view spelling;
};

/// The keys are the words that CUDA's vectors start with, and the aliases of the standard library on Linux.
const std::map<std::string_view, NamedScalar>& named_scalars() {
    using enum ScalarType;
    static const auto table = [] {
        std::map<std::string_view, NamedScalar> names;
        const auto add = [&names](NamedScalar scalar, std::initializer_list<std::string_view> keys) {
            for (const std::string_view key : keys) names.emplace(key, scalar);
        };
        add({boolean, "bool"}, {"bool"});
        add({i8, "char"}, {"char"});
        add({i8, "signed char"}, {"schar", "int8_t"});
        add({u8, "unsigned char"}, {"uchar", "uint8_t"});
        add({i16, "short"}, {"short", "int16_t"});
        add({u16, "unsigned short"}, {"ushort", "uint16_t"});
        add({i32, "int"}, {"int", "int32_t"});
        add({u32, "unsigned int"}, {"uint", "uint32_t"});
        add({i64, "long"}, {"long", "int64_t", "ptrdiff_t", "ssize_t", "intptr_t"});
        add({u64, "unsigned long"}, {"ulong", "uint64_t", "size_t", "uintptr_t"});
        add({i64, "long long"}, {"longlong"});
        add({u64, "unsigned long long"}, {"ulonglong"});
        add({f32, "float"}, {"float"});
        add({f64, "double"}, {"double"});
        add({f16, "__half"}, {"half", "__half"});
        add({bf16, "__nv_bfloat16"}, {"nv_bfloat16", "__nv_bfloat16"});
        return names;
    }();
    return table;
}

/// Turns keywords in any order, such as "long unsigned int", into a key of `named_scalars`.
std::string key_of_keywords(const std::vector<std::string_view>& words) {
    const auto count = [&words](std::string_view word) { return std::ranges::count(words, word); };
    if (count("void") + count("double") + count("float") + count("bool") > 0)
        return words.size() == 1 ? std::string(words.front()) : "";
    const std::string sign = count("unsigned") > 0 ? "u" : "";
    if (count("char") > 0) return count("signed") > 0 ? "schar" : sign + "char";
    if (count("short") > 0) return sign + "short";
    if (count("long") > 0) return sign + (count("long") > 1 ? "longlong" : "long");
    return sign + "int";
}

}  // namespace

bool is_type_keyword(std::string_view word) {
    constexpr auto keywords = std::to_array<std::string_view>(
        {"int", "float", "unsigned", "void", "long", "char", "double", "bool", "short", "signed"});
    return std::ranges::find(keywords, word) != keywords.end();
}

std::optional<Declaration> plain_type(std::string_view spelling) {
    if (spelling.empty()) return std::nullopt;
    const auto words = split(spelling, ' ');
    const std::string key =
        std::ranges::all_of(words, is_type_keyword) ? key_of_keywords(words) : std::string(spelling);
    if (const auto found = named_scalars().find(key); found != named_scalars().end()) {
        const auto [type, name] = found->second;
        return Declaration{.spelling = std::string(name), .scalar = type, .bytes = size_of(type)};
    }
    const auto element = named_scalars().find(spelling.substr(0, spelling.size() - 1));
    if (spelling.back() < '1' || spelling.back() > '4' || element == named_scalars().end()) return std::nullopt;
    const auto [type, name] = element->second;
    const auto lanes = static_cast<std::uint64_t>(spelling.back() - '0');
    return Declaration{.spelling = std::string(name.starts_with("__") ? name : element->first) + spelling.back(),
                       .kind = Declaration::Kind::vector,
                       .scalar = type,
                       .count = lanes,
                       .bytes = lanes * size_of(type)};
}

Declaration pointer_to(const Declaration& target, bool is_const) {
    Declaration pointer{
        .kind = Declaration::Kind::pointer, .scalar = ScalarType::f32, .bytes = 8, .points_to_const = is_const};
    if (target.bytes == 0) return pointer;
    const bool is_plain = target.kind == Declaration::Kind::scalars || target.kind == Declaration::Kind::vector;
    pointer.scalar = is_plain ? target.scalar : ScalarType::u8;
    pointer.count = is_plain ? target.count : target.bytes;
    return pointer;
}

Declaration demangled_type(std::string_view spelling) {
    const std::string bare = replace_all(replace_all(spelling, " restrict", ""), " volatile", "");
    std::string_view rest = trim(bare);
    if (contains(rest, "(*)")) return pointer_to({}, false);
    if (!rest.ends_with('*')) return plain_type(rest).value_or(Declaration{});
    rest.remove_suffix(1);
    const bool is_const = rest.ends_with(" const");
    if (is_const) rest.remove_suffix(std::string_view(" const").size());
    return pointer_to(plain_type(rest.ends_with('*') ? "size_t" : rest).value_or(Declaration{}), is_const);
}

}  // namespace warpbench
