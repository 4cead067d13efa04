#include "files/recovery_keeper.hpp"

#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

Result<> storeInSlot(Result<RecoverySlot>& slot, const std::optional<UnsavedText>& unsaved) {
    if (!unsaved) {
        if (slot) slot->clear();
        return {};
    }
    // A slot that could not be created is tried again, as the disk may have room by now.
    if (!slot) slot = RecoverySlot::create();
    WB_CHECK(slot);
    return slot->save(*unsaved);
}

}  // namespace

RecoveryKeeper::RecoveryKeeper(const SourceFile& source)
    : source_(source), slot_(RecoverySlot::create()), lane_(std::in_place) {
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
    return storeInSlot(slot_, textToKeep());
}

std::optional<UnsavedText> RecoveryKeeper::textToKeep() const {
    if (abandoned_ || !source_.isModified()) return std::nullopt;
    return source_.unsavedText();
}

void RecoveryKeeper::update() {
    lane_->submit([this, unsaved = textToKeep()](const std::stop_token&) { return storeInSlot(slot_, unsaved); },
                  [this](const Result<>& stored) {
                      const QString problem = stored ? QString() : toQt(stored.error().message);
                      if (problem == problem_) return;
                      problem_ = problem;
                      emit problemChanged(problem);
                  });
}

}  // namespace warpbench::gui
