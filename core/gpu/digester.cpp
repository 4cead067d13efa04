#include "gpu/digester.hpp"

#include "gpu/mix.hpp"

namespace warpbench {

Result<Digester> Digester::create(const Device& device, const HelperKernels& kernels) {
    Digester digester(device, kernels.digest);
    WB_CHECK(device.driver().check(device.driver().mem_alloc(&digester.sum_, sizeof(std::uint64_t)),
                                   "allocating a checksum"));
    return digester;
}

Result<std::uint64_t> Digester::digest(cuda::Address address, std::uint64_t bytes) const {
    constexpr std::uint64_t word = sizeof(std::uint64_t);
    constexpr unsigned threads = 512;
    const auto& driver = device_->driver();
    const auto read = [&](cuda::Address from, std::uint64_t length) -> Result<std::uint64_t> {
        std::uint64_t value = 0;
        if (length > 0) WB_CHECK(driver.check(driver.memcpy_to_host(&value, from, length), "reading a buffer"));
        return value;
    };
    // The kernel reads only whole, aligned words. A variable may start and end anywhere, so the host adds the odd
    // bytes.
    const std::uint64_t head_bytes = std::min(bytes, (word - (address % word)) % word);
    std::uint64_t words = (bytes - head_bytes) / word;
    cuda::Address middle = address + head_bytes;
    cuda::Address sum_address = sum_;
    WB_CHECK(driver.check(driver.memset_d8(sum_, 0, word), "clearing a checksum"));
    WB_CHECK(driver.launch(kernel_, 2 * static_cast<unsigned>(device_->gpu().sm_count), threads,
                           {&middle, &words, &sum_address}));
    WB_TRY(sum, read(sum_, word));
    WB_TRY(head, read(address, head_bytes));
    WB_TRY(tail, read(middle + (words * word), (bytes - head_bytes) % word));
    return sum + digest_term(head, words) + digest_term(tail, words + 1);
}

}  // namespace warpbench
