#include "diff/verdict.hpp"

#include "analysis/control_bits.hpp"
#include "diff/equivalence.hpp"
#include "parse/names.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

/// The directives of a kernel's header that decide how it runs. A mere upper bound on its blocks does not.
std::string launch_attributes(const ComparedKernel& compared) {
    std::string attributes;
    if (compared.image.ptx.empty()) return attributes;
    for (const ListingRow& row : compared.image.ptx.front()->section->rows) {
        if (contains(row.text, ".reqn") || contains(row.text, ".explicitcluster") ||
            contains(row.text, ".blocksareclusters"))
            attributes += replace_all(row.text, ", 1", "");
        if (contains(row.text, "{")) break;
    }
    return attributes;
}

std::multiset<std::string> contents_of(const KernelImage& image) {
    std::multiset<std::string> contents;
    for (const VariableImage& variable : image.variables) contents.insert(variable.content);
    return contents;
}

/// Names the variable, if one of the user's is the reason.
std::string data_difference(const KernelImage& a, const KernelImage& b) {
    for (const auto& [name, content] : a.variables) {
        const auto other = std::ranges::find(b.variables, name, &VariableImage::name);
        if (!name.empty() && other != b.variables.end() && other->content != content)
            return fmt::format("the size or the initial value of {} differs", name);
    }
    return "the constants or data that it refers to differ";
}

bool launch_requirements_differ(const ComparedKernel& a, const ComparedKernel& b) {
    if (a.image.ptx.empty()) return a.image.launch_requirements != b.image.launch_requirements;
    return launch_attributes(a) != launch_attributes(b);
}

/// Returns an empty text if the resources are the same. Registers are left out: renaming may change how many there are.
std::string resource_difference(const ComparedKernel& a, const ComparedKernel& b) {
    const Resources& of_a = a.kernel.resources;
    const Resources& of_b = b.kernel.resources;
    if (of_a.static_shared_bytes != of_b.static_shared_bytes) return "the shared memory differs";
    if (of_a.stack_bytes != of_b.stack_bytes) return "the stack differs";
    if (of_a.barriers != of_b.barriers) return "the barriers differ";
    if (launch_requirements_differ(a, b)) return "the required block or cluster size differs";
    return a.kernel.parameter_bytes != b.kernel.parameter_bytes ? "the parameters differ" : "";
}

/// How the encodings differ between sections that have the same text. NOPs are no part of that text.
struct EncodingDifferences {
    bool control = false;
    bool hidden = false;  ///< in bits that nvdisasm does not print

    void add(const SassCode& a, const SassCode& b) {
        if (a.instructions.size() != b.instructions.size()) {
            control = true;
            return;
        }
        for (std::size_t i = 0; i < a.instructions.size(); ++i) {
            if (a.instructions[i].opcode != b.instructions[i].opcode) {
                control = true;
                continue;
            }
            const ListingRow& row_a = *a.instructions[i].row;
            const ListingRow& row_b = *b.instructions[i].row;
            const std::uint64_t second_word = row_a.encoding[1] ^ row_b.encoding[1];
            if (second_word >> control_bits_shift != 0) control = true;
            const bool has_address = contains(row_a.text, "(") || contains(row_a.text, "c[0x4]");
            if (has_address) continue;
            if (row_a.encoding[0] != row_b.encoding[0] || second_word << (64 - control_bits_shift) != 0) hidden = true;
        }
    }
};

Verdict verdict_on_code(const ComparedKernel& a, const ComparedKernel& b) {
    const auto codes_a = a.sass_codes();
    const auto codes_b = b.sass_codes();
    if (codes_a.size() != codes_b.size()) return {VerdictKind::different, "they call different functions"};
    Relation furthest = Relation::same_text;
    EncodingDifferences encodings;
    std::string doubt;
    for (std::size_t i = 0; i < codes_a.size(); ++i) {
        Numberings numbers;
        const bool is_kernel = i == 0;
        const FlowModel model_a(*codes_a[i], a.image, is_kernel, numbers);
        const FlowModel model_b(*codes_b[i], b.image, is_kernel, numbers);
        const Relation relation = relate(model_a, model_b, numbers.registers.size());
        if (relation == Relation::different) {
            if (is_kernel) return {VerdictKind::different, "the instructions differ"};
            const auto callee = short_name(demangle(codes_b[i]->section->name));
            return {VerdictKind::different, fmt::format("a function that it calls differs: {}", callee)};
        }
        if (relation == Relation::same_text) encodings.add(*codes_a[i], *codes_b[i]);
        if (relation == Relation::undecided) doubt = std::max(model_a.doubt, model_b.doubt);
        furthest = std::max(furthest, relation);
    }
    if (a.image.data != b.image.data) return {VerdictKind::different, data_difference(a.image, b.image)};
    if (encodings.hidden) return {VerdictKind::different, "the text is the same, but the encodings are not"};
    if (furthest == Relation::undecided)
        return {VerdictKind::unknown, "they match as far as can be told, but " + doubt};
    if (furthest == Relation::reordered)
        return {VerdictKind::rescheduled,
                "the same instructions and dependences in another order, with memory accesses and barriers in the same "
                "one"};
    if (furthest == Relation::renamed)
        return {VerdictKind::renamed_registers, "the same instructions in the same order, on other registers"};
    if (encodings.control) return {VerdictKind::rescheduled, "only the control bits differ"};
    if (a.image.exact != b.image.exact)
        return {VerdictKind::renamed_registers, "the same instructions; only the addresses of data have moved"};
    return {VerdictKind::different, "the same code is given another number of registers"};
}

/// The functions' rows with each name replaced by its order of appearance, and the registers as they are.
struct PtxText {
    std::vector<std::string> shape;
    std::vector<std::string_view> registers;
    std::vector<std::string> symbols;

    /// Does for two texts of one shape what `use_other_variables` does for two images.
    bool uses_other_variables(const PtxText& other, const KernelImage& own, const KernelImage& others) const {
        return !std::ranges::equal(symbols, other.symbols, [&](const std::string& x, const std::string& y) {
            return x == y || (!others.names_in_cubin->contains(x) && !own.names_in_cubin->contains(y));
        });
    }

    explicit PtxText(const ComparedKernel& compared) {
        Numbering<std::string_view> names;
        for (const PtxCode* code : compared.image.ptx) {
            for (const ListingRow& row : code->section->rows) {
                std::string_view text = trim(before(row.text, "//"));
                if (!text.empty() && !text.starts_with(".reg ")) add(text, compared, names);
            }
        }
    }

    void add(std::string_view text, const ComparedKernel& compared, Numbering<std::string_view>& names) {
        std::string line;
        while (!text.empty()) {
            auto word = consume_while(text, is_ptx_symbol_char);
            const bool is_register =
                word.starts_with('%') && is_digit(word.back()) && !contains(word, "clock") && !contains(word, "envreg");
            const bool is_own_name = word.starts_with('$') || word.starts_with("_Z") ||
                                     word.starts_with("__local_depot") || contains(word, "_param_") ||
                                     compared.ptx.code_named(word) != nullptr || compared.image.tokens.contains(word);
            const auto token = compared.image.tokens.find(word);
            if (is_register) registers.push_back(word);
            if (token != compared.image.tokens.end() && !word.starts_with('$')) symbols.push_back(token->second);
            if (token != compared.image.tokens.end() && token->second.starts_with("outside")) {
                line += token->second;
            } else {
                line += is_register || is_own_name ? fmt::format("#{}", names.of(word)) : std::string(word);
            }
            line += consume_while(text, std::not_fn(is_ptx_symbol_char));
        }
        shape.push_back(std::move(line));
    }
};

}  // namespace

std::string_view to_string(VerdictKind kind) {
    constexpr auto names =
        std::to_array<std::string_view>({"identical", "renamed_registers", "rescheduled", "different", "unknown"});
    return names.at(static_cast<std::size_t>(kind));
}

Verdict code_verdict(const ComparedKernel& a, const ComparedKernel& b) {
    const std::string resources = resource_difference(a, b);
    const bool same_bytes = a.image.exact == b.image.exact;
    if (same_bytes && use_other_variables(a.image, b.image))
        return {VerdictKind::different, "the same code works on other variables"};
    if (same_bytes && resources.empty() && a.kernel.resources.registers == b.kernel.resources.registers) {
        return {VerdictKind::identical, "the same encodings, control bits included, and the same data and resources"};
    }
    if (a.sass == nullptr || b.sass == nullptr) {
        if (!resources.empty()) return {VerdictKind::different, resources};
        if (a.kernel.resources.instructions != b.kernel.resources.instructions)
            return {VerdictKind::different, "the instructions differ"};
        return {VerdictKind::unknown, "the bytes differ, and telling how needs their SASS"};
    }
    if (a.build.config.target.number / 10 != b.build.config.target.number / 10)
        return {VerdictKind::different, "the instructions are for different architectures"};
    Verdict verdict = verdict_on_code(a, b);
    if (!resources.empty() && (verdict.kind != VerdictKind::different || same_bytes))
        return {VerdictKind::different, "the code is equivalent, but " + resources};
    return verdict;
}

VerdictKind ptx_verdict(const ComparedKernel& a, const ComparedKernel& b) {
    if (a.image.ptx.empty() || b.image.ptx.empty()) return VerdictKind::unknown;
    const PtxText text_a(a);
    const PtxText text_b(b);
    if (text_a.shape != text_b.shape || contents_of(a.image) != contents_of(b.image) ||
        text_a.uses_other_variables(text_b, a.image, b.image))
        return VerdictKind::different;
    return text_a.registers == text_b.registers ? VerdictKind::identical : VerdictKind::renamed_registers;
}

}  // namespace warpbench
