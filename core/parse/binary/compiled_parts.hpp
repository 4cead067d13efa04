#pragma once

#include "parse/binary/archive.hpp"
#include "parse/binary/fatbin.hpp"

#include <string_view>
#include <vector>

namespace warpbench {

/// Whether a file's first bytes are those of an ELF file, an archive or a fatbin.
bool is_compiled_code(std::string_view start);

/// Lists the modules of a compiled file, in its order. A member or a fatbin that cannot be read is a module with a
/// problem. A cubin by itself is a module called `file_name`. A relocatable module is left out if the file has the
/// result of linking it.
Result<std::vector<CompiledModule>> list_modules(const ByteRange& file, std::string_view file_name,
                                                 const OpenMember& open_member);

}  // namespace warpbench
