#include "measure/profiling.hpp"

#include "diff/kernel_image.hpp"
#include "findings/measured.hpp"
#include "launch/expression.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/ncu_pages.hpp"
#include "profiler/ncu.hpp"
#include "results/fingerprints.hpp"
#include "support/hash.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

Profile empty_profile_of(const KernelToTime& to_time, const Measurement& timed) {
    const Build& build = *to_time.build;
    const Function& kernel = *find_kernel(build.kernels, to_time.spec.kernel).value();
    std::vector<std::string> flags = build.config.flags;
    for (const auto& [name, value] : build.config.defines) flags.push_back(fmt::format("-D{}={}", name, value));
    Parameters parameters = to_time.parameters;
    std::erase_if(parameters, [&to_time](const auto& each) { return !to_time.spec.mentions(each.first); });
    return {.kernel = kernel.name,
            .short_name = kernel.short_name,
            .stable_name = kernel.stable_name,
            .toolkit = build.toolkit_version,
            .target = build.config.target,
            .flags = join_shell_words(flags),
            .code_hash = code_hash_of(build, kernel),
            .launch = to_time.spec.name,
            .launch_hash = launch_hash_of(to_time),
            .parameters = parameters,
            .blocks = volume(timed.launch.grid),
            .block_threads = volume(timed.launch.block),
            .gpu = timed.gpu,
            .date = timed.date};
}

/// Returns the share of the samples that a static finding causes. The evidence of a division or a square root is only a
/// few of its instructions, so such a finding is charged with all the arithmetic on its lines, and with the routines
/// that those lines call.
double share_of_static(const Finding& finding, const Heat& heat, const SassCode& code) {
    if (finding.id != FindingId::int_division && finding.id != FindingId::precise_math)
        return heat.share_charged_to(&code, finding.evidence);
    std::set<std::pair<std::string_view, int>> lines;
    std::set<std::string_view> routines;
    for (const Evidence& item : finding.evidence) lines.emplace(item.place.file, item.place.line);
    const auto is_on_the_lines = [&lines](const Heat::Spot& spot) {
        return lines.contains({spot.place.file, spot.place.line});
    };
    for (const Heat::Spot& spot : heat.spots_in(&code)) {
        const Instruction& instruction = code.instructions[spot.instruction];
        if (instruction.is_call() && contains(instruction.label(), "__cuda_") && is_on_the_lines(spot))
            routines.insert(instruction.label());
    }
    std::vector<Evidence> whole;
    for (const Heat::Spot& spot : heat.spots_in(&code)) {
        const bool computes = code.instructions[spot.instruction].kind < InstructionClass::global_memory;
        if ((computes && is_on_the_lines(spot)) || routines.contains(code.function_at(spot.instruction)))
            whole.push_back({spot.row().address, ""});
    }
    return heat.share_charged_to(&code, whole);
}

/// A launch that has run once, and what ncu is to be asked about it.
struct TimedLaunch {
    Profile profile;  ///< without counters
    ProfileRequest request;
};

Result<TimedLaunch> time_for_profile(RunnerClient& runner, const KernelToTime& to_time, TimingOptions options,
                                     std::chrono::duration<double> limit, const std::stop_token& stop) {
    options.caches = {CacheState::cold};
    options.samples = 1;
    WB_TRY(timing, run_timing(runner, {&to_time, 1}, options, stop));
    const Measurement& timed = timing.sides().front();
    if (timed.loaded_as != LoadedAs::cubin) {
        return fail(ErrorKind::bad_input,
                    "the {} would run code that its driver compiles from the {} PTX, and not the SASS that is shown; "
                    "{} to profile",
                    timed.gpu.name, timed.target.name(), how_to_build_for(timed.gpu.target, to_time));
    }
    WB_TRY(sides, prepare_timing(runner, {&to_time, 1}, options, stop));
    const bool is_here = runner.choice().connection.is_local();
    return TimedLaunch{empty_profile_of(to_time, timed),
                       {{.sides = std::move(sides), .timeout_s = limit.count()},
                        timed.summary.median,
                        is_here ? to_time.toolkit.root.string() : ""}};
}

Result<ProfileRun> with_counters(Profile profile, ProfileReply reply) {
    WB_TRY(summary, parse_raw_page(reply.raw_page));
    WB_TRY(code, parse_source_page(reply.source_page));
    if (summary.fp16_gflop_per_s) *summary.fp16_gflop_per_s *= fp16_arithmetic_share(reply.source_page);
    if (!code.contains(profile.kernel))
        return fail(ErrorKind::tool_failure, "ncu's report has no counts for {}", profile.short_name);
    profile.profiler = printable(reply.profiler);
    profile.summary = std::move(summary);
    profile.code = std::move(code);
    return ProfileRun{std::move(profile), std::move(reply.report)};
}

/// A batch saves the seconds that ncu takes to start, which matters only for a short launch. The names of a batch's
/// kernels go into one regular expression, so each must be short and plain. The files of all its launches would be in
/// memory at once, so a launch that reads any stays out.
bool suits_a_batch(const ProfileRequest& request) {
    constexpr double longest_us = 1000;
    constexpr std::size_t longest_name = 500;
    const Launch& launch = request.run.sides.front().launch;
    const auto reads_a_file = [](const Buffer& buffer) { return buffer.file || buffer.expected; };
    return request.expected_us <= longest_us && launch.kernel.size() <= longest_name &&
           std::ranges::all_of(launch.kernel, is_word_char) && !launch.capture &&
           std::ranges::none_of(launch.buffers, reads_a_file);
}

/// Profiles the launch at `first` together with the later ones that can share its start of ncu. Returns their replies
/// by their indices in `launches`. The result is empty if no other launch can share that start.
Result<std::map<std::size_t, ProfileReply>> profile_batch_from(std::size_t first, RunnerClient& runner,
                                                               std::span<const TimedLaunch> launches,
                                                               const std::stop_token& stop) {
    std::map<std::size_t, ProfileReply> replies;
    const ProfileRequest& leader = launches[first].request;
    if (!suits_a_batch(leader)) return replies;
    std::vector<std::size_t> members;
    ProfileBatch batch;
    for (std::size_t i = first; i < launches.size(); ++i) {
        const ProfileRequest& request = launches[i].request;
        if (!suits_a_batch(request) || sampling_exponent(request.expected_us) != sampling_exponent(leader.expected_us))
            continue;
        members.push_back(i);
        batch.requests.push_back(request);
    }
    if (members.size() < 2) return replies;
    WB_TRY(taken, runner.profile_batch(std::move(batch), stop));
    for (std::size_t i = 0; i < members.size(); ++i) replies[members[i]] = std::move(taken.replies[i]);
    return replies;
}

Result<> profile_in_order(RunnerClient& runner, std::span<const TimedLaunch> launches,
                          const std::function<Result<>(ProfileRun)>& take, const std::stop_token& stop) {
    bool uses_batches = runner.profiles_in_batches();
    std::map<std::size_t, ProfileReply> replies;
    for (std::size_t i = 0; i < launches.size(); ++i) {
        if (uses_batches && !replies.contains(i)) {
            auto batch = profile_batch_from(i, runner, launches, stop);
            if (stop.stop_requested()) return cancelled();
            if (batch) replies.merge(*batch);
            // After a batch fails, the launches are profiled one by one. That shows which launch is at fault, and keeps
            // the profiles of those before it.
            uses_batches = batch.has_value();
        }
        if (!replies.contains(i)) {
            auto alone = runner.profile(launches[i].request, stop);
            if (launches.size() > 1)
                alone = about(fmt::format("launch '{}'", launches[i].profile.launch), std::move(alone));
            WB_CHECK(alone);
            replies[i] = std::move(*alone);
        }
        WB_TRY(run, with_counters(launches[i].profile, std::move(replies.at(i))));
        WB_CHECK(take(std::move(run)));
    }
    return {};
}

}  // namespace

Result<ProfileRun> run_profile(RunnerClient& runner, const KernelToTime& to_time, const TimingOptions& options,
                               std::chrono::duration<double> limit, const std::stop_token& stop) {
    WB_TRY(timed, time_for_profile(runner, to_time, options, limit, stop));
    WB_TRY(reply, runner.profile(std::move(timed.request), stop));
    return with_counters(std::move(timed.profile), std::move(reply));
}

Result<> run_profiles(RunnerClient& runner, std::span<const KernelToTime> launches, const TimingOptions& options,
                      std::chrono::duration<double> limit, const std::function<Result<>(std::size_t, ProfileRun)>& take,
                      const std::stop_token& stop) {
    // Each launch that waits for ncu holds a copy of the cubin.
    constexpr std::size_t most_waiting = 64;
    std::size_t taken = 0;
    const auto take_next = [&](ProfileRun run) {
        const std::size_t index = taken;
        ++taken;
        return take(index, std::move(run));
    };
    std::vector<TimedLaunch> waiting;
    for (const KernelToTime& launch : launches) {
        auto timed = time_for_profile(runner, launch, options, limit, stop);
        if (stop.stop_requested()) return cancelled();
        if (timed) waiting.push_back(std::move(*timed));
        if (!timed || waiting.size() == most_waiting) {
            WB_CHECK(profile_in_order(runner, waiting, take_next, stop));
            waiting.clear();
        }
        WB_CHECK(timed);
    }
    return profile_in_order(runner, waiting, take_next, stop);
}

std::string code_hash_of(const Build& build, const Function& kernel) {
    auto image = read_elf(build.cubin_of(kernel));
    if (!image) return {};
    // The hash uses neither PTX nor SASS, so that it is the same on a machine that has no disassembler.
    const KernelImage code = kernel_image(build, CubinIndex(std::move(*image)), nullptr, nullptr, kernel);
    // The same instructions with other resources have another occupancy.
    const Resources& used = kernel.resources;
    return KeyBuilder()
        .add("code", code.exact)
        .add("requirements", code.launch_requirements)
        .add("registers", std::to_string(used.registers.value_or(0)))
        .add("shared", std::to_string(used.static_shared_bytes.value_or(0)))
        .key();
}

std::string launch_hash_of(const KernelToTime& to_time) {
    return launch_hash(to_time.spec, to_time.parameters, {});
}

ProfiledKernel::ProfiledKernel(std::shared_ptr<const Inspection> inspected, std::shared_ptr<const Profile> taken,
                               Function profiled)
    : inspection(std::move(inspected)), profile(std::move(taken)), kernel(std::move(profiled)) {
    if (inspection->sass) heat_.emplace(*inspection->build, *inspection->sass, profile->kernel, profile->code);
}

std::optional<double> ProfiledKernel::sample_share_of(const Finding& finding) const {
    if (!heat_ || finding.evidence.empty() || heat_->total().samples() == 0) return std::nullopt;
    const SassCode* code = inspection->sass->code_named(kernel.name);
    if (code == nullptr) return std::nullopt;
    return share_of_static(finding, *heat_, *code);
}

std::vector<Finding> ProfiledKernel::with_measured(const Function& function, std::vector<Finding> findings) const {
    const SassCode* code = heat_ ? inspection->sass->code_named(function.name) : nullptr;
    if (heat_ && !heat_->spots_in(code).empty()) {
        for (Finding& finding : findings) {
            if (!finding.is_traced && !finding.evidence.empty() && heat_->total().samples() > 0)
                finding.sample_share = share_of_static(finding, *heat_, *code);
        }
        replace_traced(findings, find_in_counters(profile->block_threads, *heat_, code));
    }
    const auto begins = inspection->findings.find(function.name);
    if (function.name == kernel.name && begins != inspection->findings.end()) {
        if (auto small = find_small_grid(*profile, begins->second.place)) findings.push_back(std::move(*small));
    }
    std::ranges::stable_sort(findings, ranks_above);
    return findings;
}

}  // namespace warpbench
