#pragma once

#include "compile/parked/parked_process.hpp"
#include "compile/steps/compiler_output.hpp"

namespace warpbench::parked {

struct Preprocessed {
    std::string text;
    std::string messages;
};

/// gcc's preprocessor, parked after the includes that a source starts with. The gate holds the rest of the source, and
/// seems to lie in the source's folder, so that its includes resolve as they would from the source.
class ParkedPreprocessor {
public:
    /// Returns what the recipe's step would give. When it cannot be sure of that, it returns nothing and leaves no
    /// file.
    std::optional<Preprocessed> run(const Recipe& recipe, const BuildInputs& inputs, const CompileLimits& limits,
                                    const RunOptions& options);
    std::string refusal();

private:
    struct Parked {
        std::string key;
        FileTime start{};
        std::shared_ptr<ParkedProcess> process;
        /// The stamps of the files that it read or looked for. Only its first output tells which all of them are.
        std::shared_ptr<const std::map<fs::path, std::string>> stamps{};
        bool is_confirmed = false;
    };

    /// `preamble` holds the build's inputs, with the source cut down to its preamble.
    Parked find_or_start(ParkedProcess::Setup setup, const BuildInputs& preamble);
    /// Checks that the files which the preprocessor read are unchanged on disk, and drops it if they are not.
    bool confirm(const Parked& used, const BuildInputs& preamble, std::string_view output);
    void drop(const Parked& used);

    std::mutex mutex_;
    Parked parked_;
};

}  // namespace warpbench::parked
