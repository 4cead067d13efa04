#include "report/sentences.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Whether the first word of a message is the name of a tool, or of something in the user's code.
bool starts_with_a_name(std::string_view first, std::string_view second) {
    if (!std::ranges::all_of(first, [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; })) return true;
    if (is_one_of(first, {"nvcc", "cicc", "ptxas", "nvlink", "nvdisasm", "cuobjdump", "ncu", "micromamba", "ssh",
                          "clangd", "clang-format", "printf", "assert", "malloc", "new", "pow", "powf"}) ||
        first.starts_with("warpbench-"))
        return true;
    // An ordinary noun would have an article, so a lone word before a verb is a name, as in "gemv has no launch".
    const bool is_subject =
        is_one_of(second, {"is", "has", "was", "does", "cannot", "holds", "needs", "takes", "asks"});
    return is_subject && !is_one_of(first, {"it", "there", "this", "that", "what", "nothing", "none", "each", "one"});
}

}  // namespace

std::string capitalized(std::string text) {
    auto first = before(text, " ");
    if (first.ends_with(',')) first.remove_suffix(1);
    const auto second = before(after(text, " "), " ");
    if (first.empty() || !is_letter(first.front()) || starts_with_a_name(first, second)) return text;
    text.front() = static_cast<char>(text.front() - 'a' + 'A');
    return text;
}

std::string as_sentence(std::string clause) {
    return capitalized(std::move(clause)) + '.';
}

}  // namespace warpbench
