#pragma once

#include "project/project.hpp"

#include <functional>

namespace warpbench {

/// Checks that a draft could be stored in the project. It may still not fit its kernel.
Result<> check_draft(const Project& project, const LaunchDraft& draft);

/// Adds a launch to a project file's text, or changes the one that has its name. Only what differs is rewritten, so
/// comments and layout stay. The result has been read back; `path` names the file in errors.
Result<std::string> with_launch(std::string text, const fs::path& path, const LaunchDraft& draft);

/// Adds launches whose names the text does not have, all in one pass.
Result<std::string> with_new_launches(std::string text, const fs::path& path, std::span<const LaunchDraft> drafts);

/// Returns the text with which a source's new project file starts.
std::string new_project_text(const fs::path& source);

using ProjectEdit = std::function<Result<std::string>(std::string text)>;

/// Changes the file at `path`, which is created for `source` if need be, and keeps its encoding. `edit` runs
/// under the file's lock, and gets the text as it is then.
Result<> edit_project_file(const fs::path& path, const fs::path& source, const ProjectEdit& edit);

}  // namespace warpbench
