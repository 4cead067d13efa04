#include "revision/revision.hpp"

#include "model/snapshot.hpp"
#include "project/project_folders.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Whether the file on disk has the stored text. Line ends do not count, because git may change them on checkout.
bool is_on_disk(const fs::path& file, const std::string& stored) {
    const auto on_disk = read_file(file, max_source_bytes);
    if (!on_disk) return false;
    return *on_disk == stored || replace_all(*on_disk, "\r\n", "\n") == replace_all(stored, "\r\n", "\n");
}

}  // namespace

Result<std::shared_ptr<Revision>> Revision::open(const fs::path& folder, const std::string& name,
                                                 const std::stop_token& stop) {
    WB_TRY(git, Git::open(folder, stop));
    WB_TRY(commit, git.commit_named(name, stop));
    auto revision = std::make_shared<Revision>(git, name, commit);
    WB_CHECK(revision->add_repository(git, commit, stop));
    return revision;
}

std::string Revision::label() const {
    std::string digits = commit_.substr(0, 7);
    if (commit_.starts_with(name_) && name_.size() >= digits.size()) return digits;
    return fmt::format("{} ({})", printable(name_), digits);
}

Result<> Revision::add_repository(const Git& git, const std::string& commit, const std::stop_token& stop) {
    WB_TRY(entries, git.entries_of(commit, stop));
    const auto repository = std::make_shared<const Git>(git);
    for (Git::Entry& entry : entries) {
        const fs::path path = git.top() / entry.path;
        Stored stored{entry.kind, std::move(entry.id), repository};
        if (entry.kind == Git::Entry::Kind::submodule) {
            unopened_submodules_.emplace(path, std::move(stored));
        } else {
            stored_.emplace(path.native(), std::move(stored));
        }
    }
    if (!is_top_of_repository(git.top())) return {};
    WB_TRY(tracked, git.tracked_files(stop));
    for (const std::string& path : tracked) tracked_.insert(git.top() / path);
    WB_TRY(untracked, git.untracked_files(stop));
    for (const std::string& path : untracked) untracked_.insert(git.top() / path);
    return {};
}

Result<> Revision::add_submodule(const fs::path& folder, const Stored& link, const std::stop_token& stop) {
    const std::string path = folder.lexically_relative(link.repository->top());
    const std::string subject = fmt::format("the submodule {} cannot be read at revision {}", path, label());
    if (is_top_of_repository(folder)) {
        WB_TRY(git, about(subject, Git::open(folder, stop)));
        return about(subject, add_repository(git, link.id, stop));
    }
    // Today's build does without a submodule that was never checked out, so the revision's must too.
    if (tracked_.contains(folder)) return {};
    WB_TRY(git, about(subject, link.repository->open_removed_submodule(path, stop)));
    return about(subject, add_repository(git, link.id, stop));
}

Result<> Revision::add_submodules_at(const fs::path& real, Submodules below, const std::stop_token& stop) {
    const auto is_wanted = [&](const auto& submodule) {
        return lies_within(real, submodule.first) ||
               (below == Submodules::included && lies_within(submodule.first, real));
    };
    for (;;) {
        const auto found = std::ranges::find_if(unopened_submodules_, is_wanted);
        if (found == unopened_submodules_.end()) return {};
        WB_CHECK(add_submodule(found->first, found->second, stop));
        opened_submodules_.insert(found->first);
        unopened_submodules_.erase(found);
    }
}

Result<> Revision::check_link_is_unchanged(const fs::path& path, const fs::path& target, const std::stop_token& stop) {
    const auto stored = stored_.find(path);
    // `target` is empty when `path` is not a symlink in the working tree.
    if (stored != stored_.end() && stored->second.kind == Git::Entry::Kind::symlink) {
        WB_TRY(targets, stored->second.repository->blobs({&stored->second.id, 1}, stop));
        if (targets.front() == target.native()) return {};
    } else {
        const auto next = stored_.lower_bound(path / "");
        const bool is_stored_folder = next != stored_.end() && lies_within(next->first, path);
        if (target.empty() || (stored == stored_.end() && !is_stored_folder)) return {};
    }
    return fail(ErrorKind::bad_input,
                "{} is a symlink that is different in {}, so the sources that use it cannot be built at that revision",
                path.string(), label());
}

Result<fs::path> Revision::resolve_links(const fs::path& path, const std::stop_token& stop) {
    if (!path.has_relative_path()) return path;
    if (const auto found = resolved_.find(path); found != resolved_.end()) return found->second;
    WB_TRY(parent, resolve_links(path.parent_path(), stop));
    if (path.filename() == "..") return parent.parent_path();
    if (path.filename() == "." || path.filename().empty()) return parent;

    fs::path here = parent / path.filename();
    std::error_code error;
    const fs::path target = fs::read_symlink(here, error);
    const bool is_link = !error;
    if (lies_within(parent, git_.top())) {
        WB_CHECK(add_submodules_at(parent, Submodules::left_out, stop));
        WB_CHECK(check_link_is_unchanged(here, target, stop));
    }
    fs::path real = here;
    if (is_link) {
        // The target may lead through further links, which the revision may have otherwise. A loop of them leads
        // nowhere.
        std::ignore = fs::status(here, error);
        if (error == std::errc::too_many_symbolic_link_levels) return here;
        WB_TRY(behind, resolve_links(parent / target, stop));
        real = behind;
        WB_CHECK(add_submodules_at(real, Submodules::left_out, stop));
    }
    resolved_[path] = real;
    return real;
}

RevisionFile::State Revision::state_of_unstored(const fs::path& real) const {
    using enum RevisionFile::State;
    if (!lies_within(real, git_.top()) || !is_file(real)) return same;
    if (tracked_.contains(real)) return added;
    for (fs::path folder = real.parent_path(); folder != git_.top(); folder = folder.parent_path()) {
        if (opened_submodules_.contains(folder)) break;
        // The only folders that git tracks are submodules. This one was not opened, so the revision lacks it.
        if (tracked_.contains(folder)) return added;
        if (holds_build_output(folder)) return generated;
    }
    return untracked_.contains(real) ? untracked : generated;
}

Result<> Revision::compare_with_disk(const std::set<fs::path>& real_paths, const std::stop_token& stop) {
    std::map<std::shared_ptr<const Git>, std::vector<fs::path>> by_repository;
    for (const fs::path& real : real_paths) {
        if (const auto stored = stored_.find(real); stored != stored_.end()) {
            by_repository[stored->second.repository].push_back(real);
        } else {
            known_[real] = {real, state_of_unstored(real)};
        }
    }
    for (const auto& [repository, paths] : by_repository) {
        std::vector<std::string> ids;
        ids.reserve(paths.size());
        for (const fs::path& real : paths) ids.push_back(stored_.at(real).id);
        WB_TRY(blobs, repository->blobs(ids, stop));
        for (std::size_t i = 0; i < paths.size(); ++i) {
            RevisionFile file{paths[i]};
            if (!is_on_disk(paths[i], blobs[i])) {
                file.state = RevisionFile::State::changed;
                file.bytes = std::make_shared<const std::string>(std::move(blobs[i]));
            }
            known_[paths[i]] = std::move(file);
        }
    }
    return {};
}

Result<std::vector<RevisionFile>> Revision::files(std::span<const fs::path> paths, const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    std::vector<fs::path> real_paths;
    std::set<fs::path> unknown;
    for (const fs::path& path : paths) {
        WB_TRY(real, resolve_links(path, stop));
        if (!known_.contains(real)) unknown.insert(real);
        real_paths.push_back(std::move(real));
    }
    WB_CHECK(compare_with_disk(unknown, stop));

    std::vector<RevisionFile> found;
    found.reserve(paths.size());
    for (const fs::path& real : real_paths) found.push_back(known_.at(real));
    return found;
}

Result<RevisionFile> Revision::file(const fs::path& path, const std::stop_token& stop) {
    WB_TRY(found, files({&path, 1}, stop));
    return std::move(found.front());
}

Result<std::vector<fs::path>> Revision::files_below(const fs::path& folder, Submodules submodules,
                                                    const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    WB_TRY(real, resolve_links(folder, stop));
    WB_CHECK(add_submodules_at(real, submodules, stop));
    const std::string prefix = real / "";
    std::vector<fs::path> paths;
    for (auto each = stored_.lower_bound(prefix); each != stored_.end() && each->first.starts_with(prefix); ++each) {
        const bool is_in_submodule = !lies_within(real, each->second.repository->top());
        if (is_in_submodule && submodules == Submodules::left_out) continue;
        if (each->second.kind == Git::Entry::Kind::file) paths.emplace_back(each->first);
    }
    return paths;
}

Result<bool> Revision::covers(const fs::path& folder, const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    WB_TRY(real, resolve_links(folder, stop));
    return lies_within(real, git_.top());
}

}  // namespace warpbench
