#include "launch/launch_choice.hpp"
#include "measure/launch_proposer.hpp"
#include "measure/proposal.hpp"
#include "names/kernel_lookup.hpp"
#include "project/launch_writer.hpp"
#include "report/build/text_report.hpp"
#include "source_request.hpp"

#include <utility>

namespace warpbench::cli {
namespace {

/// Returns the kernel that --kernel names, or else all that have no launch.
Result<std::vector<const Function*>> kernels_to_guess_for(const BuiltFile& file) {
    const Build& build = *file.build;
    if (build.kernels.empty()) return fail(ErrorKind::bad_input, "{}", no_kernels_text(build));
    if (!file.kernel.empty()) {
        WB_TRY(named, find_kernel(build.kernels, file.kernel));
        return std::vector{named};
    }
    std::vector<const Function*> kernels;
    for (const Function& kernel : build.kernels) {
        if (!choose_launch(file.project().launches, kernel)) kernels.push_back(&kernel);
    }
    return kernels;
}

struct KernelToGuess {
    const Function* kernel = nullptr;
    Signature signature;
};

/// Guesses launches whose names and parameters clash neither with the project's nor with each other's.
Result<std::vector<LaunchDraft>> guesses_for(std::span<const KernelToGuess> wanted, const BuiltFile& file,
                                             Project project, const Console& console) {
    LaunchProposer proposer(file.toolkit, file.build, file.options);
    const std::vector<LaunchSpec> saved = project.launches;
    std::vector<LaunchDraft> guesses;
    for (const auto& [kernel, signature] : wanted) {
        // Another command may have saved one since the kernels were chosen.
        if (file.kernel.empty() && choose_launch(saved, *kernel)) continue;
        WB_TRY(proposal, proposer.propose(*kernel, signature, project, console.stop()));
        show_notes(proposal.notes, console);
        LaunchDraft guess = std::move(proposal.draft);
        if (!guess.parameters.empty()) {
            WB_TRY(grown, with_parameters(std::move(project), guess.parameters));
            project = std::move(grown);
        }
        project.launches.push_back(guess.launch);
        guesses.push_back(std::move(guess));
    }
    return guesses;
}

/// The guesses are made under the file's lock, because their names depend on what the file holds.
Result<std::vector<LaunchDraft>> save_guesses(std::span<const KernelToGuess> wanted, const BuiltFile& file,
                                              const Console& console) {
    const fs::path& path = file.project().path;
    std::vector<LaunchDraft> saved;
    WB_CHECK(edit_project_file(path, file.path(), [&](std::string text) -> Result<std::string> {
        WB_TRY(project, parse_project(text, path));
        project.imported = file.project().imported;
        WB_TRY(guesses, guesses_for(wanted, file, std::move(project), console));
        saved = std::move(guesses);
        return with_new_launches(std::move(text), path, saved);
    }));
    return saved;
}

}  // namespace

Result<CommandReport> LaunchCommand::run(const Console& console) const {
    RunnerClient runner;
    WB_TRY(file, build_for_gpu(source, runner, console));
    CommandReport report = file.report();
    WB_CHECK_OR_REPORT(report, file.require_success());
    WB_TRY_OR_REPORT(report, kernels, kernels_to_guess_for(file));
    if (save) WB_CHECK_OR_REPORT(report, save_instances(file, console));

    WB_TRY_OR_REPORT(report, signatures,
                     signatures_of(file.toolkit, *file.build, kernels, file.options, console.stop()));
    std::vector<KernelToGuess> wanted;
    wanted.reserve(kernels.size());
    for (std::size_t i = 0; i < kernels.size(); ++i) wanted.push_back({kernels[i], std::move(signatures[i])});
    const Project& project = file.project();
    WB_TRY_OR_REPORT(
        report, guesses,
        save && !wanted.empty() ? save_guesses(wanted, file, console) : guesses_for(wanted, file, project, console));
    WB_TRY_OR_REPORT(report, text, with_new_launches("", project.path, guesses));
    report.emitted = text;

    console.print(text);
    if (guesses.empty()) {
        console.warn("Every kernel has a launch. To guess one more, name its kernel with --kernel.\n");
    } else if (save) {
        report.written.push_back(project.path);
        console.warn(fmt::format("\nAdded to {}. Correct it, and take out `guess = true`.\n", project.path.string()));
    }
    return report;
}

}  // namespace warpbench::cli
