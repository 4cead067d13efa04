#include "inspect/launch_guess.hpp"

#include "analysis/pointer_use.hpp"
#include "inspect/inspection.hpp"
#include "launch/expression.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/source/terms.hpp"

#include <algorithm>
#include <limits>

namespace warpbench {
namespace {

/// An array with more elements than this is written as one value and a count.
constexpr std::uint64_t most_listed = 8;
/// The place of a pointer that is a variable of the file, and not a parameter of the kernel.
constexpr ParameterPlace no_parameter{std::numeric_limits<std::size_t>::max(), 0};

class Proposer {
public:
    Proposer(const GuessBasis& basis, const Project& project, const std::map<ParameterPlace, PointerUse>& uses)
        : basis_(basis), pointer_uses_(uses), sizes_(guess_sizes(basis, project)) {}

    LaunchDraft shape_and_arguments() const {
        LaunchDraft draft{.launch = {.name = basis_.kernel.label, .is_guess = true}, .parameters = sizes_.parameters};
        const std::vector<Declaration>& parameters = basis_.signature.parameters;
        draft.launch.arguments.reserve(parameters.size());
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            ArgumentSpec spec = argument_for(parameters[i], {i, 0});
            const auto stated = stated_value(basis_.site, i, parameters[i]);
            if (stated && !has_parameter(spec.values.front(), *stated)) spec.values = {*stated};
            draft.launch.arguments.push_back(std::move(spec));
        }
        choose_shape(draft.launch);
        follow_site(draft.launch);
        return draft;
    }

    /// Returns the variables that the kernel names, and that host code would have had to set.
    std::vector<ArgumentSpec> symbols() const {
        const Build& build = basis_.build;
        const std::vector<Declaration>& declarations = basis_.signature.variables;
        if (declarations.empty()) return {};
        const auto code = before(after(build.ptx, fmt::format(".entry {}(", basis_.kernel.name)), "\n}");
        std::vector<ArgumentSpec> specs;
        for (const Variable& variable :
             read_variables(build.cubin_of(basis_.kernel)).value_or(std::vector<Variable>{})) {
            const auto declared = std::ranges::find(declarations, variable.name, &Declaration::name);
            if (variable.is_initialised || declared == declarations.end() || !contains(code, variable.symbol)) continue;
            if (!variable.is_constant && declared->kind != Declaration::Kind::pointer) continue;
            if (declared->kind == Declaration::Kind::scalars && declared->count > 1) {
                specs.push_back({.kind = ArgumentSpec::Kind::array,
                                 .name = variable.name,
                                 .type = {declared->scalar},
                                 .fill = Fill::random});
            } else {
                specs.push_back(argument_for(*declared, no_parameter));
            }
        }
        return specs;
    }

private:
    bool has_parameter(const std::string& name, const std::string& value) const {
        return std::ranges::count(sizes_.parameters, std::pair(name, value)) > 0;
    }

    void choose_shape(LaunchSpec& launch) const {
        const CodeNeeds& needs = basis_.needs;
        const int threads = needs.bounds.threads() != 0 ? needs.bounds.threads() : assumed_block_threads;
        launch.block = {std::to_string(threads)};
        if (needs.reads_thread_y && threads % 16 == 0) launch.block = {"16", std::to_string(threads / 16)};
        if (needs.required_block) launch.block = side_expressions(*needs.required_block);
        launch.grid = {fmt::format("cdiv({}, block_size)", sizes_.length)};
        if (needs.is_two_dimensional)
            launch.grid = {fmt::format("cdiv({}, block_x)", sizes_.width),
                           fmt::format("cdiv({}, block_y)", sizes_.height)};
        launch.cooperative = needs.is_cooperative;
        if (launch.cooperative) launch.grid = {std::string(sm_count_name)};
        if (needs.needs_a_cluster) launch.cluster = {"2"};
        if (needs.uses_dynamic_shared) launch.dynamic_shared = "32 * block_size";
    }

    /// Writes one of the site's formulas in the terms of the launch. The result is empty unless the guessed sizes give
    /// it a value of at least `least`.
    std::string site_expression(const std::string& formula, const LaunchSpec& launch, std::int64_t least) const {
        std::string text = cxx::substituted(formula, [&](std::string_view placeholder) {
            const auto index = parse_number<std::size_t>(placeholder.substr(2)).value_or(launch.arguments.size());
            const bool is_known =
                index < launch.arguments.size() && is_whole_number(basis_.signature.parameters[index]);
            return is_known ? launch.arguments[index].values.front() : "";
        });
        if (text.empty()) return text;
        Parameters values;
        for (const auto& [name, value] : sizes_.parameters)
            values.emplace(name, parse_number<std::int64_t>(value).value());
        return integer_between(least, std::numeric_limits<std::int32_t>::max(), text, values) ? text : "";
    }

    void follow_site(LaunchSpec& launch) const {
        const SourceLaunch& site = basis_.site;
        if (site.block) {
            launch.block = side_expressions(*site.block);
            // A launch site has no way to ask for clusters.
            launch.cluster.clear();
        }
        std::vector<std::string> grid = site.grid;
        for (std::string& side : grid) side = site_expression(side, launch, 1);
        while (grid.size() > 1 && grid.back() == "1") grid.pop_back();
        if (!grid.empty() && std::ranges::count(grid, "") == 0) launch.grid = std::move(grid);
        if (std::string bytes = site_expression(site.dynamic_shared, launch, 0); !bytes.empty())
            launch.dynamic_shared = std::move(bytes);
    }

    /// When no use of a pointer was found, its buffer is taken to be written. If the pointer is a variable of the file,
    /// its buffer is also taken to be read.
    PointerUse use_at(ParameterPlace place) const {
        if (const auto found = pointer_uses_.find(place); found != pointer_uses_.end()) return found->second;
        return {.loads = place.first == no_parameter.first, .stores = true};
    }

    ArgumentSpec buffer_for(const Declaration& declared, ParameterPlace place) const {
        ArgumentSpec spec{.kind = ArgumentSpec::Kind::buffer,
                          .name = declared.name,
                          .type = {declared.scalar},
                          .count = sizes_.element_count};
        if (declared.count > 1 && declared.count <= 4) spec.type.lanes = static_cast<std::uint32_t>(declared.count);
        if (declared.count > 4) spec.count = fmt::format("{} * {}", declared.count, sizes_.element_count);
        const PointerUse use = use_at(place);
        spec.output = !declared.points_to_const && (use.stores || use.atomics);
        // What is read gets random values, because zeros would hide a variant that forgets to read it.
        if (!spec.output || use.loads) spec.fill = Fill::random;
        // Counters and locks must start at zero, and not with the poison that marks an output as unwritten.
        if (spec.output && use.atomics) spec.fill = Fill::zeros;
        return spec;
    }

    ArgumentSpec structure_for(const Declaration& declared, ParameterPlace place) const {
        ArgumentSpec spec{.kind = ArgumentSpec::Kind::structure, .name = declared.name};
        std::uint64_t end = 0;
        // The offsets and the size are written out wherever there may be padding, because a launch has no other way to
        // express alignas or packing.
        bool is_dense = true;
        for (const Declaration& member : declared.members) {
            ArgumentSpec field = argument_for(member, {place.first, place.second + member.offset});
            std::uint64_t alignment = 8;
            if (member.kind != Declaration::Kind::structure && member.kind != Declaration::Kind::pointer)
                alignment = field.type.alignment();
            const bool is_obvious = member.offset == end && member.offset % alignment == 0;
            if (!is_obvious) field.offset = std::to_string(member.offset);
            is_dense = is_dense && is_obvious && declared.bytes % alignment == 0;
            end = member.offset + member.bytes;
            spec.fields.push_back(std::move(field));
        }
        if (!is_dense || end != declared.bytes) spec.size = std::to_string(declared.bytes);
        return spec;
    }

    ArgumentSpec argument_for(const Declaration& declared, ParameterPlace place) const {
        if (declared.kind == Declaration::Kind::pointer) return buffer_for(declared, place);
        if (declared.kind == Declaration::Kind::structure) return structure_for(declared, place);
        // 1 is safe as a divisor, a step and a number of rounds.
        ArgumentSpec spec{
            .name = declared.name, .type = {declared.scalar}, .values = {is_floating(declared.scalar) ? "1.0" : "1"}};
        if (declared.scalar == ScalarType::boolean) spec.values = {"true"};
        if (const auto size = sizes_.by_name.find(declared.name);
            size != sizes_.by_name.end() && is_whole_number(declared) && declared.bytes >= 4)
            spec.values = {size->second};
        if (declared.kind == Declaration::Kind::vector) {
            spec.type.lanes = static_cast<std::uint32_t>(declared.count);
        } else if (declared.count > 1) {
            if (!is_floating(declared.scalar)) spec.values = {"0"};
            if (declared.count <= most_listed) {
                const std::string value = spec.values.front();
                spec.values.assign(declared.count, value);
            } else {
                spec.repeat = std::to_string(declared.count);
            }
        }
        return spec;
    }

    const GuessBasis& basis_;
    const std::map<ParameterPlace, PointerUse>& pointer_uses_;
    GuessedSizes sizes_;
};

}  // namespace

std::optional<std::string> stated_value(const SourceLaunch& site, std::size_t index, const Declaration& parameter) {
    const std::optional<Number>& value = site.arguments.at(index);
    // A parameter with no spelling is known only by its size, and may be a class that converts the argument.
    const bool is_number = parameter.kind == Declaration::Kind::scalars && parameter.count == 1;
    if (!value || !is_number || parameter.spelling.empty()) return std::nullopt;
    const ScalarType given = std::holds_alternative<double>(*value) ? ScalarType::f64 : ScalarType::i64;
    const cxx::Term passed = cxx::converted({.type = given, .constant = value}, parameter.scalar);
    if (!passed.constant) return std::nullopt;
    if (parameter.scalar == ScalarType::boolean) return to_double(*passed.constant) != 0 ? "true" : "false";
    if (parameter.scalar != ScalarType::f32) return passed.text();
    // A float needs fewer digits than the double that holds it.
    const auto shortest = fmt::format("{}", static_cast<float>(to_double(*passed.constant)));
    return to_text(parse_number<double>(shortest).value());
}

LaunchDraft guess_shape_and_arguments(const GuessBasis& basis, const Project& project) {
    return Proposer(basis, project, {}).shape_and_arguments();
}

LaunchDraft propose_launch(const Build& build, const PtxProgram& ptx, const Function& kernel,
                           const Signature& signature, const Project& project) {
    const PtxCode* code = ptx.code_named(kernel.name);
    const CodeNeeds needs = needs_of(kernel, ptx, dynamic_shared_symbols(build.ptx));
    const SourceLaunch site = launch_in_source(build, kernel);
    const GuessBasis basis{build, kernel, signature, needs, site};
    const auto uses = code != nullptr ? pointer_uses(*code) : std::map<ParameterPlace, PointerUse>{};
    const Proposer proposer(basis, project, uses);

    LaunchDraft draft = proposer.shape_and_arguments();
    draft.launch.name = unused_name(replace_all(before(kernel.short_name, "<"), "::", "_"),
                                    [&project](const std::string& name) { return project.launch(name).has_value(); });
    draft.launch.kernel = name_to_store(build.kernels, kernel);
    draft.launch.folder = project.path.parent_path();
    draft.launch.symbols = proposer.symbols();
    return draft;
}

}  // namespace warpbench
