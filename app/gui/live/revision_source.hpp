#pragma once

#include "model/build.hpp"
#include "request/resolve.hpp"
#include "revision/git.hpp"

namespace warpbench::gui {

/// The compiled source as a git revision has it. Finding it runs git and the preprocessor, so it is kept between edits.
struct RevisionSource {
    Git git;
    std::string name;
    std::string commit;
    std::string label;
    Snapshot snapshot;
    std::vector<std::string> caveats;

    static Result<RevisionSource> find(const std::string& name, const Request& live, const std::stop_token& stop);

    /// Whether `built`, the last build of this source, is what finding and building it again for `live` would give.
    bool isCurrent(const Request& live, const Build& built, const std::stop_token& stop) const;
};

}  // namespace warpbench::gui
