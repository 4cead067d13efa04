#pragma once

#include <cstdint>
#include <string_view>

namespace warpbench {

/// What a file that Warpbench opens holds. A compiled file is a cubin, fatbin, object, library or program.
enum class InputKind : std::uint8_t { cuda_source, ptx, compiled_file };

/// What can be done with one kind of input. Code asks for the trait that it needs, so that a new kind takes a row in
/// `traits_of` and a case in `make_build`.
struct InputTraits {
    /// It is text that Warpbench compiles, so it can be edited, given a config and built again.
    bool is_source = false;
    /// It goes through nvcc's front end, so it can have includes, macros, templates and a compile database.
    bool is_cuda = false;
    /// The usual ending of its file's name.
    std::string_view extension;
};

constexpr InputTraits traits_of(InputKind kind) {
    switch (kind) {
        case InputKind::cuda_source:
            return {.is_source = true, .is_cuda = true, .extension = ".cu"};
        case InputKind::ptx:
            return {.is_source = true, .is_cuda = false, .extension = ".ptx"};
        case InputKind::compiled_file:
            break;
    }
    return {.is_source = false, .is_cuda = false, .extension = ".cubin"};
}

}  // namespace warpbench
