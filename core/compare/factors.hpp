#pragma once

#include "model/build.hpp"

namespace warpbench {

/// One thing in which two builds differ.
struct Factor {
    enum class Kind : std::uint8_t { toolkit, arch, flag, define, source };

    Kind kind = Kind::flag;
    std::string a{};  ///< empty when that side does not have it
    std::string b{};
    std::string key{};  ///< which flag or macro
    /// Where the sides are instances of one template and nothing else of the source differs, these are the arguments
    /// that do, in the same order on both sides.
    std::vector<TemplateArgument> arguments_a{};
    std::vector<TemplateArgument> arguments_b{};

    /// "-G", "dropping -DX=1", "the toolkit (12.4 to 13.0)", "BK 16 to 8".
    std::string text() const;
    bool operator==(const Factor&) const = default;
};
std::string_view to_string(Factor::Kind kind);

/// What a comparison cannot tell from the two builds alone.
struct PairingChoice {
    const Function* a = nullptr;  ///< two kernels of different names count as a difference of source
    const Function* b = nullptr;
    std::string text_a = "the text before";  ///< what to call two texts of one file
    std::string text_b = "the text after";
    bool pairs_a_renamed_kernel = false;  ///< If just one kernel is left over on each side, those two are paired.
};

/// Returns the files that both builds read, with another text in each.
std::vector<fs::path> edited_files(const Build& a, const Build& b);

/// Lists what differs between two builds. A compiled file does not say what its flags were, so flags and defines are
/// left out when either side is one.
std::vector<Factor> factors_between(const Build& a, const Build& b, const PairingChoice& kernels = {});

/// Returns A's config with some factors taken from B.
Config config_with(const Build& a, const Build& b, std::span<const Factor> taken);

/// Labels each side by just what sets it apart, such as "CUDA 12.4" and "CUDA 13.0, -G".
std::pair<std::string, std::string> side_labels(std::span<const Factor> factors);

}  // namespace warpbench
