#pragma once

#include "model/function.hpp"
#include "model/measurement.hpp"

namespace warpbench {

/// The keys of a sweep's axes, as the project file and the command line have them.
namespace axis {
inline const std::string gpu = "gpu";
inline const std::string toolkit = "toolkit";
inline const std::string flags = "flags";
inline const std::string target = "arch";
inline const std::string register_cap = "maxrregcount";
inline const std::string kernel = "kernel";
inline const std::string block = "block";
/// These three are followed by a name.
inline const std::string template_parameter = "template.";
inline const std::string define = "define.";
inline const std::string parameter = "param.";

/// A value of `target` and of `toolkit`.
inline const std::string all = "all";
/// A value of `register_cap`.
inline const std::string no_cap = "none";

/// Returns an axis's heading: "Target", "Register cap", "TILE".
std::string title(std::string_view key);
/// Returns the label of one value: "CUDA 12.4", "cap 32", "TILE=8".
std::string label(std::string_view key, const std::string& value);
/// Sorts the values of the target and register cap axes. Other axes have no order of their own, and are left alone.
void sort_values(std::string_view key, std::vector<std::string>& values);
}  // namespace axis

struct SweepAxis {
    std::string key;
    std::vector<std::string> values{};

    bool operator==(const SweepAxis&) const = default;
};

/// What to sweep. Every combination of its axes' values that meets its conditions is a point.
struct SweepSpec {
    std::string name{};
    std::vector<SweepAxis> axes{};
    std::string launch{};  ///< If empty, each kernel's first launch is used.
    CacheState cache = CacheState::cold;
    std::vector<std::string> conditions{};  ///< expressions such as "BM * BK >= 1024"
    std::optional<bool> trace{};            ///< Ask `is_traced`, which knows the default.

    const SweepAxis* find(std::string_view key) const;
    bool has_template_axes() const;
    /// A trace takes about as long as a build, so by default only a sweep with template axes is traced.
    bool is_traced() const { return trace.value_or(has_template_axes()); }
    bool operator==(const SweepSpec&) const = default;
};

/// A value for each axis, by key.
using Coordinates = std::map<std::string, std::string, std::less<>>;

/// The resources of a kernel's callees that are not in the kernel's own figures.
struct CalleeUse {
    std::int64_t spill_bytes = 0;   ///< stores and loads
    std::int64_t stack_bytes = 0;   ///< of the deepest chain of calls, going once round a recursion
    std::int64_t registers = 0;     ///< the highest count of any callee that has code of its own
    std::int64_t shared_bytes = 0;  ///< what only the link will place, which may include the kernel's own arrays

    bool operator==(const CalleeUse&) const = default;
};

/// What a trace counted of one whole launch. A count that it could not follow is unset.
struct SweptTrace {
    std::optional<std::uint64_t> executed{};
    std::optional<std::uint64_t> sectors{};
    std::optional<std::uint64_t> ideal_sectors{};
    std::optional<std::uint64_t> wavefronts{};
    std::optional<std::uint64_t> ideal_wavefronts{};
    std::vector<std::string> hazards{};  ///< those that are not silenced, each with its line

    bool operator==(const SweptTrace&) const = default;
};

struct SweptKernel {
    std::string name;  ///< mangled
    std::string display_name;
    std::string short_name;
    Resources resources{};
    std::optional<double> occupancy{};
    int block = 0;  ///< the threads that the occupancy is for
    bool block_is_assumed = false;
    std::string code_hash{};  ///< of its machine code, with its callees and data
    std::string ptx_hash{};   ///< of its PTX, with its callees and data and without the target
    CalleeUse callees{};
    std::string stable_name{};  ///< Older files have none; `names_of_stored` works it out.
    /// A checked kernel keeps the occupancy of each of its launches here, by the launch's name.
    std::map<std::string, double> launch_occupancies{};
    /// `block` comes from a launch site. A check tests the occupancy of such a block against budgets, but not against a
    /// baseline.
    bool block_is_from_source = false;
    std::int64_t dynamic_shared_bytes = 0;  ///< of a sweep's launch
    std::optional<SweptTrace> trace{};

    bool has_a_hazard() const { return trace && !trace->hazards.empty(); }
    /// A project's baseline keeps only the stable name and the figures that a check guards.
    bool is_brief() const { return name.empty(); }
    bool gains_registers_at_link() const { return callees.registers > resources.registers; }
    bool operator==(const SweptKernel&) const = default;
};

/// A measurement without its samples.
struct SweptTime {
    Gpu gpu;
    std::string launch{};
    std::string shape{};        ///< grid, block and parameters, in words
    std::string launch_hash{};  ///< of the launch as it is written, with the parameters that are not swept
    Target executed_target{};
    LoadedAs loaded_as = LoadedAs::cubin;
    int registers = 0;
    CacheState cache = CacheState::cold;
    Summary summary{};
    std::size_t samples = 0;
    std::optional<double> gigabytes_per_second{};
    std::optional<double> gigaflops{};
    std::string date{};
    std::string differs_from{};  ///< the point whose outputs these do not match, if any
    std::vector<std::string> warnings{};
    std::uint64_t unwritten = 0;  ///< elements of its outputs
    std::string unchecked{};      ///< why its outputs, which are not identical to another point's, were not compared
    bool stopped_early = false;   ///< A search took only a few samples, since the point could not win.
    std::string same_as{};        ///< A search took the time from this point, which has the same code and launch.

    /// Whether the outputs are suspect, so that the kernel may be quick for the wrong reason.
    bool is_in_doubt() const { return !differs_from.empty() || unwritten > 0 || !unchecked.empty(); }
    bool operator==(const SweptTime&) const = default;
};

enum class PointStatus : std::uint8_t {
    ok,
    unsupported,   ///< Its toolkit has no such target.
    cannot_run,    ///< The GPU cannot run code for its target.
    does_not_fit,  ///< A search did not launch it, because the GPU would refuse its block or grid.
    hazard,        ///< A search did not launch it, because its trace proves a race or an overrun.
    failed,        ///< `SweepPoint::failure` says in which way.
};

struct SweepPoint {
    Coordinates at{};           ///< always has the toolkit and the target
    std::string flags{};        ///< its own flags as they would be typed, which follow the config's
    std::string config{};       ///< of the project file
    std::string source_hash{};  ///< of the source and the user's headers
    PointStatus status = PointStatus::ok;
    ErrorKind failure = ErrorKind::tool_failure;  ///< It has a meaning only when the status is `failed`.
    std::string reason{};
    /// A sweep with a kernel axis has one kernel here. The kernels are kept when only the run fails.
    std::vector<SweptKernel> kernels{};
    std::optional<SweptTime> time{};
    std::string gpu_name{};      ///< the GPU that it was to run on, even if it could not
    std::string config_flags{};  ///< the flags that `config` held
    /// For a point that was not timed, the hashes of the launches that its occupancies are for, by the launch's name.
    std::map<std::string, std::string> launches{};
    /// The path of the point's source. It is set only in a saved baseline, which may hold several sources.
    std::string source{};
    /// The number of the database entry that the point was built from. It is set only in a saved baseline, and only if
    /// the source has several entries.
    std::size_t database_entry = 0;
    bool states_its_flags = true;  ///< This is false for a point that was read from the JSON of `build` or `check`.
    std::string instance{};        ///< what its template axes come to, such as "tile<float, 8>"

    bool is_ok() const { return status == PointStatus::ok; }
    bool failed_with(ErrorKind kind) const { return status == PointStatus::failed && failure == kind; }

    /// The status as files and tables have it: the name of the enumerator, or that of the failure.
    std::string_view status_name() const;
    /// Sets the status from such a name. A name that a later release added is a failure, and is kept in the reason.
    void set_status_by_name(std::string_view name);

    bool operator==(const SweepPoint&) const = default;
};

/// A fresh timing of a search's start, as side A, against its fastest contender, as side B.
struct Rematch {
    Coordinates challenger{};
    std::string verdict{};  ///< "faster", "slower", "equivalent" or "inconclusive"
    double start_us = 0;
    double challenger_us = 0;
    double ratio = 1;                     ///< the challenger's time over the start's
    std::optional<double> least_ratio{};  ///< These two are the ends of its 99% interval.
    std::optional<double> most_ratio{};

    bool is_won() const { return verdict == "faster"; }
    bool operator==(const Rematch&) const = default;
};

/// What a search adds to the points that it tried.
struct Search {
    /// The hash of all that the points depend on besides their coordinates. Only a search with the same one resumes.
    std::string fingerprint{};
    std::uint64_t space_size = 0;
    Coordinates start{};  ///< It lacks the axes on which the kernel, as it is, has no value.
    double seconds = 0;
    std::uint64_t resumed_points = 0;  ///< those that it took over from an earlier search
    std::optional<Rematch> rematch{};  ///< It is unset until the end, and stays so if no point beat the start.
    std::vector<std::string> notes{};

    bool operator==(const Search&) const = default;
};

/// What one or more sweeps gave.
struct SweepResults {
    std::string source{};  ///< its file's name
    SweepSpec spec{};      ///< with `all` spelt out
    std::vector<SweepPoint> points{};
    bool is_complete = false;
    /// The points of a search are in the order in which they were tried.
    std::optional<Search> search{};

    /// Returns the first point at that place, or null.
    const SweepPoint* find(const Coordinates& at) const;
    /// Adds the other's points. A point replaces an earlier one only at the same place, on the same GPU, with the same
    /// source and launch.
    void merge(const SweepResults& other);
    bool operator==(const SweepResults&) const = default;
};

}  // namespace warpbench
