#include "trace/slots.hpp"

namespace warpbench::tracing {

Slot Slots::of(Register reg) {
    const auto key = register_key(reg);
    if (!key) return {};
    Slot& slot = by_key_[*key];
    const bool is_uniform = reg.file == RegisterFile::uniform || reg.file == RegisterFile::uniform_predicate;
    if (slot.kind == Slot::Kind::none) slot = {is_uniform ? Slot::Kind::uniform : Slot::Kind::own, register_count_++};
    return slot;
}

Slot Slots::named(std::string_view name) {
    const auto [entry, is_new] = by_name_.emplace(name, Slot{Slot::Kind::own, register_count_});
    if (is_new) ++register_count_;
    return entry->second;
}

Slot Slots::constant(const Constant& wanted) {
    const Slot next{Slot::Kind::constant, static_cast<std::uint32_t>(constants_.size())};
    return constants_.emplace(wanted, next).first->second;
}

Slot Slots::find(Register reg) const {
    const auto key = register_key(reg);
    return key ? by_key_[*key] : Slot{};
}

}  // namespace warpbench::tracing
