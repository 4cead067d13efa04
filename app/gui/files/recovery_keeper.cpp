#include "files/recovery_keeper.hpp"

#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

Result<> storeInSlots(std::map<fs::path, RecoverySlot>& copies, const std::vector<UnsavedText>& texts) {
    for (const UnsavedText& unsaved : texts) {
        const fs::path& source = unsaved.snapshot.path;
        if (!copies.contains(source)) {
            WB_TRY(slot, RecoverySlot::create());
            copies.emplace(source, std::move(slot));
        }
        WB_CHECK(copies.at(source).save(unsaved));
    }
    // Copies that are no longer needed are deleted only now, because a text of theirs may have moved to another
    // source's copy, which had to be written first.
    std::erase_if(copies, [&texts](const auto& entry) {
        const auto isOfSource = [&entry](const UnsavedText& unsaved) { return unsaved.snapshot.path == entry.first; };
        if (std::ranges::any_of(texts, isOfSource)) return false;
        entry.second.clear();
        return true;
    });
    return {};
}

}  // namespace

RecoveryKeeper::RecoveryKeeper(const SourceFile& source) : source_(source), lane_(std::in_place) {
    delay_.setSingleShot(true);
    delay_.setInterval(400);
    connect(&delay_, &QTimer::timeout, this, &RecoveryKeeper::update);
    connect(&source, &SourceFile::stateChanged, this, &RecoveryKeeper::update);
    connect(&source, &SourceFile::snapshotChanged, this, [this] {
        if (!delay_.isActive()) delay_.start();
    });
}

RecoveryKeeper::~RecoveryKeeper() {
    flush();
}

Result<> RecoveryKeeper::flush() {
    // Replacing the lane waits for its thread, so that no older write is still under way.
    lane_.emplace();
    return storeInSlots(slots_, textsToKeep());
}

std::vector<UnsavedText> RecoveryKeeper::textsToKeep() const {
    return abandoned_ ? std::vector<UnsavedText>() : source_.unsavedTexts();
}

void RecoveryKeeper::update() {
    lane_->submit([this, unsaved = textsToKeep()](const std::stop_token&) { return storeInSlots(slots_, unsaved); },
                  [this](const Result<>& stored) {
                      const QString problem = stored ? QString() : toQt(stored.error().message);
                      if (problem == problem_) return;
                      problem_ = problem;
                      emit problemChanged(problem);
                  });
}

}  // namespace warpbench::gui
