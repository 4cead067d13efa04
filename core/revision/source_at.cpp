#include "revision/source_at.hpp"

#include "compile/build_inputs.hpp"
#include "compile/flags/effective_flags.hpp"
#include "project/source.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

using FileState = RevisionFile::State;

Result<DecodedText> text_at_revision(const RevisionFile& file, const Revision& revision) {
    const std::string subject = fmt::format("cannot read {} at revision {}", file.real.string(), revision.label());
    if (file.bytes->size() > max_source_bytes)
        return fail(ErrorKind::bad_input, "{}: it is larger than the limit of {} MiB", subject,
                    max_source_bytes / mebibyte);
    return about(subject, decode_text(*file.bytes));
}

/// Puts a revision's files into a source's snapshot. It runs the preprocessor, adds each file that was read and differs
/// in the revision, and repeats this until no further file turns up.
class RevisionOverlay {
public:
    enum class Untracked : std::uint8_t { are_new, are_generated };

    RevisionOverlay(Revision& revision, const Request& request, Snapshot source, Untracked untracked,
                    std::stop_token stop)
        : revision_(revision),
          request_(request),
          source_(std::move(source)),
          untracked_(untracked),
          stop_(std::move(stop)) {}

    bool has_hidden_untracked_files() const { return has_hidden_untracked_files_; }

    Result<SourceAtRevision> complete(const CompileOptions& options) {
        Snapshot tried = source_;
        bool has_scanned = false;
        for (;;) {
            WB_TRY(done, find_dependencies(request_.toolkit(), tried, request_.config(), options, stop_));
            if (done.succeeded && !done.footprint) {
                return fail(ErrorKind::tool_failure,
                            "the preprocessor's lookups cannot be logged, so Warpbench cannot tell which files of {} "
                            "it needs. See `warpbench-cli doctor`",
                            revision_.label());
            }
            SourceAtRevision needed{source_, done.succeeded};
            if (done.footprint) WB_CHECK(add_files_of(*done.footprint, needed));

            const std::size_t before = tried.headers.size() + tried.hidden_files.size();
            tried.headers.insert(needed.snapshot.headers.begin(), needed.snapshot.headers.end());
            tried.hidden_files.insert(needed.snapshot.hidden_files.begin(), needed.snapshot.hidden_files.end());
            if (tried.headers.size() + tried.hidden_files.size() == before) return needed;

            // A run of the preprocessor ends at the first missing header, so a scan finds the likely others at once.
            if (!has_scanned) WB_CHECK(add_named_headers(tried));
            has_scanned = true;
        }
    }

private:
    bool is_hidden(const RevisionFile& file) const {
        return file.state == FileState::added ||
               (file.state == FileState::untracked && untracked_ == Untracked::are_new);
    }

    bool is_generated(const RevisionFile& file) const {
        if (file.state == FileState::untracked) return untracked_ == Untracked::are_generated;
        // The build folder may lie outside the repository.
        const fs::path& database = request_.project().imported.database;
        const bool is_built_elsewhere = !database.empty() && !lies_within(file.real, revision_.git().top()) &&
                                        lies_within(file.real, real_path(database.parent_path()));
        return file.state == FileState::generated || is_built_elsewhere;
    }

    Result<> lay_over(const RevisionFile& file, Snapshot& snapshot) {
        if (file.state == FileState::changed) {
            WB_TRY(text, text_at_revision(file, revision_));
            snapshot.headers[file.real] = std::move(text);
        } else if (is_hidden(file)) {
            snapshot.hidden_files.insert(file.real);
            if (file.state == FileState::untracked) has_hidden_untracked_files_ = true;
        }
        return {};
    }

    Result<> add_files_of(const Footprint& footprint, SourceAtRevision& source) {
        WB_TRY(own, revision_.file(source_.path, stop_));
        if (is_generated(own)) source.generated_files.insert(own.real);

        std::vector<fs::path> paths;
        paths.reserve(footprint.places.size());
        for (const Footprint::Place& place : footprint.places) paths.emplace_back(place.path);
        WB_TRY(files, revision_.files(paths, stop_));
        for (std::size_t i = 0; i < files.size(); ++i) {
            const RevisionFile& file = files[i];
            // A footprint hashes only the user's headers, which tells them from those of a toolkit in the working tree.
            const bool is_users_header = !footprint.places[i].hash.empty();
            if (file.real == real_source_ && !is_users_header) continue;
            WB_CHECK(lay_over(file, source.snapshot));
            if (is_users_header && is_generated(file)) source.generated_files.insert(file.real);
        }
        for (const Footprint::Folder& folder : footprint.folders) {
            WB_TRY(may_differ, revision_.covers(folder.path, stop_));
            if (!may_differ) continue;
            for (const auto name : split(folder.absent_names, '/'))
                WB_CHECK(add_absent(fs::path(folder.path) / name, source.snapshot));
        }
        return {};
    }

    /// Adds what the revision has at a path that is absent today. If that is a folder, all its files are added, because
    /// a footprint does not say which of them were looked for.
    Result<> add_absent(const fs::path& path, Snapshot& snapshot) {
        WB_TRY(file, revision_.file(path, stop_));
        WB_CHECK(lay_over(file, snapshot));
        WB_TRY(below, revision_.files_below(path, Revision::Submodules::included, stop_));
        WB_TRY(files, revision_.files(below, stop_));
        for (const RevisionFile& each : files) {
            // A file that cannot be read as text is not a header, so it is skipped.
            std::ignore = lay_over(each, snapshot);
        }
        return {};
    }

    Result<> add_named_headers(Snapshot& snapshot) {
        WB_TRY(effective, effective_flags(request_.config(), source_.path.parent_path()));
        const auto text_of = [&](const fs::path& path) -> std::shared_ptr<const DecodedText> {
            // Failures are ignored, because the include may be in a branch that is not taken. If the header is really
            // needed, the next run of the preprocessor meets the same failure.
            const auto file = revision_.file(path, stop_);
            if (!file || file->real == real_source_) return nullptr;
            const Result<> laid_over = lay_over(*file, snapshot);
            if (!laid_over || is_hidden(*file)) return nullptr;
            if (file->state != FileState::changed) return current_text(path, source_);
            return std::make_shared<const DecodedText>(snapshot.headers.at(file->real));
        };
        named_headers({request_.toolkit(), source_, effective.flags}, {}, text_of);
        return {};
    }

    Revision& revision_;
    const Request& request_;
    const Snapshot source_;
    const fs::path real_source_ = real_path(source_.path);
    const Untracked untracked_;
    const std::stop_token stop_;
    bool has_hidden_untracked_files_ = false;
};

/// Returns the source's own text at a revision, or nothing if that lacks it.
Result<std::optional<Snapshot>> bare_source_at(Revision& revision, const fs::path& path, const std::stop_token& stop) {
    WB_TRY(file, revision.file(path, stop));
    if (file.state == FileState::changed) {
        WB_TRY(content, text_at_revision(file, revision));
        Snapshot snapshot{path, content.text, content.encoding};
        // The source's folder may be gone too. Adding the source as a header makes the preprocessor run in a mirror,
        // which has that folder.
        if (!is_file(path)) snapshot.headers[file.real] = content;
        return snapshot;
    }
    if (file.state == FileState::added || file.state == FileState::untracked || !is_file(path)) return std::nullopt;
    return load_snapshot(path);
}

Result<std::optional<SourceAtRevision>> source_at_path(Revision& revision, const fs::path& path, const Request& today,
                                                       const CompileOptions& options, const std::stop_token& stop) {
    using enum RevisionOverlay::Untracked;
    WB_TRY(source, bare_source_at(revision, path, stop));
    if (!source) return std::nullopt;
    source->instances = today.snapshot().instances;
    if (!source->traits().is_cuda) return SourceAtRevision{std::move(*source)};

    RevisionOverlay overlay(revision, today, *source, are_new, stop);
    WB_TRY(found, overlay.complete(options));
    if (found.is_complete || !overlay.has_hidden_untracked_files()) return std::move(found);
    // Preprocessing failed with the untracked files hidden. A revision cannot need a file that is newer than itself, so
    // if they make it succeed, they must be generated files.
    WB_TRY(with_untracked, RevisionOverlay(revision, today, *source, are_generated, stop).complete(options));
    return with_untracked.is_complete ? std::move(with_untracked) : std::move(found);
}

}  // namespace

Result<std::optional<SourceAtRevision>> source_at(Revision& revision, const Request& today,
                                                  const CompileOptions& options, const std::stop_token& stop) {
    return source_at_path(revision, today.snapshot().path, today, options, stop);
}

Result<SourceAtRevision> named_source_at(Revision& revision, const Request& today, const CompileOptions& options,
                                         const std::stop_token& stop) {
    const fs::path& path = today.snapshot().path;
    if (!today.snapshot().traits().is_source) {
        return fail(ErrorKind::bad_input, "{} is already compiled, and only a source can be built at revision {}",
                    path.filename().string(), revision.label());
    }
    WB_TRY(found, source_at(revision, today, options, stop));
    if (found) return std::move(*found);

    const Git& git = revision.git();
    const std::string name = real_path(path).lexically_relative(git.top());
    WB_TRY(earlier, git.path_before_rename(name, revision.commit(), stop));
    WB_TRY(renamed, source_at_path(revision, git.top() / earlier, today, options, stop));
    if (renamed) return std::move(*renamed);
    return fail(ErrorKind::bad_input, "{} does not have {}", revision.label(), name);
}

std::string revision_label(const Revision* revision) {
    return revision != nullptr ? revision->label() : "the working tree";
}

}  // namespace warpbench
