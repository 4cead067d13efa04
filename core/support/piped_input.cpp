#include "support/piped_input.hpp"

#include "support/descriptor.hpp"

#include <fcntl.h>

#include <array>
#include <cerrno>

namespace warpbench {
namespace {

Result<std::string> read_to_the_end(const Descriptor& input, std::uint64_t max_bytes) {
    if (!input) return fail(ErrorKind::bad_input, "{}", errno_text());
    std::string bytes;
    std::array<char, 65536> block{};
    while (bytes.size() <= max_bytes) {
        const ssize_t got = ::read(input.get(), block.data(), block.size());
        if (got == 0) return bytes;
        if (got < 0 && errno != EINTR) return fail(ErrorKind::bad_input, "{}", errno_text());
        if (got > 0) bytes.append(block.data(), static_cast<std::size_t>(got));
    }
    return fail(ErrorKind::bad_input, "it is larger than the limit of {} MiB", max_bytes / mebibyte);
}

}  // namespace

Result<DecodedText> read_file_or_pipe(const fs::path& path, std::uint64_t max_bytes) {
    // Standard input may be a socket, or another user's pipe, and neither can be opened again by its name.
    if (path == "-" || path == "/dev/stdin") {
        const Descriptor input(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
        return about("cannot read the input", read_to_the_end(input, max_bytes).and_then(decode_text));
    }
    std::error_code ignored;
    if (!fs::is_fifo(path, ignored)) return read_text_file(path, max_bytes);
    const Descriptor input(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return about("cannot read " + path.string(), read_to_the_end(input, max_bytes).and_then(decode_text));
}

}  // namespace warpbench
