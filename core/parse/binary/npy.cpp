#include "parse/binary/npy.hpp"

#include "support/encoding.hpp"
#include "support/text.hpp"

#include <cstring>

namespace warpbench {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// NumPy's type codes, in the order of ScalarType.
constexpr std::array<std::string_view, 13> npy_codes{"i1", "u1", "i2", "u2", "i4", "u4", "i8",
                                                     "u8", "f4", "f8", "f2", "f4", "b1"};

std::string_view code_of(ScalarType type) {
    return npy_codes.at(static_cast<std::size_t>(type));
}

/// Returns 0 for a code that states no size.
std::size_t item_bytes(std::string_view code) {
    return code.empty() ? 0 : parse_number<std::uint16_t>(code.substr(1)).value_or(0);
}

/// NumPy has no FP8 or bfloat16 of its own. An extension's types are saved as void, or as a float of one byte.
bool is_opaque(std::string_view code) {
    return (code.starts_with('V') && item_bytes(code) > 0) || code == "f1";
}

bool is_integer_code(std::string_view code) {
    return code.starts_with('i') || code.starts_with('u');
}

/// Whether a buffer of `type` takes the file's items bit for bit, though they are of another type.
bool holds_raw_bits_of(std::string_view code, ScalarType type) {
    if (item_bytes(code) != size_of(type)) return false;
    if (type == ScalarType::bf16) return is_opaque(code) || is_integer_code(code);
    return is_opaque(code) && is_integer_code(code_of(type));
}

std::string numpy_name(std::string_view code) {
    const std::size_t bytes = item_bytes(code);
    if (code == "b1") return "bool";
    if (is_opaque(code)) return fmt::format("raw {}-byte items", bytes);
    for (const auto& [letter, name] : {std::pair{'i', "int"}, {'u', "uint"}, {'f', "float"}, {'c', "complex"}}) {
        if (bytes > 0 && code.front() == letter) return fmt::format("{}{}", name, 8 * bytes);
    }
    return fmt::format("'{}' items", printable(code));
}

/// Says that the file has the wrong type, and how to save it instead. NumPy's `astype` destroys bit patterns and drops
/// the fractions of floats, so it is advised only where converting the values is safe.
std::string mismatch_text(std::string_view code, ScalarType type) {
    const std::string_view wanted = code_of(type);
    const std::string fault = fmt::format("it holds {}, but the buffer is {}", numpy_name(code), to_string(type));
    const std::string view = fmt::format(".view(numpy.{})", numpy_name(wanted));
    if (is_opaque(code)) {
        if (item_bytes(code) == 1) return fault + "; FP8 and other 1-byte items are read as they are into a u8 buffer";
        if (item_bytes(code) == 2)
            return fault + "; bfloat16 is read into a bf16 buffer, and other 2-byte items into u16";
        return fault + "; save it with .view(numpy.uint8), for a u8 buffer";
    }
    const bool is_real = code.starts_with('f') || code.starts_with('c');
    if (!is_real && !is_integer_code(code) && code != "b1") return fault + "; save an array of numbers";
    if (is_real && !wanted.starts_with('f'))
        return fmt::format("{}; give the buffer the array's type, or keep the bits by saving it with {}", fault, view);
    if (code.starts_with('c')) return fault + "; complex64 is read into an f32 buffer, and complex128 into f64";

    std::string convert = fmt::format("{}; save it with .astype(numpy.{})", fault, numpy_name(wanted));
    if (!is_integer_code(code) || type == ScalarType::bf16 || type == ScalarType::boolean) return convert;
    return fmt::format("{} if it holds values, or with {} if it holds their bits", convert, view);
}

struct NpyHeader {
    std::size_t data_offset = 0;
    std::size_t scalar_bytes = 0;
    std::uint64_t count = 0;
    bool big_endian = false;
};

/// What follows a key of the header's dictionary.
std::string_view dictionary_entry(std::string_view dictionary, std::string_view key) {
    return trim(after(after(dictionary, key), ":"));
}

Result<std::uint64_t> count_in(std::string_view shape) {
    const auto damaged = [] { return fail(ErrorKind::bad_input, "its header is damaged: it has no shape"); };
    if (!consume(shape, "(") || !contains(shape, ")")) return damaged();
    std::uint64_t count = 1;
    for (const auto part : split(before(shape, ")"), ',')) {
        if (trim(part).empty()) continue;
        // Python 2 wrote 3L.
        const auto length = parse_number<std::uint64_t>(before(trim(part), "L"));
        if (!length) return damaged();
        if (__builtin_mul_overflow(count, *length, &count) || count >> 56U != 0)
            return fail(ErrorKind::bad_input, "its header is damaged: its shape has 2^56 elements or more");
    }
    return count;
}

Result<NpyHeader> read_npy_header(std::string_view start, std::uint64_t file_bytes, ScalarType type) {
    if (start.starts_with("PK")) {
        return fail(ErrorKind::bad_input, "it is a zip archive, such as .npz or .pt; save one array with numpy.save");
    }
    if (!start.starts_with(npy_magic) || start.size() < 12)
        return fail(ErrorKind::bad_input, "it is not a .npy file; write it with numpy.save");
    const int version = static_cast<unsigned char>(start[npy_magic.size()]);
    if (version < 1 || version > 3)
        return fail(ErrorKind::bad_input, "it has version {} of the .npy format, and only versions 1 to 3 can be read",
                    version);
    const std::size_t length_bytes = version == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, start.data() + 8, length_bytes);
    NpyHeader header{.data_offset = 8 + length_bytes + length};
    if (header.data_offset > npy_header_room)
        return fail(ErrorKind::bad_input, "its header is longer than the limit of {} KiB", npy_header_room / 1024);
    if (header.data_offset > start.size()) return fail(ErrorKind::bad_input, "its header is cut short");
    const auto dictionary = start.substr(8 + length_bytes, length);

    auto description = dictionary_entry(dictionary, "descr");
    if (!consume(description, "'") && !consume(description, "\""))
        return fail(ErrorKind::bad_input,
                    "it holds records, not numbers; save array.view(numpy.uint8) for a u8 buffer");
    header.big_endian = description.starts_with('>');
    consume_while(description, [](char c) { return contains("<>|=", {&c, 1}); });
    const auto code = consume_while(description, is_word_char);
    const bool complex = (code == "c8" && type == ScalarType::f32) || (code == "c16" && type == ScalarType::f64);
    const bool raw = holds_raw_bits_of(code, type);
    if (code != code_of(type) && !complex && !raw) return fail(ErrorKind::bad_input, "{}", mismatch_text(code, type));
    header.scalar_bytes = type == ScalarType::bf16 && !raw ? sizeof(float) : size_of(type);
    WB_TRY(count, count_in(dictionary_entry(dictionary, "shape")));
    header.count = complex ? 2 * count : count;
    if (const auto wanted = header.count * header.scalar_bytes; file_bytes - header.data_offset != wanted) {
        return fail(ErrorKind::bad_input, "its shape needs {} bytes of data, but it has {}", wanted,
                    file_bytes - header.data_offset);
    }
    return header;
}

template <class From, class To>
std::string converted(std::string_view bytes) {
    std::string result(bytes.size() / sizeof(From) * sizeof(To), '\0');
    for (std::size_t i = 0; i < bytes.size() / sizeof(From); ++i) {
        std::array<char, sizeof(From)> from{};
        std::memcpy(from.data(), bytes.data() + (i * sizeof from), sizeof from);
        const auto to = static_cast<To>(static_cast<double>(std::bit_cast<From>(from)));
        std::memcpy(result.data() + (i * sizeof to), &to, sizeof to);
    }
    return result;
}

}  // namespace

Result<std::uint64_t> npy_count(std::string_view start_of_file, std::uint64_t file_bytes, ScalarType type) {
    WB_TRY(header, read_npy_header(start_of_file, file_bytes, type));
    return header.count;
}

bool npy_is_fortran_order(std::string_view start_of_file) {
    return dictionary_entry(before(start_of_file, "}"), "fortran_order").starts_with("True");
}

Result<std::string> npy_elements(std::string file, ScalarType type) {
    WB_TRY(header, read_npy_header(file, file.size(), type));
    file.erase(0, header.data_offset);
    if (header.big_endian) {
        for (std::size_t at = 0; at < file.size(); at += header.scalar_bytes) {
            std::reverse(file.data() + at, file.data() + at + header.scalar_bytes);
        }
    }
    if (header.scalar_bytes != size_of(type)) return converted<float, BFloat16>(file);
    return file;
}

std::string to_npy(ScalarType type, std::string_view elements) {
    auto header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}",
                              size_of(type) == 1 ? '|' : '<', code_of(type), elements.size() / size_of(type));
    // The header is padded so that the data starts at a multiple of 64. Ten bytes precede it, and a line end closes it.
    header.append(63 - ((10 + header.size()) % 64), ' ').push_back('\n');
    std::string file(npy_magic);
    file.append({'\1', '\0', static_cast<char>(header.size()), '\0'}).append(header);
    if (type == ScalarType::bf16) {
        file += converted<BFloat16, float>(elements);
    } else {
        file += elements;
    }
    return file;
}

}  // namespace warpbench
