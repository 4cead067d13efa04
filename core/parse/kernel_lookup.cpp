#include "model/function.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

enum class NameMatch : std::uint8_t { none, any_instance, unqualified, qualified, mangled };

/// Returns a name without spaces, and without the suffixes that the demangler gives numbers, as in red<256u>.
std::string comparable_name(std::string_view name) {
    std::string text;
    while (!name.empty()) {
        auto word = consume_while(name, is_word_char);
        const bool is_number = !word.empty() && is_digit(word.front());
        text += is_number ? consume_while(word, is_digit) : word;
        text += replace_all(consume_while(name, std::not_fn(is_word_char)), " ", "");
    }
    return text;
}

NameMatch match_name(const Function& function, std::string_view name) {
    if (function.name == name) return NameMatch::mangled;
    const auto wanted = comparable_name(name);
    const auto full = comparable_name(function.display_name);
    const auto plain = comparable_name(function.short_name);
    if (wanted == plain || wanted == full || fmt::format("void{}", wanted) == full) return NameMatch::qualified;
    const auto member = fmt::format("::{}", wanted);
    if (plain.ends_with(member)) return NameMatch::unqualified;
    const auto base = before(plain, "<");
    return base == wanted || base.ends_with(member) ? NameMatch::any_instance : NameMatch::none;
}

std::string list_names(std::span<const Function* const> kernels) {
    constexpr std::size_t most = 10;
    std::vector<std::string> names;
    for (const Function* kernel : kernels.first(std::min(most, kernels.size()))) names.push_back(kernel->display_name);
    if (kernels.size() > most) names.push_back(fmt::format("and {} more", kernels.size() - most));
    return join(names, "; ");
}

}  // namespace

bool answers_to(const Function& function, std::string_view name) {
    return match_name(function, name) != NameMatch::none;
}

Result<const Function*> find_kernel(std::span<const Function> kernels, std::string_view name) {
    const auto* hint = name.ends_with('>') ? ". To compile it, add it to `instances` in the project file" : "";
    if (kernels.empty())
        return fail(ErrorKind::bad_input, "there is no kernel '{}': the build has no kernels{}", name, hint);
    auto best = NameMatch::none;
    std::vector<const Function*> found;
    for (const auto& kernel : kernels) {
        const auto quality = match_name(kernel, name);
        if (quality > best) found.clear();
        best = std::max(best, quality);
        if (quality == best) found.push_back(&kernel);
    }
    if (best == NameMatch::none) {
        return fail(ErrorKind::bad_input, "there is no kernel '{}'; the build has: {}{}", name, list_names(found),
                    hint);
    }
    if (found.size() > 1) return fail(ErrorKind::bad_input, "'{}' could be any of: {}", name, list_names(found));
    return found.front();
}

const Function* find_counterpart(std::span<const Function> kernels, const Function& kernel) {
    for (const auto field : {&Function::name, &Function::display_name, &Function::short_name}) {
        if (std::ranges::count(kernels, kernel.*field, field) == 1) {
            return &*std::ranges::find(kernels, kernel.*field, field);
        }
    }
    return nullptr;
}

}  // namespace warpbench
