#include "measure/proposal.hpp"

#include "analysis/pointer_use.hpp"
#include "inspect/inspection.hpp"
#include "launch/expression.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/binary/signature.hpp"
#include "parse/kernel_lookup.hpp"
#include "parse/pairing.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace warpbench {
namespace {

constexpr int elements_of_a_vector = 1 << 20;
constexpr std::uint64_t most_listed = 8;
/// The place of a pointer that is a variable of the file, and not a parameter of the kernel.
constexpr ParameterPlace no_parameter{std::numeric_limits<std::size_t>::max(), 0};
constexpr int side_of_a_matrix = 1024;

Declaration declaration_by_size(std::uint64_t bytes) {
    if (bytes == 8) return {.kind = Declaration::Kind::pointer, .scalar = ScalarType::f32, .bytes = bytes};
    if (bytes == 4) return {.scalar = ScalarType::i32, .bytes = bytes};
    return {.count = bytes, .bytes = bytes};
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
    const std::string lower = to_lower(name);
    return std::ranges::any_of(words, [&](std::string_view word) { return contains(lower, word); });
}

/// Guesses from its type and name whether a parameter is the size of something.
bool is_size(const Declaration& declared) {
    if (declared.kind != Declaration::Kind::scalars || declared.count != 1 || is_floating(declared.scalar) ||
        declared.bytes < 4)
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
        if (declared.kind != Declaration::Kind::structure) visit(declared);
        for_each_leaf(declared.members, visit);
    }
}

template <class IsTaken>
std::string unused_name(const std::string& wanted, IsTaken is_taken) {
    std::string name = wanted;
    for (int number = 2; is_taken(name); ++number) name = fmt::format("{}_{}", wanted, number);
    return name;
}

/// Reads the signature from a build with debug information. Returns an empty one when that cannot be done.
Signature debug_signature(const Toolkit& toolkit, const Build& build, const Function& kernel,
                          const CompileOptions& options, const std::stop_token& stop) {
    Config config = build.config;
    config.flags.emplace_back("-G");
    const auto debug = compile(toolkit, build.snapshot, config, options, stop);
    if (!debug) return {};
    const Function* same = find_counterpart(debug->kernels, kernel);
    if (same == nullptr) return {};
    return read_signature(debug->cubin, same->name).value_or(Signature{});
}

class Proposer {
public:
    Proposer(const Build& build, const Function& kernel, const Signature& signature, const Project& project)
        : build_(build),
          kernel_(kernel),
          signature_(signature),
          project_(project),
          ptx_text_(before(after(build.ptx, fmt::format(".entry {}(", kernel.name)), "\n}")) {}

    LaunchDraft propose() {
        LaunchSpec& launch = draft_.launch;
        const std::string_view qualified = before(kernel_.short_name, "<");
        launch.name = unused_name(replace_all(qualified, "::", "_"),
                                  [this](const std::string& name) { return project_.launch(name).has_value(); });
        launch.kernel = name_to_store(build_.kernels, kernel_);
        launch.is_guess = true;
        launch.folder = project_.path.parent_path();
        const auto ptx = ptx_program(build_);
        const PtxCode* code = ptx->code_named(kernel_.name);
        if (code != nullptr) {
            bounds_ = code->bounds;
            pointer_uses_ = pointer_uses(*code);
        }
        choose_sizes(code);
        choose_shape();
        for (const Declaration& parameter : signature_.parameters)
            launch.arguments.push_back(argument_for(parameter, {launch.arguments.size(), 0}));
        choose_symbols();
        return draft_;
    }

private:
    /// Adds a parameter under a name that is still free. An existing N is not reused, because it may be the side of a
    /// matrix for one kernel and the length of a vector for the next.
    std::string add_parameter(const std::string& wanted, int value) {
        std::string name = unused_name(wanted, [this](const std::string& each) {
            return project_.parameters.contains(each) || build_.options.macros.contains(each) ||
                   each == sm_count_name || each == block_size_name || std::ranges::count(block_axis_names, each) > 0;
        });
        draft_.parameters.emplace_back(name, std::to_string(value));
        return name;
    }

    void choose_sizes(const PtxCode* code) {
        std::vector<std::string> names;
        for_each_leaf(signature_.parameters, [&](const Declaration& declared) {
            if (is_size(declared) && std::ranges::count(names, declared.name) == 0) names.push_back(declared.name);
        });
        // A thread that loops, and not in strides of the grid, most likely walks a row or a column.
        const bool walks = code != nullptr && !code->outline.flow.loops().empty() && !contains(ptx_text_, "%nctaid");
        const bool is_matrix = names.size() > 1 || is_two_dimensional() || (walks && !names.empty());
        const int size = is_matrix ? side_of_a_matrix : elements_of_a_vector;
        for (const auto& name : names) sizes_[name] = add_parameter(name, size);
        first_size_ = names.empty() ? add_parameter("N", size) : sizes_[names[0]];
        second_size_ = names.size() > 1 ? sizes_[names[1]] : first_size_;
        element_count_ = is_matrix ? fmt::format("{} * {}", first_size_, second_size_) : first_size_;
    }

    bool is_two_dimensional() const { return contains(ptx_text_, "%ctaid.y") || contains(ptx_text_, "%tid.y"); }

    int block_threads() const {
        if (bounds_.required_threads != 0) return bounds_.required_threads;
        if (bounds_.max_threads != 0) return bounds_.max_threads;
        return assumed_block_threads;
    }

    bool uses_dynamic_shared_memory() const {
        for (auto rest = after(build_.ptx, ".extern .shared"); !rest.empty(); rest = after(rest, ".extern .shared")) {
            const auto declared = before(rest, "[");
            const auto name = declared.substr(declared.rfind(' ') + 1);
            if (contains(ptx_text_, name)) return true;
        }
        return false;
    }

    void choose_shape() {
        LaunchSpec& launch = draft_.launch;
        const int threads = block_threads();
        launch.block = {std::to_string(threads)};
        launch.grid = {fmt::format("cdiv({}, block_size)", first_size_)};
        if (contains(ptx_text_, "%tid.y") && threads % 16 == 0) launch.block = {"16", std::to_string(threads / 16)};
        if (is_two_dimensional())
            launch.grid = {fmt::format("cdiv({}, block_x)", second_size_),
                           fmt::format("cdiv({}, block_y)", first_size_)};
        // grid.sync() finds its workspace through these registers.
        launch.cooperative = contains(ptx_text_, "%envreg");
        if (launch.cooperative) launch.grid = {"sm_count"};
        const bool uses_clusters = contains(ptx_text_, "%cluster_") || contains(ptx_text_, "barrier.cluster");
        if (uses_clusters && !contains(ptx_text_, ".reqnctapercluster")) launch.cluster = {"2"};
        if (uses_dynamic_shared_memory()) launch.dynamic_shared = "32 * block_size";
    }

    /// A pointer that was not followed through the code is taken to be written. One in a variable is taken to be read
    /// too.
    PointerUse use_at(ParameterPlace place) const {
        if (const auto found = pointer_uses_.find(place); found != pointer_uses_.end()) return found->second;
        return {.loads = place.first == no_parameter.first, .stores = true};
    }

    ArgumentSpec buffer_for(const Declaration& declared, ParameterPlace place) const {
        ArgumentSpec spec{.kind = ArgumentSpec::Kind::buffer,
                          .name = declared.name,
                          .type = {declared.scalar},
                          .count = element_count_};
        if (declared.count > 1 && declared.count <= 4) spec.type.lanes = static_cast<std::uint32_t>(declared.count);
        if (declared.count > 4) spec.count = fmt::format("{} * {}", declared.count, element_count_);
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
        // Padding is stated wherever there is any: alignas and packing leave no other trace.
        bool is_dense = true;
        for (const Declaration& member : declared.members) {
            ArgumentSpec field = argument_for(member, {place.first, place.second + member.offset});
            const std::uint64_t natural =
                member.kind == Declaration::Kind::structure || member.kind == Declaration::Kind::pointer
                    ? 8
                    : field.type.alignment();
            const bool is_obvious = member.offset == end && member.offset % natural == 0;
            if (!is_obvious) field.offset = std::to_string(member.offset);
            is_dense = is_dense && is_obvious && declared.bytes % natural == 0;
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
        if (const auto size = sizes_.find(declared.name); size != sizes_.end() && is_size(declared))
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

    /// Adds the variables that the kernel names, and that host code would have had to set.
    void choose_symbols() {
        for (const Variable& variable : read_variables(build_.cubin_of(kernel_)).value_or(std::vector<Variable>{})) {
            const auto declared = std::ranges::find(signature_.variables, variable.name, &Declaration::name);
            if (variable.is_initialised || declared == signature_.variables.end() ||
                !contains(ptx_text_, variable.symbol))
                continue;
            if (!variable.is_constant && declared->kind != Declaration::Kind::pointer) continue;
            if (declared->kind == Declaration::Kind::scalars && declared->count > 1) {
                draft_.launch.symbols.push_back({.kind = ArgumentSpec::Kind::array,
                                                 .name = variable.name,
                                                 .type = {declared->scalar},
                                                 .fill = Fill::random});
            } else {
                draft_.launch.symbols.push_back(argument_for(*declared, no_parameter));
            }
        }
    }

    const Build& build_;
    const Function& kernel_;
    const Signature& signature_;
    const Project& project_;
    std::string_view ptx_text_;  ///< the kernel's PTX
    LaunchBounds bounds_;
    std::map<ParameterPlace, PointerUse> pointer_uses_;
    LaunchDraft draft_;
    std::map<std::string, std::string> sizes_;  ///< the launch's parameter for each of the kernel's sizes
    std::string first_size_;                    ///< the parameter for a vector's length or a matrix's first side
    std::string second_size_;                   ///< the parameter for a matrix's other side, which may be the same one
    std::string element_count_;                 ///< the expression for the number of elements in a buffer
};

}  // namespace

Result<Signature> signature_of(const Toolkit& toolkit, const Build& build, const Function& kernel,
                               const CompileOptions& options, const std::stop_token& stop) {
    Signature signature;
    if (build.snapshot.kind() != InputKind::ptx) signature = debug_signature(toolkit, build, kernel, options, stop);
    if (stop.stop_requested()) return cancelled();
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
    for (std::size_t i = 0; i < draft.launch.arguments.size(); ++i) {
        ArgumentSpec& argument = draft.launch.arguments[i];
        const auto named = std::ranges::find(old, argument.name, &ArgumentSpec::name);
        if (!argument.name.empty() && named != old.end()) {
            argument = *named;
        } else if (i < old.size() && old[i].name.empty() && old[i].kind == argument.kind &&
                   old[i].type.scalar == argument.type.scalar) {
            argument = old[i];
        }
    }
    std::ranges::copy_if(guess.parameters, std::back_inserter(draft.parameters),
                         [&](const auto& parameter) { return draft.launch.mentions(parameter.first); });
    return draft;
}

}  // namespace warpbench
