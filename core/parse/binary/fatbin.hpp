#pragma once

#include "model/target.hpp"
#include "parse/binary/byte_range.hpp"
#include "support/files.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// The most that a compiled file may hold for one target, since it is read into memory.
constexpr std::uint64_t max_compiled_bytes = 2 * gibibyte;
/// The most modules, and the most members, that a compiled file may have. cuBLASLt has about 3,000 modules.
constexpr std::size_t max_compiled_modules = 100'000;
Error too_many_modules();

constexpr std::string_view fatbin_magic = "\x50\xED\x55\xBA";

/// A module's code in one form, for one target.
struct CompiledPart {
    enum class Kind : std::uint8_t { cubin, ptx, link_time_code, unknown };
    enum class Packing : std::uint8_t { none, lz4, zstd, unknown };

    Target target;
    Kind kind = Kind::cubin;
    ByteRange packed;
    Packing packing = Packing::none;
    std::uint64_t unpacked_bytes = 0;
};

/// The device code of one source, or of one device link, for all of its targets. A fatbin holds one.
struct CompiledModule {
    std::string name{};    ///< unique in its file; see `name_modules`
    std::string member{};  ///< the path of the archive's member that holds it, if any
    std::string source{};  ///< the path of its source, or `device_link_name`; empty if the file does not say
    std::vector<CompiledPart> parts{};
    std::string problem{};                          ///< why it could not be read in full; parts may be missing
    std::string identifier{};                       ///< its name in a device link; only relocatable code has one
    std::vector<std::string> linked_identifiers{};  ///< of the modules that the device links in its object took in

    /// Returns null if there is no such part.
    const CompiledPart* part(Target target, CompiledPart::Kind kind) const;
};

constexpr std::string_view device_link_name = "device link";

struct PlacedModule {
    std::uint64_t offset = 0;  ///< of its fatbin
    CompiledModule module{};
};

/// Reads the headers of fatbins that lie one behind another. Bytes that are neither a fatbin nor padding give a module
/// with a problem, and the reading goes on at the next fatbin.
Result<std::vector<PlacedModule>> read_fatbins(const ByteRange& bytes);

/// Returns the cubin, or the text of the PTX.
Result<std::string> unpack(const CompiledPart& part);

}  // namespace warpbench
