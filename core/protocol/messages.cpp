#include "protocol/messages.hpp"

#include "protocol/wire_value.hpp"
#include "support/files.hpp"

namespace warpbench {

WB_WIRE_FIELDS(Hello, protocol)
WB_WIRE_FIELDS(Error, kind, message)
WB_WIRE_FIELDS(Target, number, suffix)
WB_WIRE_FIELDS(Gpu, name, driver, driver_cuda, target, sm_count, memory_bytes, l2_bytes, index)
WB_WIRE_FIELDS(GpuList, gpus)
WB_WIRE_FIELDS(DataFile, path, stamp)
WB_WIRE_FIELDS(Buffer, name, type, count, fill, low, high, seed, position, file, output, expected, symbol)
WB_WIRE_FIELDS(Value::Pointer, offset, buffer)
WB_WIRE_FIELDS(Value, bytes, pointers)
WB_WIRE_FIELDS(Assignment, symbol, value)
WB_WIRE_FIELDS(Tolerance, absolute, relative, ulps)
WB_WIRE_FIELDS(Launch, kernel, grid, block, dynamic_shared_bytes, cluster, cooperative, buffers, arguments, assignments,
               seed, bytes, flops, tolerance)
WB_WIRE_FIELDS(RunnableKernel, cubin, ptx, target, launch)
WB_WIRE_FIELDS(MeasureRequest, sides, caches, gpu, samples, timeout_s, read_back, files)
WB_WIRE_FIELDS(BufferDifference::Mismatch, index, got, wanted)
WB_WIRE_FIELDS(BufferDifference, buffer, type, elements, tolerance, bad, first_bad, worst_absolute, worst_relative,
               worst_ulps, shared_non_finite)
WB_WIRE_FIELDS(Unwritten, buffer, elements, count, first)
WB_WIRE_FIELDS(Overrun, buffer, elements, count, first)
WB_WIRE_FIELDS(OutputCheck, expected, unwritten, overruns, restored, digest)
WB_WIRE_FIELDS(SavedBuffer, name, type, bytes)
WB_WIRE_FIELDS(SideReply, loaded_as, registers, printed, outputs, saved)
WB_WIRE_FIELDS(Clocks, lowest_mhz, highest_mhz, throttled_by)
WB_WIRE_FIELDS(Series, cache, samples_us, clocks)
WB_WIRE_FIELDS(MeasureReply, gpu, resolution_us, copy_gigabytes_per_second, sides, b_against_a, series, is_final)
WB_WIRE_FIELDS(ProfileRequest, run, expected_us, toolkit_folder)
WB_WIRE_FIELDS(Stage, text)
WB_WIRE_FIELDS(ProfileReply, profiler, report, raw_page, source_page)
WB_WIRE_FIELDS(LaunchRequest, run)

namespace {

constexpr std::string_view magic = "WARP";
constexpr std::size_t length_bytes = 8;
constexpr std::size_t header_bytes = magic.size() + length_bytes;
constexpr std::uint64_t max_message_bytes = 16 * gibibyte;

/// Removes one item from the front of `cbor`, and returns whether it is safe to give to the library. The library
/// recurses without limit into lists, maps, tags and strings of no stated length, so a few kilobytes of those would
/// overflow the stack. `encode` nests little, and writes only lists and maps.
bool skip_item(std::string_view& cbor, int depth) {
    constexpr int max_depth = 32;
    enum Major : std::uint8_t { bytes = 2, text, list, map, tag };
    if (cbor.empty() || depth > max_depth) return false;
    const unsigned major = static_cast<unsigned char>(cbor.front()) >> 5U;
    const unsigned minor = static_cast<unsigned char>(cbor.front()) & 31U;
    // A minor number below 24 is the count itself. From 24 on, it says how many bytes the count takes.
    const std::size_t width = minor < 24 ? 0 : 1U << (minor - 24);
    if (major == tag || width > 8 || width >= cbor.size()) return false;
    std::uint64_t count = width == 0 ? minor : 0;
    for (const char byte : cbor.substr(1, width)) count = count << 8U | static_cast<unsigned char>(byte);
    cbor.remove_prefix(1 + width);
    if (major < bytes || major > map) return true;
    if (count > cbor.size()) return false;
    if (major <= text) {
        cbor.remove_prefix(count);
        return true;
    }
    for (auto items = major == map ? 2 * count : count; items > 0; --items) {
        if (!skip_item(cbor, depth + 1)) return false;
    }
    return true;
}

}  // namespace

std::string file_key(const DataFile& file, ScalarType type) {
    return fmt::format("{} {} {}", to_string(type), file.stamp, file.path);
}

std::string encode(const Message& message) {
    std::string frame(magic);
    frame.resize(header_bytes);
    WireValue::to_cbor(WireValue(message), frame);
    const std::uint64_t length = frame.size() - header_bytes;
    for (std::size_t i = 0; i < length_bytes; ++i) frame[magic.size() + i] = static_cast<char>(length >> (8 * i));
    return frame;
}

Result<std::optional<Message>> take_message(std::string& stream) {
    stream.erase(0, stream.find_first_not_of('\n'));
    if (!magic.starts_with(std::string_view(stream).substr(0, magic.size()))) {
        return fail(ErrorKind::tool_failure, "expected a message but got: {}", printable(stream.substr(0, 200)));
    }
    if (stream.size() < header_bytes) return std::nullopt;
    std::uint64_t length = 0;
    for (std::size_t i = 0; i < length_bytes; ++i) {
        length |= std::uint64_t{static_cast<unsigned char>(stream[magic.size() + i])} << (8 * i);
    }
    if (length > max_message_bytes) return fail(ErrorKind::tool_failure, "a message claims to have {} bytes", length);
    if (stream.size() - header_bytes < length) return std::nullopt;
    try {
        const auto cbor = std::string_view(stream).substr(header_bytes, length);
        if (auto rest = cbor; !skip_item(rest, 0))
            return fail(ErrorKind::tool_failure, "a message is damaged: it is not CBOR as Warpbench writes it");
        const auto json = WireValue::from_cbor(cbor);
        stream.erase(0, header_bytes + length);
        return json.get<Message>();
    } catch (const std::exception& error) {
        return fail(ErrorKind::tool_failure, "a message is damaged: {}", printable(error.what()));
    }
}

}  // namespace warpbench
