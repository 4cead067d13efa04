#include "loaded_cubins.hpp"

#include <algorithm>

namespace warpbench {

const CubinSymbol* LoadedCubin::function(std::string_view name) const {
    const auto found = std::ranges::find(symbols, name, &CubinSymbol::name);
    return found != symbols.end() ? &*found : nullptr;
}

void LoadedCubins::note_loaded(cuda::Handle context, const cupti::LoadedModule& loaded) {
    if (loaded.cubin == nullptr || is_loading_our_own) return;
    const std::string_view bytes(loaded.cubin, loaded.cubin_bytes);
    const auto is_wanted = [this](const CubinSymbol& symbol) {
        return symbol.kind == CubinSymbol::Kind::function && is_wanted_(symbol.name);
    };
    if (std::ranges::none_of(read_cubin_symbols(bytes), is_wanted)) return;

    const auto cubin = std::make_shared<LoadedCubin>(LoadedCubin{std::string(bytes)});
    cubin->symbols = read_cubin_symbols(cubin->bytes);
    const std::scoped_lock lock(mutex_);
    entries_.push_back({loaded.id, context, nullptr, cubin});
}

void LoadedCubins::note_unloaded(std::uint32_t id) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [id](const Entry& entry) { return entry.id == id; });
}

void LoadedCubins::note_context_ended(cuda::Handle context) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [context](const Entry& entry) { return entry.context == context; });
}

Result<std::shared_ptr<const LoadedCubin>> LoadedCubins::cubin_of(cuda::Handle context, cuda::Handle module,
                                                                  const std::string& kernel) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = std::ranges::find(entries_, module, &Entry::module); known != entries_.end())
        return known->cubin;

    std::vector<Entry*> candidates;
    for (Entry& entry : entries_) {
        if (entry.module == nullptr && entry.context == context && entry.cubin->function(kernel) != nullptr)
            candidates.push_back(&entry);
    }
    if (candidates.empty())
        return fail(ErrorKind::launch_refused, "CUPTI did not report which cubin the kernel is from");
    // Each source that uses a template has its own copy of the kernel. Any candidate will do if their code is the same.
    const auto code_in = [&kernel](const Entry* entry) { return entry->cubin->function(kernel)->contents; };
    if (std::ranges::count(candidates, code_in(candidates.back()), code_in) != std::ssize(candidates)) {
        return fail(
            ErrorKind::launch_refused,
            "{} modules have a kernel of this name, with different code, and the driver does not say which is which",
            candidates.size());
    }
    candidates.back()->module = module;
    return candidates.back()->cubin;
}

}  // namespace warpbench
