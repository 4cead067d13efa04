#pragma once

#include "launch/launch_spec.hpp"
#include "model/capture.hpp"
#include "model/function.hpp"
#include "model/signature.hpp"

#include <span>

namespace warpbench {

/// Returns the launch that stands for a capture as it is. It is named after the file.
Result<LaunchSpec> launch_of_capture(const fs::path& path);

/// Says why a capture cannot be relied on, in a sentence. It is empty for one whose replay gave the program's result.
std::string doubt_about(const Capture& capture);

/// Names the buffers after the arguments that point to them, and gives them the types that the kernel's name states.
void describe_buffers(Capture& capture);
Result<> set_buffer_types(Capture& capture, const BufferTypes& types);
Result<ScalarType> parse_buffer_type(std::string_view name);

/// Fills in the parts of the shape that the launch leaves to its capture.
LaunchSpec with_captured_shape(LaunchSpec spec, const Capture& capture);

/// Fails, and says what has changed, unless `kernel` can take the arguments that the program's kernel took.
Result<> check_same_signature(const std::string& program_kernel, const Function& kernel);

/// Gives a launch the capture's arguments, variables and memory. Fails if they no longer fit `kernel` or `variables`.
Result<> add_captured_parts(Launch& launch, const LaunchSpec& spec, Capture capture, const Function& kernel,
                            std::span<const Variable> variables);

}  // namespace warpbench
