#include "user/recovery.hpp"

#include "support/environment.hpp"
#include "user/encoding_json.hpp"
#include "user/versioned_json.hpp"

#include <algorithm>
#include <random>

namespace warpbench {

namespace {

constexpr int recovery_version = 1;

fs::path recovery_folder() {
    return data_folder() / "recovery";
}

}  // namespace

Result<RecoverySlot> RecoverySlot::create() {
    const fs::path folder = recovery_folder() / fmt::format("{:08x}", std::random_device()());
    WB_CHECK(make_folder(folder));
    // Source code is not for other users of this machine to read.
    std::error_code ignored;
    fs::permissions(folder, fs::perms::owner_all, ignored);
    auto lock = FileLock::try_lock(folder);
    if (!lock) return fail(ErrorKind::tool_failure, "cannot lock {}: {}", folder.string(), errno_text());
    return RecoverySlot(folder, std::move(*lock));
}

std::vector<RecoverySlot> RecoverySlot::claim_abandoned() {
    std::vector<RecoverySlot> abandoned;
    for (const auto& folder : list_folder(recovery_folder())) {
        if (auto lock = FileLock::try_lock(folder)) abandoned.push_back({folder, std::move(*lock)});
    }
    std::erase_if(abandoned, [](const RecoverySlot& slot) { return !is_file(slot.file()); });
    std::ranges::sort(abandoned, std::greater{}, [](const RecoverySlot& slot) { return last_change(slot.file()); });
    return abandoned;
}

RecoverySlot::~RecoverySlot() {
    // `remove` fails on a folder that is not empty, so a slot that still holds text stays.
    std::error_code ignored;
    if (lock_) fs::remove(folder_, ignored);
}

Result<> RecoverySlot::save(const UnsavedText& unsaved) const {
    auto headers = nlohmann::json::array();
    for (const auto& [path, content] : unsaved.snapshot.headers) {
        const auto hash = unsaved.saved_header_hashes.find(path);
        headers.push_back({{"path", path},
                           {"text", content.text},
                           {"encoding", content.encoding},
                           {"saved_hash", hash == unsaved.saved_header_hashes.end() ? "" : hash->second}});
    }
    return write_versioned_json(file(), recovery_version,
                                {{"path", unsaved.snapshot.path},
                                 {"text", unsaved.snapshot.text},
                                 {"encoding", unsaved.snapshot.encoding},
                                 {"untitled", unsaved.untitled},
                                 {"project_text", unsaved.project_text},
                                 {"project_path", unsaved.project_path},
                                 {"saved_hash", unsaved.saved_hash},
                                 {"headers", headers}});
}

Result<UnsavedText> RecoverySlot::load() const {
    WB_TRY(object, read_versioned_json(file(), recovery_version));
    try {
        UnsavedText unsaved{{object.at("path").get<std::string>(), object.at("text"), object.at("encoding")},
                            object.at("untitled"),
                            object.at("project_text"),
                            object.at("project_path").get<std::string>(),
                            object.at("saved_hash")};
        for (const auto& header : object.value("headers", nlohmann::json::array())) {
            const fs::path path = header.at("path").get<std::string>();
            unsaved.snapshot.headers[path] = {header.at("text"), header.at("encoding")};
            unsaved.saved_header_hashes[path] = header.at("saved_hash");
        }
        return unsaved;
    } catch (const nlohmann::json::exception& error) {
        return fail(ErrorKind::bad_input, "{} is damaged: {}", file().string(), error.what());
    }
}

void RecoverySlot::clear() const {
    std::error_code ignored;
    fs::remove(file(), ignored);
}

}  // namespace warpbench
