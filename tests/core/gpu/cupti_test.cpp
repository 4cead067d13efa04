#include "../../../app/inject/cupti.hpp"

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"

namespace warpbench::test {
namespace {

using CuptiInterface = Sandbox;

TEST_F(CuptiInterface, TheLibrarysNumbersAndLayoutsAreThoseOfTheHeaders) {
    using namespace cupti;
    const std::vector<std::pair<std::size_t, const char*>> numbers{
        {has_another_subscriber, "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED"},
        {domain::driver, "CUPTI_CB_DOMAIN_DRIVER_API"},
        {domain::resource, "CUPTI_CB_DOMAIN_RESOURCE"},
        {domain::synchronize, "CUPTI_CB_DOMAIN_SYNCHRONIZE"},
        {resource::context_ending, "CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING"},
        {resource::module_loaded, "CUPTI_CBID_RESOURCE_MODULE_LOADED"},
        {resource::module_unloading, "CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING"},
        {concurrent_kernels, "CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL"},
        {forced_flush, "CUPTI_ACTIVITY_FLAG_FLUSH_FORCED"},
        {DriverCall::entering, "CUPTI_API_ENTER"},
        {offsetof(DriverCall, status), "offsetof(CUpti_CallbackData, functionReturnValue)"},
        {offsetof(DriverCall, kernel), "offsetof(CUpti_CallbackData, symbolName)"},
        {offsetof(DriverCall, correlation_id), "offsetof(CUpti_CallbackData, correlationId)"},
        {offsetof(LoadedModule, cubin), "offsetof(CUpti_ModuleResourceData, pCubin)"},
        {offsetof(ResourceEvent, module), "offsetof(CUpti_ResourceData, resourceDescriptor)"},
        {offsetof(KernelRecord, registers), "offsetof(CUpti_ActivityKernel9, registersPerThread)"},
        {offsetof(KernelRecord, end_ns), "offsetof(CUpti_ActivityKernel9, end)"},
        {offsetof(KernelRecord, grid), "offsetof(CUpti_ActivityKernel9, gridX)"},
        {offsetof(KernelRecord, dynamic_shared_bytes), "offsetof(CUpti_ActivityKernel9, dynamicSharedMemory)"},
        {offsetof(KernelRecord, correlation_id), "offsetof(CUpti_ActivityKernel9, correlationId)"},
        {offsetof(KernelRecord, name), "offsetof(CUpti_ActivityKernel9, name)"},
        {offsetof(KernelRecord, graph_node_id), "offsetof(CUpti_ActivityKernel9, graphNodeId)"},
        {offsetof(KernelRecord, graph_node_id), "offsetof(CUpti_ActivityKernel5, graphNodeId)"},
        {offsetof(PlainLaunch, extra), "offsetof(cuLaunchKernel_params, extra)"},
        {offsetof(PlainLaunch, arguments), "offsetof(cuLaunchCooperativeKernel_params, kernelParams)"},
        {offsetof(ConfiguredLaunch, function), "offsetof(cuLaunchKernelEx_params, f)"}};
    std::string source = "#include <cupti.h>\n";
    for (const auto& [ours, name] : numbers) source += fmt::format("static_assert({0} == {1}, \"{1}\");\n", ours, name);
    // packaging/test.sh installs the headers, outside this sandbox.
    const auto data_home = outside.find("XDG_DATA_HOME");
    const fs::path data =
        data_home != outside.end() ? fs::path(data_home->second) : fs::path(outside.at("HOME")) / ".local/share";
    const std::string headers = data / "warpbench/headers/12.4/cuda-cupti-dev";
    const Build build = build_text(work / "numbers.cu", source, {.flags = {"-I" + headers}}, "12.4");
    EXPECT_TRUE(build.ok()) << build.diagnostics.at(0).message;
}

}  // namespace
}  // namespace warpbench::test
