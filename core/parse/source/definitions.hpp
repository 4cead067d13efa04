#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace warpbench {

/// Something with braces at namespace scope: a function, a class or an initialised variable. Its words and its body
/// point into the text that was read.
struct Definition {
    struct Word {
        std::string_view text;
        bool follows_a_space = false;
    };

    std::string scope;           ///< as in `a::b::`
    std::span<const Word> head;  ///< the words and single characters of punctuation before the body
    std::string_view body;       ///< with its braces
    std::string_view file;       ///< as the line markers have it
    int line = 0;

    bool is_template() const { return head.size() > 2 && head[0].text == "template" && head[1].text == "<"; }
    /// Returns the index of the first word after a template's parameters, and 0 for anything else.
    std::size_t after_template_parameters() const;
    /// Returns the index of a function's name, or the size of the head if there is none.
    std::size_t function_name_index() const;
    /// Whether the head has an attribute such as `global`, which is what `__global__` expands to.
    bool has_attribute(std::string_view name) const;
};

using FileFilter = std::function<bool(const std::string&)>;

/// Calls `visit` for each definition in the preprocessor's output. Only files for which `is_wanted` holds are read; it
/// is given their names as the line markers have them.
void read_definitions(std::string_view preprocessed, const FileFilter& is_wanted,
                      const std::function<void(const Definition&)>& visit);

}  // namespace warpbench
