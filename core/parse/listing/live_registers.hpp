#pragma once

#include <cstdint>
#include <map>
#include <string_view>

namespace warpbench {

/// The general registers that are live at each instruction of one section, by address.
using LiveRegisters = std::map<std::uint32_t, int>;

/// Reads one section of the output of `nvdisasm -c -plr -lrm count`. Empty if nvdisasm printed no counts for it.
LiveRegisters parse_live_registers(std::string_view disassembly, std::string_view section);

}  // namespace warpbench
