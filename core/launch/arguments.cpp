#include "launch/arguments.hpp"

#include "launch/data_file.hpp"
#include "launch/expression.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace warpbench {
namespace {

constexpr std::int64_t max_i64 = std::numeric_limits<std::int64_t>::max();
constexpr std::uint64_t pointer_bytes = 8;
/// This is ample, since CUDA limits parameters to 32 KiB and constants to 64 KiB. A larger variable must be an `array`.
constexpr std::int64_t max_value_bytes = 1 << 20;

/// Works out an expression that must fit `type`. `beyond` is 1 for the upper end of a range, which is not part of the
/// range and so may lie one past the type's highest value.
Result<Number> number_for(ScalarType type, std::string_view expression, const Parameters& names, int beyond = 0) {
    const auto text = trim(expression);
    if (type == ScalarType::boolean && (text == "true" || text == "false")) return std::int64_t{text == "true" ? 1 : 0};
    return visit_scalar_type(type, [&]<class T>(T) -> Result<Number> {
        if constexpr (std::is_integral_v<T>) {
            const std::uint64_t most = type == ScalarType::boolean ? 1 : std::numeric_limits<T>::max();
            const auto high = most < max_i64 ? static_cast<std::int64_t>(most) + beyond : max_i64;
            return integer_between(std::numeric_limits<T>::min(), high, text, names);
        } else {
            WB_TRY(number, evaluate(text, names));
            if (std::isinf(static_cast<double>(static_cast<T>(to_double(number)))))
                return fail(ErrorKind::bad_input, "{} is too large for its type", to_text(number));
            return to_double(number);
        }
    });
}

/// Works like `number_for`, but also accepts the literals that no expression can give: inf, -inf, nan, and a u64 of
/// 2^63 or more.
Result<Number> value_for(ScalarType type, std::string_view expression, const Parameters& names) {
    auto digits = trim(expression);
    if (is_floating(type) && (digits == "inf" || digits == "-inf" || digits == "nan"))
        return parse_number<double>(digits).value();
    if (type == ScalarType::u64) {
        const int base = consume(digits, "0x") ? 16 : 10;
        const auto literal = parse_number<std::uint64_t>(digits, base);
        if (literal && *literal > std::uint64_t{max_i64}) return static_cast<std::int64_t>(*literal);
    }
    return number_for(type, expression, names);
}

std::string describe_argument(const ArgumentSpec& spec, std::uint64_t bytes) {
    if (spec.kind == ArgumentSpec::Kind::buffer) return "a buffer's pointer";
    if (spec.kind == ArgumentSpec::Kind::structure) return "the struct";
    if (bytes == spec.type.bytes()) return spec.type.name();
    return fmt::format("{}[{}]", spec.type.name(), bytes / spec.type.bytes());
}

Result<> check_size(const ArgumentSpec& spec, const Value& value, std::uint64_t wanted, std::string_view owner) {
    if (value.bytes.size() == wanted) return {};
    return fail(ErrorKind::bad_input, "{} takes {}, but {} takes {}", describe_argument(spec, value.bytes.size()),
                count_of(value.bytes.size(), "byte"), owner, wanted);
}

/// Returns the range of a random fill that states none.
std::vector<std::string> default_range(ScalarType type) {
    if (is_floating(type)) return {"-1", "1"};
    if (type == ScalarType::boolean) return {"0", "2"};
    return {"0", "100"};
}

std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
    return (value + step - 1) / step * step;
}

}  // namespace

/// Begins the next argument or symbol. Its random values depend only on its place in the list, so that they stay the
/// same when another argument changes.
void ArgumentResolver::start_next() {
    position_ = started_;
    ++started_;
}

Result<> ArgumentResolver::add_argument(const ArgumentSpec& spec, std::uint64_t parameter_bytes) {
    start_next();
    WB_TRY(part, lay_out(spec, spec.name.empty() ? fmt::format("argument {}", started_) : spec.name));
    WB_CHECK(check_size(spec, part.value, parameter_bytes, "the kernel's parameter"));
    launch_.arguments.push_back(std::move(part.value));
    return {};
}

Result<> ArgumentResolver::add_symbol(const ArgumentSpec& spec, const Variable& variable) {
    start_next();
    if (spec.kind == ArgumentSpec::Kind::array) {
        WB_TRY(buffer, describe_memory(spec, spec.name, variable.bytes / size_of(spec.type.scalar)));
        buffer.symbol = variable.symbol;
        launch_.buffers.push_back(std::move(buffer));
        return {};
    }
    WB_TRY(part, lay_out(spec, spec.name));
    WB_CHECK(check_size(spec, part.value, variable.bytes, "the variable"));
    launch_.assignments.push_back({variable.symbol, std::move(part.value)});
    return {};
}

Result<ArgumentResolver::Part> ArgumentResolver::lay_out(const ArgumentSpec& spec, const std::string& path) {
    if (spec.kind == ArgumentSpec::Kind::value) return lay_out_values(spec);
    if (spec.kind == ArgumentSpec::Kind::structure) return lay_out_structure(spec, path);
    if (spec.kind == ArgumentSpec::Kind::array)
        return fail(ErrorKind::bad_input, "only a symbol can be an `array`; a pointer takes a `buffer`");
    WB_TRY(buffer, describe_memory(spec, path, std::nullopt));
    launch_.buffers.push_back(std::move(buffer));
    // The runner writes the buffer's address over these zeros.
    Part pointer;
    pointer.value.bytes.assign(pointer_bytes, '\0');
    pointer.value.pointers.push_back({0, launch_.buffers.size() - 1});
    pointer.alignment = pointer_bytes;
    return pointer;
}

Result<ArgumentResolver::Part> ArgumentResolver::lay_out_values(const ArgumentSpec& spec) const {
    const ElementType& type = spec.type;
    if (spec.values.empty() || (spec.values.size() > 1 && spec.values.size() % type.lanes != 0)) {
        return fail(ErrorKind::bad_input, "{} takes {}, not {}", type.name(), count_of(type.lanes, "value"),
                    spec.values.size());
    }
    std::string once;
    for (std::size_t i = 0; i < std::max<std::size_t>(spec.values.size(), type.lanes); ++i) {
        WB_TRY(number, value_for(type.scalar, spec.values[i % spec.values.size()], names_));
        once += bytes_of(type.scalar, number);
    }
    const auto most = max_value_bytes / static_cast<std::int64_t>(once.size());
    WB_TRY(times, about("repeat", integer_between(1, most, spec.repeat.empty() ? "1" : spec.repeat, names_)));
    Part part{{}, type.alignment()};
    for (std::int64_t i = 0; i < times; ++i) part.value.bytes += once;
    return part;
}

Result<ArgumentResolver::Part> ArgumentResolver::lay_out_structure(const ArgumentSpec& spec, const std::string& path) {
    Part whole;
    std::string& bytes = whole.value.bytes;
    // Pads the struct up to the offset that the user states, or else up to where C would put the next field.
    const auto pad = [&](const std::string& stated, std::uint64_t alignment) -> Result<> {
        if (stated.empty()) {
            bytes.resize(round_up(bytes.size(), alignment));
            return {};
        }
        WB_TRY(length, integer_between(static_cast<std::int64_t>(bytes.size()), max_value_bytes, stated, names_));
        bytes.resize(static_cast<std::size_t>(length));
        return {};
    };
    for (std::size_t i = 0; i < spec.fields.size(); ++i) {
        const ArgumentSpec& field = spec.fields[i];
        const std::string name = field.name.empty() ? std::to_string(i + 1) : field.name;
        WB_TRY(part, about("field " + name, lay_out(field, fmt::format("{}.{}", path, name))));
        WB_CHECK(about(fmt::format("field {}: offset", name), pad(field.offset, part.alignment)));
        for (const Value::Pointer& pointer : part.value.pointers)
            whole.value.pointers.push_back({bytes.size() + pointer.offset, pointer.buffer});
        bytes += part.value.bytes;
        if (bytes.size() > max_value_bytes)
            return fail(ErrorKind::bad_input, "a struct cannot have more than {} bytes", max_value_bytes);
        whole.alignment = std::max(whole.alignment, part.alignment);
    }
    WB_CHECK(about("size", pad(spec.size, whole.alignment)));
    return whole;
}

Result<Buffer> ArgumentResolver::describe_memory(const ArgumentSpec& spec, std::string name,
                                                 std::optional<std::uint64_t> room) {
    if (std::ranges::count(launch_.buffers, name, &Buffer::name) > 0)
        return fail(ErrorKind::bad_input, "another buffer is already called '{}'", name);
    const ScalarType type = spec.type.scalar;
    Buffer buffer{.name = std::move(name), .type = type, .count = room.value_or(0), .fill = spec.fill};
    buffer.output = spec.output || !spec.expect.empty();
    WB_CHECK(set_fill(spec, buffer));

    std::optional<std::uint64_t> count;
    if (!spec.count.empty()) {
        WB_TRY(elements, about("count", integer_between(1, max_i64 / 8 / spec.type.lanes, spec.count, names_)));
        count = static_cast<std::uint64_t>(elements) * spec.type.lanes;
    }
    WB_CHECK(attach_data_file(spec.file, type, count, buffer.file));
    WB_CHECK(attach_data_file(spec.expect, type, count, buffer.expected));
    if (room && count.value_or(1) > *room) {
        return fail(ErrorKind::bad_input, "{} {} values do not fit in the variable, which has room for {}",
                    count.value_or(1), to_string(type), *room);
    }
    buffer.count = count.value_or(buffer.count);
    if (buffer.count == 0) return fail(ErrorKind::bad_input, "'count' is missing");
    if (buffer.fill == Fill::random) buffer.seed = launch_.seed;
    buffer.position = position_;
    // The low half of a position numbers the arguments, and the high half numbers the buffers within one struct.
    position_ += std::uint64_t{1} << 32U;
    return buffer;
}

Result<> ArgumentResolver::attach_data_file(const std::string& path, ScalarType type,
                                            std::optional<std::uint64_t>& count, std::optional<DataFile>& file) const {
    if (path.empty()) return {};
    WB_TRY(found, look_at_data_file(absolute_path(folder_ / path), type));
    if (count && *count != found.count) {
        return fail(ErrorKind::bad_input, "{} holds {} {} values, but there should be {}", path, found.count,
                    to_string(type), *count);
    }
    count = found.count;
    file = found.file;
    return {};
}

Result<> ArgumentResolver::set_fill(const ArgumentSpec& spec, Buffer& buffer) const {
    if (spec.fill == Fill::file && spec.file.empty()) return fail(ErrorKind::bad_input, "'file' is missing");
    if (spec.fill == Fill::constant) {
        WB_TRY(value, about("value", value_for(buffer.type, spec.constant, names_)));
        // The constant is kept as its bits, because buffers are told apart by comparing, and NaN does not equal itself.
        std::int64_t bits = 0;
        std::memcpy(&bits, bytes_of(buffer.type, value).data(), size_of(buffer.type));
        buffer.low = bits;
    }
    if (spec.fill != Fill::random) return {};
    const std::vector<std::string> range = spec.range.empty() ? default_range(buffer.type) : spec.range;
    if (range.size() != 2) return fail(ErrorKind::bad_input, "a range is two numbers, its start and its end");
    WB_TRY(low, about("range", number_for(buffer.type, range[0], names_)));
    WB_TRY(high, about("range", number_for(buffer.type, range[1], names_, /*beyond=*/1)));
    if (low >= high) {
        return fail(ErrorKind::bad_input, "range: the start, {}, must be less than the end, {}", to_text(low),
                    to_text(high));
    }
    buffer.low = low;
    buffer.high = high;
    return {};
}

}  // namespace warpbench
