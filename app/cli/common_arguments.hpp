#pragma once

#include "commands.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <map>
#include <type_traits>

/// Helpers for declaring options, and the options that several commands share.
namespace warpbench::cli {

/// Adds an option that takes one value each time it is given. By default a list option would swallow FILE.
CLI::Option* add_repeated(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                          const std::string& form, const std::string& help);

/// Makes a repeat of one of these options add to its comma-separated list. CLI11's own joining by commas would silently
/// drop an empty item, so the values are joined by line feeds, which then become commas.
void join_repeats(CLI::App& app, const std::map<std::string, std::string*>& lists);

/// A validator that refuses an empty value, so that an unset variable in a script cannot turn an option off.
std::string is_not_empty(const std::string& value);

/// Wraps `CLI::Range` to replace its message, which would print 86400 as 86400.000000.
template <class T>
CLI::Validator in_range(T least, T most) {
    const CLI::Range range(least, most);
    const std::string wanted =
        fmt::format("a {}number from {} to {}", std::is_integral_v<T> ? "whole " : "", least, most);
    const auto check = [range, wanted](std::string& value) {
        return range(value).empty() ? std::string() : fmt::format("'{}' is not {}", value, wanted);
    };
    return CLI::Validator(check, "");
}

void add_wait_option(CLI::App& app, GpuOptions& options);
std::vector<CLI::Option*> add_tolerance_options(CLI::App& app, TimingChoices& options);
void add_source_options(CLI::App& app, SourceOptions& options);

}  // namespace warpbench::cli
