#pragma once

#include "support/encoding.hpp"

#include <nlohmann/json.hpp>

namespace warpbench {

NLOHMANN_JSON_SERIALIZE_ENUM(Encoding, {{Encoding::utf8, "utf8"},
                                        {Encoding::utf8_bom, "utf8_bom"},
                                        {Encoding::utf16_le, "utf16_le"},
                                        {Encoding::utf16_be, "utf16_be"},
                                        {Encoding::latin1, "latin1"}})

}  // namespace warpbench
