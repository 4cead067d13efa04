#include "gpu/swap_trial.hpp"

#include "gpu/helper_kernels.hpp"

namespace warpbench {

SwapWish swap_to_try() {
    return {.kernel = "warpbench_original", .replacement = "warpbench_replacement", .cubin = helper_kernels_ptx};
}

Result<> launch_swap_trial() {
    WB_TRY(driver, cuda::load_driver());
    WB_TRY(device, Device::open(driver, 0));
    WB_CHECK(device.activate());
    const auto check = [&driver](cuda::Status status) { return driver.check(status, "trying a swap"); };
    cuda::Handle module = nullptr;
    cuda::Handle function = nullptr;
    cuda::Address address = 0;
    std::uint32_t mark = 0;
    WB_CHECK(check(driver.module_load_data(&module, helper_kernels_ptx)));
    WB_CHECK(check(driver.module_get_function(&function, module, swap_to_try().kernel.c_str())));
    WB_CHECK(check(driver.mem_alloc(&address, sizeof mark)));
    WB_CHECK(driver.launch(function, 1, 1, {&address}));
    WB_CHECK(check(driver.memcpy_to_host(&mark, address, sizeof mark)));
    if (mark != 2) return fail(ErrorKind::launch_refused, "the original kernel ran");
    return {};
}

}  // namespace warpbench
