#pragma once

#include "compile/compile.hpp"
#include "model/listing.hpp"
#include "parse/listing/live_registers.hpp"

namespace warpbench {

/// The absolute path of a file as the tools name it. Any name of the compiled file gives the snapshot's own path.
fs::path resolve_source_path(const std::string& file, const Snapshot& snapshot);

/// Parses PTX into a listing. In all these listings, the source has the snapshot's path, however the tools spell it.
Listing ptx_listing(std::string_view ptx, const Snapshot& snapshot);
/// These two functions also give the user's headers the paths that the build has for them.
Listing ptx_listing(const Build& build);
Listing sass_listing(std::string_view disassembly, const Build& build);

enum class Encodings : std::uint8_t { hidden, shown };

/// Returns what nvdisasm prints for a successful build, with source lines.
Result<std::string> disassemble(const Toolkit& toolkit, const Build& build, Encodings encodings,
                                const CompileOptions& options, const std::stop_token& stop = {});

/// Returns the listing of the disassembly, with encodings.
Result<Listing> disassembled_listing(const Toolkit& toolkit, const Build& build, const CompileOptions& options,
                                     const std::stop_token& stop = {});

/// Returns the listing that the disassembly will give, in a twentieth of the time, or nothing when the options have no
/// parked tools that can make it. It lacks nvdisasm's remarks on instructions, so it is never the result.
std::optional<Listing> preview_sass(const Toolkit& toolkit, const Build& build, const CompileOptions& options,
                                    const std::stop_token& stop = {});

/// Counts the live registers at each instruction of one section. It takes about 15 s for 20,000 instructions, so
/// nothing should wait for it.
Result<LiveRegisters> count_live_registers(const Toolkit& toolkit, const Build& build, const std::string& section,
                                           const CompileOptions& options, const std::stop_token& stop = {});

/// Does the same for several sections, by their names, with one run of nvdisasm for each cubin. A section for which
/// nvdisasm counts nothing is left out.
Result<std::map<std::string, LiveRegisters>> count_live_registers_of_all(const Toolkit& toolkit, const Build& build,
                                                                         std::span<const std::string> sections,
                                                                         const CompileOptions& options,
                                                                         const std::stop_token& stop = {});

}  // namespace warpbench
