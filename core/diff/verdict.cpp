#include "diff/verdict.hpp"

#include "analysis/control_bits.hpp"
#include "diff/callee_order.hpp"
#include "diff/equivalence.hpp"
#include "names/names.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::string plain_name_of(std::string_view symbol) {
    return short_name(source_name(symbol));
}

/// Says how two variables that play the same part differ, other than in their content. It is empty if they do not.
std::string declaration_difference(const VariableImage& a, const VariableImage& b) {
    const std::string name = b.name.empty() ? "a variable" : b.name;
    if (a.traits != b.traits) {
        return fmt::format("{} is {} in A, and {} in B", name, a.traits.empty() ? "plain" : a.traits,
                           b.traits.empty() ? "plain" : b.traits);
    }
    return a.alignment.differs_from(b.alignment) ? fmt::format("the alignment of {} differs", name) : "";
}

/// Says how the variables of two kernels with the same code differ, if they do. Such kernels use them in the same
/// order.
std::string difference_of_variables_by_order(const KernelImage& a, const KernelImage& b) {
    if (a.variables.size() != b.variables.size()) return "the same code works on other variables";
    for (std::size_t i = 0; i < a.variables.size(); ++i) {
        const VariableImage& in_a = a.variables[i];
        const VariableImage& in_b = b.variables[i];
        if (are_other_variables(in_a.name, a, in_b.name, b) || in_a.bytes.size() != in_b.bytes.size())
            return "the same code works on other variables";
        if (auto difference = declaration_difference(in_a, in_b); !difference.empty()) return difference;
    }
    return "";
}

/// Says how the data of two kernels with different code differ, if they do. It names the variable, if it is the user's.
std::string difference_of_variables_by_name(const KernelImage& a, const KernelImage& b) {
    for (const VariableImage& in_a : a.variables) {
        const auto in_b = std::ranges::find(b.variables, in_a.token, &VariableImage::token);
        if (in_b == b.variables.end()) continue;
        if (auto difference = declaration_difference(in_a, *in_b); !difference.empty()) return difference;
        if (!in_a.name.empty() && in_a.content != in_b->content)
            return fmt::format("the size or the initial value of {} differs", in_a.name);
    }
    return a.data != b.data ? "the constants or data that it refers to differ" : "";
}

struct PropertyDifference {
    CubinProperty property;
    std::string callee{};  ///< empty if the property is the kernel's or the module's

    std::string text() const {
        using enum CubinProperty::Kind;
        const std::string of = callee.empty() ? "" : " of " + plain_name_of(callee);
        switch (property.kind) {
            case shared_memory:
                return fmt::format("the shared memory{} differs", of);
            case stack:
                return fmt::format("the stack{} differs", of);
            case barriers:
                return fmt::format("the barriers{} differ", of);
            case launch_size:
                return fmt::format("the required block or cluster size{} differs", of);
            case parameters:
                return fmt::format("the parameters{} differ", of);
            case linkage:
                return fmt::format("the linkage{} differs", property.subject.empty() ? of : " of " + property.subject);
            case registers:
                return fmt::format("the number of registers{} differs", of);
            case not_understood:
                break;
        }
        return fmt::format("{}{} differs, and its meaning is not known", property.subject, of);
    }
};

/// Lists the properties that differ or that one side lacks, in the order of their kinds.
std::vector<PropertyDifference> property_differences(const KernelImage& a, const KernelImage& b) {
    std::vector<PropertyDifference> differences;
    const auto add = [&differences](const CubinProperties& of_a, const CubinProperties& of_b,
                                    const std::string& callee) {
        CubinProperties differing;
        std::ranges::set_symmetric_difference(of_a, of_b, std::inserter(differing, differing.end()));
        for (const auto& [property, value] : differing) differences.push_back({property, callee});
    };
    for (std::size_t i = 0; i < std::min(a.properties.size(), b.properties.size()); ++i)
        add(a.properties[i], b.properties[i], i == 0 ? "" : b.functions[i]);
    add(a.of_module, b.of_module, "");
    std::ranges::stable_sort(differences, {}, [](const PropertyDifference& each) { return each.property.kind; });
    return differences;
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

/// Compares kernels whose bytes differ.
Verdict verdict_on_code(const ComparedKernel& a, const ComparedKernel& b) {
    if (a.sass == nullptr || b.sass == nullptr || !a.image.has_all_sass || !b.image.has_all_sass) {
        if (a.kernel.resources.instructions != b.kernel.resources.instructions)
            return {VerdictKind::different, "the instructions differ"};
        return {VerdictKind::unknown, "the bytes differ, and there is no SASS to show how"};
    }
    if (a.build.config.target.number / 10 != b.build.config.target.number / 10)
        return {VerdictKind::different, "the instructions are for different architectures"};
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
    if (auto difference = difference_of_variables_by_name(a.image, b.image); !difference.empty())
        return {VerdictKind::different, std::move(difference)};
    if (encodings.hidden) return {VerdictKind::different, "the SASS reads the same, but its encodings differ"};
    if (furthest == Relation::undecided) return {VerdictKind::unknown, "no difference was found, but " + doubt};
    if (furthest == Relation::reordered)
        return {
            VerdictKind::rescheduled,
            "the same instructions and dependences in another order; memory accesses and barriers keep their order"};
    if (furthest == Relation::renamed)
        return {VerdictKind::renamed_registers, "the same instructions in the same order, on other registers"};
    if (encodings.control) return {VerdictKind::rescheduled, "only the control bits differ"};
    return {VerdictKind::renamed_registers, "the same instructions; only the addresses of data have moved"};
}

/// Compares the code and the data, but not the properties.
Verdict verdict_on_bytes(const ComparedKernel& a, const ComparedKernel& b) {
    Verdict verdict{VerdictKind::identical,
                    "the same encodings, control bits included, and the same data and resources"};
    if (a.image.exact != b.image.exact) {
        if (ptx_verdict(a, b).kind >= VerdictKind::different) return verdict_on_code(a, b);
        switch (difference_besides_callee_order(a, b)) {
            case BesidesCalleeOrder::nothing:
                verdict.reason = "the same code, data and resources, with its callees placed in another order";
                break;
            case BesidesCalleeOrder::control_bits:
                verdict = {VerdictKind::rescheduled, "only the control bits and the order of its callees differ"};
                break;
            case BesidesCalleeOrder::more:
                return verdict_on_code(a, b);
        }
    }
    if (auto difference = difference_of_variables_by_order(a.image, b.image); !difference.empty())
        return {VerdictKind::different, std::move(difference)};
    return verdict;
}

/// Says where two PTX images first differ. It is empty if they do not.
std::string ptx_difference(const PtxImage& a, const PtxImage& b) {
    using Kind = PtxDeclaration::Kind;
    const auto [in_a, in_b] = std::ranges::mismatch(a.parts, b.parts, {}, &PtxPart::hash, &PtxPart::hash);
    if (in_a == a.parts.end() && in_b == b.parts.end())
        return a.options != b.options ? "the options of the module differ" : "";
    if (in_a == a.parts.begin()) return "the kernel differs";
    const PtxPart& part = in_b != b.parts.end() ? *in_b : *in_a;
    if (part.kind == Kind::other) return "a directive of the module differs";
    if (part.kind != Kind::variable) return fmt::format("the function {} differs", plain_name_of(part.name));
    if (!is_users_variable(part.name)) return "a string or a table that it refers to differs";
    return fmt::format("the declaration of {} differs", source_name(part.name));
}

}  // namespace

std::string_view to_string(VerdictKind kind) {
    constexpr auto names =
        std::to_array<std::string_view>({"identical", "renamed_registers", "rescheduled", "different", "unknown"});
    return names.at(static_cast<std::size_t>(kind));
}

Verdict code_verdict(const ComparedKernel& a, const ComparedKernel& b) {
    using enum CubinProperty::Kind;
    Verdict verdict = verdict_on_bytes(a, b);
    if (verdict.kind == VerdictKind::different) return verdict;
    auto differences = property_differences(a.image, b.image);
    if (a.kernel.resources.static_shared_bytes != b.kernel.resources.static_shared_bytes)
        differences.insert(differences.begin(), {{shared_memory}});
    for (const PropertyDifference& difference : differences) {
        if (difference.property.kind == registers) {
            // Renaming may change how many registers there are.
            if (verdict.kind != VerdictKind::identical) continue;
            return {VerdictKind::different, "the same code is given another number of registers"};
        }
        const VerdictKind kind =
            difference.property.kind == not_understood ? VerdictKind::unknown : VerdictKind::different;
        const bool is_equivalent = verdict.kind != VerdictKind::unknown;
        return {kind, (is_equivalent ? "the code is equivalent, but " : "") + difference.text()};
    }
    return verdict;
}

Verdict ptx_verdict(const ComparedKernel& a, const ComparedKernel& b) {
    if (!a.ptx_image || !b.ptx_image) return {VerdictKind::unknown, "one side has no PTX for the kernel"};
    if (auto difference = ptx_difference(*a.ptx_image, *b.ptx_image); !difference.empty())
        return {VerdictKind::different, std::move(difference)};
    const std::vector<PtxPart>& parts_a = a.ptx_image->parts;
    const std::vector<PtxPart>& parts_b = b.ptx_image->parts;
    for (std::size_t i = 0; i < parts_a.size(); ++i) {
        const PtxPart& part = parts_a[i];
        const bool is_named =
            part.kind == PtxDeclaration::Kind::variable && !part.is_shared && is_users_variable(part.name);
        if (is_named && are_other_variables(source_name(part.name), a.image, source_name(parts_b[i].name), b.image))
            return {VerdictKind::different, "the same code works on other variables"};
    }
    for (const PtxImage* image : {&*a.ptx_image, &*b.ptx_image}) {
        if (!image->missing.empty())
            return {VerdictKind::unknown, fmt::format("the PTX of {} is missing", plain_name_of(image->missing))};
    }
    if (!std::ranges::equal(parts_a, parts_b, {}, &PtxPart::registers, &PtxPart::registers))
        return {VerdictKind::renamed_registers, "only the register names differ"};
    return {VerdictKind::identical, "nothing differs except perhaps names and line numbers"};
}

}  // namespace warpbench
