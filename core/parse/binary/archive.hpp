#pragma once

#include "parse/binary/byte_range.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

constexpr std::string_view archive_magic = "!<arch>\n";
/// A thin archive holds only the paths of its members.
constexpr std::string_view thin_archive_magic = "!<thin>\n";

struct ArchiveMember {
    std::string path;
    Result<ByteRange> bytes;
};

/// Opens a member of a thin archive, by the path that the archive gives.
using OpenMember = std::function<Result<ByteRange>(const std::string& path)>;

/// Lists a static library's members, without its index. Where the archive is cut short or damaged, the last member has
/// the error. libelf is no help here, since it cannot read a thin archive.
std::vector<ArchiveMember> read_archive(const ByteRange& archive, const OpenMember& open_member);

}  // namespace warpbench
