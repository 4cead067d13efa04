#pragma once

#include "trace/step.hpp"

#include <map>

namespace warpbench::tracing {

/// A word that is the same for all warps of a launch. `value` is the word itself if there is no bank, and otherwise its
/// offset in that bank.
struct Constant {
    std::optional<Word> bank{};
    Word value = 0;

    auto operator<=>(const Constant&) const = default;
};

/// Gives a slot to each register and constant that a trace needs, so that a warp holds no others.
class Slots {
public:
    Slots() : by_key_(register_key_count) {}

    Slot of(Register reg);
    /// The registers that instructions know by a name, such as SR_TID.X and the convergence barrier B0.
    Slot named(std::string_view name);
    Slot constant(const Constant& wanted);
    Slot immediate(Word value) { return constant({.value = value}); }
    Slot unknown() { return constant({.bank = std::numeric_limits<Word>::max()}); }

    /// The slot's kind is `none` if no instruction that is traced uses the register.
    Slot find(Register reg) const;
    std::uint32_t register_count() const { return register_count_; }
    const std::map<std::string, Slot, std::less<>>& names() const { return by_name_; }
    const std::map<Constant, Slot>& constants() const { return constants_; }

private:
    std::vector<Slot> by_key_;
    std::map<std::string, Slot, std::less<>> by_name_;
    std::map<Constant, Slot> constants_;
    std::uint32_t register_count_ = 0;
};

}  // namespace warpbench::tracing
