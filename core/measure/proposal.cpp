#include "measure/proposal.hpp"

#include "parse/binary/signature.hpp"
#include "parse/pairing.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Reads the signature from a build with debug information. Returns an empty one when that cannot be done.
Signature debug_signature(const Toolkit& toolkit, const Build& build, const Function& kernel,
                          const CompileOptions& options, const std::stop_token& stop) {
    Config config = build.config;
    config.flags.emplace_back("-G");
    const auto debug = compile(toolkit, build.snapshot, config, options, stop);
    if (!debug) return {};
    const Function* same = find_counterpart(debug->kernels, kernel);
    if (same == nullptr) return {};
    return read_signature(debug->cubin, same->name).value_or(Signature{});
}

}  // namespace

Result<Signature> signature_of(const Toolkit& toolkit, const Build& build, const Function& kernel,
                               const CompileOptions& options, const std::stop_token& stop) {
    Signature signature;
    if (build.snapshot.kind() != InputKind::ptx) signature = debug_signature(toolkit, build, kernel, options, stop);
    if (stop.stop_requested()) return cancelled();
    signature.parameters.resize(kernel.parameter_bytes.size());
    const std::vector<Declaration> in_source = parameters_in_source(build, kernel);
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
        if (signature.parameters[i].bytes != kernel.parameter_bytes[i]) signature.parameters[i] = in_source[i];
    }
    return signature;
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
