#pragma once

#include "support/files.hpp"

#include <functional>

/// The one way to change a file that holds the user's data: results, baselines, project files and settings.
namespace warpbench {

/// Makes a file's new content from its present one, which is unset when there is no file yet. An edit must fail if it
/// would lose some of the present content. Other writers wait while it runs, so it must not start a tool or update a
/// file.
using StoredEdit = std::function<Result<DecodedText>(std::optional<DecodedText> present)>;

/// Locks, reads, edits and renames, so that writers at the same time keep each other's changes and a reader sees a
/// whole file. On any failure the file is untouched. `max_bytes` is the most that the file's readers accept.
Result<> update_stored_file(const fs::path& path, std::uint64_t max_bytes, const StoredEdit& edit,
                            Durability durability = Durability::synced);

/// Fails if that update would fail now, and writes nothing. It is for refusing a file before slow work.
Result<> try_stored_update(const fs::path& path, std::uint64_t max_bytes, const StoredEdit& edit);

}  // namespace warpbench
