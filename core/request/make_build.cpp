#include "request/make_build.hpp"

namespace warpbench {

Result<BuildResult> make_build(const Request& request, const CompileOptions& options, const std::string& kernel,
                               const std::stop_token& stop) {
    const Toolkit& toolkit = request.toolkit();
    switch (request.snapshot().kind()) {
        case InputKind::cuda_source: {
            WB_TRY(made, compile_with_kernel(toolkit, request.snapshot(), request.config(), kernel, options, stop));
            return BuildResult{toolkit, std::move(made.build), std::move(made.kernel)};
        }
        case InputKind::ptx: {
            WB_TRY(build, compile(toolkit, request.snapshot(), request.config(), options, stop));
            return BuildResult{toolkit, std::move(build), kernel};
        }
        case InputKind::compiled_file:
            break;
    }
    WB_TRY(opened, open_compiled_file(*request.input().compiled, request.config().target, request.machine()->toolkits,
                                      options, stop));
    return BuildResult{std::move(opened.toolkit), std::move(opened.build), kernel};
}

}  // namespace warpbench
