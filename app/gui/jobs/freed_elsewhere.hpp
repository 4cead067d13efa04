#pragma once

#include <QThreadPool>
#include <memory>

namespace warpbench::gui {

/// Leaves `value` null, without the window's thread having to wait for its destructor.
template <class T>
void letGoElsewhere(std::shared_ptr<T>& value) {
    if (QThreadPool* pool = QThreadPool::globalInstance(); pool != nullptr && value)
        pool->start([last = std::move(value)] {});
    value = nullptr;
}

/// Shares a value that takes too long to free for the window's thread, which usually lets go of it last.
template <class T>
std::shared_ptr<T> freedElsewhere(std::shared_ptr<T> value) {
    T* const pointer = value.get();
    return {pointer, [owner = std::move(value)](T* /*pointer*/) mutable { letGoElsewhere(owner); }};
}

}  // namespace warpbench::gui
