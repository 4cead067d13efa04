#pragma once

#include "model/snapshot.hpp"
#include "support/file_lock.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpbench {

/// Text that is in an editor and not yet in its file.
struct UnsavedText {
    Snapshot snapshot;
    /// The snapshot's path is only a name, and there is no such file.
    bool untitled = false;
    /// The project file of an example, which is not on disk either.
    std::string project_text{};
    fs::path project_path{};
    /// The hash of the file's text that the edits began from.
    std::string saved_hash{};
    /// The same hash for each of the snapshot's headers.
    std::map<fs::path, std::string> saved_header_hashes{};
};

/// One window's copy of its unsaved text. The slot is locked while its owner lives, so a slot that can be locked was
/// left by a crash. Destroying a slot keeps its text; only `clear` drops it.
class RecoverySlot {
public:
    static Result<RecoverySlot> create();
    /// Takes over every slot whose owner is gone, newest first.
    static std::vector<RecoverySlot> claim_abandoned();

    RecoverySlot(RecoverySlot&&) noexcept = default;
    RecoverySlot& operator=(RecoverySlot&&) noexcept = default;
    ~RecoverySlot();

    Result<> save(const UnsavedText& unsaved) const;
    Result<UnsavedText> load() const;
    void clear() const;

private:
    RecoverySlot(fs::path folder, FileLock lock) : folder_(std::move(folder)), lock_(std::move(lock)) {}
    fs::path file() const { return folder_ / "unsaved.json"; }

    fs::path folder_;
    FileLock lock_;
};

}  // namespace warpbench
