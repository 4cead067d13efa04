#include "inspect/guessed_sizes.hpp"

#include "launch/expression.hpp"
#include "parse/source/terms.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::int64_t elements_of_a_vector = 1 << 20;
constexpr std::int64_t side_of_a_matrix = 1024;
/// Two sizes whose product is larger are more likely the lengths of vectors than the sides of a matrix.
constexpr double most_elements_of_a_matrix = 1 << 28;

struct KernelSize {
    std::string name;
    std::optional<std::int64_t> stated{};  ///< the constant that the launch site passes
    std::string parameter{};               ///< the project's new parameter that stands for this size
    std::int64_t value = 0;
};

bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
    const std::string lower = to_lower(name);
    return std::ranges::any_of(words, [&](std::string_view word) { return contains(lower, word); });
}

/// Guesses from its type and name whether a parameter is the size of something.
bool is_size(const Declaration& declared) {
    if (!is_whole_number(declared) || declared.bytes < 4) return false;
    const std::string name = to_lower(declared.name);
    constexpr std::array short_names{"n", "m", "k", "w", "h", "nx", "ny", "nz", "lda", "ldb", "ldc", "ld"};
    return std::ranges::count(short_names, name) > 0 || name.starts_with("n_") ||
           has_word(name, {"size", "count", "len", "num", "rows", "cols", "columns", "width", "height", "dim", "pitch",
                           "elem"});
}

bool is_a_width(const KernelSize& size) {
    const std::string name = to_lower(size.name);
    return name == "w" || name.ends_with('x') || name.starts_with("x_") || has_word(name, {"width", "cols", "columns"});
}

bool is_a_height(const KernelSize& size) {
    const std::string name = to_lower(size.name);
    return name == "h" || name.ends_with('y') || name.starts_with("y_") || has_word(name, {"height", "rows"});
}

/// Whether a formula has the placeholder of one argument, such as `$a2`. The substitution only serves to visit them.
bool mentions_argument(std::string_view formula, std::size_t index) {
    bool is_mentioned = false;
    cxx::substituted(formula, [&](std::string_view placeholder) {
        is_mentioned = is_mentioned || parse_number<std::size_t>(placeholder.substr(2)) == index;
        return "1";
    });
    return is_mentioned;
}

void add_size(std::vector<KernelSize>& sizes, KernelSize size) {
    if (std::ranges::count(sizes, size.name, &KernelSize::name) == 0) sizes.push_back(std::move(size));
}

void add_member_sizes(std::vector<KernelSize>& sizes, const Declaration& structure) {
    for (const Declaration& member : structure.members) {
        if (is_size(member)) add_size(sizes, {member.name});
        add_member_sizes(sizes, member);
    }
}

/// Returns the parameters and members that are named like sizes, and the parameters from which the launch site
/// computes its grid.
std::vector<KernelSize> sizes_of_kernel(const GuessBasis& basis) {
    std::vector<KernelSize> sizes;
    const std::string grid = join(basis.site.grid, " ");
    for (std::size_t i = 0; i < basis.signature.parameters.size(); ++i) {
        const Declaration& declared = basis.signature.parameters[i];
        add_member_sizes(sizes, declared);
        const bool makes_the_grid =
            is_whole_number(declared) && declared.bytes >= 4 && !declared.name.empty() && mentions_argument(grid, i);
        if (!is_size(declared) && !makes_the_grid) continue;
        const auto& stated = basis.site.arguments.at(i);
        const auto* whole = stated ? std::get_if<std::int64_t>(&*stated) : nullptr;
        if (!stated) add_size(sizes, {declared.name});
        if (whole != nullptr && *whole > 0) add_size(sizes, {declared.name, *whole});
    }
    return sizes;
}

/// Returns how many threads the site launches: along the longer of x and y for a matrix, and otherwise in all. The
/// result is 0 unless the site's grid and block are constants.
std::int64_t reach_of_site(const SourceLaunch& site, bool is_matrix) {
    const auto grid = site.fixed_grid();
    if (!grid || !site.block) return 0;
    const auto along = [&](std::size_t axis) { return static_cast<double>(grid->at(axis)) * site.block->at(axis); };
    const double reach = is_matrix ? std::max(along(0), along(1)) : along(0) * along(1) * along(2);
    return static_cast<std::int64_t>(std::min(reach, most_elements_of_a_matrix));
}

/// Returns the expression for the elements of a matrix whose sides are the two largest sizes.
std::string matrix_count(std::vector<KernelSize> sizes) {
    std::ranges::stable_sort(sizes, std::greater{}, &KernelSize::value);
    const KernelSize& first = sizes.front();
    const KernelSize& second = sizes.size() > 1 ? sizes[1] : first;
    if (static_cast<double>(first.value) * static_cast<double>(second.value) > most_elements_of_a_matrix)
        return first.parameter;
    return fmt::format("{} * {}", first.parameter, second.parameter);
}

}  // namespace

bool is_whole_number(const Declaration& declared) {
    return declared.kind == Declaration::Kind::scalars && declared.count == 1 && !is_floating(declared.scalar);
}

GuessedSizes guess_sizes(const GuessBasis& basis, const Project& project) {
    std::vector<KernelSize> sizes = sizes_of_kernel(basis);
    const bool has_sizes = !sizes.empty();
    const bool is_matrix = sizes.size() > 1 || basis.needs.is_two_dimensional || (basis.needs.walks && has_sizes);
    const bool must_fit_shared_memory = contains(basis.site.dynamic_shared, "$");
    std::int64_t usual = is_matrix || must_fit_shared_memory ? side_of_a_matrix : elements_of_a_vector;
    if (!has_sizes) {
        usual = std::max(usual, reach_of_site(basis.site, is_matrix));
        sizes.push_back({"N"});
    }

    GuessedSizes guessed;
    guessed.parameters.reserve(sizes.size());
    // An existing N is not reused, because it may be the side of a matrix for one kernel and the length of a vector for
    // the next.
    const auto is_taken = [&](const std::string& name) {
        return project.parameters.contains(name) || basis.build.options.macros.contains(name) ||
               name == sm_count_name || name == block_size_name || std::ranges::count(block_axis_names, name) > 0;
    };
    for (KernelSize& size : sizes) {
        size.parameter = unused_name(size.name, is_taken);
        size.value = size.stated.value_or(usual);
        guessed.parameters.emplace_back(size.parameter, std::to_string(size.value));
        if (has_sizes) guessed.by_name[size.name] = size.parameter;
    }

    // Where the names do not tell, the first size counts the rows, as in a product of matrices.
    const auto width = std::ranges::find_if(sizes, is_a_width);
    const auto height = std::ranges::find_if(sizes, is_a_height);
    guessed.length = sizes.front().parameter;
    guessed.width = sizes.at(sizes.size() > 1 ? 1 : 0).parameter;
    guessed.height = guessed.length;
    if (width == sizes.begin() || (height != sizes.end() && height->parameter == guessed.width))
        std::swap(guessed.width, guessed.height);
    if (width != sizes.end()) guessed.width = width->parameter;
    if (height != sizes.end()) guessed.height = height->parameter;
    guessed.element_count = is_matrix ? matrix_count(sizes) : guessed.length;
    return guessed;
}

}  // namespace warpbench
