#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpbench {

/// One statement at the top level of a PTX module. It points into the text that was read.
struct PtxDeclaration {
    enum class Kind : std::uint8_t { variable, function, kernel, alias, other };

    Kind kind = Kind::other;
    std::vector<std::string_view> names{};  ///< Only a declaration of variables can have several.
    std::string_view text{};
    bool is_definition = false;  ///< It is neither a prototype nor `.extern`.
    bool is_exported = false;    ///< It is `.visible`, `.weak` or `.common`.
    bool is_shared = false;      ///< It declares shared memory.
};

struct PtxModule {
    std::string_view target{};  ///< such as sm_90a
    /// The rest of `.target`, and the `.address_size`.
    std::vector<std::string_view> options{};
    /// They leave out the `.file` directives and the debug sections.
    std::vector<PtxDeclaration> declarations{};
};

/// Splits PTX into its modules. Only the PTX of a compiled file can have more than one.
std::vector<PtxModule> read_ptx_modules(std::string_view ptx);

/// Removes and returns the next name, number, string, sign, or word that starts with a dot. It skips comments, `.loc`
/// and `.file`, and returns an empty text at the end.
std::string_view consume_ptx_token(std::string_view& text);

/// Whether a token is a name or an opcode.
bool is_ptx_identifier(std::string_view token);

}  // namespace warpbench
