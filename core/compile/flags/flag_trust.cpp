#include "compile/flags/flag_trust.hpp"

#include "compile/flags/host_options.hpp"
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
                                                                   "-w",
                                                                   "-ansi",
                                                                   "-nostdinc++",
                                                                   "-no-canonical-prefixes",
                                                                   "-fopenacc",
                                                                   "-fchar8_t",
                                                                   "-fshort-enums",
                                                                   "-fshort-wchar",
                                                                   "-fms-extensions",
                                                                   "-fext-numeric-literals",
                                                                   "-fsized-deallocation",
                                                                   "-fnon-call-exceptions",
                                                                   "-funwind-tables",
                                                                   "-ftrapv",
                                                                   "-ftrapping-math",
                                                                   "-frounding-math",
                                                                   "-fsignaling-nans",
                                                                   "-fmath-errno",
                                                                   "-fassociative-math",
                                                                   "-freciprocal-math",
                                                                   "-funsafe-math-optimizations",
                                                                   "-fmerge-all-constants",
                                                                   "-fbuiltin",
                                                                   "-fthreadsafe-statics"});
    static constexpr auto prefixes = std::to_array<std::string_view>({"-W",
                                                                      "-O",
                                                                      "-g",
                                                                      "-m",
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
                                                                      "-fmacro-prefix-map=",
                                                                      "-stdlib=",
                                                                      "-fopenmp=",
                                                                      "-faligned-",
                                                                      "-falign-",
                                                                      "-finline",
                                                                      "-ftree-",
                                                                      "-floop-",
                                                                      "-fipa-",
                                                                      "-funroll-",
                                                                      "-fvect-",
                                                                      "-ftls-model=",
                                                                      "-ftrivial-auto-var-init=",
                                                                      "-fzero-",
                                                                      "-fexcess-precision=",
                                                                      "-finput-charset=",
                                                                      "-fexec-charset=",
                                                                      "-fsanitize-address-",
                                                                      "-fsanitize-recover",
                                                                      "-fconcepts-",
                                                                      "-fbracket-depth="});
    // gcc passes a macro on as a word of its own, and would read more options from one that starts with @.
    if (consume(option, "-D") || consume(option, "-U")) return is_identifier(before(option, "="));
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
                                                                   "disable-optimizer-constants",
                                                                   "disable-warnings",
                                                                   "suppress-stack-size-warning",
                                                                   "suppress-double-demote-warning",
                                                                   "suppress-async-bulk-multicast-advisory-warning",
                                                                   "suppress-sparse-mma-advisory-info",
                                                                   "no-fastreg",
                                                                   "preserve-relocs",
                                                                   "lineinfo",
                                                                   "generate-line-info",
                                                                   "g",
                                                                   "device-debug",
                                                                   "c",
                                                                   "compile-only",
                                                                   "override-directive-values",
                                                                   "return-at-end",
                                                                   "sp-bounds-check",
                                                                   "dont-merge-basicblocks",
                                                                   "device-function-maxrregcount",
                                                                   "func-maxrregcount",
                                                                   "pic",
                                                                   "position-independent-code",
                                                                   "split-compile"});
    // These are the values of such options, where they are words of their own.
    static constexpr auto values =
        std::to_array<std::string_view>({"true", "false", "ca", "cg", "cs", "cv", "lu", "wb", "wt"});
    if (std::ranges::find(values, option) != values.end()) return true;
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

/// PyTorch lists many such options in one flag, and an option may have a list of numbers.
bool are_diagnostic_options(std::string_view list) {
    return is_shell_safe(list) && std::ranges::all_of(split(list, ','), [](std::string_view item) {
               return is_diagnostic_option(item) || parse_number<int>(item);
           });
}

}  // namespace

bool needs_trust(const Flag& flag) {
    // Behind a comma or a space, a second option could ride along with an ordinary one.
    const bool is_one_option = flag.value && is_shell_safe(*flag.value) && !contains(*flag.value, ",");
    switch (flag.role) {
        case FlagRole::host_options:
            // A path never reaches nvcc's shell, so it may hold any character. A system root holds more than headers.
            if (const auto name = host_path_option(*flag.value); !name.empty()) return name == "--sysroot=";
            return !is_one_option || !is_ordinary_host_option(*flag.value);
        case FlagRole::ptxas_options:
            return !is_one_option || !is_ordinary_ptxas_option(*flag.value);
        case FlagRole::host_compiler:
            return !is_system_compiler(*flag.value);
        case FlagRole::unknown:
            return flag.name != "-Xcudafe" || !flag.value || !are_diagnostic_options(*flag.value);
        default:
            return false;
    }
}

}  // namespace warpbench
