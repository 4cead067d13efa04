#pragma once

#include "request/config_menu.hpp"
#include "request/input.hpp"

namespace warpbench {

/// All that is needed to make one build. Only `resolve` creates one, so every request has passed the trust check.
class Request {
public:
    const Input& input() const { return input_; }
    const Snapshot& snapshot() const { return input_.snapshot; }
    const Project& project() const { return input_.project; }
    const Choices& choices() const { return choices_; }
    const std::shared_ptr<const MachineSetup>& machine() const { return machine_; }

    /// For a compiled file this is empty, since its tools are known only once it is opened.
    const Toolkit& toolkit() const { return toolkit_; }
    const Config& config() const { return config_; }

    /// The targets that the config asks for or that the compiled file has. It is empty when any will do.
    const std::vector<Target>& offered_targets() const { return offered_targets_; }
    /// The targets that `config().target` was chosen from.
    const std::vector<Target>& possible_targets() const { return possible_targets_; }
    /// The targets that the database, the config or the flags ask for and that the toolkit lacks. Those that the user
    /// has replaced with a target of their own are not among them.
    const std::vector<SkippedTarget>& skipped_targets() const { return skipped_targets_; }

    /// The flags of the compile database and of a pasted command that were left out.
    const std::vector<DroppedFlag>& dropped_flags() const { return dropped_flags_; }
    /// Where the flags come from, what was left out of them, and what else there is to choose.
    const std::vector<Diagnostic>& notes() const { return notes_; }

    /// Returns this request for another target. A source also switches to that target's entry in the compile database,
    /// which has passed the trust check already.
    Request with_target(Target target) const;
    /// The same config for another text. Both this request's file and that text must be sources.
    Request with_source(Snapshot snapshot) const;

private:
    friend Result<Request> resolve(Input input, Choices choices, std::shared_ptr<const MachineSetup> machine,
                                   const std::stop_token& stop);

    Request(Input input, Choices choices, std::shared_ptr<const MachineSetup> machine)
        : input_(std::move(input)), choices_(std::move(choices)), machine_(std::move(machine)) {}

    Result<> resolve_source(const std::stop_token& stop);
    Result<> resolve_compiled_file();
    void set_target(Target target);

    Input input_;
    Choices choices_;
    std::shared_ptr<const MachineSetup> machine_;
    std::optional<ConfigMenu> menu_;  ///< unset for a compiled file
    Toolkit toolkit_;
    Config config_;
    std::vector<Target> offered_targets_;
    std::vector<Target> possible_targets_;
    std::vector<SkippedTarget> skipped_targets_;
    std::vector<DroppedFlag> dropped_flags_;
    std::vector<Diagnostic> notes_;
};

/// Lays the user's choices over the project's config and the imported flags, checks the trust, and chooses the toolkit
/// and the target. It is quick, unless the toolkit is a folder that has not been examined yet.
Result<Request> resolve(Input input, Choices choices, std::shared_ptr<const MachineSetup> machine,
                        const std::stop_token& stop = {});

}  // namespace warpbench
