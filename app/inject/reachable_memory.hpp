#pragma once

#include "program_driver.hpp"

#include <deque>
#include <map>
#include <optional>

namespace warpbench {

struct AddressRange {
    cuda::Address start = 0;
    cuda::Address end = 0;
};

/// Finds the allocations that a kernel can reach. Nothing says which bytes are pointers, so each aligned word that the
/// driver knows as an address is taken for one.
class ReachableMemory {
public:
    ReachableMemory(const ProgramDriver& driver, std::uint64_t most_bytes);

    /// A variable is captured by its name, so pointers to it lead to no allocation.
    Result<> add_variable(const std::string& name, const AddressRange& range);
    /// Returns the words that may be addresses, among some bytes that lie at `address`. Any thread may call it.
    std::vector<cuda::Address> possible_pointers(std::string_view bytes, cuda::Address address) const;
    /// `holder` says where the words were found, for when they lead to memory that cannot be captured.
    Result<> follow(const std::vector<cuda::Address>& words, std::string_view holder);
    /// Returns an allocation that was found and has not been returned before.
    std::optional<AddressRange> take_next();

private:
    /// Returns the whole range that was reserved around device memory, and nothing for an address that the driver does
    /// not know.
    Result<std::optional<AddressRange>> look_up(cuda::Address address, std::string_view holder) const;
    std::optional<AddressRange> mapping_around(cuda::Address address) const;
    Result<> add(const AddressRange& range);

    const ProgramDriver& driver_;
    std::uint64_t most_bytes_;
    int device_ = 0;
    /// For each 4 GiB of addresses, whether the process has anything there. CUDA reserves a GPU's addresses in the
    /// process too, so this rules out nearly all data without a call of the driver.
    std::vector<bool> is_in_use_;
    std::map<cuda::Address, cuda::Address> known_;  ///< the end of each range, by its start
    std::deque<AddressRange> waiting_;
    std::uint64_t bytes_ = 0;
};

}  // namespace warpbench
