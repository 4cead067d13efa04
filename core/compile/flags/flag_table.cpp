#include "compile/flags/flag_table.hpp"

#include "support/text.hpp"

#include <array>

namespace warpbench {
namespace {

constexpr auto make_flag_table() {
    using enum FlagRole;
    using enum FlagSyntax::Value;
    return std::to_array<FlagSyntax>({
        {"-D", "--define-macro", attached, macro},
        {"-U", "--undefine-macro", attached, macro},
        {"-I", "--include-path", attached, path},
        {"-isystem", "--system-include", separate, path},
        {"-include", "--pre-include", separate, path},
        {"-Xcompiler", "--compiler-options", separate, host_options},
        {"-Xptxas", "--ptxas-options", separate, ptxas_options},
        {"-ccbin", "--compiler-bindir", separate, host_compiler},
        {"-arch", "--gpu-architecture", separate, target},
        {"-code", "--gpu-code", separate, target},
        {"-gencode", "--generate-code", separate, target},
        {"-optf", "--options-file", separate, options_file},
        {"-O", "--optimize", attached, ordinary},
        {"-Ofc", "--Ofast-compile", separate, ordinary},
        {"-G", "--device-debug", none, ordinary},
        {"-g", "--debug", none, ordinary},
        {"-dopt", "--dopt", separate, ordinary},
        {"-lineinfo", "--generate-line-info", none, ordinary},
        {"-std", "--std", separate, ordinary},
        {"-rdc", "--relocatable-device-code", separate, ordinary},
        {"-dc", "--device-c", none, ordinary},
        {"-ewp", "--extensible-whole-program", none, ordinary},
        {"-e", "--entries", separate, ordinary},
        {"-maxrregcount", "--maxrregcount", separate, ordinary},
        {"-use_fast_math", "--use_fast_math", none, ordinary},
        {"-ftz", "--ftz", separate, ordinary},
        {"-prec-div", "--prec-div", separate, ordinary},
        {"-prec-sqrt", "--prec-sqrt", separate, ordinary},
        {"-fmad", "--fmad", separate, ordinary},
        {"-restrict", "--restrict", none, ordinary},
        {"-extra-device-vectorization", "--extra-device-vectorization", none, ordinary},
        {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", none, ordinary},
        {"-extended-lambda", "--extended-lambda", none, ordinary},
        {"-expt-extended-lambda", "--expt-extended-lambda", none, ordinary},
        {"-default-stream", "--default-stream", separate, ordinary},
        {"-keep-device-functions", "--keep-device-functions", none, ordinary},
        {"-src-in-ptx", "--source-in-ptx", none, ordinary},
        {"-split-compile", "--split-compile", separate, ordinary},
        {"-jtd", "--jump-table-density", separate, ordinary},
        {"-opt-info", "--optimization-info", separate, ordinary},
        {"-ftemplate-depth", "--ftemplate-depth", separate, ordinary},
        {"-ftemplate-backtrace-limit", "--ftemplate-backtrace-limit", separate, ordinary},
        {"-static-global-template-stub", "--static-global-template-stub", separate, ordinary},
        {"-device-entity-has-hidden-visibility", "--device-entity-has-hidden-visibility", separate, ordinary},
        {"-device-stack-protector", "--device-stack-protector", separate, ordinary},
        {"-frandom-seed", "--frandom-seed", separate, ordinary},
        {"-allow-unsupported-compiler", "--allow-unsupported-compiler", none, ordinary},
        {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", none, ordinary},
        {"-forward-unknown-to-host-linker", "--forward-unknown-to-host-linker", none, ordinary},
        {"-forward-unknown-opts", "--forward-unknown-opts", none, ordinary},
        {"-split-compile-extended", "--split-compile-extended", separate, ordinary},
        {"-err-no", "--display-error-number", none, ordinary},
        {"-no-err-no", "--no-display-error-number", none, ordinary},
        {"-noeh", "--no-exceptions", none, ordinary},
        {"-nohdinitlist", "--no-host-device-initializer-list", none, ordinary},
        {"-nohdmoveforward", "--no-host-device-move-forward", none, ordinary},
        {"-m", "--machine", separate, ordinary},
        {"-m64", "--m64", none, ordinary},
        {"-w", "--disable-warnings", none, ordinary},
        {"-Werror", "--Werror", separate, ordinary},
        {"-Wreorder", "--Wreorder", none, ordinary},
        {"-Wmissing-launch-bounds", "--Wmissing-launch-bounds", none, ordinary},
        {"-Wdefault-stream-launch", "--Wdefault-stream-launch", none, ordinary},
        {"-Wext-lambda-captures-this", "--Wext-lambda-captures-this", none, ordinary},
        {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations", none, ordinary},
        {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", none, ordinary},
        {"-diag-error", "--diag-error", separate, ordinary},
        {"-diag-suppress", "--diag-suppress", separate, ordinary},
        {"-diag-warn", "--diag-warn", separate, ordinary},
        {"-c", "--compile", none, no_effect},
        {"-dw", "--device-w", none, no_effect},
        {"-cubin", "--cubin", none, no_effect},
        {"-fatbin", "--fatbin", none, no_effect},
        {"-ptx", "--ptx", none, no_effect},
        {"-cuda", "--cuda", none, no_effect},
        {"-E", "--preprocess", none, no_effect},
        {"-link", "--link", none, no_effect},
        {"-dlink", "--device-link", none, no_effect},
        {"-lib", "--lib", none, no_effect},
        {"-run", "--run", none, no_effect},
        {"-shared", "--shared", none, no_effect},
        {"-M", "--generate-dependencies", none, no_effect},
        {"-MM", "--generate-nonsystem-dependencies", none, no_effect},
        {"-MD", "--generate-dependencies-with-compile", none, no_effect},
        {"-MMD", "--generate-nonsystem-dependencies-with-compile", none, no_effect},
        {"-MP", "--generate-dependency-targets", none, no_effect},
        {"-MF", "--dependency-output", separate, no_effect},
        {"-MT", "--dependency-target-name", separate, no_effect},
        {"-o", "--output-file", separate, no_effect},
        {"-odir", "--output-directory", separate, no_effect},
        {"-x", "--x", separate, no_effect},
        {"-t", "--threads", attached, no_effect},
        {"-l", "--library", attached, no_effect},
        {"-L", "--library-path", attached, no_effect},
        {"-Xlinker", "--linker-options", separate, no_effect},
        {"-Xnvlink", "--nvlink-options", separate, no_effect},
        {"-Xfatbin", "--fatbin-options", separate, no_effect},
        {"-Xarchive", "--archive-options", separate, no_effect},
        {"-compress-mode", "--compress-mode", separate, no_effect},
        {"-no-compress", "--no-compress", none, no_effect},
        {"-objtemp", "--objdir-as-tempdir", none, no_effect},
        {"-cudadevrt", "--cudadevrt", separate, no_effect},
        {"-cudart", "--cudart", separate, no_effect},
        {"-keep", "--keep", none, no_effect},
        {"-keep-dir", "--keep-dir", separate, no_effect},
        {"-save-temps", "--save-temps", none, no_effect},
        {"-clean", "--clean-targets", none, no_effect},
        {"-time", "--time", separate, no_effect},
        {"-dryrun", "--dryrun", none, no_effect},
        {"-v", "--verbose", none, no_effect},
        {"-res-usage", "--resource-usage", none, no_effect},
        {"-Xcicc", "--cicc-options", separate, unknown},
        {"-Xcudafe", "--cudafe-options", separate, unknown},
        {"-ldir", "--libdevice-directory", separate, unknown},
        {"-target-dir", "--target-directory", separate, unknown},
        {"-lto", "--lto", none, unknown},
        {"-ltoir", "--ltoir", none, unknown},
    });
}

constexpr auto flag_table = make_flag_table();

}  // namespace

const FlagSyntax* find_flag_syntax(std::string_view word) {
    const auto name = before(word, "=");
    for (const auto& syntax : flag_table) {
        if (name == syntax.short_name || name == syntax.long_name) return &syntax;
    }
    // Attached values are tried only after all whole names, or -lineinfo would be the library "ineinfo".
    for (const auto& syntax : flag_table) {
        if (syntax.value == FlagSyntax::attached && word.starts_with(syntax.short_name)) return &syntax;
    }
    return nullptr;
}

}  // namespace warpbench
