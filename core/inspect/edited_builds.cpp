#include "inspect/edited_builds.hpp"

#include "parse/binary/cubin.hpp"
#include "parse/pairing.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

std::string_view template_of(const Function& kernel) {
    return before(kernel.short_name, "<");
}

std::string code_and_figures(const CubinFunction& function) {
    return fmt::format("{} {} {} {}", function.code_hash, function.registers.value_or(0), function.shared_bytes,
                       function.stack_bytes.value_or(0));
}

struct LineSpan {
    int first = 0;
    int last = 0;
};

/// Returns the lines of a kernel's definition in a file. Its first instruction is placed on the line of its name, and
/// its return on the closing brace.
LineSpan definition_in(const Listing& listing, const ListingSection& section, std::uint32_t file) {
    LineSpan span;
    for (const ListingRow& row : section.rows) {
        const Origin& origin = listing.origins[row.origin];
        if (origin.empty()) continue;
        const SourceLine& outermost = origin.back();
        if (span.first == 0 && outermost.file != file) return {};
        if (span.first == 0) span.first = outermost.line;
        if (outermost.file == file) span.last = std::max(span.last, outermost.line);
    }
    return span;
}

/// In a PTX source, a row's address is its line.
LineSpan definition_in_ptx(const ListingSection& section) {
    if (section.rows.empty()) return {};
    return {static_cast<int>(section.rows.front().address), static_cast<int>(section.rows.back().address)};
}

}  // namespace

std::string hash_of_code(const Build& build) {
    KeyBuilder key;
    key.add("target", build.config.target.name());
    if (build.modules) {
        for (const auto& [name, cubin] : build.modules->cubins) key.add(name, hash_of(cubin));
        return key.key();
    }
    const auto facts = read_cubin(build.cubin, build.config.target);
    if (!facts) return hash_of(build.cubin);

    // The names of symbols are left out, because some depend on the source's text.
    std::vector<std::string> functions;
    std::vector<std::string> literals;
    for (const auto& [name, function] : facts->functions) {
        functions.push_back(code_and_figures(function));
        if (!function.literals_hash.empty()) literals.push_back(function.code_hash + function.literals_hash);
    }
    std::ranges::sort(functions);
    std::ranges::sort(literals);
    key.add("functions", join(functions, "\n")).add("data", facts->data_hash);
    return literals.empty() ? key.key() : key.key() + hash_of(join(literals, "\n"));
}

bool has_code_of_hash(const Build& build, std::string_view stored_hash) {
    // Warpbench 0.1 stored only the first part, which leaves out the literals.
    return !stored_hash.empty() && hash_of_code(build).starts_with(stored_hash);
}

std::string hash_of_kernel(const Build& build, const Function& kernel) {
    const auto facts = read_cubin(build.cubin_of(kernel), build.config.target);
    if (!facts || !facts->functions.contains(kernel.name)) return "";
    const CubinFunction& function = facts->functions.at(kernel.name);
    return hash_of(code_and_figures(function) + function.literals_hash);
}

std::vector<std::string> numbered_labels(const ListingSection& section) {
    std::vector<std::string> labels;
    for (const ListingRow& row : section.rows) {
        const bool is_numbered = row.text.starts_with(".L_") || row.text.starts_with("$L_");
        if (row.kind == ListingRow::Kind::label && is_numbered) labels.emplace_back(before(row.text, ":"));
    }
    return labels;
}

void restore_labels(Listing& listing, std::string_view section, std::span<const std::string> labels) {
    const auto found = std::ranges::find(listing.sections, section, &ListingSection::name);
    if (found == listing.sections.end()) return;
    const std::vector<std::string> own = numbered_labels(*found);
    if (own.size() != labels.size()) return;
    std::map<std::string_view, std::string_view> names;
    for (std::size_t i = 0; i < own.size(); ++i) names[own[i]] = labels[i];

    const auto is_in_a_label = [](char c) { return is_word_char(c) || c == '.' || c == '$'; };
    for (ListingRow& row : found->rows) {
        if (!contains(row.text, "L_")) continue;
        std::string text;
        for (std::string_view rest = row.text; !rest.empty();) {
            text += consume_while(rest, std::not_fn(is_in_a_label));
            const std::string_view word = consume_while(rest, is_in_a_label);
            const auto name = names.find(word);
            text += name != names.end() ? name->second : word;
        }
        row.text = std::move(text);
    }
}

const Function* same_function_in(const Build& build, const Function& function) {
    for (const Function& each : build.functions) {
        if (each.name == function.name && each.inside == function.inside && each.module == function.module)
            return &each;
    }
    const Function* kernel = find_counterpart(build.kernels, function);
    return kernel != nullptr ? kernel : find_counterpart(build.functions, function);
}

const Function* function_across_edit(const Function& function, const Build& from, const Build& to) {
    if (const Function* same = same_function_in(to, function)) return same;
    if (!from.is_kernel(function)) return nullptr;

    const Pairing pairing = pair_by_name(from.kernels, to.kernels);
    std::vector<const Function*> instances;
    std::vector<std::string_view> names;
    for (const Function* added : pairing.only_b) {
        if (template_of(*added) != template_of(function)) continue;
        instances.push_back(added);
        names.emplace_back(added->short_name);
    }
    if (!instances.empty()) {
        const auto most_alike = std::ranges::find(names, nearest(function.short_name, names));
        return instances.at(static_cast<std::size_t>(most_alike - names.begin()));
    }
    return pairing.only_b.size() == 1 ? pairing.only_b.front() : nullptr;
}

std::vector<const Function*> kernels_at_line(const Build& build, const PtxProgram& ptx, const fs::path& file,
                                             int line) {
    const Listing& listing = ptx.listing;
    const bool is_ptx_source = build.snapshot.kind() == InputKind::ptx && file == build.snapshot.path;
    const auto index = listing.file_index(file.native());
    if (line < 1 || (!index && !is_ptx_source)) return {};

    std::vector<const Function*> defined;
    int nearest_start = 0;
    for (const Function& kernel : build.kernels) {
        const PtxCode* code = ptx.code_named(kernel.name);
        if (code == nullptr) continue;
        const ListingSection& section = *code->section;
        const LineSpan span = is_ptx_source ? definition_in_ptx(section) : definition_in(listing, section, *index);
        if (span.first <= line && line <= span.last && span.first >= nearest_start) {
            if (span.first > nearest_start) defined.clear();
            nearest_start = span.first;
            defined.push_back(&kernel);
        }
    }
    if (!defined.empty() || is_ptx_source) return defined;

    std::vector<const Function*> inlining;
    for (const Function& kernel : build.kernels) {
        const PtxCode* code = ptx.code_named(kernel.name);
        if (code != nullptr && !listing.rows_from(*code->section, {*index, line}).empty()) inlining.push_back(&kernel);
    }
    return inlining;
}

}  // namespace warpbench
