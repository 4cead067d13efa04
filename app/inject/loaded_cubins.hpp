#pragma once

#include "cubin_symbols.hpp"
#include "cupti.hpp"

#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace warpbench {

struct LoadedCubin {
    std::string bytes;
    std::vector<CubinSymbol> symbols{};

    const CubinSymbol* function(std::string_view name) const;
};

/// Keeps the cubins that hold a wanted kernel, and tells which of them a module was loaded from. CUPTI shows each cubin
/// as it is loaded, but not with its module. Any thread may call it.
class LoadedCubins {
public:
    /// While one of these exists, the modules that its thread loads are Warpbench's and are not kept.
    struct OwnLoad {
        OwnLoad() { is_loading_our_own = true; }
        OwnLoad(const OwnLoad&) = delete;
        OwnLoad& operator=(const OwnLoad&) = delete;
        ~OwnLoad() { is_loading_our_own = false; }
    };

    explicit LoadedCubins(std::function<bool(const std::string&)> is_wanted) : is_wanted_(std::move(is_wanted)) {}

    void note_loaded(cuda::Handle context, const cupti::LoadedModule& loaded);
    void note_unloaded(std::uint32_t id);
    void note_context_ended(cuda::Handle context);

    /// Finds the module's cubin among those that define the kernel and belong to no other module. Programs load a
    /// module just before its first launch, so if this is called for each launch, there is nearly always only one.
    Result<std::shared_ptr<const LoadedCubin>> cubin_of(cuda::Handle context, cuda::Handle module,
                                                        const std::string& kernel);

private:
    struct Entry {
        std::uint32_t id = 0;
        cuda::Handle context = nullptr;
        cuda::Handle module = nullptr;  ///< null until it is known
        std::shared_ptr<const LoadedCubin> cubin;
    };

    static inline thread_local bool is_loading_our_own = false;

    std::function<bool(const std::string&)> is_wanted_;
    std::mutex mutex_;
    std::list<Entry> entries_;
};

}  // namespace warpbench
