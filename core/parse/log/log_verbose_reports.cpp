#include "parse/log/log_clauses.hpp"
#include "parse/log/log_names.hpp"
#include "parse/log/log_reports.hpp"

#include <map>
#include <string>
#include <utility>

namespace warpbench {
namespace {

/// Returns a name's letters and digits, by which names are matched. Markdown eats underscores and asterisks, and not
/// the same ones in each line.
std::string skeleton(std::string_view name) {
    std::string kept(name);
    std::erase_if(kept, [](char c) { return !is_letter(c) && !is_digit(c); });
    return kept;
}

class VerboseReader {
public:
    explicit VerboseReader(std::string_view text) : text_(text), cursor_{text} {}

    std::vector<LogReport> read() && {
        while (!cursor_.rest.empty() && reports_.size() <= max_log_entries) {
            start_ = text_.size() - cursor_.rest.size();
            if (!read_message()) cursor_.rest = text_.substr(start_ + 1);
        }
        if (cursor_.rest.empty()) join_late_stack();
        return std::move(reports_);
    }

private:
    bool read_message() {
        const char first = cursor_.rest.front();
        if (first == 'U' || first == 'u') return read_registers();
        if (is_digit(first)) {
            const bool starts_number = start_ == 0 || !is_digit(text_[start_ - 1]);
            return starts_number && (read_stack() || read_module());
        }
        if (first == 'C' && cursor_.take(entry_words)) {
            read_entry();
        } else if (first == 'F' && cursor_.take(properties_words)) {
            read_properties();
        } else if (first == 'C' && cursor_.take("Compile time =")) {
            if (named_ && reports_[*named_].kind == LogReport::Kind::unknown)
                reports_[*named_].kind = LogReport::Kind::device_function;
        } else if (first == 'l' && cursor_.take(spill_warning_words)) {
            // This is a warning, and its figures are not those of the report that it interrupts.
            take_name(cursor_);
            if (cursor_.take(",")) take_stack_clauses(cursor_);
        } else {
            return false;
        }
        return true;
    }

    std::size_t add(std::string name, LogReport::Kind kind) {
        join_late_stack();
        registers_end_ = 0;
        reports_.push_back({.logged = {.function = {.name = std::move(name), .display_name = {}, .short_name = {}}},
                            .offset = start_,
                            .kind = kind});
        return reports_.size() - 1;
    }

    /// People who copy figures by hand may put the stack line after the "Used" line, where it seems to start a new
    /// report. If that report ends with no "Used" line of its own, this merges it into the one before.
    void join_late_stack() {
        if (!has_late_stack_) return;
        reports_.pop_back();
        late_stack_.apply_to(reports_.back().logged);
        has_late_stack_ = false;
    }

    bool read_module() {
        cursor_.rest = text_.substr(start_);
        cursor_.take_digits();
        if (!cursor_.take("bytes gmem")) return false;
        module_target_.reset();
        in_module_ = true;
        named_.reset();
        return true;
    }

    void read_entry() {
        const bool is_quoted = cursor_.sees("'") || cursor_.sees("\"");
        auto name = take_name(cursor_);
        std::optional<Target> target;
        if (cursor_.take("for")) {
            while (cursor_.take("'") || cursor_.take("\"")) continue;
            target = cursor_.take_target();
        }
        // Prose may quote "Compiling entry function", and then no real name follows.
        if (!is_quoted && !contains(name, "_") && (!target || skeleton(name).empty())) return;
        kernel_skeleton_ = skeleton(name);
        kernel_ = add(std::move(name), LogReport::Kind::kernel);
        named_ = kernel_;
        reports_.back().logged.target = target;
        if (in_module_) module_target_ = target;
        awaited_[kernel_skeleton_] = *kernel_;
        kernel_has_properties_ = false;
    }

    void read_properties() {
        const bool is_quoted = cursor_.sees("'") || cursor_.sees("\"");
        auto name = take_name(cursor_);
        if (is_quoted && cursor_.take(":")) {
            kernel_ = add(std::move(name), LogReport::Kind::kernel);
            named_ = kernel_;
            reports_.back().logged.reporter = Reporter::linker;
            take_linker_target(reports_.back().logged);
            kernel_has_properties_ = true;
            return;
        }
        // The first properties after an entry are usually the kernel's own, so they match even if one of the two names
        // was cut short. Lines of another compiler in the same terminal may come between, so all awaited kernels count.
        const auto key = skeleton(name);
        auto entry = awaited_.find(key);
        if (entry == awaited_.end() && kernel_ && !kernel_has_properties_ &&
            (kernel_skeleton_.starts_with(key) || key.starts_with(kernel_skeleton_))) {
            entry = awaited_.find(kernel_skeleton_);
        }
        if (entry != awaited_.end()) {
            kernel_ = entry->second;
            named_ = kernel_;
            kernel_has_properties_ = true;
            awaited_.erase(entry);
            return;
        }
        named_ = add(std::move(name), in_module_ ? LogReport::Kind::device_function : LogReport::Kind::unknown);
        reports_.back().logged.target = module_target_;
    }

    void take_linker_target(LoggedFunction& logged) {
        if (!cursor_.take("(target:")) return;
        if (const auto target = cursor_.take_target()) logged.target = target;
    }

    /// Tells a figure in a report from one that a sentence mentions.
    bool stands_alone() const {
        const auto lead = trim(text_.substr(0, start_));
        const bool starts_line = start_ == 0 || text_[start_ - 1] == '\n';
        return (starts_line && cursor_.at_line_end()) || lead.ends_with("info :") || lead.ends_with("info:");
    }

    bool read_stack() {
        const auto clauses = take_stack_clauses(cursor_);
        if (!clauses) return false;
        const auto has_stack = [&](std::size_t index) {
            const Resources& resources = reports_[index].logged.function.resources;
            return resources.stack_bytes || resources.spill_store_bytes || resources.spill_load_bytes;
        };
        if (!named_ || has_stack(*named_)) {
            if (clauses->count == 1 && !stands_alone()) return true;
            constexpr std::size_t label_room = 16;
            const bool may_be_late =
                registers_end_ != 0 && start_ <= registers_end_ + label_room && !has_stack(reports_.size() - 1);
            named_ = add({}, LogReport::Kind::unknown);
            if (may_be_late) {
                late_stack_ = *clauses;
                has_late_stack_ = true;
            }
        }
        clauses->apply_to(reports_[*named_].logged);
        return true;
    }

    /// Returns the report that a "Used" line belongs to, or nothing if it needs a new one. The announced kernel comes
    /// first, because CUDA 4 prints helper functions between a kernel's properties and its registers. Otherwise the
    /// function that was named last must be a kernel whose first line was not copied.
    std::optional<std::size_t> owner_of(const Clauses& clauses) const {
        if (kernel_ && (kernel_has_properties_ || !named_)) return kernel_;
        if (!named_) return std::nullopt;
        const bool is_among_helpers = *named_ > 0 && reports_[*named_ - 1].kind == LogReport::Kind::unknown;
        if (is_among_helpers && clauses.predates_kepler()) return std::nullopt;
        return named_;
    }

    bool read_registers() {
        const bool is_capital = cursor_.rest.front() == 'U';
        const auto clauses = take_register_clauses(cursor_);
        if (!clauses) return false;
        const bool looks_like_report = is_capital && (named_ || cursor_.at_line_end());
        const bool is_only_mentioned = clauses->count == 1 && !stands_alone() && !looks_like_report;
        if (is_only_mentioned) return true;
        has_late_stack_ = false;
        auto index = owner_of(*clauses);
        const bool is_from_linker = clauses->has_linker_stack && !is_capital;
        if (!index || (is_from_linker && reports_[*index].logged.function.resources.stack_bytes)) {
            index = add({}, LogReport::Kind::kernel);
        }
        LogReport& report = reports_[*index];
        if (report.kind != LogReport::Kind::kernel) report.logged.target.reset();
        report.kind = LogReport::Kind::kernel;
        if (is_from_linker) report.logged.reporter = Reporter::linker;
        take_linker_target(report.logged);
        clauses->apply_to(report.logged);
        constexpr std::size_t remark_room = 200;
        const auto remark = before(cursor_.rest.substr(0, remark_room), "\n");
        const bool is_last_report = *index + 1 == reports_.size();
        registers_end_ = is_last_report ? text_.size() - cursor_.rest.size() + remark.size() : 0;
        if (index == kernel_ && !kernel_has_properties_) awaited_.erase(kernel_skeleton_);
        kernel_.reset();
        named_.reset();
        return true;
    }

    std::string_view text_;
    LogCursor cursor_;
    std::size_t start_ = 0;  ///< of the message being read
    std::vector<LogReport> reports_;

    std::optional<std::size_t> named_;   ///< the report that takes the next stack line
    std::optional<std::size_t> kernel_;  ///< the kernel that still lacks its registers
    std::string kernel_skeleton_;
    bool kernel_has_properties_ = false;
    std::map<std::string, std::size_t> awaited_;  ///< kernels that lack their properties, by skeleton

    /// After "bytes gmem" the log is known to be whole: every kernel is announced, and all share a target.
    bool in_module_ = false;
    std::optional<Target> module_target_;

    std::size_t registers_end_ = 0;  ///< the end of the "Used" line that closed the last report, or 0
    /// The figures of the last report, if they may belong to the one before. With an optional in place of the flag,
    /// GCC 12 wrongly warns of a use before initialisation.
    Clauses late_stack_{};
    bool has_late_stack_ = false;
};

}  // namespace

std::vector<LogReport> read_verbose_reports(std::string_view text) {
    return VerboseReader(text).read();
}

}  // namespace warpbench
