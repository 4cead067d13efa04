#include "parse/binary/fatbin.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <climits>

namespace warpbench {
namespace {

// NVIDIA does not publish these two layouts. The tests compare what we read with what cuobjdump extracts.

struct FatbinHeader {
    std::array<char, 4> magic;
    std::uint16_t version;
    std::uint16_t header_bytes;
    std::uint64_t entries_bytes;
};

struct FatbinEntryHeader {
    std::uint16_t kind;
    std::uint16_t version;
    std::uint32_t header_bytes;  ///< with the source's path and the options that follow these fields
    std::uint64_t padded_bytes;
    std::uint32_t packed_bytes;  ///< 0 unless it is compressed
    std::uint32_t options_offset;
    std::uint32_t code_version;
    std::uint32_t sm_number;
    std::uint32_t source_offset;
    std::uint32_t source_bytes;  ///< 0 without -lineinfo or -G
    std::uint64_t flags;
    std::uint64_t obfuscation_key;
    std::uint64_t unpacked_bytes;
};

constexpr std::uint64_t fatbin_alignment = 8;
/// A fatbin with every form of code for every target has far fewer entries than this.
constexpr std::size_t most_fatbin_entries = 512;

CompiledPart::Kind kind_of_entry(const FatbinEntryHeader& entry) {
    constexpr std::uint16_t ptx = 1;
    constexpr std::uint16_t cubin = 2;
    constexpr std::uint16_t link_time_code = 8;
    if (entry.kind == ptx) return CompiledPart::Kind::ptx;
    if (entry.kind == cubin) return CompiledPart::Kind::cubin;
    return entry.kind == link_time_code ? CompiledPart::Kind::link_time_code : CompiledPart::Kind::unknown;
}

CompiledPart::Packing packing_of_entry(const FatbinEntryHeader& entry) {
    constexpr std::uint64_t lz4_flag = 0x2000;
    constexpr std::uint64_t zstd_flag = 0x8000;
    if (entry.obfuscation_key != 0) return CompiledPart::Packing::unknown;
    if ((entry.flags & lz4_flag) != 0) return CompiledPart::Packing::lz4;
    if ((entry.flags & zstd_flag) != 0) return CompiledPart::Packing::zstd;
    return entry.packed_bytes == 0 ? CompiledPart::Packing::none : CompiledPart::Packing::unknown;
}

Result<Target> target_of_entry(const FatbinEntryHeader& entry) {
    constexpr std::uint64_t architecture_flag = 0x100000;
    constexpr std::uint64_t family_flag = 0x200000;
    auto target = Target::parse(std::to_string(entry.sm_number));
    if (!target) return fail(cut_short_or_damaged());
    if ((entry.flags & family_flag) != 0) target->suffix = 'f';
    if ((entry.flags & architecture_flag) != 0) target->suffix = 'a';
    return target;
}

Result<std::string> source_of_entry(const FatbinEntryHeader& entry, const ByteRange& header) {
    if (entry.source_bytes == 0 || entry.source_bytes > PATH_MAX) return "";
    WB_TRY(path, header.read(entry.source_offset, entry.source_bytes));
    // A device link lists its inputs here, which may be temporary files, and puts a space after each.
    return path.ends_with(' ') ? std::string(device_link_name) : path;
}

/// Adds the entry at `offset` of `bytes` to the last module. Returns the offset of its end.
Result<std::uint64_t> read_fatbin_entry(const ByteRange& bytes, std::uint64_t offset,
                                        std::vector<PlacedModule>& modules) {
    WB_TRY(entry, bytes.load<FatbinEntryHeader>(offset));
    if (entry.header_bytes < sizeof entry) return fail(cut_short_or_damaged());
    WB_TRY(header, bytes.part(offset, entry.header_bytes));
    WB_TRY(padded, bytes.part(offset + header.size(), entry.padded_bytes));
    WB_TRY(target, target_of_entry(entry));
    WB_TRY(source, source_of_entry(entry, header));
    const bool is_packed = entry.packed_bytes != 0;
    WB_TRY(packed, padded.part(0, is_packed ? entry.packed_bytes : padded.size()));
    const CompiledPart part{target, kind_of_entry(entry), packed, packing_of_entry(entry),
                            is_packed ? entry.unpacked_bytes : packed.size()};

    // A fatbin can have two cubins for one target, from different PTX. The second starts a module of its own.
    if (modules.back().module.part(part.target, part.kind) != nullptr) modules.push_back({modules.back().offset});
    CompiledModule& module = modules.back().module;
    if (module.parts.size() == most_fatbin_entries)
        return fail(ErrorKind::bad_input, "a module has more than the limit of {} cubins and PTX texts",
                    most_fatbin_entries);
    module.parts.push_back(part);
    if (module.source.empty()) module.source = source;
    return offset + header.size() + padded.size();
}

/// Adds the fatbin at `offset` to the last module, and moves `offset` past all of it that is sound.
Result<> read_fatbin(const ByteRange& bytes, std::uint64_t& offset, std::vector<PlacedModule>& modules) {
    WB_TRY(header, bytes.load<FatbinHeader>(offset));
    const bool has_magic = std::ranges::equal(header.magic, fatbin_magic);
    if (!has_magic || header.header_bytes != sizeof header) return fail(cut_short_or_damaged());
    offset += sizeof header;
    // If the fatbin is cut short, the entries before the cut can still be read.
    const bool is_cut = header.entries_bytes > bytes.size() - offset;
    WB_TRY(up_to_its_end, bytes.part(0, is_cut ? bytes.size() : offset + header.entries_bytes));
    while (offset < up_to_its_end.size() && modules.size() <= max_compiled_modules) {
        WB_TRY(end, read_fatbin_entry(up_to_its_end, offset, modules));
        offset = end;
    }
    if (is_cut) return fail(cut_short_or_damaged());
    return {};
}

/// Searches from `offset` on, in steps of the alignment, and returns the first offset whose bytes pass `is_wanted`.
/// Returns the size of `bytes` if there is none.
template <class Predicate>
Result<std::uint64_t> find_aligned(const ByteRange& bytes, std::uint64_t offset, Predicate is_wanted) {
    constexpr std::uint64_t block_bytes = 4096;
    for (; offset < bytes.size(); offset += block_bytes) {
        WB_TRY(block, bytes.read(offset, std::min(block_bytes, bytes.size() - offset)));
        for (std::size_t at = 0; at < block.size(); at += fatbin_alignment) {
            if (is_wanted(std::string_view(block).substr(at, fatbin_alignment))) return offset + at;
        }
    }
    return bytes.size();
}

Result<std::string> unpack_lz4(const std::string& packed, std::uint64_t size) {
    constexpr std::uint64_t best_ratio = 255;
    if (size > packed.size() * best_ratio || std::max(size, packed.size()) > INT_MAX)
        return fail(cut_short_or_damaged());
    std::string bytes(size, '\0');
    const int wanted = static_cast<int>(size);
    if (LZ4_decompress_safe(packed.data(), bytes.data(), static_cast<int>(packed.size()), wanted) != wanted)
        return fail(cut_short_or_damaged());
    return bytes;
}

Result<std::string> unpack_zstd(const std::string& packed, std::uint64_t size) {
    if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != size) return fail(cut_short_or_damaged());
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size)
        return fail(cut_short_or_damaged());
    return bytes;
}

Result<std::string> unpack_bytes(const CompiledPart& part) {
    if (part.unpacked_bytes > max_compiled_bytes)
        return fail(ErrorKind::bad_input, "it is larger than the limit of {} MiB", max_compiled_bytes / mebibyte);
    WB_TRY(packed, part.packed.read());
    switch (part.packing) {
        case CompiledPart::Packing::none:
            return std::move(packed);
        case CompiledPart::Packing::lz4:
            return unpack_lz4(packed, part.unpacked_bytes);
        case CompiledPart::Packing::zstd:
            return unpack_zstd(packed, part.unpacked_bytes);
        case CompiledPart::Packing::unknown:
            break;
    }
    return fail(ErrorKind::bad_input, "it is obfuscated, or compressed in a way that Warpbench does not know");
}

}  // namespace

Error too_many_modules() {
    return {ErrorKind::bad_input, fmt::format("it exceeds the limit of {} modules", max_compiled_modules)};
}

const CompiledPart* CompiledModule::part(Target target, CompiledPart::Kind kind) const {
    for (const CompiledPart& each : parts) {
        if (each.target == target && each.kind == kind) return &each;
    }
    return nullptr;
}

Result<std::vector<PlacedModule>> read_fatbins(const ByteRange& bytes) {
    const auto is_no_padding = [](std::string_view word) { return word.find_first_not_of('\0') != word.npos; };
    const auto starts_fatbin = [](std::string_view word) { return word.starts_with(fatbin_magic); };
    std::vector<PlacedModule> modules;
    std::uint64_t offset = 0;
    while (modules.size() <= max_compiled_modules) {
        WB_TRY(start, find_aligned(bytes, offset, is_no_padding));
        if (start == bytes.size()) return modules;
        offset = start;
        modules.push_back({start});
        if (const auto outcome = read_fatbin(bytes, offset, modules); !outcome) {
            modules.back().module.problem = outcome.error().message;
            WB_TRY(next, find_aligned(bytes, std::max(offset, start + fatbin_alignment), starts_fatbin));
            offset = next;
        }
    }
    return fail(too_many_modules());
}

Result<std::string> unpack(const CompiledPart& part) {
    WB_TRY(bytes, unpack_bytes(part));
    // PTX is stored as a C string, with padding behind it.
    if (part.kind == CompiledPart::Kind::ptx) bytes.resize(std::min(bytes.size(), bytes.find('\0')));
    return std::move(bytes);
}

}  // namespace warpbench
