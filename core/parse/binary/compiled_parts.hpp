#pragma once

#include "model/target.hpp"

#include <string>
#include <vector>

namespace warpbench {

/// Whether a file's first bytes are those of an ELF file, an archive or a fatbin.
bool is_compiled_code(std::string_view start);

/// A cubin or a PTX module inside a compiled file.
struct CompiledPart {
    std::string file_name;  ///< the file that cuobjdump extracts it to
    std::string label;      ///< "module 5", or "reduce.o" in a static library
    Target target;
    bool is_ptx = false;
};

/// Reads the output of `cuobjdump -lelf -lptx`.
std::vector<CompiledPart> parse_part_list(std::string_view listing);

}  // namespace warpbench
