#include "experiment/proposal.hpp"

#include "analysis/pointer_use.hpp"
#include "experiment/inspection.hpp"
#include "launch/expression.hpp"
#include "parse/cubin.hpp"
#include "parse/signature.hpp"

namespace warpbench {
namespace {

using Declared = Declaration::Kind;
using Kind = ArgumentSpec::Kind;

constexpr int elements_of_a_vector = 1 << 20;
constexpr std::uint64_t most_listed = 8;
constexpr ParameterPlace no_parameter{std::numeric_limits<std::size_t>::max(), 0};
constexpr int side_of_a_matrix = 1024;

Declaration declaration_by_size(std::uint64_t bytes) {
    if (bytes == 8) return {.kind = Declared::pointer, .scalar = ScalarType::f32, .bytes = bytes};
    if (bytes == 4) return {.scalar = ScalarType::i32, .bytes = bytes};
    return {.count = bytes, .bytes = bytes};
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
    const std::string lower = to_lower(name);
    return std::ranges::any_of(words, [&](std::string_view word) { return contains(lower, word); });
}

bool is_size(const Declaration& declared) {
    if (declared.kind != Declared::scalars || declared.count != 1 || is_floating(declared.scalar) || declared.bytes < 4)
        return false;
    const std::string name = to_lower(declared.name);
    constexpr std::array short_names{"n", "m", "k", "w", "h", "nx", "ny", "nz", "lda", "ldb", "ldc", "ld"};
    return std::ranges::count(short_names, name) > 0 || name.starts_with("n_") ||
           has_word(name, {"size", "count", "len", "num", "rows", "cols", "columns", "width", "height", "dim", "pitch",
                           "elem"});
}

/// Calls `visit` for each declaration that is no struct, the members of structs among them.
template <class Visit>
void for_each_leaf(const std::vector<Declaration>& declarations, const Visit& visit) {
    for (const Declaration& declared : declarations) {
        if (declared.kind != Declared::structure) visit(declared);
        for_each_leaf(declared.members, visit);
    }
}

template <class IsTaken>
std::string unused_name(const std::string& wanted, IsTaken is_taken) {
    std::string name = wanted;
    for (int number = 2; is_taken(name); ++number) name = fmt::format("{}_{}", wanted, number);
    return name;
}

class Proposer {
public:
    Proposer(const Build& build, const Function& kernel, const Signature& signature, const Project& project)
        : build_(build),
          kernel_(kernel),
          signature_(signature),
          project_(project),
          code_(before(after(build.ptx, fmt::format(".entry {}(", kernel.name)), "\n}")) {}

    LaunchDraft propose() {
        LaunchSpec& launch = draft_.launch;
        launch.name = unused_name(
            replace_all(replace_all(before(kernel_.short_name, "<"), "(anonymous namespace)::", ""), "::", "_"),
            [this](const std::string& name) { return project_.launch(name).has_value(); });
        const auto same_name = find_kernel(build_.kernels, kernel_.short_name);
        launch.kernel = same_name && (*same_name)->name == kernel_.name ? kernel_.short_name : kernel_.name;
        launch.is_guess = true;
        launch.folder = project_.path.parent_path();
        choose_sizes();
        choose_shape();
        for (const Declaration& parameter : signature_.parameters)
            launch.arguments.push_back(argument_for(parameter, {launch.arguments.size(), 0}));
        choose_symbols();
        return draft_;
    }

private:
    /// The user's N may be the side of a matrix for one kernel and the length of a vector for the next.
    std::string add_parameter(const std::string& wanted, int value) {
        std::string name = unused_name(wanted, [this](const std::string& each) {
            return project_.parameters.contains(each) || build_.options.macros.contains(each) ||
                   each == sm_count_name || each == block_size_name || std::ranges::count(block_axis_names, each) > 0;
        });
        draft_.parameters.emplace_back(name, std::to_string(value));
        return name;
    }

    void choose_sizes() {
        std::vector<std::string> names;
        for_each_leaf(signature_.parameters, [&](const Declaration& declared) {
            if (is_size(declared) && std::ranges::count(names, declared.name) == 0) names.push_back(declared.name);
        });
        // A thread that loops, and not in strides of the grid, most likely walks a row or a column.
        const auto ptx = ptx_program(build_);
        const PtxCode* code = ptx->code_named(kernel_.name);
        if (code != nullptr) std::tie(bounds_, uses_) = std::pair(code->bounds, pointer_uses(*code));
        const bool walks = code != nullptr && !code->outline.flow.loops().empty() && !contains(code_, "%nctaid");
        const bool is_matrix = names.size() > 1 || is_two_dimensional() || (walks && !names.empty());
        for (const auto& name : names)
            sizes_[name] = add_parameter(name, is_matrix ? side_of_a_matrix : elements_of_a_vector);
        across_ =
            names.empty() ? add_parameter("N", is_matrix ? side_of_a_matrix : elements_of_a_vector) : sizes_[names[0]];
        down_ = names.size() > 1 ? sizes_[names[1]] : across_;
        count_ = is_matrix ? fmt::format("{} * {}", across_, down_) : across_;
    }

    bool is_two_dimensional() const { return contains(code_, "%ctaid.y") || contains(code_, "%tid.y"); }

    void choose_shape() {
        LaunchSpec& launch = draft_.launch;
        const int threads = bounds_.required_threads != 0 ? bounds_.required_threads
                            : bounds_.max_threads != 0    ? bounds_.max_threads
                                                          : assumed_block_threads;
        launch.block = {std::to_string(threads)};
        launch.grid = {fmt::format("cdiv({}, block_size)", across_)};
        if (contains(code_, "%tid.y") && threads % 16 == 0) launch.block = {"16", std::to_string(threads / 16)};
        if (is_two_dimensional())
            launch.grid = {fmt::format("cdiv({}, block_x)", down_), fmt::format("cdiv({}, block_y)", across_)};
        // grid.sync() finds its workspace through these registers.
        launch.cooperative = contains(code_, "%envreg");
        if (launch.cooperative) launch.grid = {"sm_count"};
        if (!contains(code_, ".reqnctapercluster") &&
            (contains(code_, "%cluster_") || contains(code_, "barrier.cluster")))
            launch.cluster = {"2"};
        for (auto rest = after(build_.ptx, ".extern .shared"); !rest.empty(); rest = after(rest, ".extern .shared")) {
            const auto declared = before(rest, "[");
            if (contains(code_, declared.substr(declared.rfind(' ') + 1))) launch.dynamic_shared = "32 * block_size";
        }
    }

    ArgumentSpec buffer_for(const Declaration& declared, ParameterPlace place) const {
        ArgumentSpec spec{.kind = Kind::buffer, .name = declared.name, .type = {declared.scalar}, .count = count_};
        if (declared.count > 1 && declared.count <= 4) spec.type.lanes = static_cast<std::uint32_t>(declared.count);
        if (declared.count > 4) spec.count = fmt::format("{} * {}", declared.count, count_);
        const auto found = uses_.find(place);
        const PointerUse use =
            found != uses_.end() ? found->second : PointerUse{place.first == no_parameter.first, true};
        spec.output = !declared.points_to_const && (use.stores || use.atomics);
        // Zeros would hide a variant that forgets to read what is there. Counters and locks need them, and no poison.
        if (!spec.output || use.loads) spec.fill = Fill::random;
        if (spec.output && use.atomics) spec.fill = Fill::zeros;
        return spec;
    }

    ArgumentSpec structure_for(const Declaration& declared, ParameterPlace place) const {
        ArgumentSpec spec{.kind = Kind::structure, .name = declared.name};
        std::uint64_t end = 0;
        // Padding is stated wherever there is any: alignas and packing leave no other trace.
        bool is_dense = true;
        for (const Declaration& member : declared.members) {
            ArgumentSpec& field =
                spec.fields.emplace_back(argument_for(member, {place.first, place.second + member.offset}));
            const std::uint64_t natural =
                member.kind == Declared::structure || member.kind == Declared::pointer ? 8 : field.type.alignment();
            const bool is_obvious = member.offset == end && member.offset % natural == 0;
            if (!is_obvious) field.offset = std::to_string(member.offset);
            is_dense = is_dense && is_obvious && declared.bytes % natural == 0;
            end = member.offset + member.bytes;
        }
        if (!is_dense || end != declared.bytes) spec.size = std::to_string(declared.bytes);
        return spec;
    }

    ArgumentSpec argument_for(const Declaration& declared, ParameterPlace place) const {
        if (declared.kind == Declared::pointer) return buffer_for(declared, place);
        if (declared.kind == Declared::structure) return structure_for(declared, place);
        // 1 is safe as a divisor, a step and a number of rounds.
        ArgumentSpec spec{
            .name = declared.name, .type = {declared.scalar}, .values = {is_floating(declared.scalar) ? "1.0" : "1"}};
        if (declared.scalar == ScalarType::boolean) spec.values = {"true"};
        if (const auto size = sizes_.find(declared.name); size != sizes_.end() && is_size(declared))
            spec.values = {size->second};
        if (declared.kind == Declared::vector) {
            spec.type.lanes = static_cast<std::uint32_t>(declared.count);
        } else if (declared.count > 1) {
            if (!is_floating(declared.scalar)) spec.values = {"0"};
            if (declared.count <= most_listed) spec.values.resize(declared.count, std::string(spec.values[0]));
            if (declared.count > most_listed) spec.repeat = std::to_string(declared.count);
        }
        return spec;
    }

    /// Those that the kernel names, and that host code would have had to set.
    void choose_symbols() {
        for (const Variable& variable : read_variables(build_.cubin_of(kernel_)).value_or(std::vector<Variable>{})) {
            const auto declared = std::ranges::find(signature_.variables, variable.name, &Declaration::name);
            if (variable.is_initialised || declared == signature_.variables.end() || !contains(code_, variable.symbol))
                continue;
            if (!variable.is_constant && declared->kind != Declared::pointer) continue;
            if (declared->kind == Declared::scalars && declared->count > 1) {
                draft_.launch.symbols.push_back(
                    {.kind = Kind::array, .name = variable.name, .type = {declared->scalar}, .fill = Fill::random});
            } else {
                draft_.launch.symbols.push_back(argument_for(*declared, no_parameter));
            }
        }
    }

    const Build& build_;
    const Function& kernel_;
    const Signature& signature_;
    const Project& project_;
    std::string_view code_;  ///< the kernel's PTX
    LaunchBounds bounds_;
    std::map<ParameterPlace, PointerUse> uses_;
    LaunchDraft draft_;
    std::map<std::string, std::string> sizes_;  ///< the launch's parameter for each of the kernel's sizes
    std::string across_;
    std::string down_;
    std::string count_;
};

}  // namespace

Result<Signature> signature_of(const Toolkit& toolkit, const Build& build, const Function& kernel,
                               const CompileOptions& options, const std::stop_token& stop) {
    Config config = build.config;
    config.flags.emplace_back("-G");
    const auto debug = build.snapshot.is_ptx() ? Build{} : compile(toolkit, build.snapshot, config, options, stop);
    if (stop.stop_requested()) return cancelled();
    const Function* same = debug ? find_counterpart(debug->kernels, kernel) : nullptr;
    Signature signature =
        same != nullptr ? read_signature(debug->cubin, same->name).value_or(Signature{}) : Signature{};
    signature.parameters.resize(kernel.parameter_bytes.size());
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
        if (signature.parameters[i].bytes != kernel.parameter_bytes[i])
            signature.parameters[i] = declaration_by_size(kernel.parameter_bytes[i]);
    }
    return signature;
}

LaunchDraft propose_launch(const Build& build, const Function& kernel, const Signature& signature,
                           const Project& project) {
    return Proposer(build, kernel, signature, project).propose();
}

LaunchDraft refit_launch(const LaunchSpec& written, const LaunchDraft& guess) {
    LaunchDraft draft{written};
    const auto& old = written.arguments;
    if (old.size() == guess.launch.arguments.size()) return draft;
    draft.launch.is_guess = true;
    draft.launch.arguments = guess.launch.arguments;
    for (std::size_t i = 0; ArgumentSpec & argument : draft.launch.arguments) {
        const auto named = std::ranges::find(old, argument.name, &ArgumentSpec::name);
        if (!argument.name.empty() && named != old.end()) {
            argument = *named;
        } else if (i < old.size() && old[i].name.empty() && old[i].kind == argument.kind &&
                   old[i].type.scalar == argument.type.scalar) {
            argument = old[i];
        }
        ++i;
    }
    std::ranges::copy_if(guess.parameters, std::back_inserter(draft.parameters),
                         [&](const auto& parameter) { return draft.launch.mentions(parameter.first); });
    return draft;
}

}  // namespace warpbench
