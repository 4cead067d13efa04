#pragma once

#include "model/listing.hpp"
#include "parse/listing/statement.hpp"

#include <optional>
#include <string>

namespace warpbench {

/// The description of an opcode, from resources/opcodes.
struct OpcodeHelp {
    std::string title;
    std::string text;
    std::vector<std::pair<std::string, std::string>> modifiers{};  ///< those of the statement that have a description
};

std::optional<OpcodeHelp> opcode_help(const Statement& statement, ListingLanguage language);

}  // namespace warpbench
