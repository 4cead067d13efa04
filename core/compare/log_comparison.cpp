#include "experiment/log_comparison.hpp"

#include "diff/pairing.hpp"
#include "model/figures.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace warpbench {
namespace {

struct Match {
    std::string Function::* name;
    bool same_target;
};

constexpr auto matches = std::to_array<Match>({{&Function::name, true},
                                               {&Function::display_name, true},
                                               {&Function::short_name, true},
                                               {&Function::display_name, false},
                                               {&Function::short_name, false}});

}  // namespace

Result<CompilerLog> read_log(std::string_view text, std::string_view name) {
    if (text.size() > max_log_bytes)
        return fail(ErrorKind::bad_input, "{} is larger than the limit of {} MiB", name, max_log_bytes / mebibyte);
    CompilerLog log = parse_compiler_log(text);
    if (!log.kernels.empty() || !log.functions.empty() || !log.diagnostics.empty()) return log;
    return fail(
        ErrorKind::bad_input,
        "there is nothing to read in {}: no report of ptxas, nvlink or cuobjdump, and no text cubin. nvcc prints "
        "one when it is given -Xptxas -v",
        name);
}

bool LoggedPair::differs() const {
    return std::ranges::any_of(figure_columns, [this](const FigureColumn& column) {
        const Figure x = a.function.resources.*column.field;
        const Figure y = b.function.resources.*column.field;
        return x && y && x != y;
    });
}

LogComparison compare_logs(const CompilerLog& a, const CompilerLog& b) {
    std::map<const LoggedFunction*, const LoggedFunction*> partners;
    if (a.kernels.size() == 1 && b.kernels.size() == 1)
        partners = {{a.kernels.data(), b.kernels.data()}, {b.kernels.data(), a.kernels.data()}};
    for (const Match& match : matches) {
        std::map<std::pair<std::string, std::optional<Target>>, std::array<std::vector<const LoggedFunction*>, 2>>
            groups;
        for (const auto& [side, log] : {std::pair{0U, &a}, std::pair{1U, &b}}) {
            for (const LoggedFunction& kernel : log->kernels) {
                if (partners.contains(&kernel)) continue;
                const std::string& name = kernel.function.*match.name;
                groups[{match.name == &Function::name ? name : stable_name(name),
                        match.same_target ? kernel.target : std::nullopt}]
                    .at(side)
                    .push_back(&kernel);
            }
        }
        for (const auto& [key, sides] : groups) {
            const bool is_exact = &match == matches.data() && !key.first.empty();
            if (!is_exact && (sides[0].size() != 1 || sides[1].size() != 1)) continue;
            for (std::size_t i = 0; i < std::min(sides[0].size(), sides[1].size()); ++i)
                partners.insert({{sides[0][i], sides[1][i]}, {sides[1][i], sides[0][i]}});
        }
    }
    LogComparison comparison;
    for (const LoggedFunction& kernel : a.kernels) {
        const auto partner = partners.find(&kernel);
        if (partner == partners.end()) comparison.only_a.push_back(kernel);
        if (partner != partners.end()) comparison.pairs.push_back({kernel, *partner->second});
    }
    std::ranges::copy_if(b.kernels, std::back_inserter(comparison.only_b),
                         [&partners](const LoggedFunction& kernel) { return !partners.contains(&kernel); });
    std::ranges::stable_partition(comparison.pairs, &LoggedPair::differs);
    return comparison;
}

}  // namespace warpbench
