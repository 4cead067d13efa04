#pragma once

#include "capture/capture_file.hpp"
#include "protocol/program_messages.hpp"

/// The captures that a runner keeps on its machine, by their ids, for a Warpbench that is on another.
namespace warpbench {

/// A capture crosses a connection in pieces of this size.
constexpr std::uint64_t capture_piece_bytes = 8 * mebibyte;

/// Makes the folder if need be, so that only its owner can enter it.
Result<fs::path> kept_captures_folder();
Result<fs::path> kept_capture_path(const std::string& id);

/// Opens the file that has a capture's memory: the one at its path, as on a shared disk, or else the kept one.
Result<CaptureReader> open_captured_memory(const CaptureFile& file);

/// Returns the piece of a file that starts at `offset`, which is empty at its end.
Result<std::string> read_piece(const fs::path& path, std::uint64_t offset);
/// Writes a piece of a file that only its owner can read. The piece at 0 starts the file anew.
Result<> write_piece(const fs::path& path, std::uint64_t offset, std::string_view bytes);

Result<CaptureSize> find_capture(const FindCapture& request);
Result<CaptureSize> write_capture(const WriteCapture& request);
Result<CaptureSize> remove_capture(const RemoveCapture& request);
Result<CapturePiece> read_capture(const ReadCapture& request);

}  // namespace warpbench
