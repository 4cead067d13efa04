#include "reporter.hpp"

namespace warpbench {

void Reporter::note_passed_over(const std::string& reason) {
    note([&reason](LibraryReport& report) { ++report.passed_over[reason]; });
}

void Reporter::note_error(Error error) {
    note([&](LibraryReport& report) {
        if (!has_had_an_error_) report.error = std::move(error);
        has_had_an_error_ = true;
    });
    post();
}

void Reporter::post() {
    const std::scoped_lock lock(mutex_);
    if (!has_news_ || !meeting_.post(next_)) return;
    next_ = {};
    has_news_ = false;
}

}  // namespace warpbench
