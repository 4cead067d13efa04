#pragma once

#include "diff/kernel_image.hpp"

namespace warpbench {

/// Gives equal things equal small numbers, across both sides of a comparison.
template <class Key>
class Numbering {
public:
    std::uint32_t of(const Key& key) {
        return numbers_.try_emplace(key, static_cast<std::uint32_t>(numbers_.size())).first->second;
    }
    std::uint32_t size() const { return static_cast<std::uint32_t>(numbers_.size()); }

private:
    std::map<Key, std::uint32_t> numbers_;
};

struct Numberings {
    Numbering<std::string> shapes;
    Numbering<Register> registers;
};

/// An instruction as a function from registers to registers.
struct Operation {
    std::uint32_t shape = 0;
    std::vector<std::uint32_t> reads{};
    std::vector<std::uint32_t> writes{};
    std::optional<std::uint32_t> guard{};
    bool guard_is_negated = false;
    bool keeps_order = false;  ///< it touches memory, waits, branches or tells the time
    bool touches_all = false;  ///< its registers are not all known, so it may read and write any

    bool operator==(const Operation&) const = default;
};

/// A section cut at every label and call, with edges into its callees and back.
struct FlowModel {
    FlowModel(const SassCode& code, const KernelImage& image, bool is_kernel, Numberings& numbers);

    struct Block {
        std::vector<Operation> operations{};
        std::vector<std::size_t> successors{};
        bool entered_from_outside = false;  ///< If so, its arguments must be in the same registers on both sides.

        bool operator==(const Block&) const = default;
    };

    std::vector<Block> blocks;
    bool starts_undefined = false;  ///< It is true for a kernel, which gets no arguments in registers.
    std::string doubt;              ///< why the model may be missing something; empty if it is whole
};

}  // namespace warpbench
