#pragma once

#include "diff/compared_kernel.hpp"

namespace warpbench {

/// A guard, a mnemonic or an operand of an instruction, or a word of the source.
struct Piece {
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string shape{};                   ///< without what is noise: register numbers, addresses, label names
    std::vector<std::size_t> producers{};  ///< for each register that it reads, the line that wrote it last
    std::optional<std::size_t> target{};   ///< the line of the label that it names
};

/// One line of one side of a diff.
struct DiffLine {
    enum class Kind : std::uint8_t { instruction, label, text };
    static constexpr std::size_t no_producer = ~std::size_t{0};

    Kind kind = Kind::text;
    std::string text{};
    std::optional<std::uint32_t> address{};  ///< in SASS
    bool in_callee = false;                  ///< it is in a section other than the kernel's
    int source_line = 0;
    std::vector<Piece> pieces{};
    std::size_t mnemonic = 0;  ///< which piece says what kind of line it is
    std::optional<InstructionClass> instruction_class{};
    int loop_depth = 0;
    std::string loop_remark{};  ///< It is set for the label that starts a loop.

    std::string_view text_of(const Piece& piece) const {
        return std::string_view(text).substr(piece.offset, piece.length);
    }
};

/// Returns the SASS of the kernel and then of its callees, without padding.
std::vector<DiffLine> sass_lines(const ComparedKernel& compared);
/// Returns the PTX of the kernel and then of its callees, without the declarations of virtual registers.
std::vector<DiffLine> ptx_lines(const ComparedKernel& compared);
/// Returns lines `first` to `last` of a UTF-8 text.
std::vector<DiffLine> source_lines(std::string_view text, int first, int last);

}  // namespace warpbench
