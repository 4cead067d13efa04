#include "inspect/trace_launches.hpp"

#include "inspect/launch_guess.hpp"
#include "launch/expression.hpp"
#include "launch/resolve_launch.hpp"
#include "parse/binary/cubin.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// With no GPU, the number of SMs is unknown. A launch is then worked out for both of these numbers, and only the parts
/// that come out the same count as stated.
constexpr std::int64_t usual_sm_count = 132;
constexpr std::int64_t other_sm_count = 7;
constexpr std::string_view count_without_a_file = "1048576";

std::optional<Dimensions> chosen_block(const BlockChoice& choice) {
    if (choice.sides || !choice.threads) return choice.sides;
    return Dimensions{static_cast<std::uint32_t>(*choice.threads), 1, 1};
}

/// A trace reads no data, so it can do without the files that are missing. Returns whether every count is still known.
bool drop_missing_files(std::vector<ArgumentSpec>& specs, const fs::path& folder) {
    bool are_counts_known = true;
    for (ArgumentSpec& spec : specs) {
        const bool had_a_file = !spec.file.empty() || !spec.expect.empty();
        if (!spec.file.empty() && !is_file(folder / spec.file)) {
            spec.file.clear();
            spec.fill = Fill::none;
        }
        if (!spec.expect.empty() && !is_file(folder / spec.expect)) spec.expect.clear();
        if (had_a_file && spec.kind == ArgumentSpec::Kind::buffer && (spec.file + spec.expect + spec.count).empty()) {
            spec.count = count_without_a_file;
            are_counts_known = false;
        }
        if (!drop_missing_files(spec.fields, folder)) are_counts_known = false;
    }
    return are_counts_known;
}

StatedParts parts_that_agree(const Launch& a, const Launch& b) {
    StatedParts parts{.block = a.block == b.block,
                      .grid = a.grid == b.grid,
                      .dynamic_shared = a.dynamic_shared_bytes == b.dynamic_shared_bytes,
                      .buffers = std::ranges::equal(a.buffers, b.buffers, {}, &Buffer::count, &Buffer::count)};
    parts.arguments.reserve(a.arguments.size());
    for (std::size_t i = 0; i < a.arguments.size(); ++i) parts.arguments.push_back(a.arguments[i] == b.arguments[i]);
    return parts;
}

std::vector<std::string> names_of_parameters(std::span<const Declaration> parameters) {
    std::vector<std::string> names(parameters.size());
    std::ranges::transform(parameters, names.begin(), &Declaration::name);
    return names;
}

Result<LaunchToTrace> project_launch_to_trace(const Build& build, const Function& kernel, LaunchSpec spec,
                                              Parameters parameters, const BlockChoice& choice) {
    if (const auto block = chosen_block(choice)) spec.block = side_expressions(*block);
    if (choice.dynamic_shared_bytes) spec.dynamic_shared = std::to_string(*choice.dynamic_shared_bytes);
    const bool are_arguments_sized = drop_missing_files(spec.arguments, spec.folder);
    const bool are_symbols_sized = drop_missing_files(spec.symbols, spec.folder);
    const std::vector<std::string> names = names_of_parameters(parameters_in_source(build, kernel));
    for (std::size_t i = 0; i < std::min(names.size(), spec.arguments.size()); ++i) {
        const bool is_free = std::ranges::count(spec.arguments, names[i], &ArgumentSpec::name) == 0;
        if (spec.arguments[i].name.empty() && is_free) spec.arguments[i].name = names[i];
    }
    std::vector<Variable> variables;
    if (!spec.symbols.empty() || !spec.capture.empty())
        variables = read_variables(build.cubin_of(kernel)).value_or(variables);

    const auto [sm_count, is_made_up] = parameters.emplace(sm_count_name, usual_sm_count);
    WB_TRY(launch, resolve_launch(spec, parameters, kernel, variables));
    StatedParts stated = parts_that_agree(launch, launch);
    if (is_made_up && spec.mentions(sm_count_name)) {
        sm_count->second = other_sm_count;
        const auto other = resolve_launch(spec, parameters, kernel, variables);
        stated = other ? parts_that_agree(launch, *other) : StatedParts{.arguments = std::vector<bool>(names.size())};
    }
    stated.buffers = stated.buffers && are_arguments_sized && are_symbols_sized;
    // A capture calls its buffers "argument 1" and so on, but the source may have better names.
    for (Buffer& buffer : launch.buffers) {
        const auto number = parse_number<std::size_t>(after(buffer.name, "argument ")).value_or(0);
        if (buffer.captured && number >= 1 && number <= names.size() && !names[number - 1].empty())
            buffer.name = names[number - 1];
    }
    return LaunchToTrace{.launch = std::move(launch),
                         .origin = spec.capture.empty() ? LaunchOrigin::project : LaunchOrigin::capture,
                         .name = spec.name,
                         .stated = std::move(stated),
                         .argument_names = names};
}

bool reads_special(const SassCode& code, std::string_view name) {
    return std::ranges::any_of(code.instructions, [name](const Instruction& each) { return each.operand(1) == name; });
}

std::vector<Dimensions> usual_blocks(const CodeNeeds& needs) {
    std::vector<Dimensions> blocks{{256, 1, 1}, {128, 1, 1}};
    if (needs.reads_thread_y) blocks = {{16, 16, 1}, {32, 8, 1}, {32, 32, 1}};
    const auto bound = static_cast<std::uint32_t>(needs.bounds.max_threads);
    if (bound == 0) return blocks;

    std::erase_if(blocks, [bound](const Dimensions& block) { return volume(block) > bound; });
    // A kernel is most often launched with all the threads that it allows.
    std::ranges::stable_partition(blocks, [bound](const Dimensions& block) { return volume(block) == bound; });
    if (!blocks.empty()) return blocks;
    if (needs.reads_thread_y && bound % 16 == 0) return {{16, bound / 16, 1}};
    return {{bound, 1, 1}};
}

/// Gives each unnamed integer a name that the guess takes for a size. It would otherwise get the value 1, which could
/// leave nearly every thread idle.
void name_integers_as_sizes(std::vector<Declaration>& parameters) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].name.empty() && is_whole_number(parameters[i]))
            parameters[i].name = fmt::format("size_of_argument_{}", i + 1);
    }
}

/// A guess gives 1 to each integer that is not named like a size, which is safe on a GPU. If the kernel uses such an
/// integer as a limit, most threads of a trace would be idle, so this raises it. Returns the indices of those that are
/// left at 1.
std::vector<std::size_t> raise_guessed_limits(LaunchSpec& launch, const GuessBasis& basis) {
    std::vector<std::size_t> others;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        const Declaration& declared = basis.signature.parameters[i];
        std::vector<std::string>& values = launch.arguments[i].values;
        if (!is_whole_number(declared) || declared.bytes < 4 || basis.site.arguments.at(i) || values.front() != "1")
            continue;
        if (basis.needs.limiting_parameters.contains(i)) {
            values = {"1024"};
        } else {
            others.push_back(i);
        }
    }
    return others;
}

StatedParts parts_in_source(const SourceLaunch& site, std::span<const Declaration> parameters) {
    StatedParts parts{.block = true,
                      .grid = site.fixed_grid().has_value(),
                      .dynamic_shared = site.fixed_dynamic_shared().has_value()};
    parts.arguments.reserve(parameters.size());
    for (std::size_t i = 0; i < parameters.size(); ++i)
        parts.arguments.push_back(stated_value(site, i, parameters[i]).has_value());
    return parts;
}

}  // namespace

TraceLaunches::TraceLaunches(const Build& build, const PtxProgram& ptx, const SassProgram* sass)
    : build_(build), ptx_(ptx), sass_(sass), dynamic_symbols_(dynamic_shared_symbols(build.ptx)) {}

Result<std::vector<LaunchToTrace>> TraceLaunches::of(const Function& kernel, const std::optional<LaunchSpec>& launch,
                                                     const Parameters& parameters, const BlockChoice& choice) const {
    if (!launch || launch->is_guess) return guessed(kernel, choice);
    WB_TRY(stated, project_launch_to_trace(build_, kernel, *launch, parameters, choice));
    return std::vector{std::move(stated)};
}

Result<std::vector<LaunchToTrace>> TraceLaunches::guessed(const Function& kernel, const BlockChoice& choice) const {
    CodeNeeds needs = needs_of(kernel, ptx_, dynamic_symbols_);
    const SassCode* code = sass_ != nullptr ? sass_->code_of(kernel) : nullptr;
    if (code != nullptr && ptx_.code_named(kernel.name) == nullptr) {
        needs.reads_thread_y = reads_special(*code, "SR_TID.Y");
        needs.is_two_dimensional = needs.reads_thread_y || reads_special(*code, "SR_CTAID.Y");
    }
    SourceLaunch site = launch_in_source(build_, kernel);
    Signature signature{.parameters = parameters_in_source(build_, kernel)};
    LaunchToTrace common{.launch = {},
                         .stated = {.arguments = std::vector<bool>(signature.parameters.size())},
                         .argument_names = names_of_parameters(signature.parameters)};
    name_integers_as_sizes(signature.parameters);

    std::optional<Dimensions> block = chosen_block(choice);
    if (site.block && (!block || *block == *site.block)) {
        common.origin = LaunchOrigin::source;
        common.site_line = site.file == build_.snapshot.path.native() ? site.line : 0;
        common.stated = parts_in_source(site, signature.parameters);
    } else if (block) {
        // The site's grid and shared memory were meant for another block.
        site = {.arguments = site.arguments};
    }
    if (block) common.origin = LaunchOrigin::project;
    if (!block) block = site.block ? site.block : needs.required_block;
    common.stated.block = block.has_value();

    const GuessBasis basis{build_, kernel, signature, needs, site};
    LaunchDraft draft = guess_shape_and_arguments(basis, {});
    const std::vector<std::size_t> unknown_integers = raise_guessed_limits(draft.launch, basis);
    if (choice.dynamic_shared_bytes) {
        draft.launch.dynamic_shared = std::to_string(*choice.dynamic_shared_bytes);
        common.stated.dynamic_shared = true;
    }
    Parameters sizes{{std::string(sm_count_name), usual_sm_count}};
    for (const auto& [name, value] : draft.parameters) sizes.emplace(name, parse_number<std::int64_t>(value).value());

    const std::vector<Dimensions> blocks = block ? std::vector{*block} : usual_blocks(needs);
    std::vector<LaunchToTrace> launches(blocks.size(), common);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        draft.launch.block = side_expressions(blocks[i]);
        WB_TRY(launch, resolve_launch(draft.launch, sizes, kernel));
        launches[i].launch = std::move(launch);
    }
    if (unknown_integers.empty()) return launches;

    // An unknown integer may be a stride or an offset. One more launch keeps findings from depending on its being 1.
    draft.launch.block = side_expressions(blocks.front());
    for (const std::size_t i : unknown_integers) draft.launch.arguments[i].values = {"32"};
    if (auto launch = resolve_launch(draft.launch, sizes, kernel)) {
        launches.push_back(common);
        launches.back().launch = std::move(*launch);
    }
    return launches;
}

}  // namespace warpbench
