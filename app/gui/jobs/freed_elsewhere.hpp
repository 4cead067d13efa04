#pragma once

#include <malloc.h>

#include <QThreadPool>
#include <cstddef>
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

/// Each thread has a heap of its own, so what a large job has freed is of no use to the next one, on another lane.
inline void giveBackMemoryAfter(std::size_t cubinBytes) {
    constexpr std::size_t large = std::size_t{1024} * 1024;
    if (cubinBytes > large) ::malloc_trim(0);
}

}  // namespace warpbench::gui
