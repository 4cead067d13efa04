#pragma once

#include "compile/flags/flags.hpp"
#include "compile/steps/mirror.hpp"
#include "model/snapshot.hpp"
#include "support/child_process.hpp"
#include "toolchain/toolkit.hpp"

#include <optional>

namespace warpbench {

class ParkedTools;

/// The steps that nvcc would run for a snapshot, ready to be run without nvcc and without a shell.
///
/// nvcc passes its arguments through `sh -c`, so it is asked for its plan with stand-in names only, and the user's
/// paths and macros are put in afterwards. The steps then run as they would for `cd FOLDER && nvcc FILE`: the
/// preprocessor reads the text from standard input with FOLDER as its working folder, which makes includes resolve
/// exactly as for the saved file.
struct Recipe {
    std::optional<Command> preprocess;  ///< unset, like `front_end`, for a PTX source
    std::optional<Command> front_end;
    Command assemble;

    std::optional<Mirror> mirror;  ///< set when the preprocessor must run in one
    fs::path scratch;
    fs::path preprocessed_file;
    fs::path ptx_file;
    fs::path cubin_file;
    std::string nvcc_messages;
};

/// Writes the snapshot, which must be CUDA or PTX, into `scratch`, where all the steps' files go. `parked_tools` may be
/// null.
Result<Recipe> make_recipe(const BuildInputs& inputs, const fs::path& scratch, ParkedTools* parked_tools,
                           const std::stop_token& stop);

/// Writes the same build as a command that the user can paste into a shell.
std::string nvcc_command(const Toolkit& toolkit, const Snapshot& snapshot, std::span<const Flag> flags);

}  // namespace warpbench
