#include "diff/kernel_image.hpp"

#include "names/names.hpp"
#include "parse/binary/cubin.hpp"
#include "support/hash.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

constexpr int launch_bank = 0;
constexpr int literal_bank = 2;
constexpr int user_bank = 3;
constexpr int address_bank = 4;
constexpr std::int64_t address_bytes = 8;

/// Whether a slot of the launch's bank may hold the generic address of the bank of `__constant__` variables. Through
/// that address, code reads them with plain loads.
bool may_hold_address_of_constants(std::int64_t slot, Target target) {
    constexpr int newest_known_target = 121;
    if (target.number > newest_known_target) return true;
    if (target.number >= 100) return slot == 0x120;
    return slot == (target.number >= 70 && target.number < 90 ? 0x50 : 0xD0);
}

/// What the instructions of one function read from the constant banks.
struct ConstantUse {
    bool reads_literals = false;
    std::set<std::int64_t> address_slots{};  ///< offsets in the bank of addresses
    bool may_read_any_address = false;
    std::set<std::int64_t> constant_offsets{};  ///< offsets in the bank of `__constant__` variables
    bool may_read_any_constant = false;
};

ConstantUse constant_use(const SassCode& code, Target target) {
    ConstantUse use;
    for (const Instruction& instruction : code.instructions) {
        for (const auto operand : instruction.operands) {
            const auto constant = constant_operand(operand);
            if (!constant) continue;
            const std::int64_t offset = constant->offset.value_or(0);
            const std::int64_t slot = offset / address_bytes * address_bytes;
            if (constant->bank == literal_bank) {
                use.reads_literals = true;
            } else if (constant->bank == address_bank) {
                if (!constant->offset || instruction.has("128")) use.may_read_any_address = true;
                if (constant->offset) use.address_slots.insert(slot);
            } else if (constant->bank == user_bank) {
                if (!constant->offset || instruction.has("256")) use.may_read_any_constant = true;
                use.constant_offsets.insert(offset);
            } else if (constant->bank == launch_bank && may_hold_address_of_constants(slot, target)) {
                use.may_read_any_constant = true;
            }
        }
    }
    return use;
}

class ImageReader {
public:
    ImageReader(const Build& build, const CubinIndex& cubin, const PtxImage* ptx, const SassProgram* sass)
        : build_(build), cubin_(cubin), ptx_(ptx), sass_(sass), constants_(cubin.section(".nv.constant3")) {}

    KernelImage read(const Function& kernel) {
        if (const ElfSection* info = cubin_.section(".nv.info." + kernel.name))
            image_.launch_requirements = launch_requirements(info->bytes);
        image_.functions.push_back(kernel.name);
        image_.of_module = module_properties(cubin_);
        image_.names_in_cubin = cubin_.variable_names;
        image_.follows_ptx = ptx_ != nullptr;
        if (ptx_ != nullptr) read_named_constants();
        const bool calls_through_pointers =
            ptx_ != nullptr ? ptx_->calls_through_pointers : may_call_through_pointers(kernel);
        if (calls_through_pointers) refer_to_virtual_tables();
        read_pending();
        // The other functions come last, so that what a table points to is numbered by its place there.
        if (calls_through_pointers) read_all_callable();
        // The kernel's shared memory is compared by its reported figure instead, because the size of its section also
        // counts padding for other kernels' arrays.
        image_.properties.front().erase({CubinProperty::Kind::shared_memory});
        std::ranges::sort(data_parts_);
        image_.exact = exact_.key();
        image_.data = hash_of(join(data_parts_, "\n"));
        return std::move(image_);
    }

private:
    /// Reads the functions and data that have been referred to, until they refer to nothing new.
    void read_pending() {
        while (image_.properties.size() < image_.functions.size() || data_read_ < data_.size()) {
            // The name is copied, because reading the function may make the list grow.
            if (image_.properties.size() < image_.functions.size())
                read_function(std::string(image_.functions[image_.properties.size()]));
            if (data_read_ < data_.size()) {
                read_data(*data_[data_read_]);
                ++data_read_;
            }
        }
    }

    /// The SASS gives only offsets into the bank of `__constant__` variables, and the PTX gives their names. Before the
    /// link, relocations name them.
    void read_named_constants() {
        if (constants_ == nullptr || cubin_.is_relocatable()) return;
        for (const ElfSymbol* constant : cubin_.variables_in(*constants_)) {
            if (ptx_->parts_by_name.contains(constant->name)) read_constant(*constant);
        }
    }

    void read_constant(const ElfSymbol& constant) {
        if (constants_read_.insert(&constant).second)
            add_part(fmt::format("constant {} ", constant.value), refer_to(constant));
    }

    /// Returns null if the listing lacks the function. Its sections go by name, so in a compiled file it may instead
    /// have a namesake from another module.
    const SassCode* sass_of(const std::string& function) const {
        const SassCode* listed = sass_ != nullptr ? sass_->code_named(function) : nullptr;
        const ElfSection* code = cubin_.section(".text." + function);
        if (listed == nullptr || code == nullptr || !build_.modules) return listed;
        const bool is_this_code = std::ranges::all_of(listed->instructions, [code](const Instruction& each) {
            return each.row->encoding[0] == load_value<std::uint64_t>(code->bytes, each.row->address);
        });
        return is_this_code ? listed : nullptr;
    }

    /// Judges by the SASS, for when there is no PTX. A call of a function that has a section of its own counts too,
    /// because that function may call through a pointer.
    bool may_call_through_pointers(const Function& kernel) const {
        const SassCode* code = sass_of(kernel.name);
        if (code == nullptr) return true;
        return std::ranges::any_of(code->instructions, [code](const Instruction& i) {
            return i.is_call() && (i.has("ABS") || !code->outline.labels.contains(i.label()) || i.operands.size() > 1);
        });
    }

    void refer_to_virtual_tables() {
        for (const ElfSymbol& symbol : cubin_.image.symbols) {
            if (is_virtual_table(symbol.name) && symbol.size > 0) refer_to(symbol);
        }
    }

    /// Any device function may be the one called, unless the PTX shows that its address is never taken.
    void read_all_callable() {
        std::multimap<std::size_t, std::string_view> callable;
        for (const auto name : cubin_.device_functions) {
            const auto part = ptx_ != nullptr ? ptx_->part_of(name) : std::optional<std::size_t>(0);
            if (part) callable.emplace(*part, name);
        }
        for (const auto& [part, name] : callable) {
            find_or_append(image_.functions, std::string(name));
            read_pending();
        }
    }

    void read_function(const std::string& name) {
        image_.properties.push_back(function_properties(cubin_, name));
        const ElfSection* code = cubin_.section(".text." + name);
        if (code == nullptr) return;
        exact_.add("code", code->bytes);
        for (const auto& relocation : code->relocations) {
            exact_.add("relocation", relocation_text(relocation, 0).exact);
            // The data hash leaves out the offset, which moves with the instruction, and the addend, which is compared
            // as part of the SASS.
            const Texts target = refer_to(cubin_.image.symbols.at(relocation.symbol));
            data_parts_.push_back(
                fmt::format("relocation {} {} {}", image_.properties.size(), relocation.type, target.data));
        }

        ConstantUse use{.reads_literals = true, .may_read_any_address = true, .may_read_any_constant = ptx_ == nullptr};
        if (const SassCode* sass = sass_of(name)) {
            use = constant_use(*sass, build_.config.target);
        } else {
            image_.has_all_sass = false;
        }
        read_whole(cubin_.section(".nv.constant2." + name));
        if (use.reads_literals) read_whole(cubin_.section(".nv.constant2"));
        read_constants(use);
        read_addresses(use);
    }

    void read_constants(const ConstantUse& use) {
        // Before the link, each use of a constant has a relocation, even where it takes the generic address.
        if (constants_ == nullptr || cubin_.is_relocatable()) return;
        // `read_named_constants` has already taken the constants that the PTX names.
        if (ptx_ != nullptr && !constants_read_.empty()) return;
        const auto variables = cubin_.variables_in(*constants_);
        bool takes_whole_bank = use.may_read_any_constant;
        std::vector<const ElfSymbol*> reached;
        for (const std::int64_t offset : use.constant_offsets) {
            constexpr std::uint64_t widest_read = 16;
            const auto start = static_cast<std::uint64_t>(offset);
            auto variable = std::ranges::upper_bound(variables, start, {},
                                                     [](const ElfSymbol* each) { return each->value + each->size; });
            if (variable == variables.end() || (*variable)->value > start) takes_whole_bank = true;
            for (; variable != variables.end() && (*variable)->value < start + widest_read; ++variable)
                reached.push_back(*variable);
        }
        if (!takes_whole_bank) {
            for (const ElfSymbol* constant : reached) read_constant(*constant);
            return;
        }
        read_whole(constants_);
        if (has_listed_constants_) return;
        // The host writes constants by name, so it matters which name is where.
        has_listed_constants_ = true;
        for (const ElfSymbol* constant : variables) {
            const std::string name = source_name(constant->name);
            add_variable(*constant, name);
            data_parts_.push_back(fmt::format("constant {} {}", constant->value, name));
        }
    }

    void read_addresses(const ConstantUse& use) {
        const ElfSection* table = cubin_.section(".nv.constant4");
        if (table == nullptr) return;
        // The slots are blank until the loader fills them. Anything else in them is an addend or data.
        if ((use.may_read_any_address || !use.address_slots.empty()) &&
            table->bytes.find_first_not_of('\0') != std::string_view::npos) {
            const auto content = hash_of(table->bytes);
            add_part("addresses ", {content, content});
        }
        for (const auto& relocation : table->relocations) {
            const auto offset = static_cast<std::int64_t>(relocation.offset);
            const ElfSymbol& symbol = cubin_.image.symbols.at(relocation.symbol);
            const bool may_be_read = use.may_read_any_address && (ptx_ == nullptr || !ptx_->rules_out(symbol.name));
            if (!may_be_read && !use.address_slots.contains(offset / address_bytes * address_bytes)) continue;
            const auto text = relocation_text(relocation, 0);
            exact_.add("address", text.exact);
            // The SASS is compared with each slot replaced by its symbol, so a plain address needs no part in the data
            // hash.
            constexpr std::uint32_t plain_address = 2;
            const bool is_plain =
                relocation.type == plain_address && relocation.addend == 0 && offset % address_bytes == 0;
            if (use.may_read_any_address || !is_plain) data_parts_.push_back(text.data);
            image_.addresses[offset] = symbol.name;
        }
    }

    void read_whole(const ElfSection* section) {
        if (section == nullptr) return;
        const auto owner = fmt::format("bank {} ", image_.banks.size());
        image_.banks.push_back(section->bytes);
        const auto content = hash_of(section->bytes);
        add_part(owner, {content, content});
        for (const auto& relocation : section->relocations) add_part(owner, relocation_text(relocation, 0));
    }

    void read_data(const ElfSymbol& symbol) {
        // A linked cubin can have several symbols of one name, so the token cannot be looked up by that.
        const std::string token = refer_to(symbol).data;
        const std::string content = content_of(symbol);
        exact_.add("data", content);
        if (!contains(symbol.name, ".const_opt")) add_variable(symbol, token);
        data_parts_.push_back(token + content);
        const std::uint64_t start = symbol.size == 0 ? 0 : symbol.value;
        for (const auto& relocation : cubin_.section_of(symbol).relocations) {
            if (symbol.size != 0 && (relocation.offset < start || relocation.offset - start >= symbol.size)) continue;
            const auto text = relocation_text(relocation, start);
            exact_.add("pointer", text.exact);
            data_parts_.push_back(token + text.data);
        }
    }

    void add_variable(const ElfSymbol& symbol, const std::string& token) {
        VariableAlignment alignment = cubin_.alignment_of(symbol);
        if (const auto part = ptx_ != nullptr ? ptx_->part_of(symbol.name) : std::nullopt) {
            const std::optional<std::uint64_t> declared = ptx_->parts[*part].alignment;
            if (declared) alignment = {alignment.actual, *declared, *declared};
        }
        image_.variables.push_back({is_named(symbol) ? token : "", token, content_of(symbol), bytes_of(symbol),
                                    traits_of_symbol(cubin_, symbol), alignment});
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

    /// Gives a symbol its token, and queues the function or data that it names for `read_pending`.
    Texts refer_to(const ElfSymbol& symbol) {
        std::string_view section = cubin_.section_of(symbol).name;
        if (is_dynamic_shared(symbol)) return give_token(symbol, "dynamic shared memory");
        if (section.empty()) {
            const std::string name = source_name(symbol.name);
            image_.of_module[{CubinProperty::Kind::linkage, name}] =
                fmt::format("{} {} {}", symbol.size, symbol.value, traits_of_symbol(cubin_, symbol));
            return give_token(symbol, "outside " + name);
        }
        if (consume(section, ".text.")) {
            const std::size_t function = find_or_append(image_.functions, std::string(section));
            return give_token(symbol, fmt::format("function {}+{}", function, symbol.value));
        }
        const std::string by_order = fmt::format("data {}", find_or_append(data_, &symbol));
        const std::string token = is_named(symbol) ? source_name(symbol.name) : by_order;
        image_.tokens[symbol.name] = token;
        return {by_order, token};
    }

    bool is_named(const ElfSymbol& symbol) const {
        return is_users_variable(symbol.name) && !contains(cubin_.section_of(symbol).name, "shared");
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

    std::string_view bytes_of(const ElfSymbol& symbol) const {
        const std::string_view bytes = cubin_.section_of(symbol).bytes;
        // A symbol with no size is the section itself.
        if (symbol.size == 0) return bytes;
        return bytes.substr(std::min<std::size_t>(symbol.value, bytes.size()), symbol.size);
    }

    std::string content_of(const ElfSymbol& symbol) const {
        const ElfSection& section = cubin_.section_of(symbol);
        std::string content = fmt::format(" {} {} {}{}", before(after(section.name, ".nv."), "."), symbol.size,
                                          hash_of(bytes_of(symbol)), traits_of_symbol(cubin_, symbol));
        if (symbol.size == 0) content += fmt::format(" at {} of {}", symbol.value, section.size);
        return content;
    }

    const Build& build_;
    const CubinIndex& cubin_;
    const PtxImage* ptx_;
    const SassProgram* sass_;
    const ElfSection* constants_;
    KernelImage image_;
    KeyBuilder exact_;
    std::vector<std::string> data_parts_;
    std::vector<const ElfSymbol*> data_;
    std::size_t data_read_ = 0;
    std::set<const ElfSymbol*> constants_read_;
    bool has_listed_constants_ = false;
};

}  // namespace

bool is_users_variable(std::string_view symbol) {
    return !symbol.starts_with('$') && !symbol.starts_with("__unnamed") && !contains(symbol, ".const_opt");
}

bool are_other_variables(const std::string& name_in_a, const KernelImage& a, const std::string& name_in_b,
                         const KernelImage& b) {
    return name_in_a != name_in_b && (b.names_in_cubin->contains(name_in_a) || a.names_in_cubin->contains(name_in_b));
}

KernelImage kernel_image(const Build& build, const CubinIndex& cubin, const PtxImage* ptx, const SassProgram* sass,
                         const Function& kernel) {
    return ImageReader(build, cubin, ptx, sass).read(kernel);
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
