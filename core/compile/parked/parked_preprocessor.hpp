#pragma once

#include "compile/parked/parked_process.hpp"
#include "compile/steps/compiler_output.hpp"

namespace warpbench::parked {

struct Preprocessed {
    std::string text;
    std::string messages;
};

/// gcc's preprocessor, parked after the includes that a source starts with, or at the first unsaved header. The gate
/// holds the rest of the source, and seems to lie in the source's folder, so that its includes resolve as they would
/// from the source.
class ParkedPreprocessor {
public:
    /// Returns what the recipe's step would give. When it cannot be sure of that, it returns nothing and leaves no
    /// file.
    std::optional<Preprocessed> run(const Recipe& recipe, const BuildInputs& inputs, const CompileLimits& limits,
                                    const RunOptions& options);
    std::string refusal() { return place_.refusal(); }

private:
    ParkingPlace place_;
};

}  // namespace warpbench::parked
