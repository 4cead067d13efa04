#include "captured_launch_options.hpp"

#include "capture/capture_file.hpp"
#include "launch/captured_launch.hpp"
#include "project/budget_text.hpp"
#include "source_request.hpp"
#include "whole_project/captured_source.hpp"

namespace warpbench::cli {
namespace {

/// Reads "16x16", or expressions with commas between them, such as "cdiv(4096, BN), 32".
std::vector<std::string> side_expressions_in(const std::string& text) {
    if (text.empty()) return {};
    const bool is_only_numbers = text.find_first_not_of("0123456789xX ") == std::string::npos;
    return split_list(is_only_numbers ? replace_all(to_lower(text), "x", ",") : text);
}

}  // namespace

Result<BufferTypes> read_buffer_types(std::span<const std::string> options) {
    BufferTypes types;
    for (const std::string& option : options) {
        const bool names_a_buffer = contains(option, "=");
        WB_TRY(type, about("--type", parse_buffer_type(trim(names_a_buffer ? after(option, "=") : option))));
        types[names_a_buffer ? std::string(trim(before(option, "="))) : all_outputs] = type;
    }
    return types;
}

Result<> apply_captured_launch(const SourceOptions& options, Project& project) {
    const CapturedLaunchOptions& given = options.capture;
    const bool has_changes =
        !given.grid.empty() || !given.block.empty() || !given.dynamic_shared.empty() || !given.types.empty();
    if (given.file.empty() && !has_changes) return {};
    if (given.file.empty() && !is_capture_file(options.file))
        return fail(
            ErrorKind::bad_input,
            "--grid, --block, --dynamic-shared and --type change a captured launch here, so they need --capture");

    WB_TRY(launch, launch_of_capture(given.file.empty() ? options.file : given.file));
    WB_TRY(types, read_buffer_types(given.types));
    if (!options.kernel.empty()) launch.kernel = options.kernel;
    launch.grid = side_expressions_in(given.grid);
    launch.block = side_expressions_in(given.block);
    // A size such as 48K becomes a number. Any other text is kept as an expression.
    launch.dynamic_shared = given.dynamic_shared;
    const auto shared_bytes = parse_bytes("--dynamic-shared", given.dynamic_shared);
    if (shared_bytes && !given.dynamic_shared.empty()) launch.dynamic_shared = std::to_string(*shared_bytes);
    launch.types = std::move(types);
    project.launches = {std::move(launch)};
    // A saved sweep may name one of the launches that have just been replaced.
    for (SweepSpec& sweep : project.sweeps) sweep.launch.clear();
    return {};
}

std::vector<Diagnostic> doubts_about_captures(const Project& project) {
    std::vector<Diagnostic> doubts;
    for (const LaunchSpec& launch : project.launches) {
        if (launch.capture.empty()) continue;
        const auto reader = CaptureReader::open(launch.capture_path());
        const std::string doubt = reader ? doubt_about(reader->capture()) : "";
        if (!doubt.empty()) doubts.push_back({Severity::warning, fmt::format("launch '{}': {}", launch.name, doubt)});
    }
    return doubts;
}

Result<SourceOptions> with_source_for_capture(SourceOptions options, const Console& console) {
    if (!is_capture_file(options.file)) return options;
    WB_CHECK(open_named_capture(options.file));
    WB_TRY(machine, load_machine(console.stop()));
    const auto match = find_captured_source(options.file, absolute_path("."),
                                            std::make_shared<const MachineSetup>(std::move(machine)), console.stop());
    if (!match) {
        return fail(ErrorKind::bad_input,
                    "a sweep compiles, and no source was found for {0}. Give the source as FILE, with --capture {0}",
                    options.file);
    }
    console.warn(fmt::format("note: the captured kernel's source is {}\n", match->source.string()));
    if (options.capture.file.empty()) options.capture.file = options.file;
    options.file = match->source;
    return options;
}

}  // namespace warpbench::cli
