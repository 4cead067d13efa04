#include "launch/resolve_launch.hpp"

#include "capture/capture_file.hpp"
#include "launch/arguments.hpp"
#include "launch/captured_launch.hpp"
#include "launch/expression.hpp"
#include "launch/template_launch.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>

namespace warpbench {
namespace {

constexpr std::int64_t max_u32 = std::numeric_limits<std::uint32_t>::max();

Result<Dimensions> resolve_dimensions(const std::vector<std::string>& expressions, const Parameters& names) {
    Dimensions dimensions{1, 1, 1};
    if (expressions.empty() || expressions.size() > dimensions.size())
        return fail(ErrorKind::bad_input, "it must have one to three dimensions");
    for (std::size_t i = 0; i < expressions.size(); ++i) {
        WB_TRY(value, integer_between(1, max_u32, expressions[i], names));
        dimensions[i] = static_cast<std::uint32_t>(value);
    }
    return dimensions;
}

Result<std::optional<double>> resolve_amount(const std::optional<std::string>& expression, const Parameters& names) {
    if (!expression) return std::nullopt;
    WB_TRY(value, evaluate(*expression, names));
    if (to_double(value) <= 0) return fail(ErrorKind::bad_input, "{} must be greater than 0", to_text(value));
    return to_double(value);
}

/// Works out the block and the dynamic shared memory. Also adds block_size, block_x, block_y and block_z to `names`,
/// unless the user has parameters with those names.
Result<Launch> resolve_shape(const LaunchSpec& spec, Parameters& names) {
    WB_TRY(block, about("block", resolve_dimensions(spec.block, names)));
    const double threads = static_cast<double>(block[0]) * block[1] * block[2];
    if (threads > max_u32 / 4.0) return fail(ErrorKind::bad_input, "a block cannot have {:.0f} threads", threads);
    names.emplace(block_size_name, static_cast<std::int64_t>(threads));
    for (std::size_t i = 0; i < block.size(); ++i) names.emplace(block_axis_names[i], std::int64_t{block[i]});
    WB_TRY(shared, about("dynamic_shared", integer_between(0, max_u32 / 2, spec.dynamic_shared, names)));
    return Launch{.kernel = {}, .block = block, .dynamic_shared_bytes = static_cast<std::uint32_t>(shared)};
}

Result<const Variable*> find_variable(std::span<const Variable> variables, const std::string& name) {
    std::vector<const Variable*> found;
    std::vector<std::string> names;
    for (const Variable& variable : variables) {
        if (variable.name == name || variable.symbol == name) return &variable;
        if (variable.name.ends_with("::" + name)) found.push_back(&variable);
        names.push_back(variable.name);
    }
    if (found.size() == 1) return found.front();
    return fail(ErrorKind::bad_input, "the program has {} __constant__ or __device__ variable of that name{}{}",
                found.empty() ? "no" : "more than one", names.empty() ? "" : "; it has: ", join(names, ", "));
}

Result<> add_symbols(const LaunchSpec& spec, std::span<const Variable> variables, ArgumentResolver& resolver) {
    std::vector<const Variable*> set;
    for (const ArgumentSpec& symbol : spec.symbols) {
        const auto subject = fmt::format("symbol '{}'", symbol.name);
        WB_TRY(variable, about(subject, find_variable(variables, symbol.name)));
        if (std::ranges::count(set, variable) > 0) return fail(ErrorKind::bad_input, "{} is set twice", subject);
        WB_CHECK(about(subject, resolver.add_symbol(symbol, *variable)));
        set.push_back(variable);
    }
    return {};
}

/// Adds a buffer for each `__device__` variable that the launch does not fill. The kernel may change such a variable,
/// and the runner must then restore it between samples.
void watch_other_variables(std::span<const Variable> variables, Launch& launch) {
    for (const Variable& variable : variables) {
        if (variable.is_constant || variable.bytes == 0) continue;
        const auto filled = std::ranges::find(launch.buffers, variable.symbol, &Buffer::symbol);
        if (filled != launch.buffers.end() && filled->bytes() == variable.bytes) continue;
        launch.buffers.push_back(
            {.name = variable.name, .type = ScalarType::u8, .count = variable.bytes, .symbol = variable.symbol});
    }
}

Result<> add_written_parts(Launch& launch, const LaunchSpec& spec, const Parameters& names, const Function& kernel,
                           std::span<const Variable> variables) {
    ArgumentResolver resolver(launch, names, spec.folder);
    for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
        const ArgumentSpec& argument = spec.arguments[i];
        std::string subject = fmt::format("argument {}", i + 1);
        if (!argument.name.empty()) subject += fmt::format(" ({})", argument.name);
        WB_CHECK(about(subject, resolver.add_argument(argument, kernel.parameter_bytes[i])));
    }
    return add_symbols(spec, variables, resolver);
}

Result<std::optional<Capture>> capture_of(const LaunchSpec& spec) {
    if (spec.capture.empty()) return std::nullopt;
    WB_TRY(reader, CaptureReader::open(spec.capture_path()));
    return reader.capture();
}

Result<Launch> resolve_whole_launch(const LaunchSpec& written, const Parameters& parameters, const Function& kernel,
                                    std::span<const Variable> variables) {
    WB_TRY(capture, capture_of(written));
    WB_TRY(spec, capture ? with_captured_shape(written, *capture) : with_template_types(written, kernel));
    Parameters names = with_template_numbers(parameters, kernel.template_arguments);
    if (!capture && spec.arguments.size() != kernel.parameter_bytes.size()) {
        return fail(ErrorKind::bad_input, "it has {}, but {} takes {}", count_of(spec.arguments.size(), "argument"),
                    kernel.display_name, kernel.parameter_bytes.size());
    }
    WB_TRY(launch, resolve_shape(spec, names));
    WB_TRY(grid, about("grid", resolve_dimensions(spec.grid, names)));
    WB_TRY(seed, about("seed", integer_between(0, std::numeric_limits<std::int64_t>::max(), spec.seed, names)));
    WB_TRY(bytes, about("bytes", resolve_amount(spec.bytes, names)));
    WB_TRY(flops, about("flops", resolve_amount(spec.flops, names)));
    if (!spec.cluster.empty()) {
        WB_TRY(cluster, about("cluster", resolve_dimensions(spec.cluster, names)));
        launch.cluster = cluster;
    }
    launch.kernel = kernel.name;
    launch.grid = grid;
    launch.cooperative = spec.cooperative;
    launch.seed = static_cast<std::uint64_t>(seed);
    launch.bytes = bytes;
    launch.flops = flops;
    launch.tolerance = spec.tolerance;

    if (capture) {
        WB_CHECK(add_captured_parts(launch, spec, std::move(*capture), kernel, variables));
    } else {
        WB_CHECK(add_written_parts(launch, spec, names, kernel, variables));
    }
    watch_other_variables(variables, launch);
    return std::move(launch);
}

bool holds_the_same(const Buffer& a, const Buffer& b) {
    const auto contents = [](const Buffer& buffer) {
        return std::tuple(buffer.type, buffer.count, buffer.fill == Fill::none ? Fill::zeros : buffer.fill, buffer.low,
                          buffer.high, buffer.file, buffer.symbol.empty(), buffer.captured);
    };
    return contents(a) == contents(b);
}

std::vector<Buffer*> buffers_of(Launch& launch) {
    std::vector<Buffer*> buffers;
    buffers.reserve(launch.buffers.size());
    for (Buffer& buffer : launch.buffers) buffers.push_back(&buffer);
    return buffers;
}

/// Makes B's buffer a copy of A's, and gives both any check that either had. B's buffer keeps its own symbol, because a
/// mangled name may differ between two builds.
void make_equal(Buffer& in_a, Buffer& in_b) {
    in_a.output = in_a.output || in_b.output;
    if (!in_a.expected) in_a.expected = in_b.expected;
    const std::string symbol = in_b.symbol;
    in_b = in_a;
    in_b.symbol = symbol;
}

enum class BufferPairing : std::uint8_t { by_name, by_order };

/// Makes the buffers that correspond equal, and takes them off both lists. Variables are never paired by order.
void pair_buffers(std::vector<Buffer*>& alone_in_a, std::vector<Buffer*>& alone_in_b, BufferPairing pairing) {
    std::vector<Buffer*> unpaired;
    for (Buffer* in_a : alone_in_a) {
        const auto partner = std::ranges::find_if(alone_in_b, [&](const Buffer* in_b) {
            if (!holds_the_same(*in_a, *in_b)) return false;
            return pairing == BufferPairing::by_name ? in_a->name == in_b->name : in_a->symbol.empty();
        });
        if (partner == alone_in_b.end()) {
            unpaired.push_back(in_a);
            continue;
        }
        make_equal(*in_a, **partner);
        alone_in_b.erase(partner);
    }
    alone_in_a = std::move(unpaired);
}

}  // namespace

Result<Launch> resolve_launch(const LaunchSpec& spec, const Parameters& names, const Function& kernel,
                              std::span<const Variable> variables) {
    return about(fmt::format("launch '{}'", spec.name), resolve_whole_launch(spec, names, kernel, variables));
}

Result<LaunchBlock> resolve_block(const LaunchSpec& spec, const Parameters& names, const Function& kernel) {
    Parameters more = with_template_numbers(names, kernel.template_arguments);
    const auto subject = fmt::format("launch '{}'", spec.name);
    WB_TRY(capture, about(subject, capture_of(spec)));
    WB_TRY(shape, about(subject, resolve_shape(capture ? with_captured_shape(spec, *capture) : spec, more)));
    return LaunchBlock{static_cast<int>(volume(shape.block)), shape.dynamic_shared_bytes};
}

Result<> share_buffers(Launch& a, Launch& b) {
    std::vector<Buffer*> alone_in_a = buffers_of(a);
    std::vector<Buffer*> alone_in_b = buffers_of(b);
    pair_buffers(alone_in_a, alone_in_b, BufferPairing::by_name);
    pair_buffers(alone_in_a, alone_in_b, BufferPairing::by_order);
    const bool has_marked_outputs = std::ranges::any_of(a.buffers, &Buffer::output);
    for (const Buffer* buffer : alone_in_a) {
        const bool is_result = has_marked_outputs ? buffer->output : buffer->symbol.empty();
        if (!is_result) continue;
        return fail(ErrorKind::bad_input,
                    "the results cannot be compared: B's launch has no buffer like A's {}, with {} {} values and the "
                    "same fill{}",
                    buffer->name, buffer->count, to_string(buffer->type),
                    has_marked_outputs ? "" : ". Mark the outputs with `output = true`");
    }
    // Outputs are later compared by name, so a buffer that only B has must not have the name of one of A's.
    for (Buffer* buffer : alone_in_b) {
        if (std::ranges::count(a.buffers, buffer->name, &Buffer::name) > 0) buffer->name += " of B";
    }
    if (!b.tolerance) b.tolerance = a.tolerance;
    return {};
}

}  // namespace warpbench
