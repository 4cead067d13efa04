#pragma once

#include "analysis/program.hpp"
#include "findings/ptx_context.hpp"
#include "findings/user_source.hpp"

#include <functional>

namespace warpbench {

/// One statement of the user's, and all that it became in a function, wherever it was inlined.
struct UserStatement {
    Place place;
    PtxInstructions ptx{};
    std::vector<std::size_t> sass{};

    /// Whether library code with a frame or doubles of its own was put here: printf, or the rare path of sin and pow.
    bool has_library_internals() const;
};

using InstructionTest = std::function<bool(const Instruction&)>;

/// How serious a rule takes its finding to be. A `deliberate` one was probably meant, and shows only in comparisons.
enum class Concern : std::uint8_t { deliberate, note, warning };

/// The PTX instructions of one statement that a rule is about.
struct StatementPart {
    const UserStatement& statement;
    PtxInstructions ptx;
};

/// A kernel, or a device function with code of its own, as the rules see it.
class ExaminedFunction {
public:
    ExaminedFunction(const Build& whole, const Function& examined, const PtxProgram& all_ptx,
                     const SassProgram* all_sass, UserSource& files);

    const Build& build;
    const Function& function;
    UserSource& source;
    const SassCode* sass = nullptr;     ///< It is null with no disassembler, and then no statement has SASS.
    std::vector<const PtxCode*> ptx{};  ///< its own first, then those of the functions that it calls
    std::map<std::pair<std::string, int>, UserStatement> statements{};

    /// Where the function begins.
    Place place() const;
    Place place_of(const PtxInstruction& instruction) const;
    /// The user's lines that an instruction's own line was inlined into, the innermost first.
    std::vector<Place> calls_that_inlined(const PtxInstruction& instruction) const;
    /// The number of inlined library functions between an instruction and the user's line.
    std::ptrdiff_t library_depth(const PtxInstruction& instruction) const;
    /// Returns null for an instruction that came from no line of the user's.
    const UserStatement* statement_of(const PtxInstruction& instruction) const;
    /// The text of the statement at a place, without comments and strings.
    std::string code_at(const Place& place) const;
    /// The text of `code_at`, followed by what its macros and aliases stand for.
    std::string expanded_code_at(const Place& place) const;

    /// The name that the source gives the kernel's parameter in an operand such as [k_param_2+8]. It is empty if the
    /// operand is no parameter, or the name is not known.
    std::string parameter_name(std::string_view operand) const;
    /// The parameter or variable that an access points into. It is empty if that is not known.
    std::string_view root_of(const PtxInstruction& access) const;
    /// The file that an instruction is written in, which may be a library's.
    std::string_view innermost_file(const PtxInstruction& instruction) const;

    /// Contexts are made when they are first needed.
    const PtxContext& context_of(const PtxCode& code) const;
    const PtxContext& context_of(const PtxInstruction& instruction) const;
    /// Whether any of the instructions passes one of a context's tests.
    bool any_of(const PtxInstructions& instructions, bool (PtxContext::*test)(const PtxInstruction&) const) const;

    std::int64_t total(Figure Resources::* figure) const { return build.with_callees(function, figure); }

    /// Returns the indices of the SASS instructions that pass a test.
    std::vector<std::size_t> matching(const InstructionTest& test) const;
    std::vector<std::size_t> matching(const UserStatement& statement, const InstructionTest& test) const;
    /// Returns the SASS that passes a test, among all that came from the statements of these PTX instructions.
    std::vector<std::size_t> matching(const PtxInstructions& instructions, const InstructionTest& test) const;
    /// Returns the PTX instructions that pass a test, statement by statement.
    std::vector<StatementPart> parts(const PtxTest& test) const;
    /// Returns the PTX instructions of the user's statements that pass a test.
    PtxInstructions in_ptx(const PtxTest& test) const;
    /// Starts a finding, with no message yet, on the line where most of the evidence lies. Evidence in loops weighs
    /// more.
    Finding finding(FindingId id, std::span<const std::size_t> evidence, Concern concern = Concern::warning) const;

private:
    UserStatement* statement_at(const Listing& listing, const ListingRow& row,
                                std::map<std::uint32_t, UserStatement*>& by_origin);
    bool is_users_loop(const PtxCode& code, const Loop& loop) const;

    mutable std::map<const PtxCode*, PtxContext> contexts_;
    const Listing& ptx_listing_;
    const Listing* sass_listing_;
    std::unordered_map<const PtxInstruction*, const UserStatement*> statements_of_ptx_;
};

/// A function's code, and then that of each function that it calls, directly or not.
std::vector<const PtxCode*> with_callees(const PtxProgram& program, const Function& function);

/// Whether an instruction takes the address of a table of the math library, as the rare path of sinf does.
bool names_library_table(const PtxInstruction& instruction);
/// Whether an instruction is the multiplication of doubles by pi / 2^65 that ends the rare path of sinf and cosf.
bool reduces_an_angle(const PtxInstruction& instruction);

/// Whether a statement's text starts a loop.
bool has_loop_word(std::string_view code);

/// Returns " in a loop", " in 2 nested loops", or an empty text.
std::string loop_text(int depth);
/// Returns "line 5" or "lines 5, 9 and 12". A line of another file is given as "util.cuh:40".
std::string lines_text(std::span<const Evidence> evidence, const fs::path& own_file);

}  // namespace warpbench
