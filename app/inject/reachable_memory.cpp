#include "reachable_memory.hpp"

#include "capture/capture_file.hpp"
#include "support/text.hpp"

#include <fstream>

namespace warpbench {
namespace {

constexpr unsigned window_bits = 32;
constexpr unsigned address_bits = 49;

std::vector<bool> windows_in_use() {
    std::vector<bool> windows(std::size_t{1} << (address_bits - window_bits));
    std::ifstream mappings("/proc/self/maps");
    if (!mappings) windows.flip();
    for (std::string line; std::getline(mappings, line);) {
        const auto start = parse_number<std::uint64_t>(before(line, "-"), 16).value_or(0);
        const auto end = parse_number<std::uint64_t>(before(after(line, "-"), " "), 16).value_or(0);
        for (auto window = start >> window_bits; window <= end >> window_bits && window < windows.size(); ++window)
            windows[window] = true;
    }
    // No GPU has its memory in the first 4 GiB, and most integers would look like addresses there.
    windows.front() = false;
    return windows;
}

}  // namespace

ReachableMemory::ReachableMemory(const ProgramDriver& driver, std::uint64_t most_bytes)
    : driver_(driver), most_bytes_(most_bytes), is_in_use_(windows_in_use()) {
    driver_.context_get_device(&device_);
}

std::vector<cuda::Address> ReachableMemory::possible_pointers(std::string_view bytes, cuda::Address address) const {
    constexpr std::size_t word = sizeof(cuda::Address);
    std::vector<cuda::Address> words;
    for (std::size_t offset = (word - (address % word)) % word; offset + word <= bytes.size(); offset += word) {
        const cuda::Address value = word_at(bytes, offset);
        if (value >> address_bits == 0 && is_in_use_[value >> window_bits]) words.push_back(value);
    }
    std::ranges::sort(words);
    words.erase(std::ranges::unique(words).begin(), words.end());
    return words;
}

Result<std::optional<AddressRange>> ReachableMemory::look_up(cuda::Address address, std::string_view holder) const {
    namespace of_pointer = cuda::pointer_attribute;
    constexpr std::array wanted{of_pointer::memory_type, of_pointer::is_managed, of_pointer::device,
                                of_pointer::range_start, of_pointer::range_bytes};
    unsigned type = 0;
    unsigned is_managed = 0;
    int device = 0;
    cuda::Address start = 0;
    std::size_t bytes = 0;
    std::array<void*, wanted.size()> values{&type, &is_managed, &device, &start, &bytes};
    const cuda::Status status = driver_.pointer_get_attributes(wanted.size(), wanted.data(), values.data(), address);
    if (status != cuda::status::success || type == 0) return std::nullopt;
    if (is_managed != 0)
        return fail(ErrorKind::launch_refused, "{} points to managed memory, which cannot be captured", holder);
    if (type == cuda::host_memory)
        return fail(ErrorKind::launch_refused,
                    "{} points to host memory that is mapped for the GPU, which cannot be captured", holder);
    if (device != device_) {
        return fail(ErrorKind::launch_refused,
                    "the launch spans GPUs: it runs on GPU {}, and {} points to the memory of GPU {}", device_, holder,
                    device);
    }
    return AddressRange{start, start + bytes};
}

std::optional<AddressRange> ReachableMemory::mapping_around(cuda::Address address) const {
    cuda::Address start = 0;
    std::size_t bytes = 0;
    if (driver_.mem_get_address_range(&start, &bytes, address) != cuda::status::success || bytes == 0)
        return std::nullopt;
    return AddressRange{start, start + bytes};
}

Result<> ReachableMemory::add(const AddressRange& range) {
    known_[range.start] = range.end;
    bytes_ += range.end - range.start;
    if (bytes_ > most_bytes_) {
        return fail(ErrorKind::capture_too_large,
                    "the launch reaches at least {} MiB of memory, and the limit is {} MiB",
                    (bytes_ + mebibyte - 1) / mebibyte, most_bytes_ / mebibyte);
    }
    if (known_.size() <= max_captured_buffers) return {};
    return fail(ErrorKind::launch_refused, "the launch reaches more than {} allocations", max_captured_buffers);
}

Result<> ReachableMemory::add_variable(const std::string& name, const AddressRange& range) {
    WB_CHECK(look_up(range.start, "the variable " + name));
    return add(range);
}

Result<> ReachableMemory::follow(const std::vector<cuda::Address>& words, std::string_view holder) {
    for (const cuda::Address address : words) {
        const auto next = known_.upper_bound(address);
        const cuda::Address previous_end = next == known_.begin() ? 0 : std::prev(next)->second;
        if (address < previous_end) continue;
        WB_TRY(reserved, look_up(address, holder));
        if (!reserved) continue;
        auto range = mapping_around(address);
        if (!range) continue;

        // An allocator that maps memory page by page, as PyTorch's expandable segments do, lays an array over several.
        // So the range grows over the neighbouring mappings, as far as the reserved range goes.
        while (range->end < reserved->end) {
            const auto above = mapping_around(range->end);
            if (!above) break;
            range->end = above->end;
        }
        while (range->start > reserved->start) {
            const auto below = mapping_around(range->start - 1);
            if (!below) break;
            range->start = below->start;
        }
        // The range must not overlap a known one. It could, because the driver keeps a module's variables in one
        // allocation with the module's other data.
        range->start = std::max(range->start, previous_end);
        if (next != known_.end()) range->end = std::min(range->end, next->first);
        WB_CHECK(add(*range));
        waiting_.push_back(*range);
    }
    return {};
}

std::optional<AddressRange> ReachableMemory::take_next() {
    if (waiting_.empty()) return std::nullopt;
    const AddressRange next = waiting_.front();
    waiting_.pop_front();
    return next;
}

}  // namespace warpbench
