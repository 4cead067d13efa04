#include "gpu/output_checks.hpp"

#include "gpu/fill.hpp"
#include "stats/difference.hpp"

#include <algorithm>
#include <cstring>

namespace warpbench {
namespace {

/// Whether the buffer is a variable that the launch does not fill, and that is watched only to be restored.
bool is_watched_only(const DeviceBuffer* buffer) {
    return !buffer->description().symbol.empty() && buffer->description().fill == Fill::none;
}

std::vector<DeviceBuffer*> results_of(const KernelLauncher& launcher, std::size_t side) {
    std::vector<DeviceBuffer*> results = launcher.kernel(side).buffers();
    if (std::ranges::any_of(launcher.kernel(side).launch().buffers, &Buffer::output)) {
        std::erase_if(results, [](const DeviceBuffer* buffer) { return !buffer->description().output; });
        return results;
    }
    std::erase_if(
        results, [&](const DeviceBuffer* buffer) { return !launcher.is_changed_anywhere(buffer->description().name); });
    // Watched variables have no type to be compared by, so they count only where there is nothing else.
    if (!std::ranges::all_of(results, is_watched_only)) std::erase_if(results, is_watched_only);
    return results;
}

/// An output with no fill, and which of its elements a launch leaves at zero. Only those need poison: the others were
/// written. So a counter that the kernel starts from still starts at zero.
struct SuspectOutput {
    DeviceBuffer* buffer = nullptr;
    std::vector<bool> is_zero{};
};

/// Calls `visit(index)` for each element that equals `wanted`.
template <class Visit>
Result<> find_elements(const DeviceBuffer& buffer, std::string_view wanted, Visit visit) {
    return buffer.for_each_piece([&](std::uint64_t first, std::uint64_t count) -> Result<> {
        WB_TRY(bytes, buffer.read(first, count));
        visit_scalar_type(buffer.description().type, [&]<class T>(T) {
            for (std::uint64_t i = 0; i < count; ++i) {
                if (std::memcmp(bytes.data() + (i * sizeof(T)), wanted.data(), sizeof(T)) == 0) visit(first + i);
            }
        });
        return {};
    });
}

Result<> poison_zeros(const SuspectOutput& suspect) {
    const std::string marker = marker_bytes(suspect.buffer->description().type, 0);
    return suspect.buffer->for_each_piece([&](std::uint64_t first, std::uint64_t count) {
        std::string bytes(count * marker.size(), '\0');
        for (std::uint64_t i = 0; i < count; ++i) {
            if (suspect.is_zero[first + i]) std::ranges::copy(marker, bytes.data() + (i * marker.size()));
        }
        return suspect.buffer->write(first, bytes);
    });
}

/// Finds the output elements that a kernel never writes, by poisoning those left at zero and launching it again.
Result<std::vector<Unwritten>> find_unwritten(KernelLauncher& launcher, std::size_t side) {
    std::vector<SuspectOutput> suspects;
    for (DeviceBuffer* buffer : launcher.kernel(side).buffers()) {
        const Buffer& described = buffer->description();
        if (!described.output || described.fill != Fill::none || !described.symbol.empty()) continue;
        SuspectOutput suspect{buffer};
        WB_CHECK(find_elements(*buffer, std::string(size_of(described.type), '\0'), [&](std::uint64_t index) {
            suspect.is_zero.resize(described.count);
            suspect.is_zero[index] = true;
        }));
        if (!suspect.is_zero.empty()) suspects.push_back(std::move(suspect));
    }
    std::vector<Unwritten> found;
    if (suspects.empty()) return found;
    WB_CHECK(launcher.launch_poisoned(side, [&]() -> Result<> {
        for (const SuspectOutput& suspect : suspects) WB_CHECK(poison_zeros(suspect));
        return {};
    }));
    for (const SuspectOutput& suspect : suspects) {
        const Buffer& described = suspect.buffer->description();
        Unwritten unwritten{described.name, described.count};
        WB_CHECK(find_elements(*suspect.buffer, marker_bytes(described.type, 0), [&](std::uint64_t index) {
            if (!suspect.is_zero[index]) return;
            if (unwritten.count == 0) unwritten.first = index;
            ++unwritten.count;
        }));
        if (unwritten.count > 0) found.push_back(unwritten);
        WB_CHECK(suspect.buffer->restore());
    }
    return found;
}

BufferDifference compare_buffer(const Buffer& buffer, std::string_view got, std::string_view wanted,
                                const Launch& launch) {
    BufferDifference difference = compare_elements(buffer.type, got, wanted.substr(0, got.size()), launch.tolerance);
    difference.buffer = buffer.name;
    return difference;
}

}  // namespace

Result<> check_outputs(KernelLauncher& launcher, const MeasureRequest& request, const FileContents& files,
                       MeasureReply& reply) {
    std::vector<SavedBuffer> of_a;
    reply.sides.clear();
    for (std::size_t side = 0; side < launcher.side_count(); ++side) {
        reply.sides.push_back(launcher.first_launch(side));
        SideReply& result = reply.sides.back();
        const Launch& launch = launcher.kernel(side).launch();
        WB_CHECK(launcher.produce(side));
        for (const DeviceBuffer* buffer : results_of(launcher, side)) {
            const Buffer& described = buffer->description();
            if (!described.expected && !request.read_back && launcher.side_count() == 1) continue;
            WB_TRY(bytes, buffer->read());
            if (described.expected) {
                const auto& wanted = files.at(file_key(*described.expected, described.type));
                result.outputs->expected.push_back(compare_buffer(described, bytes, wanted, launch));
            }
            const auto partner = std::ranges::find(of_a, described.name, &SavedBuffer::name);
            if (side == 1 && partner != of_a.end() && partner->type == described.type &&
                partner->bytes.size() == bytes.size())
                reply.b_against_a.push_back(compare_buffer(described, bytes, partner->bytes, launch));
            if (request.read_back) result.saved.push_back({described.name, described.type, bytes});
            if (side + 1 < launcher.side_count()) of_a.push_back({described.name, described.type, std::move(bytes)});
        }
        WB_TRY(unwritten, find_unwritten(launcher, side));
        result.outputs->unwritten = std::move(unwritten);
    }
    return {};
}

}  // namespace warpbench
