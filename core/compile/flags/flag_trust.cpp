#include "compile/flags/flag_trust.hpp"

#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

bool is_ordinary_host_option(std::string_view option) {
    static constexpr auto exact = std::to_array<std::string_view>({"-fPIC",
                                                                   "-fpic",
                                                                   "-fPIE",
                                                                   "-fpie",
                                                                   "-fopenmp",
                                                                   "-pthread",
                                                                   "-ffast-math",
                                                                   "-fexceptions",
                                                                   "-frtti",
                                                                   "-fpermissive",
                                                                   "-fwrapv",
                                                                   "-fsigned-char",
                                                                   "-funsigned-char",
                                                                   "-fopenmp-simd",
                                                                   "-fcommon",
                                                                   "-fcoroutines",
                                                                   "-fconcepts",
                                                                   "-ftree-vectorize",
                                                                   "-fomit-frame-pointer",
                                                                   "-ffinite-math-only",
                                                                   "-fasynchronous-unwind-tables",
                                                                   "-ffunction-sections",
                                                                   "-fdata-sections",
                                                                   "-funroll-loops",
                                                                   "-pedantic",
                                                                   "-pipe",
                                                                   "-rdynamic",
                                                                   "-w"});
    static constexpr auto prefixes = std::to_array<std::string_view>({"-I",
                                                                      "-W",
                                                                      "-O",
                                                                      "-g",
                                                                      "-m",
                                                                      "-D",
                                                                      "-U",
                                                                      "-std=",
                                                                      "-fno-",
                                                                      "-fvisibility",
                                                                      "-fstack-",
                                                                      "-fcf-protection",
                                                                      "-fstrict-",
                                                                      "-fsanitize=",
                                                                      "-ffp-contract=",
                                                                      "-ftemplate-",
                                                                      "-fconstexpr-",
                                                                      "-fabi-version=",
                                                                      "-ffile-prefix-map=",
                                                                      "-fmacro-prefix-map="});
    return std::ranges::find(exact, option) != exact.end() ||
           std::ranges::any_of(prefixes, [&](auto prefix) { return option.starts_with(prefix); });
}

bool is_ordinary_ptxas_option(std::string_view option) {
    static constexpr auto names = std::to_array<std::string_view>({"v",
                                                                   "verbose",
                                                                   "O",
                                                                   "opt-level",
                                                                   "dlcm",
                                                                   "def-load-cache",
                                                                   "flcm",
                                                                   "force-load-cache",
                                                                   "dscm",
                                                                   "def-store-cache",
                                                                   "fscm",
                                                                   "force-store-cache",
                                                                   "maxrregcount",
                                                                   "maxntid",
                                                                   "minnctapersm",
                                                                   "fmad",
                                                                   "w",
                                                                   "Werror",
                                                                   "warning-as-error",
                                                                   "warn-spills",
                                                                   "warn-on-spills",
                                                                   "warn-lmem-usage",
                                                                   "warn-on-local-memory-usage",
                                                                   "warn-double-usage",
                                                                   "warn-on-double-precision-use",
                                                                   "allow-expensive-optimizations",
                                                                   "regUsageLevel",
                                                                   "register-usage-level",
                                                                   "disable-optimizer-constants"});
    consume_while(option, [](char c) { return c == '-'; });
    const auto name = consume_while(option, [](char c) { return c != '=' && !is_digit(c); });
    return (name.empty() && parse_number<int>(option)) || std::ranges::find(names, name) != names.end();
}

/// Whether the path names one of the system's compilers, such as gcc, g++-12 or /usr/bin/clang++.
bool is_system_compiler(const fs::path& path) {
    if (path == "/usr/bin") return true;
    const std::string whole = path.filename().string();
    const std::string name(contains(whole, "-linux-gnu-") ? after(whole, "-linux-gnu-") : whole);
    const auto family = before(name, "-");
    const bool known = family == "gcc" || family == "g++" || family == "cc" || family == "c++" || family == "clang" ||
                       family == "clang++";
    if (!known) return false;
    // Only a version may follow the family's name.
    if (family != name && !parse_number<int>(after(name, "-"))) return false;
    return !path.has_parent_path() || path.parent_path() == "/usr/bin";
}

/// Whether an option for cudafe only chooses how diagnostics are reported.
bool is_diagnostic_option(std::string_view option) {
    return option.starts_with("--diag_") || option.starts_with("--diag-") || option == "--display_error_number" ||
           option == "--promote_warnings";
}

}  // namespace

bool needs_trust(const Flag& flag) {
    // Behind a comma or a space, a second option could ride along with an ordinary one.
    const bool single = flag.value && is_shell_safe(*flag.value) && !contains(*flag.value, ",");
    switch (flag.role) {
        case FlagRole::host_options:
            return !single || !is_ordinary_host_option(*flag.value);
        case FlagRole::ptxas_options:
            return !single || !is_ordinary_ptxas_option(*flag.value);
        case FlagRole::host_compiler:
            return !is_system_compiler(*flag.value);
        case FlagRole::unknown:
            return flag.name != "-Xcudafe" || !single || !is_diagnostic_option(*flag.value);
        default:
            return false;
    }
}

}  // namespace warpbench
