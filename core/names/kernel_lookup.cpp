#include "names/kernel_lookup.hpp"

#include "names/names.hpp"
#include "support/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <functional>

namespace warpbench {
namespace {

/// How well a name fits a function, from worst to best.
enum class NameMatch : std::uint8_t { none, any_instance, unqualified, qualified, label, exact };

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

/// A name that the user typed or stored, in the forms in which it is compared.
struct WantedName {
    explicit WantedName(std::string_view name)
        : given(name), stable(without_generated_scopes(name)), comparable(comparable_name(stable)) {}

    std::string_view given;
    std::string stable;  ///< without generated namespaces, as a stable name is
    std::string comparable;
};

/// Looks only for the two best kinds of match, which are also the quickest to find.
NameMatch match_verbatim(const Function& function, const WantedName& wanted) {
    if (wanted.given == function.name || wanted.stable == function.stable_name) return NameMatch::exact;
    return wanted.given == function.label ? NameMatch::label : NameMatch::none;
}

NameMatch match_name(const Function& function, const WantedName& wanted) {
    if (const NameMatch verbatim = match_verbatim(function, wanted); verbatim != NameMatch::none) return verbatim;

    const auto plain = comparable_name(without_origin(function.short_name));
    const auto full = comparable_name(without_origin(function.stable_name));
    const std::array forms{plain, full, comparable_name(function.short_name), comparable_name(function.stable_name),
                           comparable_name(function.label)};
    if (std::ranges::count(forms, wanted.comparable) > 0 || "void" + wanted.comparable == full)
        return NameMatch::qualified;
    const auto member = "::" + wanted.comparable;
    const auto signature = comparable_name(source_name(without_origin(function.stable_name)));
    const auto parameters = after(signature, plain);
    const auto is_called = [&](std::string_view name) {
        const std::string with_parameters = fmt::format("{}{}", name, parameters);
        return name == wanted.comparable || name.ends_with(member) || with_parameters == wanted.comparable ||
               with_parameters.ends_with(member);
    };
    if (is_called(plain)) return NameMatch::unqualified;
    return is_called(before(plain, "<")) ? NameMatch::any_instance : NameMatch::none;
}

std::string list_names(std::span<const Function* const> kernels) {
    constexpr std::size_t most = 10;
    std::vector<std::string> names;
    for (const Function* kernel : kernels.first(std::min(most, kernels.size()))) names.push_back(kernel->stable_name);
    if (kernels.size() > most) names.push_back(fmt::format("and {} more", kernels.size() - most));
    return join(names, "; ");
}

}  // namespace

bool answers_to(const Function& function, std::string_view name) {
    return match_name(function, WantedName(name)) != NameMatch::none;
}

bool fits_kernel_pattern(const Function& function, std::string_view pattern) {
    if (answers_to(function, pattern)) return true;
    // In a name with its parameters, a star is a pointer.
    if (pattern.find_first_of("*?") == std::string_view::npos || contains(pattern, "(")) return false;
    const std::string name = comparable_name(without_origin(function.short_name));
    const std::string wanted = comparable_name(pattern);
    const auto fits = [&wanted](const std::string& form) {
        return ::fnmatch(wanted.c_str(), form.c_str(), 0) == 0 ||
               ::fnmatch(("*::" + wanted).c_str(), form.c_str(), 0) == 0;
    };
    return fits(name) || fits(std::string(before(name, "<")));
}

bool KernelFilter::takes(const Function& kernel) const {
    const auto fits = [&kernel](const std::string& pattern) { return fits_kernel_pattern(kernel, pattern); };
    return patterns.empty() || std::ranges::any_of(patterns, fits);
}

Result<const Function*> find_kernel(std::span<const Function> kernels, std::string_view name) {
    const auto* hint = name.ends_with('>') ? ". To compile it, add it to `instances` in the project file" : "";
    if (kernels.empty())
        return fail(ErrorKind::bad_input, "there is no kernel '{}': the build has no kernels{}", name, hint);
    const WantedName wanted(name);
    const bool has_verbatim_match = std::ranges::any_of(
        kernels, [&wanted](const Function& kernel) { return match_verbatim(kernel, wanted) != NameMatch::none; });
    auto best = NameMatch::none;
    std::vector<const Function*> found;
    for (const auto& kernel : kernels) {
        const auto quality = has_verbatim_match ? match_verbatim(kernel, wanted) : match_name(kernel, wanted);
        if (quality > best) found.clear();
        best = std::max(best, quality);
        if (quality == best) found.push_back(&kernel);
    }
    if (best == NameMatch::none) {
        return fail(ErrorKind::bad_input, "there is no kernel '{}'; the build has: {}{}", name, list_names(found),
                    hint);
    }
    // Several modules may each have a kernel with the same symbol. Scripts rely on its plain name meaning the first.
    const auto has_first_symbol = [&found](const Function* kernel) { return kernel->name == found.front()->name; };
    const bool means_the_first = best != NameMatch::exact && std::ranges::all_of(found, has_first_symbol);
    if (found.size() > 1 && !means_the_first)
        return fail(ErrorKind::bad_input, "'{}' could be any of: {}", name, list_names(found));
    return found.front();
}

std::string name_to_store(std::span<const Function> kernels, const Function& kernel) {
    const auto meant = find_kernel(kernels, kernel.short_name);
    return meant && (*meant)->stable_name == kernel.stable_name ? kernel.short_name : kernel.stable_name;
}

}  // namespace warpbench
