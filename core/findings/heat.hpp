#pragma once

#include "analysis/program.hpp"
#include "model/build.hpp"
#include "model/finding.hpp"
#include "model/profile.hpp"

namespace warpbench {

/// The counters of a profile or a trace, attached to the SASS of a build that has the same code. It points into the
/// `SassProgram`.
class Heat {
public:
    /// One instruction, and what was counted there.
    struct Spot {
        const SassCode* code = nullptr;
        std::size_t instruction = 0;
        Place place{};
        Counters counters{};
        /// The samples that the instruction causes. A wait for a result is charged to the instruction that gives the
        /// result.
        double charged = 0;

        const ListingRow& row() const { return *code->instructions[instruction].row; }
    };

    /// One of the user's lines.
    struct Line {
        Place place;
        Counters counters{};
        std::vector<const Spot*> spots{};  ///< the most sampled first
    };

    /// `kernel` is the mangled name that the kernel had when it was counted.
    Heat(const Build& build, const SassProgram& sass, const std::string& kernel, const CodeCounters& counters);
    Heat(const Heat&) = delete;
    Heat& operator=(const Heat&) = delete;

    /// The total includes code that the build does not list, such as printf's or a linked source's.
    const Counters& total() const { return total_; }
    double share(const Counters& part) const { return share_of(part.samples(), total_.samples()); }
    /// Returns one spot for each instruction, or none if the launch never got to this code.
    std::span<const Spot> spots_in(const SassCode* code) const;
    std::uint64_t most_samples() const { return most_samples_; }
    /// The lines that ran, the most sampled first.
    const std::vector<Line>& lines() const { return lines_; }
    /// Sums the counters by line of one file. A line includes what is inlined there.
    std::map<int, Counters> by_line_of(std::string_view file) const;
    /// The share of all samples that is charged to these instructions.
    double share_charged_to(const SassCode* code, std::span<const Evidence> evidence) const;

private:
    void gather_lines();

    const Listing& listing_;
    Counters total_;
    std::uint64_t most_samples_ = 0;
    std::map<const SassCode*, std::vector<Spot>> spots_;
    std::vector<Line> lines_;
};

}  // namespace warpbench
