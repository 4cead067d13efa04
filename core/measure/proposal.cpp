#include "measure/proposal.hpp"

#include "parse/binary/signature.hpp"
#include "parse/pairing.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// Reads the signatures from a build with debug information. A kernel gets an empty one when that cannot be done.
std::vector<Signature> debug_signatures(const Toolkit& toolkit, const Build& build,
                                        std::span<const Function* const> kernels, const CompileOptions& options,
                                        const std::stop_token& stop) {
    std::vector<Signature> signatures(kernels.size());
    if (kernels.empty() || build.snapshot.kind() == InputKind::ptx) return signatures;
    Config config = build.config;
    config.flags.emplace_back("-G");
    const auto debug = compile(toolkit, build.snapshot, config, options, stop);
    if (!debug || !debug->ok()) return signatures;

    std::vector<std::string> symbols;
    symbols.reserve(kernels.size());
    for (const Function* kernel : kernels) {
        const Function* same = find_counterpart(debug->kernels, *kernel);
        symbols.push_back(same != nullptr ? same->name : "");
    }
    std::set<std::string> wanted(symbols.begin(), symbols.end());
    wanted.erase("");
    auto described = read_signatures(debug->cubin, wanted);
    for (std::size_t i = 0; i < symbols.size(); ++i) signatures[i] = described[symbols[i]];
    return signatures;
}

void complete_from_source(Signature& signature, const Build& build, const Function& kernel) {
    signature.parameters.resize(kernel.parameter_bytes.size());
    const std::vector<Declaration> in_source = parameters_in_source(build, kernel);
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
        if (signature.parameters[i].bytes != kernel.parameter_bytes[i]) signature.parameters[i] = in_source[i];
    }
}

}  // namespace

Result<std::vector<Signature>> signatures_of(const Toolkit& toolkit, const Build& build,
                                             std::span<const Function* const> kernels, const CompileOptions& options,
                                             const std::stop_token& stop) {
    std::vector<Signature> signatures = debug_signatures(toolkit, build, kernels, options, stop);
    if (stop.stop_requested()) return cancelled();
    for (std::size_t i = 0; i < kernels.size(); ++i) complete_from_source(signatures[i], build, *kernels[i]);
    return signatures;
}

Result<Signature> signature_of(const Toolkit& toolkit, const Build& build, const Function& kernel,
                               const CompileOptions& options, const std::stop_token& stop) {
    WB_TRY(signatures, signatures_of(toolkit, build, std::array{&kernel}, options, stop));
    return std::move(signatures.front());
}

LaunchDraft refit_launch(const LaunchSpec& written, const LaunchDraft& guess) {
    LaunchDraft draft{written};
    const auto& old = written.arguments;
    if (old.size() == guess.launch.arguments.size()) return draft;
    draft.launch.is_guess = true;
    draft.launch.arguments = guess.launch.arguments;
    for (std::size_t i = 0; i < draft.launch.arguments.size(); ++i) {
        ArgumentSpec& argument = draft.launch.arguments[i];
        const auto named = std::ranges::find(old, argument.name, &ArgumentSpec::name);
        if (!argument.name.empty() && named != old.end()) {
            argument = *named;
        } else if (i < old.size() && old[i].name.empty() && old[i].kind == argument.kind &&
                   old[i].type.scalar == argument.type.scalar) {
            argument = old[i];
        }
    }
    std::ranges::copy_if(guess.parameters, std::back_inserter(draft.parameters),
                         [&](const auto& parameter) { return draft.launch.mentions(parameter.first); });
    return draft;
}

}  // namespace warpbench
