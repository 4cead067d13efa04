#pragma once

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "inspect/traced_kernel.hpp"
#include "launch/launch_choice.hpp"

namespace warpbench::test {

/// A file of tests/fixtures/traces, built and ready to be traced with its project's launches.
class TracedFile {
public:
    explicit TracedFile(const std::string& name, Target target = {})
        : path(source_path("tests/fixtures/traces/" + name + ".cu")),
          inspection(must(
              inspect(toolkit(), std::make_shared<const Build>(build_file(path, {.target = target})), nullptr, {}))),
          project_(must(parse_project(must(read_file(beside(".warpbench.toml"))), beside(".warpbench.toml")))) {}

    const fs::path path;
    const Inspection inspection;

    fs::path beside(std::string_view ending) const { return fs::path(path).replace_extension(ending); }
    const std::vector<Function>& kernels() const { return inspection.build->kernels; }

    std::shared_ptr<const TracedKernel> trace(const Function& kernel, TraceDepth depth) const {
        const Parameters parameters = must(project_.parameters_with({}, {}));
        return must(
            KernelTracer(inspection).trace(kernel, choose_launch(project_.launches, kernel), parameters, {}, depth));
    }

private:
    Project project_;
};

/// "bank-conflicts 78" for each finding, in no order of rank.
inline std::multiset<std::string> ids_and_lines(std::span<const Finding> findings) {
    std::multiset<std::string> found;
    for (const Finding& finding : findings) {
        // These two sit on whichever of their lines has most, which differs between targets.
        const bool is_placed = finding.id != FindingId::divergence && finding.id != FindingId::local_traffic;
        found.insert(fmt::format("{} {}", to_string(finding.id), is_placed ? finding.place.line : 0));
    }
    return found;
}

}  // namespace warpbench::test
