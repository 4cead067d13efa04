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
WB_WIRE_FIELDS(CapturedPlace, capture_id, index, address)
WB_WIRE_FIELDS(CaptureFile, id, path, stamp, doubt)
WB_WIRE_FIELDS(Buffer, name, type, count, fill, low, high, seed, position, file, output, expected, symbol, captured)
WB_WIRE_FIELDS(Value::Pointer, offset, buffer, addend)
WB_WIRE_FIELDS(Value, bytes, pointers)
WB_WIRE_FIELDS(Assignment, symbol, value)
WB_WIRE_FIELDS(Tolerance, absolute, relative, ulps)
WB_WIRE_FIELDS(Launch, kernel, grid, block, dynamic_shared_bytes, cluster, cooperative, buffers, arguments, assignments,
               seed, bytes, flops, tolerance, capture)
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
WB_WIRE_FIELDS(ProfileBatch, requests)
WB_WIRE_FIELDS(ProfileBatchReply, replies)
WB_WIRE_FIELDS(LaunchRequest, run)

WB_WIRE_FIELDS(LaunchShape, grid, block, dynamic_shared_bytes)
WB_WIRE_FIELDS(CaptureBlock, offset, stored_bytes, bytes)
WB_WIRE_FIELDS(CapturedBuffer, address, bytes, symbol, is_as_loaded, name, type, before, after)
WB_WIRE_FIELDS(CapturedConstant, symbol, bytes)
WB_WIRE_FIELDS(Capture, id, kernel, cubin, shape, cluster, cooperative, arguments, constants, buffers,
               program_has_textures, command, folder, executable, skipped, gpu, date, replay, difference, tolerance,
               notes, kept_at)
WB_WIRE_FIELDS(UserProgram, command, folder, input_file)
WB_WIRE_FIELDS(LaunchTimes, launches, graph_launches, total_us, median_us)
WB_WIRE_FIELDS(SurveyedShape, shape, times)
WB_WIRE_FIELDS(SurveyedKernel, name, registers, is_swapped, times, shapes)
WB_WIRE_FIELDS(ProgramRun, gpu, kernels, exit_code, signal, was_stopped, seconds, processes, notes)
WB_WIRE_FIELDS(CaptureWish, id, kernel, registers, grid, block, skip, most_bytes, timeout_s, ends_program, path)
WB_WIRE_FIELDS(Reshaping, from, to, arguments)
WB_WIRE_FIELDS(SwapWish, kernel, replacement, cubin, variables, original_code, required_block, reshaping)
WB_WIRE_FIELDS(ProgramRequest, program, gpu, most_seconds, capture, swap, toolkit_folder, cupti)
WB_WIRE_FIELDS(ProgramOutput, text, is_error)
WB_WIRE_FIELDS(ProgramReply, run, error, passed_over, fitting_launches, capture, cubin)
WB_WIRE_FIELDS(LaunchKind, kernel, registers, is_swapped, shape, is_in_graph)
WB_WIRE_FIELDS(TimedLaunches, kind, nanoseconds)
WB_WIRE_FIELDS(LibraryReport, has_started, has_ended, has_captured, times, untimed_launches, fitting_launches,
               passed_over, error)
WB_WIRE_FIELDS(FindCapture, file)
WB_WIRE_FIELDS(WriteCapture, id, offset, bytes, is_last)
WB_WIRE_FIELDS(RemoveCapture, id)
WB_WIRE_FIELDS(CaptureSize, bytes)
WB_WIRE_FIELDS(ReadCapture, id, offset)
WB_WIRE_FIELDS(CapturePiece, bytes)

namespace {

constexpr std::string_view magic = "WARP";
constexpr std::size_t length_bytes = 8;
constexpr std::size_t header_bytes = magic.size() + length_bytes;
constexpr std::uint64_t max_message_bytes = 16 * gibibyte;

/// Removes one item from the front of `cbor`, and returns whether it is safe to give to the library. The library
/// recurses without limit into lists, maps, tags and strings of no stated length, so a few kilobytes of those would
/// overflow the stack. `encode` writes no tags, states every length and nests little, so anything else is refused.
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
    const std::uint64_t items = major == map ? 2 * count : count;
    for (std::uint64_t i = 0; i < items; ++i) {
        if (!skip_item(cbor, depth + 1)) return false;
    }
    return true;
}

template <class T>
Result<T> decode(std::string_view cbor) {
    std::string_view rest = cbor;
    if (!skip_item(rest, 0)) return fail(ErrorKind::tool_failure, "it is not CBOR as Warpbench writes it");
    try {
        return WireValue::from_cbor(cbor).get<T>();
    } catch (const std::exception& error) {
        return fail(ErrorKind::tool_failure, "{}", printable(error.what()));
    }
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
    if (length > max_message_bytes)
        return fail(ErrorKind::tool_failure, "a message claims to have {} bytes, and the limit is {} GiB", length,
                    max_message_bytes / gibibyte);
    if (stream.size() - header_bytes < length) return std::nullopt;
    WB_TRY(message,
           about("a message is damaged", decode<Message>(std::string_view(stream).substr(header_bytes, length))));
    stream.erase(0, header_bytes + length);
    return std::move(message);
}

std::string encode_description(const Capture& capture) {
    std::string cbor;
    WireValue::to_cbor(WireValue(capture), cbor);
    return cbor;
}

Result<Capture> decode_description(std::string_view cbor) {
    return decode<Capture>(cbor);
}

}  // namespace warpbench
