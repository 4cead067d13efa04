#include "launch/captured_launch.hpp"

#include "capture/capture_file.hpp"
#include "names/names.hpp"
#include "parse/source/plain_types.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the type of the elements that a parameter such as "float4 const*" points to.
std::optional<ScalarType> pointed_to_type(std::string_view parameter) {
    std::string plain = replace_all(replace_all(parameter, " const", ""), " volatile", "");
    if (!plain.ends_with('*')) return std::nullopt;
    plain.pop_back();
    if (plain == "c10::Half") return ScalarType::f16;
    if (plain == "c10::BFloat16") return ScalarType::bf16;
    const auto type = plain_type(plain);
    return type ? std::optional(type->scalar) : std::nullopt;
}

std::string parameters_text(const std::string& symbol) {
    return '(' + join(parameter_types(symbol).value_or(std::vector<std::string>()), ", ") + ')';
}

Result<> check_same_sizes(const Capture& capture, const Function& kernel) {
    const std::vector<std::string>& arguments = capture.arguments;
    if (arguments.size() != kernel.parameter_bytes.size()) {
        return fail(ErrorKind::bad_input,
                    "the signature has changed: the program passed {}, and {} takes {}. Rebuild the program with the "
                    "change, and capture the launch again",
                    count_of(arguments.size(), "argument"), kernel.label, kernel.parameter_bytes.size());
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (arguments[i].size() == kernel.parameter_bytes[i]) continue;
        return fail(ErrorKind::bad_input,
                    "the signature has changed: argument {} had {} bytes in the program, and {} takes {}. Rebuild the "
                    "program with the change, and capture the launch again",
                    i + 1, arguments[i].size(), kernel.label, kernel.parameter_bytes[i]);
    }
    return {};
}

/// Finds the build's counterpart of one of the program's variables. It is null if the edit has removed it.
Result<const Variable*> counterpart_of(const std::string& symbol, std::uint64_t bytes,
                                       std::span<const Variable> variables) {
    auto found = std::ranges::find(variables, symbol, &Variable::symbol);
    // The symbol of a static variable changes from build to build.
    if (found == variables.end()) found = std::ranges::find(variables, source_name(symbol), &Variable::name);
    if (found == variables.end()) return nullptr;
    if (found->bytes == bytes) return &*found;
    return fail(ErrorKind::bad_input, "the variable {} had {} bytes in the program, and has {} now", found->name, bytes,
                found->bytes);
}

/// Adds the capture's buffers to the launch, and returns the index that each one has there. The index is unset for a
/// variable that this build no longer has.
Result<std::vector<std::optional<std::size_t>>> add_captured_buffers(Launch& launch, const Capture& capture,
                                                                     std::span<const Variable> variables) {
    std::vector<std::optional<std::size_t>> indices;
    for (const CapturedBuffer& captured : capture.buffers) {
        Buffer buffer{.name = captured.name,
                      .type = captured.type,
                      .count = captured.bytes / size_of(captured.type),
                      .fill = captured.is_as_loaded ? Fill::none : Fill::file,
                      .output = captured.is_changed(),
                      .captured = CapturedPlace{capture.id, indices.size(), captured.address}};
        if (!captured.symbol.empty()) {
            WB_TRY(variable, counterpart_of(captured.symbol, captured.bytes, variables));
            if (variable == nullptr) {
                indices.emplace_back();
                continue;
            }
            buffer.symbol = variable->symbol;
        }
        indices.emplace_back(launch.buffers.size());
        launch.buffers.push_back(std::move(buffer));
    }
    return indices;
}

}  // namespace

Result<LaunchSpec> launch_of_capture(const fs::path& path) {
    WB_TRY(reader, open_named_capture(path));
    return LaunchSpec{.name = printable(path.stem().string()),
                      .kernel = named_function(reader.capture().kernel).short_name,
                      .dynamic_shared = "",
                      .capture = absolute_path(path)};
}

std::string doubt_about(const Capture& capture) {
    if (capture.replay == Replay::unchecked)
        return "The capture was never replayed, so it may lack something that the kernel needs.";
    if (capture.replay != Replay::differs) return "";
    return "The capture is unreliable: replaying it with the program's own cubin did not give the program's result. " +
           capture.difference;
}

void describe_buffers(Capture& capture) {
    const auto types = parameter_types(capture.kernel).value_or(std::vector<std::string>());
    for (std::size_t i = 0; i < capture.arguments.size(); ++i) {
        for (const Value::Pointer& pointer : capture.value_of(capture.arguments[i]).pointers) {
            CapturedBuffer& buffer = capture.buffers[pointer.buffer];
            if (pointer.addend != 0 || !buffer.name.empty()) continue;
            const bool is_field = capture.arguments[i].size() > sizeof(std::uint64_t);
            buffer.name =
                is_field ? fmt::format("argument {}+{}", i + 1, pointer.offset) : fmt::format("argument {}", i + 1);
            // With a parameter pack, the types in the kernel's name may not line up with the arguments.
            const auto type = types.size() == capture.arguments.size() ? pointed_to_type(types[i]) : std::nullopt;
            if (type && buffer.can_hold(*type)) buffer.type = *type;
        }
    }
    int others = 0;
    for (CapturedBuffer& buffer : capture.buffers) {
        if (!buffer.symbol.empty()) buffer.name = source_name(buffer.symbol);
        if (!buffer.name.empty()) continue;
        ++others;
        buffer.name = fmt::format("memory {}", others);
    }
}

Result<ScalarType> parse_buffer_type(std::string_view name) {
    if (const auto type = ElementType::parse(name)) return type->scalar;
    return fail(ErrorKind::bad_input, "'{}' is not a type; use one of {}", name,
                join(std::span(ElementType::names()).first(scalar_type_names.size()), ", "));
}

Result<> set_buffer_types(Capture& capture, const BufferTypes& types) {
    const auto set = [](CapturedBuffer& buffer, ScalarType type) -> Result<> {
        if (!buffer.can_hold(type))
            return fail(ErrorKind::bad_input,
                        "{} cannot hold {}: its address or its size of {} bytes is not a multiple of that type's size",
                        buffer.name, to_string(type), buffer.bytes);
        buffer.type = type;
        return {};
    };
    for (CapturedBuffer& buffer : capture.buffers) {
        if (buffer.is_changed() && types.contains(all_outputs)) WB_CHECK(set(buffer, types.at(all_outputs)));
    }
    for (const auto& [name, type] : types) {
        if (name == all_outputs) continue;
        const std::string wanted = !name.empty() && is_digit(name.front()) ? "argument " + name : name;
        const auto named = std::ranges::find(capture.buffers, wanted, &CapturedBuffer::name);
        if (named == capture.buffers.end()) {
            std::vector<std::string> names(capture.buffers.size());
            std::ranges::transform(capture.buffers, names.begin(), &CapturedBuffer::name);
            return fail(ErrorKind::bad_input, "the capture has no buffer '{}'; it has {}", wanted,
                        names.empty() ? "none" : first_few_text(names));
        }
        WB_CHECK(set(*named, type));
    }
    return {};
}

LaunchSpec with_captured_shape(LaunchSpec spec, const Capture& capture) {
    if (spec.grid.empty()) spec.grid = side_expressions(capture.shape.grid);
    if (spec.block.empty()) spec.block = side_expressions(capture.shape.block);
    if (spec.dynamic_shared.empty()) spec.dynamic_shared = std::to_string(capture.shape.dynamic_shared_bytes);
    if (spec.cluster.empty() && capture.cluster) spec.cluster = side_expressions(*capture.cluster);
    if (!spec.tolerance) spec.tolerance = capture.tolerance;
    spec.cooperative = spec.cooperative || capture.cooperative;
    return spec;
}

Result<> check_same_signature(const std::string& program_kernel, const Function& kernel) {
    if (have_the_same_parameters(program_kernel, kernel.name)) return {};
    // The parameters of another instance may be spelt with its template's arguments, as Tile<16> is.
    const std::string original = named_function(program_kernel).short_name;
    const bool is_other_instance =
        original != kernel.short_name && before(original, "<") == before(kernel.short_name, "<");
    if (is_other_instance && contains(parameters_text(kernel.name), "<")) return {};
    return fail(ErrorKind::bad_input,
                "the signature has changed: the program's kernel takes {}, and this one takes {}. Rebuild the program "
                "with the change",
                parameters_text(program_kernel), parameters_text(kernel.name));
}

Result<> add_captured_parts(Launch& launch, const LaunchSpec& spec, Capture capture, const Function& kernel,
                            std::span<const Variable> variables) {
    WB_CHECK(check_same_signature(capture.kernel, kernel));
    WB_CHECK(check_same_sizes(capture, kernel));
    WB_CHECK(set_buffer_types(capture, spec.types));
    launch.capture =
        CaptureFile{capture.id, spec.capture_path(), file_stamp(spec.capture_path()), doubt_about(capture)};
    WB_TRY(indices, add_captured_buffers(launch, capture, variables));
    const auto value_of = [&](const std::string& bytes) -> Result<Value> {
        Value value = capture.value_of(bytes);
        for (Value::Pointer& pointer : value.pointers) {
            if (!indices[pointer.buffer])
                return fail(ErrorKind::bad_input,
                            "the program passed a pointer to the variable {}, which this build does not have",
                            capture.buffers[pointer.buffer].name);
            pointer.buffer = *indices[pointer.buffer];
        }
        return value;
    };
    for (const std::string& argument : capture.arguments) {
        WB_TRY(value, value_of(argument));
        launch.arguments.push_back(std::move(value));
    }
    for (const CapturedConstant& constant : capture.constants) {
        WB_TRY(variable, counterpart_of(constant.symbol, constant.bytes.size(), variables));
        if (variable == nullptr) continue;
        WB_TRY(value, value_of(constant.bytes));
        launch.assignments.push_back({variable->symbol, std::move(value)});
    }
    return {};
}

}  // namespace warpbench
