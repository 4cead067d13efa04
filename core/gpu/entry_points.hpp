#pragma once

#include <dlfcn.h>

namespace warpbench::cuda {

/// Looks up the functions of a library that was loaded at run time.
class EntryPoints {
public:
    explicit EntryPoints(void* library) : library_(library) {}

    template <class Function>
    void bind(Function*& entry, const char* name) {
        entry = reinterpret_cast<Function*>(::dlsym(library_, name));
        if (entry == nullptr) absent_ = name;
    }
    /// Returns the name of a function that `bind` did not find, or null if it found them all.
    const char* absent() const { return absent_; }

private:
    void* library_;
    const char* absent_ = nullptr;
};

}  // namespace warpbench::cuda
