#include "request/resolve.hpp"

#include "request/targets.hpp"
#include "user/trust.hpp"

namespace warpbench {
namespace {

Diagnostic note_on_flags(std::string message, std::span<const DroppedFlag> dropped) {
    if (!dropped.empty()) message += ", less these";
    return {.severity = Severity::note, .message = printable(message), .detail = dropped_text(dropped)};
}

}  // namespace

Result<ConfigSpec> merge_config(const Project& project, const Choices& choices, const fs::path& source_folder) {
    WB_TRY(from_files, project.config(choices.config));
    return override_config(from_files, choices.overrides, source_folder);
}

Result<ConfigSpec> trusted_config(const Project& project, const Choices& choices, const fs::path& source_folder,
                                  const MachineSetup& machine) {
    WB_TRY(from_files, project.config(choices.config));
    // A toolkit that the user has replaced will not be run, so it needs no trust.
    if (!choices.overrides.toolkit.empty()) from_files.toolkit.clear();
    WB_CHECK(check_trust(project, from_files, machine.toolkits, machine.settings));
    return merge_config(project, choices, source_folder);
}

std::vector<Diagnostic> config_notes(const Project& project, const ConfigSpec& spec) {
    std::vector<Diagnostic> notes;
    const ImportedConfig& imported = project.imported;
    if (!imported.problem.empty()) notes.push_back({Severity::warning, printable(imported.problem)});
    if (!imported.entry.empty()) {
        const auto origin = fmt::format("the flags are those of {} in {}", imported.entry.filename().string(),
                                        imported.database.string());
        notes.push_back(note_on_flags(origin, imported.dropped));
    }
    if (!spec.dropped.empty()) notes.push_back(note_on_flags("the flags are those of the nvcc command", spec.dropped));
    return notes;
}

Result<> Request::resolve_source(const std::stop_token& stop) {
    const fs::path folder = snapshot().path.parent_path();
    // Choosing a toolkit by its folder runs the nvcc in it, so the trust is checked first.
    WB_TRY(spec, trusted_config(project(), choices_, folder, *machine_));
    WB_TRY(toolkit, choose_toolkit(machine_->toolkits, spec.toolkit, stop));

    toolkit_ = std::move(toolkit);
    config_ = {.toolkit = toolkit_.root, .flags = spec.flags, .defines = spec.defines};
    possible_targets_ = target_choices(spec, folder, toolkit_);
    auto requested = requested_targets(spec, folder);
    if (requested.empty()) {
        requested = project().imported.dropped_targets;
    } else {
        offered_targets_ = possible_targets_;
    }
    for (const Target target : requested) {
        if (!toolkit_.supports(target))
            skipped_targets_.push_back(
                {target.name(), fmt::format("CUDA {} has no {}", toolkit_.version, target.name())});
    }
    dropped_flags_ = project().imported.dropped;
    dropped_flags_.insert(dropped_flags_.end(), spec.dropped.begin(), spec.dropped.end());
    notes_ = config_notes(project(), spec);
    return {};
}

Result<> Request::resolve_compiled_file() {
    const ConfigSpec& overrides = choices_.overrides;
    if (!overrides.flags.empty() || !overrides.defines.empty() || !overrides.toolkit.empty()) {
        return fail(ErrorKind::bad_input, "{} is compiled already, so flags, defines and a toolkit do not apply to it",
                    snapshot().path.filename().string());
    }
    if (!input_.compiled) return fail(ErrorKind::tool_failure, "{} has not been read", snapshot().path.string());

    offered_targets_ = input_.compiled->targets();
    possible_targets_ = offered_targets_;
    if (overrides.target) possible_targets_ = {*overrides.target};
    return {};
}

Result<Request> resolve(Input input, Choices choices, std::shared_ptr<const MachineSetup> machine,
                        const std::stop_token& stop) {
    Request request(std::move(input), std::move(choices), std::move(machine));
    if (request.snapshot().traits().is_source) {
        WB_CHECK(request.resolve_source(stop));
    } else {
        WB_CHECK(request.resolve_compiled_file());
    }
    request.config_.target = nearest_target(request.possible_targets_, request.choices_.aim);
    return request;
}

Request Request::with_target(Target target) const {
    Request changed = *this;
    changed.config_.target = target;
    return changed;
}

Request Request::with_source(Snapshot snapshot) const {
    Request changed = *this;
    changed.input_.snapshot = std::move(snapshot);
    return changed;
}

}  // namespace warpbench
