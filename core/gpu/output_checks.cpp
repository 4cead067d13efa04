#include "gpu/output_checks.hpp"

#include "gpu/fill.hpp"
#include "stats/difference.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace warpbench {
namespace {

/// Whether the buffer is a variable that the launch does not fill, and that is watched only to be restored.
bool is_watched_only(const DeviceBuffer* buffer) {
    return !buffer->description().symbol.empty() && buffer->description().fill == Fill::none;
}

std::vector<DeviceBuffer*> results_of(const KernelLauncher& launcher, std::size_t side) {
    std::vector<DeviceBuffer*> results = launcher.kernel(side).buffers();
    if (launcher.kernel(side).launch().capture) {
        // A write to memory that the program's kernel left alone is a wrong result too.
        std::erase_if(results, [&](const DeviceBuffer* buffer) {
            const Buffer& described = buffer->description();
            return !described.captured || (!described.output && !launcher.is_changed_anywhere(described.name));
        });
        return results;
    }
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

/// An output with no fill, and which of its elements a launch leaves at zero. Only those are poisoned, because the
/// others were clearly written. That way, an element that the kernel adds to, such as a counter, still starts at zero.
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
                                const std::optional<Tolerance>& tolerance) {
    BufferDifference difference = compare_elements(buffer.type, got, wanted.substr(0, got.size()), tolerance);
    difference.buffer = buffer.name;
    return difference;
}

/// Compares a captured buffer with what the program's own launch left in it. It goes piece by piece, because the buffer
/// can be larger than the host's memory.
Result<BufferDifference> compare_with_program(const DeviceBuffer& buffer, const std::optional<Tolerance>& stated) {
    const Buffer& described = buffer.description();
    const CapturedMemory& memory = *buffer.captured_memory();
    WB_TRY(sample, is_floating(described.type) && !stated ? memory.sample_of_results(described) : std::string());
    const Tolerance tolerance = stated.value_or(usual_tolerance(described.type, sample));
    BufferDifference whole = compare_buffer(described, "", "", tolerance);
    whole.elements = described.count;
    const std::size_t width = size_of(described.type);
    const auto compare_piece = [&](std::uint64_t offset, std::string_view wanted) -> Result<> {
        WB_TRY(got, buffer.read(offset / width, wanted.size() / width));
        if (got == wanted) {
            whole.shared_non_finite += count_non_finite(described.type, got);
        } else {
            add_piece(whole, compare_elements(described.type, got, wanted, tolerance), offset / width);
        }
        return {};
    };
    WB_CHECK(memory.read(described, CapturedMemory::State::after, compare_piece));
    return whole;
}

/// Compares the results of each side with what is expected of them, and B's with A's.
class ResultChecker {
public:
    ResultChecker(const MeasureRequest& request, const FileContents& files, MeasureReply& reply)
        : request_(request), files_(files), reply_(reply) {}

    Result<> check(const DeviceBuffer& buffer, std::size_t side) {
        const Buffer& described = buffer.description();
        SideReply& result = reply_.sides.at(side);
        std::optional<Tolerance> tolerance = request_.sides[side].launch.tolerance;
        bool compares_sides = request_.sides.size() > 1;
        if (described.captured) {
            WB_TRY(difference, compare_with_program(buffer, tolerance));
            result.outputs->expected.push_back(difference);
            tolerance = difference.tolerance;
            // If A gave exactly the program's result, comparing B with the program also compares it with A.
            if (side == 0 && difference.is_exact()) exact_in_a_.insert(described.name);
            if (exact_in_a_.contains(described.name)) compares_sides = false;
            if (side == 1 && !compares_sides) reply_.b_against_a.push_back(difference);
        }
        if (!described.expected && !request_.read_back && !compares_sides) return {};

        WB_TRY(bytes, buffer.read());
        if (described.expected) {
            const auto& wanted = files_.at(file_key(*described.expected, described.type));
            result.outputs->expected.push_back(compare_buffer(described, bytes, wanted, tolerance));
        }
        const auto partner = std::ranges::find(of_a_, described.name, &SavedBuffer::name);
        if (side == 1 && partner != of_a_.end() && partner->type == described.type &&
            partner->bytes.size() == bytes.size())
            reply_.b_against_a.push_back(compare_buffer(described, bytes, partner->bytes, tolerance));
        if (request_.read_back) result.saved.push_back({described.name, described.type, bytes});
        if (side == 0 && compares_sides) of_a_.push_back({described.name, described.type, std::move(bytes)});
        return {};
    }

private:
    const MeasureRequest& request_;
    const FileContents& files_;
    MeasureReply& reply_;
    std::vector<SavedBuffer> of_a_;
    std::set<std::string> exact_in_a_;
};

}  // namespace

Result<> check_outputs(KernelLauncher& launcher, const MeasureRequest& request, const FileContents& files,
                       MeasureReply& reply) {
    ResultChecker checker(request, files, reply);
    reply.sides.clear();
    for (std::size_t side = 0; side < launcher.side_count(); ++side) {
        reply.sides.push_back(launcher.first_launch(side));
        SideReply& result = reply.sides.back();
        WB_CHECK(launcher.produce(side));
        for (const DeviceBuffer* buffer : results_of(launcher, side)) WB_CHECK(checker.check(*buffer, side));
        WB_TRY(unwritten, find_unwritten(launcher, side));
        result.outputs->unwritten = std::move(unwritten);
    }
    return {};
}

}  // namespace warpbench
