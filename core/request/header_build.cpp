#include "request/header_build.hpp"

#include "project/source.hpp"
#include "request/includers.hpp"

#include <algorithm>
#include <ranges>

namespace warpbench {
namespace {

/// Trying an includer costs a whole build, so only the likeliest are tried.
constexpr std::size_t most_includers_to_build = 4;

/// Returns a source's path relative to the header's folder. Its name is not enough, as a project may have many main.cu.
std::string path_from_header(const fs::path& source, const Build& alone) {
    return source.lexically_relative(alone.snapshot.path.parent_path()).string();
}

/// Makes the request that builds a header through `includer`. The header's project file stays in use, for its launches,
/// budgets and instances. If it has no configs, the includer's are taken, since the includer may need them to compile.
Result<Request> request_of_includer(const Request& header, const Build& alone, const fs::path& includer,
                                    const std::stop_token& stop) {
    const MachineSetup& machine = *header.machine();
    WB_TRY(opened, open_source(includer));
    opened.snapshot.instances = header.snapshot().instances;
    opened.snapshot.headers = header.snapshot().headers;
    if (header.project().compile_commands) opened.project.compile_commands = header.project().compile_commands;
    WB_TRY(input, look_up(std::move(opened.snapshot), std::move(opened.project), machine.toolkits, stop));

    Choices choices = header.choices();
    if (!choices.aims_at_gpu) choices.aim = header.config().target;
    Project project = header.project();
    project.imported = input.project.imported;
    if (project.configs.empty() && !input.project.configs.empty()) {
        // These configs need the trust of the folder that they come from, which may not be the header's.
        WB_CHECK(resolve(input, choices, header.machine(), stop));
        project.configs = input.project.configs;
        project.shared_configs_file = input.project.shared_configs_file;
    }
    input.project = std::move(project);

    input.wanted_headers = {alone.snapshot.path};
    for (const fs::path& included : alone.user_headers) {
        if (included != includer) input.wanted_headers.push_back(included);
    }
    WB_TRY(request, resolve(std::move(input), std::move(choices), header.machine(), stop));
    // The caller may be going through the header's targets, one after another.
    if (header.offered_targets().size() > 1) return request.with_target(header.config().target);
    return std::move(request);
}

Result<RequestedBuild> build_includer(const Request& header, const Build& alone, const fs::path& includer,
                                      const CompileOptions& options, const std::string& kernel,
                                      const std::stop_token& stop) {
    WB_TRY(request, request_of_includer(header, alone, includer, stop));
    WB_TRY(made, make_build(request, options, kernel, stop));
    return RequestedBuild{std::move(request), std::move(made)};
}

/// Whether the includer's failed build has errors in the header that say more than the header's own build does. If the
/// includer has made some errors go away, those that remain are real mistakes and not just missing context.
bool shows_the_true_mistakes(const Build& through, const Build& alone) {
    const fs::path header = real_path(alone.snapshot.path);
    const auto is_error_in_header = [&header](const Diagnostic& each) {
        return each.severity == Severity::error && !each.file.empty() && real_path(each.file) == header;
    };
    const auto is_mended = [&through](const Diagnostic& own) {
        const auto is_the_same = [&own](const Diagnostic& each) {
            return each.line == own.line && each.message == own.message;
        };
        return own.severity == Severity::error && std::ranges::none_of(through.diagnostics, is_the_same);
    };
    // Some mistakes in a template show only in its instances.
    const bool tells_more = alone.ok() || std::ranges::any_of(alone.diagnostics, is_mended);
    return tells_more && std::ranges::any_of(through.diagnostics, is_error_in_header);
}

/// An include may stand in a branch that is not taken. Only the build's footprint shows what the compiler has read.
bool has_read_header(const Build& through, const Build& alone) {
    if (!through.footprint) return !through.kernels.empty() || !through.templates.empty();
    const fs::path header = real_path(alone.snapshot.path);
    return std::ranges::any_of(through.watched_paths, [&](const fs::path& path) { return real_path(path) == header; });
}

/// How much more an includer's build says about a header than the header's own.
enum class IncluderHelp : std::uint8_t { none, mends_errors, shows_mistakes, makes_kernels };

IncluderHelp help_of(const Build& through, const Build& alone) {
    if (!through.ok())
        return shows_the_true_mistakes(through, alone) ? IncluderHelp::shows_mistakes : IncluderHelp::none;
    if (!has_read_header(through, alone)) return IncluderHelp::none;
    if (!through.kernels.empty()) return IncluderHelp::makes_kernels;
    return alone.ok() ? IncluderHelp::none : IncluderHelp::mends_errors;
}

std::string why_it_is_no_help(const Result<RequestedBuild>& through) {
    if (!through) return "cannot be built: " + through.error().message;
    const Build& build = through->made.build;
    if (!build.ok()) return "does not compile: " + build.first_error().message;
    return "produces none of the header's kernels";
}

std::string why_it_needs_includer(const Build& alone) {
    if (!alone.ok()) return "does not compile by itself";
    if (!alone.templates.empty()) return "has only templates";
    return "has no kernels by itself";
}

Diagnostic note_on_includer(const Build& alone, const fs::path& used, std::span<const fs::path> includers) {
    const auto message =
        fmt::format("{} {}, so it is built through {}, which includes it", alone.snapshot.path.filename().string(),
                    why_it_needs_includer(alone), path_from_header(used, alone));
    std::vector<std::string> others;
    for (const fs::path& includer : includers) {
        if (includer != used) others.push_back(path_from_header(includer, alone));
    }
    const std::string detail = others.empty() ? "" : "also included by " + join(others, ", ");
    return {.severity = Severity::note, .message = printable(message), .detail = printable(detail)};
}

}  // namespace

Result<RequestedBuild> build_alone_or_through_includer(Request request, const CompileOptions& options,
                                                       const std::string& kernel, const std::stop_token& stop) {
    WB_TRY(own, make_build(request, options, kernel, stop));
    if (!needs_includer(own.build)) return RequestedBuild{std::move(request), std::move(own)};

    const Build& alone = own.build;
    const std::vector<fs::path> includers = find_includers(alone, request.project(), stop);
    std::optional<RequestedBuild> best;
    IncluderHelp best_help = IncluderHelp::none;
    std::vector<Diagnostic> refusals;
    for (const fs::path& includer : includers | std::views::take(most_includers_to_build)) {
        auto through = build_includer(request, alone, includer, options, kernel, stop);
        if (stop.stop_requested()) break;
        if (!through && through.error().kind == ErrorKind::untrusted && !alone.ok()) {
            return fail(ErrorKind::untrusted, "{} needs {}, but {}", alone.snapshot.path.filename().string(),
                        includer.string(), through.error().message);
        }
        const IncluderHelp help = through ? help_of(through->made.build, alone) : IncluderHelp::none;
        if (help == IncluderHelp::none) {
            refusals.push_back({Severity::note,
                                printable(fmt::format("{} includes this header, but {}",
                                                      path_from_header(includer, alone), why_it_is_no_help(through)))});
        } else if (help > best_help) {
            best = std::move(*through);
            best_help = help;
        }
        // A mistake that one includer has shown must not be hidden by the next.
        if (help == IncluderHelp::makes_kernels || help == IncluderHelp::shows_mistakes) break;
    }
    if (stop.stop_requested()) return cancelled();

    if (!best) {
        own.build.diagnostics.insert(own.build.diagnostics.end(), refusals.begin(), refusals.end());
        return RequestedBuild{std::move(request), std::move(own)};
    }
    best->made.build.diagnostics.push_back(note_on_includer(alone, best->request.snapshot().path, includers));
    return std::move(*best);
}

}  // namespace warpbench
