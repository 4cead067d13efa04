#pragma once

#include "compile/parked/parked_process.hpp"
#include "compile/steps/compiler_output.hpp"

namespace warpbench::parked {

/// cicc, parked after the headers in a preprocessed source. It serves any text that starts with the same bytes.
///
/// The gate is an empty file, which the text includes after its headers. The rest of the text stays in the main file,
/// and each copy goes on reading its own version of that file. If the rest were put in the gate, cicc would not warn of
/// its unused functions.
class ParkedFrontEnd {
public:
    /// cicc is parked before the first `boundary` in the text, if that is not empty.
    explicit ParkedFrontEnd(std::string boundary = "") : boundary_(std::move(boundary)) {}

    /// Returns once cicc is parked for this text, or is known not to be.
    void prepare(const Recipe& recipe, std::string_view preprocessed, const CompileLimits& limits,
                 const RunOptions& options);
    /// Returns what the recipe's step would give, or nothing when it cannot be sure of that.
    std::optional<CommandResult> run(const Recipe& recipe, std::string_view preprocessed, const CompileLimits& limits,
                                     const RunOptions& options);
    std::string refusal();

private:
    struct Parked {
        std::string key;
        std::string start;  ///< the part of the preprocessed text that cicc has read
        std::shared_ptr<ParkedProcess> process;
    };

    std::shared_ptr<const Parked> find_or_start(const Recipe& recipe, std::string_view preprocessed,
                                                const CompileLimits& limits);

    /// Where the text has changed since the last build: before the end of its last header, or only after.
    enum class Edit : std::uint8_t { none, among_headers, after_headers };
    Edit note_edit(std::string_view headers, std::string_view rest);

    const std::string boundary_;
    std::mutex mutex_;  ///< guards the rest
    std::string headers_hash_;
    std::string rest_hash_;
    Edit last_edit_ = Edit::none;
    std::shared_ptr<const Parked> parked_;
};

}  // namespace warpbench::parked
