#include "parse/binary/archive.hpp"

#include "parse/binary/fatbin.hpp"
#include "support/text.hpp"

#include <ar.h>

#include <climits>

namespace warpbench {
namespace {

std::string_view archive_field(std::span<const char> field) {
    return trim({field.data(), field.size()});
}

class ArchiveReader {
public:
    ArchiveReader(const ByteRange& archive, const OpenMember& open_member)
        : archive_(archive), open_member_(open_member), is_thin_(archive.starts_with(thin_archive_magic)) {}

    std::vector<ArchiveMember> read() {
        while (offset_ < archive_.size()) {
            if (const auto outcome = read_member(); !outcome) {
                const auto rest = members_.empty() ? "every member" : "whatever follows " + last_file_name();
                members_.push_back({rest, fail(outcome.error())});
                break;
            }
        }
        return std::move(members_);
    }

private:
    Result<> read_member() {
        if (members_.size() == max_compiled_modules)
            return fail(ErrorKind::bad_input, "the archive exceeds the limit of {} members", max_compiled_modules);
        WB_TRY(header, archive_.load<ar_hdr>(offset_));
        const auto size = parse_number<std::uint64_t>(archive_field(header.ar_size));
        if (!size || archive_field(header.ar_fmag) != "`") return fail(cut_short_or_damaged());
        offset_ += sizeof header;

        const auto name = archive_field(header.ar_name);
        const bool is_table = name == "/" || name == "/SYM64/" || name == "//" || name == "__.LIBDEP/";
        if (is_thin_ && !is_table) {
            const std::string path = path_of(name);
            members_.push_back({path, open_member_(path)});
            return {};
        }
        const auto bytes = archive_.part(offset_, *size);
        offset_ += *size + (*size % 2);  // Members start at even offsets.
        if (!is_table) {
            members_.push_back({path_of(name), bytes});
            if (!bytes)
                members_.back().bytes =
                    fail(ErrorKind::bad_input, "the archive is cut short there, so any later members are missing");
            return {};
        }
        WB_CHECK(bytes);
        if (name == "//") {
            WB_TRY(names, bytes->read());
            long_names_ = std::move(names);
        }
        return {};
    }

    /// A name that does not fit in the header is given as a slash and its offset in the table of long names.
    std::string path_of(std::string_view name) const {
        if (name.starts_with('/')) {
            const auto offset = parse_number<std::size_t>(before(name.substr(1), " "));
            if (offset && *offset < long_names_.size())
                name = before(std::string_view(long_names_).substr(*offset, PATH_MAX), "\n");
        }
        if (name.ends_with('/')) name.remove_suffix(1);
        return std::string(name);
    }

    std::string last_file_name() const { return fs::path(members_.back().path).filename(); }

    const ByteRange& archive_;
    const OpenMember& open_member_;
    bool is_thin_;
    std::uint64_t offset_ = archive_magic.size();
    std::string long_names_;
    std::vector<ArchiveMember> members_;
};

}  // namespace

std::vector<ArchiveMember> read_archive(const ByteRange& archive, const OpenMember& open_member) {
    return ArchiveReader(archive, open_member).read();
}

}  // namespace warpbench
