#include "compare/intermediate_builds.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::vector<int> version_numbers(const std::string& version) {
    std::vector<int> numbers;
    std::ranges::transform(split(version, '.'), std::back_inserter(numbers),
                           [](auto part) { return parse_number<int>(part).value_or(0); });
    return numbers;
}

bool takes_b_source(const std::vector<Factor>& taken) {
    return std::ranges::count(taken, Factor::Kind::source, &Factor::kind) > 0;
}

/// Turns a build that has compile errors into a failure with the first of them.
Result<Build> successful(Result<Build> build) {
    if (!build || build->ok()) return build;
    return fail(ErrorKind::compile_error, "{}",
                std::ranges::find(build->diagnostics, Severity::error, &Diagnostic::severity)->message);
}

}  // namespace

IntermediateBuilds::IntermediateBuilds(const Comparison& comparison, const CauseOptions& options, std::stop_token stop)
    : comparison_(comparison), options_(options), stop_(std::move(stop)) {
    for (std::size_t i = 0; i < comparison.factors.size(); ++i) all_.insert(i);
    // Two builds are known from the start: A takes none of the factors, and B takes them all.
    for (const KernelPair& pair : comparison.pairs) {
        effects_.push_back(effects_of(pair, all_.size()));
        std::vector<Outcome> as_a;
        std::vector<Outcome> as_b;
        for (const Effect& effect : effects_.back()) {
            as_a.push_back(effect.outcome(effect.in_a));
            as_b.push_back(effect.outcome(effect.in_b));
        }
        known_[{{}, Crossing::none}].push_back(std::move(as_a));
        known_[{all_, Crossing::none}].push_back(std::move(as_b));
    }
}

const Outcomes* IntermediateBuilds::with(const FactorSet& taken) {
    return run(taken, Crossing::none);
}

const Outcomes* IntermediateBuilds::crossed(const FactorSet& taken) {
    return run(taken, Crossing::old_ptx_new_ptxas);
}

bool IntermediateBuilds::b_has_the_newer_toolkit() const {
    return version_numbers(comparison_.b.inspection.toolkit.ptxas.version) >=
           version_numbers(comparison_.a.inspection.toolkit.ptxas.version);
}

const Outcomes* IntermediateBuilds::run(const FactorSet& taken, Crossing crossing) {
    if (const auto found = known_.find({taken, crossing}); found != known_.end()) return &found->second;
    // A crossed build is asked for only once a cause is known. It may exceed the limit, so that the cause gets its
    // stage.
    constexpr int extra_crossed_builds = 4;
    const int limit = options_.most_builds + (crossing == Crossing::none ? 0 : extra_crossed_builds);
    if (stop_.stop_requested() || builds_ >= limit) return nullptr;
    std::vector<Factor> factors;
    std::vector<std::string> names;
    for (const auto index : taken) {
        factors.push_back(comparison_.factors[index]);
        names.push_back(factors.back().text());
    }
    const auto name = crossing == Crossing::none ? "A with " + join_with_and(names)
                                                 : "the older toolkit's PTX through the newer ptxas";
    if (options_.progress) options_.progress(builds_, name);
    ++builds_;

    const auto built = build(factors, crossing);
    if (stop_.stop_requested()) return nullptr;
    Outcomes& outcomes = known_[{taken, crossing}];
    for (const auto& of_pair : effects_) outcomes.emplace_back(of_pair.size());
    if (!built) {
        failures_.push_back(fmt::format("{} cannot be built: {}", name, built.error().message));
        return &outcomes;
    }
    const CubinIndex cubin(read_elf(built->build->cubin).value_or(ElfImage{}));
    PtxIndex ptx(*built->build);
    for (std::size_t i = 0; i < effects_.size(); ++i) {
        if (!effects_[i].empty())
            outcomes[i] = outcomes_of(comparison_.pairs[i], effects_[i], *built, cubin, ptx, takes_b_source(factors));
    }
    return &outcomes;
}

Result<Inspection> IntermediateBuilds::build(const std::vector<Factor>& taken, Crossing crossing) const {
    const Inspection& a = comparison_.a.inspection;
    const Inspection& b = comparison_.b.inspection;
    const Snapshot snapshot = snapshot_as_built(takes_b_source(taken) ? *b.build : *a.build);
    const Config config = config_with(*a.build, *b.build, taken);
    const bool b_is_newer = b_has_the_newer_toolkit();
    const Toolkit& older = b_is_newer ? a.toolkit : b.toolkit;
    const Toolkit& newer = b_is_newer ? b.toolkit : a.toolkit;
    const Toolkit& of_config = config.toolkit == a.build->config.toolkit ? a.toolkit : b.toolkit;
    const Toolkit& first = crossing == Crossing::none ? of_config : older;
    WB_TRY(made, successful(compile(first, snapshot, config, options_.compile, stop_)));
    if (crossing == Crossing::none)
        return inspect(first, std::make_shared<const Build>(std::move(made)), nullptr, options_.compile, stop_);

    WB_TRY(crossed, successful(compile(newer, {fs::path(snapshot.path).replace_extension(".ptx"), made.ptx}, config,
                                       options_.compile, stop_)));
    // The PTX carries its lines, so the rules can read it as a build of the source.
    crossed.snapshot = snapshot;
    crossed.user_headers = made.user_headers;
    crossed.header_texts = made.header_texts;
    return inspect(newer, std::make_shared<const Build>(std::move(crossed)), nullptr, options_.compile, stop_);
}

}  // namespace warpbench
