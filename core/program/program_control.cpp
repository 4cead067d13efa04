#include "program/program_control.hpp"

#include "names/labels.hpp"
#include "names/names.hpp"
#include "support/text.hpp"

namespace warpbench {

Result<ProgramReply> ProgramControl::run(RunnerClient& runner, ProgramRequest request,
                                         const std::stop_token& stop) const {
    request.most_seconds = most_seconds;
    request.toolkit_folder = toolkit_folder;
    return runner.run_program(std::move(request), on_output, finish, stop);
}

Result<ProgramRun> survey_program(RunnerClient& runner, const UserProgram& program, const ProgramControl& control,
                                  const std::stop_token& stop) {
    WB_TRY(reply, control.run(runner, {.program = program}, stop));
    if (reply.error && reply.run.kernels.empty()) return fail(*reply.error);
    if (reply.error) reply.run.notes.push_back(fmt::format("Some kernels may be missing: {}.", reply.error->message));
    return std::move(reply.run);
}

std::string ending_text(const ProgramRun& run) {
    return run.was_stopped ? "was stopped" : ExitStatus{run.exit_code, run.signal}.describe();
}

std::vector<Function> named_kernels(const ProgramRun& run) {
    std::vector<Function> kernels;
    kernels.reserve(run.kernels.size());
    for (const SurveyedKernel& kernel : run.kernels) kernels.push_back(named_function(kernel.name));
    label_functions(kernels);
    return kernels;
}

Error never_launched(const std::string& kernel, const ProgramRun& run) {
    std::vector<std::string> labels;
    for (const Function& launched : named_kernels(run)) labels.push_back(launched.label);
    std::string message = fmt::format("the program {} and never launched {}. ", ending_text(run), kernel);
    if (!labels.empty()) {
        message += "It launched " + first_few_text(std::move(labels));
    } else {
        message += run.processes == 0 ? no_process_was_seen : "It launched no kernel at all";
    }
    return {run.has_failed() ? ErrorKind::program_failed : ErrorKind::bad_input, std::move(message)};
}

}  // namespace warpbench
