#include "diff/kernel_image.hpp"

#include "parse/binary/cubin.hpp"
#include "parse/names.hpp"
#include "support/hash.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace warpbench {
namespace {

constexpr int literal_bank = 2;
constexpr int user_bank = 3;
constexpr int address_bank = 4;
constexpr std::int64_t address_bytes = 8;

/// What the instructions of one function read from the constant banks.
struct ConstantUse {
    std::set<int> banks;
    std::set<std::int64_t> address_slots;  ///< offsets in the bank of addresses
    bool may_read_any_address = false;
};

ConstantUse constant_use(const SassCode& code) {
    ConstantUse use;
    for (const Instruction& instruction : code.instructions) {
        for (const auto operand : instruction.operands) {
            const auto constant = constant_operand(operand);
            if (!constant) continue;
            use.banks.insert(constant->bank);
            if (constant->bank != address_bank) continue;
            if (!constant->offset || instruction.has("128")) use.may_read_any_address = true;
            use.address_slots.insert(constant->offset.value_or(0) / address_bytes * address_bytes);
        }
    }
    return use;
}

class ImageReader {
public:
    ImageReader(const CubinIndex& cubin, const SassProgram* sass) : cubin_(cubin), sass_(sass) {}

    KernelImage read(const Build& build, const PtxProgram* ptx, const Function& kernel) {
        if (ptx != nullptr) read_ptx(*ptx, kernel);
        if (const ElfSection* info = cubin_.section(".nv.info." + kernel.name))
            image_.launch_requirements = launch_requirements(info->bytes);
        image_.functions.push_back(kernel.name);
        image_.names_in_cubin = cubin_.variable_names;
        if (image_.ptx.empty() ? may_call_through_pointers(kernel) : calls_through_pointers())
            take_in_all_callable(build, kernel);
        // Data can refer to functions, and functions to more data.
        std::size_t functions_read = 0;
        std::size_t data_read = 0;
        while (functions_read < image_.functions.size() || data_read < data_.size()) {
            // The name is copied, because reading the function may make the list grow.
            if (functions_read < image_.functions.size())
                read_function(std::string(image_.functions[functions_read++]));
            if (data_read < data_.size()) read_data(*data_[data_read++]);
        }
        std::ranges::sort(data_parts_);
        image_.exact = exact_.key();
        image_.data = hash_of(join(data_parts_, "\n"));
        return std::move(image_);
    }

private:
    /// The SASS gives only offsets into the bank of `__constant__` variables, and the PTX gives their names.
    void read_ptx(const PtxProgram& ptx, const Function& kernel) {
        if (const PtxCode* own = ptx.code_named(kernel.name)) image_.ptx.push_back(own);
        for (std::size_t i = 0; i < image_.ptx.size(); ++i) {
            for (const PtxInstruction& instruction : image_.ptx[i]->instructions) {
                for (auto operand : instruction.operands) {
                    consume_while(operand, std::not_fn(is_ptx_symbol_char));
                    const auto name = consume_while(operand, is_ptx_symbol_char);
                    if (name.empty() || name.starts_with('%') || is_digit(name.front())) continue;
                    const PtxCode* callee = ptx.code_named(name);
                    if (callee != nullptr && std::ranges::count(image_.ptx, callee) == 0) image_.ptx.push_back(callee);
                    const ElfSymbol* symbol = cubin_.symbol(name);
                    if (symbol != nullptr && section_of(*symbol).name == ".nv.constant3")
                        named_constants_.emplace(symbol->value, symbol);
                }
            }
        }
    }

    bool calls_through_pointers() const {
        return std::ranges::any_of(image_.ptx, [](const PtxCode* code) {
            return std::ranges::any_of(code->instructions,
                                       [](const PtxInstruction& i) { return i.callee().starts_with('%'); });
        });
    }

    /// Judges by the SASS, for when there is no PTX. A call of a function that has a section of its own counts too,
    /// because that function may call through a pointer.
    bool may_call_through_pointers(const Function& kernel) const {
        const SassCode* code = sass_ != nullptr ? sass_->code_named(kernel.name) : nullptr;
        if (code == nullptr) return true;
        return std::ranges::any_of(code->instructions, [](const Instruction& i) {
            return i.is_call() && (i.has("ABS") || i.label().empty() || i.operands.size() > 1);
        });
    }

    /// Any device function may be the one called, and any virtual table may say which.
    void take_in_all_callable(const Build& build, const Function& kernel) {
        for (const Function& function : build.functions) {
            if (function.inside.empty() && function.module == kernel.module)
                find_or_append(image_.functions, function.name);
        }
        for (const ElfSymbol& symbol : cubin_.image.symbols) {
            if (symbol.name.starts_with("_ZTV") && symbol.size > 0) refer_to(symbol);
        }
    }

    void read_function(const std::string& name) {
        const ElfSection* code = cubin_.section(".text." + name);
        if (code == nullptr) return;
        exact_.add("code", code->bytes);
        for (const auto& relocation : code->relocations) exact_.add("relocation", relocation_text(relocation, 0).exact);

        const SassCode* sass = sass_ != nullptr ? sass_->code_named(name) : nullptr;
        ConstantUse use;
        if (sass != nullptr) {
            use = constant_use(*sass);
        } else {
            use.may_read_any_address = true;
        }
        read_whole(cubin_.section(".nv.constant2." + name));
        if (sass == nullptr || use.banks.contains(literal_bank)) read_whole(cubin_.section(".nv.constant2"));
        if (named_constants_.empty() && (use.banks.contains(user_bank) || (sass == nullptr && image_.ptx.empty())))
            read_whole(cubin_.section(".nv.constant3"));
        for (const auto& [offset, symbol] : named_constants_)
            add_part(fmt::format("constant {} ", offset), refer_to(*symbol));
        read_addresses(use);
    }

    void read_addresses(const ConstantUse& use) {
        const ElfSection* table = cubin_.section(".nv.constant4");
        if (table == nullptr) return;
        for (const auto& relocation : table->relocations) {
            const auto offset = static_cast<std::int64_t>(relocation.offset);
            if (!use.may_read_any_address && !use.address_slots.contains(offset)) continue;
            const auto text = relocation_text(relocation, 0);
            exact_.add("address", text.exact);
            if (use.may_read_any_address || relocation.addend != 0) data_parts_.push_back(text.data);
            image_.addresses[offset] = cubin_.image.symbols.at(relocation.symbol).name;
        }
    }

    void read_whole(const ElfSection* section) {
        if (section == nullptr) return;
        const auto owner = fmt::format("bank {} ", whole_banks_++);
        const auto content = hash_of(section->bytes);
        add_part(owner, {content, content});
        for (const auto& relocation : section->relocations) add_part(owner, relocation_text(relocation, 0));
    }

    void read_data(const ElfSymbol& symbol) {
        const std::string token = image_.tokens.at(symbol.name);
        exact_.add("data", content_of(symbol));
        if (!contains(symbol.name, ".const_opt"))
            image_.variables.push_back({is_named(symbol) ? token : "", content_of(symbol)});
        data_parts_.push_back(token + content_of(symbol));
        for (const auto& relocation : section_of(symbol).relocations) {
            if (relocation.offset < symbol.value || relocation.offset >= symbol.value + symbol.size) continue;
            const auto text = relocation_text(relocation, symbol.value);
            exact_.add("pointer", text.exact);
            data_parts_.push_back(token + text.data);
        }
    }

    /// One thing, as it is described in each of the image's two hashes.
    struct Texts {
        std::string exact;
        std::string data;
    };

    void add_part(const std::string& label, const Texts& texts) {
        exact_.add("part", label + texts.exact);
        data_parts_.push_back(label + texts.data);
    }

    Texts relocation_text(const ElfRelocation& relocation, std::uint64_t start) {
        const auto where = fmt::format("{} {} {} ", relocation.offset - start, relocation.type, relocation.addend);
        const Texts target = refer_to(cubin_.image.symbols.at(relocation.symbol));
        return {where + target.exact, where + target.data};
    }

    Texts refer_to(const ElfSymbol& symbol) {
        std::string_view section = section_of(symbol).name;
        if (section.empty()) return give_token(symbol, "outside " + source_name(symbol.name));
        if (consume(section, ".text.")) {
            const std::size_t function = find_or_append(image_.functions, std::string(section));
            return give_token(symbol, fmt::format("function {}+{}", function, symbol.value));
        }
        const std::string by_order = fmt::format("data {}", find_or_append(data_, &symbol));
        const std::string token = is_named(symbol) ? source_name(symbol.name) : by_order;
        image_.tokens[symbol.name] = token;
        return {by_order, token};
    }

    /// Two variables that start out equal are still two, since the host or another kernel can write either.
    bool is_named(const ElfSymbol& symbol) const {
        const std::string& name = symbol.name;
        return !name.starts_with('$') && !name.starts_with("__unnamed") && !contains(name, ".const_opt") &&
               !contains(section_of(symbol).name, "shared");
    }

    Texts give_token(const ElfSymbol& symbol, const std::string& token) {
        image_.tokens[symbol.name] = token;
        return {token, token};
    }

    /// Returns the item's index.
    template <class T>
    static std::size_t find_or_append(std::vector<T>& items, const T& item) {
        const auto index = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
        if (index == items.size()) items.push_back(item);
        return index;
    }

    const ElfSection& section_of(const ElfSymbol& symbol) const {
        return cubin_.image.sections[symbol.section < cubin_.image.sections.size() ? symbol.section : 0];
    }

    std::string content_of(const ElfSymbol& symbol) const {
        const ElfSection& section = section_of(symbol);
        // A symbol with no size is the section itself.
        const auto bytes =
            symbol.size == 0
                ? section.bytes
                : section.bytes.substr(std::min<std::size_t>(symbol.value, section.bytes.size()), symbol.size);
        return fmt::format(" {} {} {}", before(after(section.name, ".nv."), "."), symbol.size, hash_of(bytes));
    }

    const CubinIndex& cubin_;
    const SassProgram* sass_;
    KernelImage image_;
    KeyBuilder exact_;
    std::vector<std::string> data_parts_;
    std::vector<const ElfSymbol*> data_;
    std::set<std::pair<std::uint64_t, const ElfSymbol*>> named_constants_;
    int whole_banks_ = 0;
};

}  // namespace

CubinIndex::CubinIndex(ElfImage read) : image(std::move(read)) {
    for (std::size_t i = 0; i < image.sections.size(); ++i) sections_.try_emplace(image.sections[i].name, i);
    for (std::size_t i = 0; i < image.symbols.size(); ++i) symbols_.try_emplace(image.symbols[i].name, i);
    std::set<std::string> names;
    for (const ElfSymbol& symbol : image.symbols) {
        if (symbol.size > 0 && symbol.section < image.sections.size() &&
            image.sections[symbol.section].name.starts_with(".nv."))
            names.insert(source_name(symbol.name));
    }
    variable_names = std::make_shared<const std::set<std::string>>(std::move(names));
}

const ElfSection* CubinIndex::section(std::string_view name) const {
    const auto found = sections_.find(name);
    return found == sections_.end() ? nullptr : &image.sections[found->second];
}

const ElfSymbol* CubinIndex::symbol(std::string_view name) const {
    const auto found = symbols_.find(name);
    return found == symbols_.end() ? nullptr : &image.symbols[found->second];
}

bool use_other_variables(const KernelImage& a, const KernelImage& b) {
    for (std::size_t i = 0; i < std::min(a.variables.size(), b.variables.size()); ++i) {
        const std::string& x = a.variables[i].name;
        const std::string& y = b.variables[i].name;
        if (x != y && (b.names_in_cubin->contains(x) || a.names_in_cubin->contains(y))) return true;
    }
    return false;
}

KernelImage kernel_image(const Build& build, const CubinIndex& cubin, const PtxProgram* ptx, const SassProgram* sass,
                         const Function& kernel) {
    return ImageReader(cubin, sass).read(build, ptx, kernel);
}

std::optional<ConstantOperand> constant_operand(std::string_view operand) {
    auto rest = after(operand, "c[0x");
    const auto bank = parse_number<int>(before(rest, "]"), 16);
    if (!bank || kind_of_operand(operand) != OperandKind::constant) return std::nullopt;
    rest = before(after(rest, "["), "]");
    ConstantOperand constant{.bank = *bank};
    if (rest == "RZ" || rest == "URZ") {
        constant.offset = 0;
    } else if (consume(rest, "0x")) {
        constant.offset = parse_number<std::int64_t>(rest, 16);
    }
    return constant;
}

}  // namespace warpbench
