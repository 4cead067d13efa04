#pragma once

#include "language/code_places.hpp"

#include <cstdint>
#include <map>
#include <optional>

/// What clangd can say about code.
namespace warpbench {

struct Completion {
    enum class Kind : std::uint8_t { word, keyword, function, variable, type, file };

    Kind kind = Kind::word;
    std::string name;      ///< what the typed characters are matched against
    std::string label{};   ///< the name with its parameters
    std::string detail{};  ///< its type, or the number of its overloads
    std::string text{};    ///< what is inserted
};

struct Completions {
    std::vector<Completion> items;  ///< The likeliest come first.
    /// The column at which the text that they replace starts.
    int column = 0;
};

/// The function whose arguments are being typed.
struct CallSignature {
    std::string before;     ///< its declaration up to the current parameter
    std::string parameter;  ///< It is empty when the call has more arguments than the function has parameters.
    std::string after;
    std::size_t other_overloads = 0;
};

/// An entry of a file's outline.
struct CodeSymbol {
    std::string name;  ///< with the namespaces and classes that it is in
    std::string detail;
    TextPosition position;
};

using FileEdits = std::map<fs::path, std::vector<TextEdit>>;

}  // namespace warpbench
