#include "injection/report_tally.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Gathers the launches of a kernel, or of one of its shapes.
class TimesTally {
public:
    void add(const std::map<std::uint64_t, std::uint64_t>& histogram, bool is_in_graph) {
        for (const auto& [nanoseconds, count] : histogram) {
            counts_[nanoseconds] += count;
            sums_.launches += count;
            if (is_in_graph) sums_.graph_launches += count;
            sums_.total_us += static_cast<double>(nanoseconds * count) / 1e3;
        }
    }

    LaunchTimes times() const {
        LaunchTimes times = sums_;
        times.median_us = static_cast<double>(time_at((times.launches - 1) / 2) + time_at(times.launches / 2)) / 2e3;
        return times;
    }

private:
    std::uint64_t time_at(std::uint64_t rank) const {
        for (const auto& [nanoseconds, count] : counts_) {
            if (rank < count) return nanoseconds;
            rank -= count;
        }
        return 0;
    }

    std::map<std::uint64_t, std::uint64_t> counts_;
    LaunchTimes sums_;
};

struct KernelTally {
    TimesTally all;
    std::map<LaunchShape, TimesTally> shapes;
};

void sort_by_time(auto& items) {
    std::ranges::stable_sort(items, std::greater(), [](const auto& item) { return item.times.total_us; });
}

}  // namespace

void ReportTally::add(const LibraryReport& report) {
    if (report.has_started) ++reply_.run.processes;
    if (report.has_ended) ++ended_processes_;
    if (report.has_captured) has_captured_ = true;
    if (!reply_.error) reply_.error = report.error;
    untimed_launches_ += report.untimed_launches;
    reply_.fitting_launches += report.fitting_launches;
    for (const auto& [reason, count] : report.passed_over) reply_.passed_over[reason] += count;
    for (const TimedLaunches& timed : report.times) {
        Histogram& histogram = times_[timed.kind];
        for (const std::uint64_t nanoseconds : timed.nanoseconds) ++histogram[nanoseconds];
    }
}

ProgramReply ReportTally::reply() const {
    std::map<LaunchKind, KernelTally> kernels;
    for (const auto& [kind, histogram] : times_) {
        KernelTally& kernel = kernels[{kind.kernel, kind.registers, kind.is_swapped}];
        kernel.all.add(histogram, kind.is_in_graph);
        kernel.shapes[kind.shape].add(histogram, kind.is_in_graph);
    }
    ProgramReply reply = reply_;
    ProgramRun& run = reply.run;
    for (const auto& [kind, tally] : kernels) {
        SurveyedKernel kernel{kind.kernel, kind.registers, kind.is_swapped, tally.all.times()};
        for (const auto& [shape, launches] : tally.shapes) kernel.shapes.push_back({shape, launches.times()});
        sort_by_time(kernel.shapes);
        run.kernels.push_back(std::move(kernel));
    }
    sort_by_time(run.kernels);

    if (ended_processes_ == 0 && run.processes == 1) {
        run.notes.emplace_back(
            "The process that used CUDA ended without a normal exit, so launches of its last tenth of a second may "
            "be missing.");
    } else if (ended_processes_ < run.processes) {
        run.notes.push_back(
            fmt::format("{} of the {} processes that used CUDA ended without a normal exit, so launches of the last "
                        "tenth of a second may be missing.",
                        run.processes - ended_processes_, run.processes));
    }
    if (untimed_launches_ > 0) {
        run.notes.push_back(
            fmt::format("CUPTI recorded no duration for {} of the launches, so they are left out. They had not "
                        "finished, or CUPTI's buffers were full.",
                        untimed_launches_));
    }
    return reply;
}

}  // namespace warpbench
