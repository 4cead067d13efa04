#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace warpbench {

struct GlibcVersion {
    int major = 0;
    int minor = 0;

    /// Reads the version that `text` starts with, such as "2.28" or "2.2.5".
    static std::optional<GlibcVersion> parse(std::string_view text);
    std::string name() const;
    auto operator<=>(const GlibcVersion&) const = default;
};

/// Returns the newest of the symbol versions, such as GLIBC_2.34, that `text` mentions.
std::optional<GlibcVersion> newest_glibc_in(std::string_view text);

/// Returns the oldest glibc on which a program starts, or nothing if its bytes do not ask for one.
std::optional<GlibcVersion> glibc_needed_by(std::string_view program);

}  // namespace warpbench
