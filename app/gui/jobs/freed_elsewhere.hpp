#pragma once

#include <malloc.h>

#include <QThreadPool>
#include <cstddef>
#include <memory>

namespace warpbench::gui {

/// Sets `value` to null and drops its reference on a pool thread, so that the window does not wait for the destructor.
template <class T>
void letGoElsewhere(std::shared_ptr<T>& value) {
    if (QThreadPool* pool = QThreadPool::globalInstance(); pool != nullptr && value)
        pool->start([last = std::move(value)] {});
    value = nullptr;
}

/// Returns a pointer to the same value that frees it on a pool thread. The window's thread usually holds the last
/// reference, and would stall while a large value is freed.
template <class T>
std::shared_ptr<T> freedElsewhere(std::shared_ptr<T> value) {
    T* const pointer = value.get();
    return {pointer, [owner = std::move(value)](T* /*pointer*/) mutable { letGoElsewhere(owner); }};
}

/// Returns freed memory to the system after a job on a large cubin. Each thread has a heap of its own, so the next job,
/// on another lane, could not reuse that memory.
inline void giveBackMemoryAfter(std::size_t cubinBytes) {
    constexpr std::size_t large = std::size_t{1024} * 1024;
    if (cubinBytes > large) ::malloc_trim(0);
}

}  // namespace warpbench::gui
