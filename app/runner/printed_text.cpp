#include "printed_text.hpp"

#include "support/encoding.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>

namespace warpbench {
namespace {

constexpr off_t most_bytes = 16384;

void point_output_at(const Descriptor& target) {
    std::fflush(stdout);
    ::dup2(target.get(), STDOUT_FILENO);
    ::dup2(target.get(), STDERR_FILENO);
}

}  // namespace

PrintedText::PrintedText() : file_(::memfd_create("printed", MFD_CLOEXEC)), errors_(::dup(STDERR_FILENO)) {
    point_output_at(file_);
}

PrintedText::~PrintedText() {
    point_output_at(errors_);
}

std::string PrintedText::take() const {
    std::fflush(stdout);
    const off_t size = ::lseek(file_.get(), 0, SEEK_CUR);
    if (size <= 0) return {};
    std::string text(static_cast<std::size_t>(std::min(size, most_bytes)), '\0');
    const ssize_t got = ::pread(file_.get(), text.data(), text.size(), 0);
    text.resize(got > 0 ? static_cast<std::size_t>(got) : 0);
    ::lseek(file_.get(), 0, SEEK_SET);
    if (size <= most_bytes) return printable(text);
    return printable(text) + fmt::format("\n[and {} more bytes]\n", size - most_bytes);
}

}  // namespace warpbench
