#include "parse/log/log_clauses.hpp"
#include "parse/log/log_names.hpp"
#include "parse/log/log_reports.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace warpbench {
namespace {

/// Takes "lmem = 0 smem = 24 reg = 7 bar = 0", in any order. Returns how many there were.
int take_assignments(LogCursor& cursor, LoggedFunction& logged) {
    Resources& resources = logged.function.resources;
    const auto fields = std::to_array<std::pair<std::string_view, Figure*>>({
        {"lmem =", &logged.local_bytes},
        {"smem =", &resources.static_shared_bytes},
        {"reg =", &resources.registers},
        {"bar =", &resources.barriers},
    });
    const auto take_one = [&](LogCursor ahead) {
        for (const auto& [key, figure] : fields) {
            if (*figure || !ahead.take(key)) continue;
            *figure = to_figure(ahead.take_digits());
            if (*figure) cursor = ahead;
            return figure->has_value();
        }
        return false;
    };
    // People write remarks after an assignment, so the next one is also looked for on the next line.
    const auto next_line = [&] {
        return LogCursor{cursor.rest.substr(before(cursor.rest.substr(0, 80), "\n").size())};
    };
    int count = 0;
    while (take_one(cursor) || (count > 0 && take_one(next_line()))) {
        cursor.take(",");
        ++count;
    }
    return count;
}

class DumpReader {
public:
    explicit DumpReader(std::string_view text) : text_(text), cursor_{text} {}

    std::vector<LogReport> read() && {
        while (!cursor_.rest.empty() && reports_.size() <= max_log_entries) {
            start_ = text_.size() - cursor_.rest.size();
            const bool starts_word = start_ == 0 || !is_word_char(text_[start_ - 1]);
            if (!starts_word || !read_item()) cursor_.rest = text_.substr(start_ + 1);
        }
        for (auto& report : reports_) {
            if (kernel_names_.contains(report.logged.function.name)) report.kind = LogReport::Kind::kernel;
        }
        return std::move(reports_);
    }

private:
    /// Where the word "Function" starts and ends in the text.
    struct Heading {
        std::size_t start;
        std::size_t end;
    };

    bool read_item() {
        switch (cursor_.rest.front()) {
            case 'F':
                return read_function_heading();
            case 'R':
                return read_usage_heading() || read_usage();
            case 'a':
                return (cursor_.take("arch =") || cursor_.take("architecture {")) &&
                       begin_target(cursor_.take_target());
            case 'E':
                return cursor_.take("EF_CUDA_SM") && begin_numbered_target();
            case 's':
                return cursor_.take("sm=") ? begin_numbered_target() : read_text_cubin();
            case 'n':
            case 'l':
            case 'r':
            case 'b':
                return read_text_cubin();
            case 'f':
                return cursor_.take("function:") && read_attribute();
            case 'S':
                return read_section_info();
            case '.':
                return cursor_.take(".target") ? begin_target(cursor_.take_target()) : read_section();
            default:
                return false;
        }
    }

    bool begin_target(std::optional<Target> target) {
        if (!target) return false;
        // An ELF header's number does not have the suffix that the fat binary's heading gave.
        if (!target_is_fresh_ || target_->number != target->number) target_ = target;
        target_is_fresh_ = true;
        sections_.clear();
        return true;
    }

    bool begin_numbered_target() {
        const auto target = Target::parse(cursor_.take_symbol());
        return target && begin_target(*target);
    }

    void add(LoggedFunction logged, Reporter reporter, LogReport::Kind kind) {
        logged.target = target_;
        logged.reporter = reporter;
        target_is_fresh_ = false;
        reports_.push_back(LogReport{std::move(logged), start_, kind});
    }

    /// The dump of a lone cubin names no target, and must not get that of the dump before.
    bool read_usage_heading() {
        if (!cursor_.take("Resource usage:")) return false;
        if (!target_is_fresh_) target_.reset();
        return true;
    }

    bool read_function_heading() {
        if (!cursor_.take("Function") || cursor_.rest.empty() || !is_space(cursor_.rest.front())) return false;
        heading_ = Heading{start_, text_.size() - cursor_.rest.size()};
        return true;
    }

    /// The name in the "Function NAME:" that precedes the figures directly.
    std::string name_in_heading() {
        if (!heading_) return {};
        const Heading heading = *heading_;
        heading_.reset();
        const auto text = trim(text_.substr(heading.end, start_ - heading.end));
        const auto colon = std::min(text.rfind(':'), text.size());
        const auto name = trim(text.substr(0, colon));
        const auto tail = text.substr(colon);
        if (tail.empty() && contains(name, "\n")) return {};
        const bool is_symbol =
            std::ranges::all_of(name, [](char c) { return is_symbol_char(c) || c == '\n' || c == '.'; });
        const bool is_name = !name.starts_with(':') && (is_symbol || name.starts_with("_Z") || name.ends_with(')'));
        if (!is_name || std::ranges::count(tail, '\n') > 1) return {};
        start_ = heading.start;
        return unwrapped_name(name);
    }

    Figure take_usage_value() {
        LogCursor ahead = cursor_;
        const auto wrapped = ahead.take_wrapped_digits();
        const bool key_follows = std::ranges::any_of(std::array{"STACK:", "SHARED:", "LOCAL:", "CONSTANT[", "TEXTURE:"},
                                                     [&](auto key) { return ahead.sees(key); });
        if (!key_follows) return cursor_.take("UNKNOWN") ? std::nullopt : to_figure(cursor_.take_digits());
        cursor_ = ahead;
        return to_figure(wrapped);
    }

    bool read_usage() {
        if (!cursor_.take("REG:")) return false;
        LoggedFunction logged;
        Resources& resources = logged.function.resources;
        resources.registers = take_usage_value();
        if (!resources.registers) return false;
        const auto after_registers = cursor_.rest.size();
        if (cursor_.take("STACK:")) resources.stack_bytes = take_usage_value();
        if (cursor_.take("SHARED:")) resources.static_shared_bytes = take_usage_value();
        if (cursor_.take("LOCAL:")) logged.local_bytes = take_usage_value();
        ConstantBanks banks;
        LogReport::Kind kind = LogReport::Kind::unknown;
        constexpr std::size_t most_banks = 18;
        while (banks.size() < most_banks && cursor_.take("CONSTANT[")) {
            const Figure bank = to_figure(cursor_.take_wrapped_digits());
            const Figure bytes = cursor_.take("]:") ? take_usage_value() : std::nullopt;
            if (bank && bytes) banks.emplace_back(*bank, *bytes);
            // Bank 0 holds the parameters of a launch.
            if (bank == 0) kind = LogReport::Kind::kernel;
        }
        if (kind == LogReport::Kind::unknown && cursor_.sees("TEXTURE:")) kind = LogReport::Kind::device_function;
        resources.constant_bytes = own_constant_bytes(banks, target_);
        logged.function.name = name_in_heading();
        if (logged.function.name.empty() && cursor_.rest.size() == after_registers) return false;
        // For newer targets, cuobjdump prints 0 in place of a device function's register count.
        if (resources.registers == 0) resources.registers.reset();
        add(std::move(logged), Reporter::cuobjdump, kind);
        return true;
    }

    /// Reads a kernel of a cubin from before CUDA 3. Constants and samplers have a name too, so only an entry with
    /// registers counts.
    bool read_text_cubin() {
        LoggedFunction logged;
        if (cursor_.take("name =")) {
            logged.function.name = cursor_.take_symbol();
            for (LogCursor ahead = cursor_; !ahead.sees("lmem =");) {
                const auto part = ahead.take_symbol();
                if (part.empty() || !ahead.at_line_end()) break;
                logged.function.name += part;
                cursor_ = ahead;
            }
        }
        const int count = take_assignments(cursor_, logged) + (logged.function.name.empty() ? 0 : 1);
        if (!logged.function.resources.registers || count < 2) return false;
        add(std::move(logged), Reporter::text_cubin, LogReport::Kind::kernel);
        return true;
    }

    /// Returns the report of this name, and adds it if it is new. An ELF dump scatters one function's figures over
    /// several sections.
    LoggedFunction& elf_function(std::string_view name) {
        const auto [place, is_new] = sections_.try_emplace(name, reports_.size());
        if (is_new) {
            add({}, Reporter::cuobjdump, LogReport::Kind::unknown);
            reports_.back().logged.function.name = name;
        }
        return reports_[place->second].logged;
    }

    bool read_attribute() {
        const auto name = cursor_.take_symbol();
        // The copies of device functions within a kernel are called $KERNEL$FUNCTION.
        if (name.empty() || name.starts_with('$') || !cursor_.take("(") || cursor_.take_symbol().empty()) return false;
        if (cursor_.take(") register count:")) {
            elf_function(name).function.resources.registers = to_figure(cursor_.take_digits());
        } else if (cursor_.take(") frame size: 0x")) {
            elf_function(name).function.resources.stack_bytes = to_figure(cursor_.take_symbol(), 16);
        }
        return true;
    }

    bool read_section() {
        if (cursor_.take(".nv.constant0.")) {
            kernel_names_.insert(cursor_.take_symbol());
            return true;
        }
        if (!cursor_.take(".text.")) return false;
        section_ = cursor_.take_symbol();
        section_report_.reset();
        LoggedFunction stated;
        if (section_.empty() || take_assignments(cursor_, stated) == 0) return true;
        LoggedFunction& logged = elf_function(section_);
        Resources& resources = logged.function.resources;
        logged.local_bytes = stated.local_bytes;
        resources.static_shared_bytes = stated.function.resources.static_shared_bytes;
        resources.barriers = stated.function.resources.barriers;
        if (!resources.registers) resources.registers = stated.function.resources.registers;
        return true;
    }

    bool read_section_info() {
        const bool is_registers = cursor_.take("SHI_REGISTERS=");
        if (section_.empty() || (!is_registers && !cursor_.take("SHF_BARRIERS="))) return false;
        if (!section_report_) {
            elf_function(section_);
            section_report_ = sections_[section_];
        }
        Resources& resources = reports_[*section_report_].logged.function.resources;
        const Figure value = to_figure(cursor_.take_digits());
        if (is_registers) {
            resources.registers = value;
        } else {
            resources.barriers = value;
        }
        return true;
    }

    std::string_view text_;
    LogCursor cursor_;
    std::size_t start_ = 0;  ///< of the item being read
    std::vector<LogReport> reports_;

    std::optional<Target> target_;
    bool target_is_fresh_ = false;    ///< no function has been reported since it was named
    std::optional<Heading> heading_;  ///< the last one that has not been used

    std::string_view section_;                          ///< the function whose .text section is being read
    std::optional<std::size_t> section_report_;         ///< the index of that function's report
    std::map<std::string_view, std::size_t> sections_;  ///< the index of each function's report in this ELF dump
    std::set<std::string_view> kernel_names_;
};

}  // namespace

std::vector<LogReport> read_dumped_reports(std::string_view text) {
    return DumpReader(text).read();
}

}  // namespace warpbench
