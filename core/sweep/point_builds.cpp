#include "sweep/point_builds.hpp"

#include "compile/instances.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/template_arguments.hpp"
#include "request/make_build.hpp"

#include <algorithm>

namespace warpbench {
namespace {

Result<SweptBuild> build_with_kernel(const Request& request, const std::string& kernel, const CompileOptions& options,
                                     const std::stop_token& stop) {
    WB_TRY(made, make_build(request, options, kernel, stop));
    if (!made.build.ok()) return fail(made.build.first_error());
    return SweptBuild{std::move(made.toolkit), std::make_shared<const Build>(std::move(made.build)), made.kernel};
}

/// Builds instances of one template with one config.
class InstanceBuilder {
public:
    InstanceBuilder(const Request& request, const KernelTemplate& kernel, const CompileOptions& options,
                    const std::stop_token& stop)
        : request_(request), kernel_(kernel), options_(options), stop_(stop) {}

    void build(const std::vector<std::string>& instances) {
        if (instances.empty()) return;
        if (instances.size() == 1) {
            results.emplace(instances.front(),
                            build_with_kernel(request_with(instances), instances.front(), options_, stop_));
            return;
        }
        auto made = make_build(request_with(instances), options_, "", stop_);
        if (made && made->build.ok()) {
            record_shared_build(instances, made->toolkit, std::make_shared<const Build>(std::move(made->build)));
            return;
        }

        std::vector<std::string> rest;
        for (const std::string& instance : instances) {
            if (const Diagnostic* error = made ? error_of_instance(made->build, instance) : nullptr) {
                results.emplace(instance, fail(as_error(*error)));
            } else {
                rest.push_back(instance);
            }
        }
        if (rest.size() < instances.size()) {
            build(rest);
            return;
        }
        // An error from ptxas, or from a limit on time or memory, names no instance. Building halves finds the culprit.
        const auto middle = rest.begin() + (std::ssize(rest) / 2);
        build({rest.begin(), middle});
        build({middle, rest.end()});
    }

    std::map<std::string, Result<SweptBuild>> results;

private:
    /// The project's own instances of the template are left out, since no point needs them.
    Request request_with(const std::vector<std::string>& instances) const {
        Snapshot snapshot = request_.snapshot();
        std::erase_if(snapshot.instances, [this](const std::string& each) { return is_named_by(kernel_, each); });
        snapshot.instances.insert(snapshot.instances.end(), instances.begin(), instances.end());
        return request_.with_source(std::move(snapshot));
    }

    void record_shared_build(const std::vector<std::string>& instances, const Toolkit& toolkit,
                             const std::shared_ptr<const Build>& shared) {
        for (const std::string& instance : instances) {
            const Function* kernel = kernel_of_instance(shared->kernels, instance);
            if (kernel == nullptr) kernel = find_kernel(shared->kernels, instance).value_or(nullptr);
            if (kernel != nullptr) {
                results.emplace(instance, SweptBuild{toolkit, shared, kernel->name});
            } else {
                build({instance});
            }
        }
    }

    const Request& request_;
    const KernelTemplate& kernel_;
    const CompileOptions& options_;
    const std::stop_token& stop_;
};

}  // namespace

Coordinates build_coordinates(Coordinates at) {
    std::erase_if(at, [](const auto& entry) {
        const auto& [key, value] = entry;
        // A kernel changes the build only when it is an instance, which may have to be added to the source.
        if (key == axis::kernel) return !contains(value, "<");
        return key == axis::gpu || key == axis::block || key.starts_with(axis::parameter);
    });
    return at;
}

std::vector<Result<SweptBuild>> build_together(const SweepJob& job, const SweepPlan& plan,
                                               std::span<const Coordinates> points, const CompileOptions& options,
                                               const std::stop_token& stop) {
    const auto request = request_at(job, points.front(), stop);
    std::vector<Result<SweptBuild>> builds;
    if (!request) {
        builds.assign(points.size(), fail(request.error()));
        return builds;
    }
    if (!plan.swept_template) {
        const std::string instance = value_at(build_coordinates(points.front()), axis::kernel);
        builds.assign(points.size(), build_with_kernel(*request, instance, options, stop));
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (builds[i] && instance.empty()) builds[i]->kernel = value_at(points[i], axis::kernel);
        }
        return builds;
    }

    std::vector<std::string> instances;
    for (const Coordinates& at : points) {
        const std::string instance = plan.swept_template->instance_at(at).value();
        if (std::ranges::count(instances, instance) == 0) instances.push_back(instance);
    }
    InstanceBuilder builder(*request, plan.swept_template->kernel, options, stop);
    builder.build(instances);
    for (const Coordinates& at : points)
        builds.push_back(builder.results.at(plan.swept_template->instance_at(at).value()));
    return builds;
}

}  // namespace warpbench
