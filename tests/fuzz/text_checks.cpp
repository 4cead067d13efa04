#include "findings/source_text.hpp"
#include "fuzz/checks.hpp"
#include "model/target.hpp"
#include "names/names.hpp"
#include "parse/nvcc/diagnostics.hpp"
#include "parse/nvcc/nvcc_plan.hpp"
#include "parse/nvcc/resource_report.hpp"
#include "parse/source/includes.hpp"
#include "support/encoding.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench::fuzz {
namespace {

bool is_printable(std::string_view text) {
    return printable(text) == text;
}

void check_shell_words(std::string_view bytes) {
    const auto words = split_shell_words(bytes);
    if (accepted(words)) WB_REQUIRE(required(split_shell_words(join_shell_words(*words))) == *words);
    const std::vector<std::string> whole{std::string(bytes)};
    WB_REQUIRE(required(split_shell_words(join_shell_words(whole))) == whole);
}

void check_encoding(std::string_view bytes) {
    WB_REQUIRE(is_printable(printable(bytes)));
    const auto decoded = decode_text(bytes);
    if (!accepted(decoded)) return;
    WB_REQUIRE(required(encode_text(decoded->text, decoded->encoding)) == bytes);
    // The editor holds UTF-16, so what that cannot hold would be lost on saving.
    WB_REQUIRE(required(decode_text(required(encode_text(decoded->text, Encoding::utf16_be)))).text == decoded->text);
}

void check_string_literal(std::string_view bytes) {
    std::string_view rest = bytes;
    const bool found = consume_string_literal(rest).has_value();
    WB_REQUIRE(bytes.ends_with(rest) && found == (rest.size() < bytes.size()));
    const std::string quoted = '"' + replace_all(replace_all(bytes, "\\", "\\\\"), "\"", "\\\"") + "\" 1";
    rest = quoted;
    WB_REQUIRE(consume_string_literal(rest) == bytes && rest == " 1");
}

}  // namespace

void check_nvcc_output(std::string_view bytes) {
    if (const auto plan = parse_nvcc_plan(bytes); accepted(plan)) {
        for (const auto& step : plan->steps) WB_REQUIRE(!step.empty());
        for (const auto& [name, value] : plan->variables) WB_REQUIRE(is_identifier(name));
    }
    const ResourceReport report = parse_resource_report(bytes);
    for (const Function& kernel : report.kernels) WB_REQUIRE(kernel.resources.registers.value_or(0) >= 0);
    for (const PerformanceNotice& notice : report.notices) WB_REQUIRE(is_printable(notice.text));
    WB_REQUIRE(report.global_data_bytes.value_or(0) >= 0);

    for (const RawDiagnostic& raw : parse_diagnostics(bytes)) {
        const Diagnostic& said = raw.diagnostic;
        WB_REQUIRE(is_printable(said.message) && is_printable(said.detail));
        WB_REQUIRE(said.line >= 0 && said.column >= 0 && (said.line > 0 || said.file.empty()));
        for (const TracePoint& point : raw.trace) WB_REQUIRE(point.line >= 0);
        // Where the source is the line that was echoed, the column is the caret's.
        const int column = column_in_source(raw, raw.echoed_line);
        WB_REQUIRE(column == 0 || contains(raw.echoed_line, "//") || std::cmp_equal(column, raw.caret + 1));
    }
}

void check_source(std::string_view bytes) {
    const auto lines = split_lines(bytes);
    for (const IncludeName& each : include_names(bytes))
        WB_REQUIRE(each.line >= 1 && std::cmp_less_equal(each.line, lines.size()) && !contains(each.name, "\n"));
    const auto entered = entered_files(bytes);
    WB_REQUIRE(std::ranges::adjacent_find(entered, std::greater_equal{}) == entered.end());

    std::string joined;
    for (const auto word : source_words(bytes)) joined += word;
    std::string unspaced(bytes);
    std::erase_if(unspaced, is_space);
    WB_REQUIRE(joined == unspaced);

    const SourceText source(bytes);
    const auto last = static_cast<int>(lines.size());
    for (int line = 1; line <= last; ++line) {
        const int start = source.statement_start(line);
        WB_REQUIRE(start >= 1 && start <= line && source.statement_start(start) == start);
    }
    const auto type = source.declared_type("x", last, [](std::string_view word) { return word == "double"; });
    WB_REQUIRE(type.empty() || type == "double");
    Macros aliases;
    source.add_aliases(aliases);
    for (const auto& [name, text] : aliases) WB_REQUIRE(!name.empty() && !text.empty());
}

void check_text(std::string_view bytes) {
    check_shell_words(bytes);
    check_encoding(bytes);
    check_string_literal(bytes);
    if (const auto target = Target::parse(bytes); accepted(target))
        WB_REQUIRE(required(Target::parse(target->name())) == *target);
    const Function function = named_function(bytes);
    WB_REQUIRE(function.name == bytes && function.short_name.size() <= function.display_name.size());
    WB_REQUIRE(source_name(bytes).size() <= function.display_name.size());
    if (contains(bytes, "_Z")) return;
    // A name that is not mangled still loses the prefix that -rdc gives a static function.
    if (bytes.starts_with("__nv_static_")) {
        WB_REQUIRE(contains(bytes, before(function.display_name, " [clone ")));
    } else {
        WB_REQUIRE(function.display_name == bytes);
    }
}

}  // namespace warpbench::fuzz
