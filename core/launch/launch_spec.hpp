#pragma once

#include "model/launch.hpp"
#include "support/files.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpbench {

/// A scalar type, or one of CUDA's vectors of it: "f32", "f32x4".
struct ElementType {
    ScalarType scalar = ScalarType::f32;
    std::uint32_t lanes = 1;
    /// A type parameter of the kernel's template. If it is set, `with_template_types` has yet to set the other two.
    std::string parameter{};

    static std::optional<ElementType> parse(std::string_view name);
    /// Every name that `parse` takes, the scalars first.
    static const std::vector<std::string>& names();

    std::string name() const;
    std::uint64_t bytes() const { return lanes * size_of(scalar); }
    /// Returns the alignment that CUDA gives this type.
    std::uint64_t alignment() const { return lanes == 3 ? size_of(scalar) : std::min<std::uint64_t>(bytes(), 16); }
    bool operator==(const ElementType&) const = default;
};

/// An argument, a field of a struct or a variable of the program. Numbers are expressions; empty means not stated.
struct ArgumentSpec {
    enum class Kind : std::uint8_t {
        value,
        buffer,  ///< a pointer to memory that Warpbench allocates
        array,   ///< a variable's own memory, filled and checked as a buffer is
        structure,
    };

    Kind kind = Kind::value;
    std::string name{};
    ElementType type{};

    std::vector<std::string> values{};  ///< one for all lanes, one for each, or the items of an array
    std::string repeat{};

    std::string count{};
    Fill fill = Fill::none;
    std::string constant{};
    std::vector<std::string> range{};  ///< empty, or a start and an end; the end is not part of the range
    std::string file{};
    bool output = false;
    std::string expect{};

    std::vector<ArgumentSpec> fields{};
    std::string size{};    ///< of a struct, where it is not what C would make it
    std::string offset{};  ///< of a field, where it is not what C would make it

    bool is_memory() const { return kind == Kind::buffer || kind == Kind::array; }
    bool operator==(const ArgumentSpec&) const = default;
};

/// The types of a capture's buffers, by an argument's number, a buffer's name or `all_outputs`.
using BufferTypes = std::map<std::string, ScalarType>;
constexpr const char* all_outputs = "outputs";

/// A launch as the project file has it, with its expressions not yet worked out.
struct LaunchSpec {
    std::string name;
    std::string kernel{};
    std::vector<std::string> grid{};
    std::vector<std::string> block{};
    std::vector<std::string> cluster{};
    bool cooperative = false;
    std::string dynamic_shared = "0";
    std::string seed = "0";
    std::optional<std::string> bytes{};
    std::optional<std::string> flops{};
    std::vector<ArgumentSpec> arguments{};
    std::vector<ArgumentSpec> symbols{};
    std::vector<std::string> link{};  ///< more sources, for an -rdc build
    std::optional<Tolerance> tolerance{};
    bool is_guess = false;  ///< Warpbench made it up, and nobody has confirmed it
    fs::path folder{};      ///< where its paths start
    /// A capture gives the launch its arguments, symbols and memory, and each part of its shape that is left empty.
    std::string capture{};
    BufferTypes types{};

    /// Returns an empty path for a launch that is not captured.
    fs::path capture_path() const { return capture.empty() ? fs::path() : absolute_path(folder / capture); }
    /// Whether one of its expressions has this name in it.
    bool mentions(std::string_view parameter) const;
    bool takes_a_type_from(std::string_view parameter) const;
    /// The .npy files and the capture that it reads.
    std::vector<fs::path> data_files() const;
    bool operator==(const LaunchSpec&) const = default;
};

/// Returns the expressions for a block or a grid, without trailing sides of 1: {256, 1, 1} becomes {"256"}.
std::vector<std::string> side_expressions(const Dimensions& sides);

/// Names with their expressions, in order. Each may use those before it.
using ParameterExpressions = std::vector<std::pair<std::string, std::string>>;

/// A launch on its way into a project file, with the parameters that are to be set there.
struct LaunchDraft {
    LaunchSpec launch;
    ParameterExpressions parameters{};
};

}  // namespace warpbench
