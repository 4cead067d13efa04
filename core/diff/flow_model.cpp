#include "diff/flow_model.hpp"

#include "diff/operand_shape.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

bool must_keep_order(const Instruction& instruction) {
    using enum InstructionClass;
    constexpr std::array ordered{global_memory, shared_memory, local_memory, texture, warp,
                                 barrier,       control,       other,        unknown};
    const auto source = instruction.operand(1);
    const bool tells_time =
        contains(source, "SR_CLOCK") || contains(source, "SR_GLOBALTIMER") || contains(source, "SR_PM");
    return tells_time || instruction.opcode.ends_with("LEPC") || std::ranges::count(ordered, instruction.kind) > 0;
}

class ModelBuilder {
public:
    ModelBuilder(const SassCode& code, const KernelImage& image, Numberings& numbers)
        : code_(code), image_(image), numbers_(numbers) {
        for (const BasicBlock& block : code.outline.flow.blocks()) leaders_.push_back(block.begin);
        for (std::size_t i = 0; i < code.instructions.size(); ++i) {
            const Instruction& instruction = code.instructions[i];
            if (instruction.is_call() && i + 1 < code.instructions.size()) leaders_.push_back(i + 1);
            if (const auto callee = local_callee(instruction)) returns_[code.function_at(*callee)].push_back(i + 1);
            if (instruction.is_call() && kind_of_operand(instruction.operand(0)) == OperandKind::reg)
                calls_through_pointers_ = true;
            // The shape is thrown away. It is made only to visit each label that the instruction names.
            shape_of(instruction, [this](std::string_view name) {
                if (const auto label = code_.outline.labels.find(name); label != code_.outline.labels.end())
                    leaders_.push_back(label->second.instruction);
                return std::string();
            });
        }
        std::ranges::sort(leaders_);
        leaders_.erase(std::ranges::unique(leaders_).begin(), leaders_.end());
    }

    void build(FlowModel& model) {
        for (std::size_t block = 0; block < leaders_.size(); ++block) {
            const std::size_t begin = leaders_[block];
            const std::size_t end = block + 1 < leaders_.size() ? leaders_[block + 1] : code_.instructions.size();
            FlowModel::Block made;
            for (std::size_t i = begin; i < end; ++i) {
                if (code_.instructions[i].opcode != "NOP") made.operations.push_back(operation_at(i, model));
            }
            for (const auto next : successors_of(end - 1)) {
                if (next < code_.instructions.size()) made.successors.push_back(block_at(next));
            }
            if (begin == 0) {
                made.entered_from_outside = !model.starts_undefined;
            } else if (code_.function_at(begin) != code_.function_at(begin - 1)) {
                made.entered_from_outside = is_called_from_outside(begin);
            }
            model.blocks.push_back(std::move(made));
        }
    }

private:
    std::size_t block_at(std::size_t instruction) const {
        return static_cast<std::size_t>(std::ranges::lower_bound(leaders_, instruction) - leaders_.begin());
    }

    std::optional<std::size_t> local_callee(const Instruction& instruction) const {
        if (!instruction.is_call() || instruction.operands.size() != 1) return std::nullopt;
        const auto label = code_.outline.labels.find(instruction.label());
        if (label == code_.outline.labels.end()) return std::nullopt;
        return label->second.instruction;
    }

    bool is_called_from_outside(std::size_t instruction) const {
        const auto function = code_.function_at(instruction);
        return calls_through_pointers_ || function == code_.function_at(0) || !returns_.contains(function);
    }

    /// Returns the instructions that can follow a block's last one. A return is taken to go back to every call of its
    /// function. That may add paths which never run, but it misses none.
    std::vector<std::size_t> successors_of(std::size_t last) const {
        const Instruction& instruction = code_.instructions[last];
        const ControlFlow& flow = code_.outline.flow;
        const BasicBlock& block = flow.blocks()[flow.block_of(last)];
        std::vector<std::size_t> next;
        if (block.end == last + 1) {
            for (const auto successor : block.successors) next.push_back(flow.blocks()[successor].begin);
        } else {
            next.push_back(last + 1);
        }
        if (const auto callee = local_callee(instruction)) {
            if (instruction.guard.empty()) next.clear();
            next.push_back(*callee);
        }
        if (const auto sites = returns_.find(code_.function_at(last));
            instruction.opcode == "RET" && sites != returns_.end()) {
            next.insert(next.end(), sites->second.begin(), sites->second.end());
        }
        return next;
    }

    std::string shape_of(const Instruction& instruction, const NameMapper& rename) const {
        std::string shape = operand_shape(instruction.guard, image_, rename).append(" ").append(instruction.mnemonic());
        for (const auto operand : instruction.operands)
            shape.append(",").append(operand_shape(operand, image_, rename));
        for (const auto name : split(after(instruction.annotation, " "), ','))
            shape.append(";").append(name.empty() ? "" : rename(name));
        return shape;
    }

    Operation operation_at(std::size_t index, FlowModel& model) {
        const Instruction& instruction = code_.instructions[index];
        const bool returns_outside = instruction.opcode == "RET" && is_called_from_outside(index);
        Operation operation{.keeps_order = must_keep_order(instruction),
                            .touches_all = !instruction.registers.complete || returns_outside ||
                                           (instruction.is_call() && !local_callee(instruction))};
        if (instruction.kind == InstructionClass::unknown)
            model.doubt = fmt::format("the opcode {} is not known", instruction.opcode);
        if (instruction.opcode == "RET" && model.starts_undefined && code_.function_at(index) == code_.function_at(0))
            model.doubt = "a return has no known target";

        std::string shape = shape_of(instruction, [this](std::string_view name) {
            if (const auto label = code_.outline.labels.find(name); label != code_.outline.labels.end())
                return fmt::format("block {}", block_at(label->second.instruction));
            const auto token = image_.tokens.find(name);
            return token != image_.tokens.end() ? token->second : replace_all(name, code_.section->name, "");
        });
        if (instruction.opcode.ends_with("LEPC")) shape += std::to_string(instruction.row->address);
        for (const RegisterUse& use : instruction.registers.uses) {
            if (operation.touches_all) shape += use.first.name();
            const bool is_guard = !instruction.guard.empty() && &use == &instruction.registers.uses.front() &&
                                  instruction.guard.ends_with(use.first.name());
            for (int i = 0; i < use.count; ++i) {
                const auto number = numbers_.registers.of({use.first.file, use.first.number + i});
                if (is_guard) {
                    operation.guard = number;
                } else if (use.written) {
                    operation.writes.push_back(number);
                } else {
                    operation.reads.push_back(number);
                }
            }
        }
        operation.guard_is_negated = instruction.guard.starts_with('!');
        // @!PT never runs.
        if (operation.guard_is_negated && !operation.guard) operation.writes.clear();
        operation.shape = numbers_.shapes.of(shape);
        return operation;
    }

    const SassCode& code_;
    const KernelImage& image_;
    Numberings& numbers_;
    std::vector<std::size_t> leaders_;  ///< the first instruction of each block, in order
    /// For each function that the section calls, the instructions that follow its calls.
    std::map<std::string_view, std::vector<std::size_t>> returns_;
    bool calls_through_pointers_ = false;
};

}  // namespace

FlowModel::FlowModel(const SassCode& code, const KernelImage& image, bool is_kernel, Numberings& numbers)
    : starts_undefined(is_kernel) {
    if (!code.flow_is_complete) doubt = "a branch has no known target";
    ModelBuilder(code, image, numbers).build(*this);
}

}  // namespace warpbench
