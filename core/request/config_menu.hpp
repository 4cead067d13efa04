#pragma once

#include "model/diagnostic.hpp"
#include "project/project.hpp"
#include "request/choices.hpp"

namespace warpbench {

/// A target that is asked for and will not be built.
struct SkippedTarget {
    std::string name;  ///< such as "sm_70"
    std::string why;   ///< such as "CUDA 13.0 has no sm_70"
};

/// The user's choices, laid over the project's config and one entry of the compile database.
struct MergedConfig {
    std::size_t entry = 0;  ///< an index of `ImportedConfig::entries`, if there are any
    ConfigSpec spec{};
    /// This is empty when `spec` names a toolkit that is not among the machine's and has not been examined yet.
    Toolkit toolkit{};
    /// The flags of the entry that were left out.
    std::vector<DroppedFlag> dropped{};
};

/// The targets that a source can be built for, and the config of each. A compile database may have an entry for each
/// target, with other macros and even another toolkit. Making a menu runs no program, so the window shows one at once.
class ConfigMenu {
public:
    /// `examined` is the toolkit of a folder that is not in `toolkits`, once that is known.
    static Result<ConfigMenu> create(const Project& project, const Choices& choices, const fs::path& source_folder,
                                     const ToolkitSet& toolkits, const Toolkit& examined = {});

    /// Checks the trust of each config. Fails if a possible target needs an untrusted one, and drops any other
    /// untrusted one from the menu.
    Result<> keep_trusted(Project project, const MachineSetup& machine);

    /// The targets that are asked for, less the skipped ones. It is empty when any will do.
    std::vector<Target> offered_targets() const;
    /// The offered targets, or else the toolkit's.
    const std::vector<Target>& possible_targets() const { return possible_; }
    const std::vector<SkippedTarget>& skipped_targets() const { return skipped_; }
    /// The possible target that is nearest to the aim.
    Target default_target() const;

    MergedConfig config_for(Target target) const;
    /// Says where a target's flags come from, what was left out, and what else there is to choose.
    std::vector<Diagnostic> notes_for(Target target, const Project& project) const;

private:
    struct Candidate {
        MergedConfig merged;
        ConfigSpec from_files;        ///< `merged.spec` without the user's overrides, for the trust check
        std::vector<Target> targets;  ///< those that the entry names
    };

    ConfigMenu(fs::path source_folder, Target aim) : source_folder_(std::move(source_folder)), aim_(aim) {}

    static Result<ConfigMenu> with_the_toolkit_asked_for(const Project& project, const Choices& choices,
                                                         const fs::path& source_folder, const ToolkitSet& toolkits,
                                                         const Toolkit& examined);
    void decide_targets(std::span<const Target> named);
    const Candidate& candidate_for(Target target) const;
    bool has_a_target_for_the_aim() const;

    fs::path source_folder_;
    Target aim_;
    std::vector<Candidate> candidates_;
    std::vector<Target> possible_;
    bool any_target_will_do_ = false;
    bool user_names_torch_ = false;
    std::vector<SkippedTarget> skipped_;
    /// The notes that hold whichever target is built.
    std::vector<Diagnostic> notes_;
};

}  // namespace warpbench
