#include "live/revision_source.hpp"

#include "revision/revision_caveats.hpp"
#include "revision/source_at.hpp"

namespace warpbench::gui {

Result<RevisionSource> RevisionSource::find(const std::string& name, const Request& live, const std::stop_token& stop) {
    WB_TRY(revision, Revision::open(live.snapshot().path.parent_path(), name, stop));
    WB_TRY(found, named_source_at(*revision, live, {}, stop));
    WB_TRY(caveats, revision_caveats(revision.get(), nullptr, found.generated_files, stop));
    return RevisionSource{.git = revision->git(),
                          .name = name,
                          .commit = revision->commit(),
                          .label = revision_label(revision.get()),
                          .snapshot = std::move(found.snapshot),
                          .caveats = std::move(caveats)};
}

bool RevisionSource::isCurrent(const Request& live, const Build& built, const std::stop_token& stop) const {
    if (built.config != live.config() || snapshot.instances != live.snapshot().instances) return false;
    // The snapshot holds only the headers whose revision differed from the disk. After another header is saved, that
    // one differs too, and is missing from the snapshot.
    if (!headers_are_unchanged(built)) return false;
    return git.commit_named(name, stop).value_or("") == commit;
}

}  // namespace warpbench::gui
