// The functions of compile.hpp that deal with parked tools.

#include "compile/compile.hpp"
#include "compile/flags/effective_flags.hpp"
#include "compile/library_headers.hpp"
#include "compile/parked/parked_tools.hpp"

namespace warpbench {

std::shared_ptr<ParkedTools> make_parked_tools() {
    return std::make_shared<ParkedTools>();
}

void prepare_for_edits(const Toolkit& toolkit, const Build& build, const CompileOptions& options,
                       const std::stop_token& stop) {
    auto effective = effective_flags(build.config, build.snapshot.path.parent_path());
    if (!options.parked_tools || !build.snapshot.traits().is_source || !effective) return;
    prefer_own_headers(*effective, toolkit);
    options.parked_tools->prepare({toolkit, build.snapshot, effective->flags}, build.config.target, options.limits,
                                  stop);
}

Result<> check_parked_tools(const Toolkit& toolkit, Target target, const std::stop_token& stop) {
    const auto parked_tools = make_parked_tools();
    WB_TRY(build, compile_probe(toolkit, target, parked_tools, stop));
    if (!build.ok()) return fail(build.first_error());
    const ParkedTools::Uses& uses = parked_tools->uses();
    if (uses.preprocessor > 0 && uses.front_end > 0) return {};
    const std::string reason = parked_tools->refusal();
    return fail(ErrorKind::tool_failure, "{} cannot be parked{}", uses.front_end > 0 ? "the preprocessor" : "cicc",
                reason.empty() ? "" : ": " + reason);
}

}  // namespace warpbench
