#include "experiment/trials.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::vector<int> version_numbers(const std::string& version) {
    std::vector<int> numbers;
    std::ranges::transform(split(version, '.'), std::back_inserter(numbers),
                           [](auto part) { return parse_number<int>(part).value_or(0); });
    return numbers;
}

Result<Build> successful(Result<Build> build) {
    if (!build || build->ok()) return build;
    return fail(ErrorKind::compile_error, "{}",
                std::ranges::find(build->diagnostics, Severity::error, &Diagnostic::severity)->message);
}

}  // namespace

Trials::Trials(const Comparison& comparison, const CauseOptions& options, std::stop_token stop)
    : comparison_(comparison), options_(options), stop_(std::move(stop)) {
    while (all_.size() < comparison.factors.size()) all_.insert(all_.size());
    for (const KernelPair& pair : comparison.pairs) {
        const auto& effects = effects_.emplace_back(effects_of(pair, all_.size()));
        auto& as_a = known_[{{}, Crossing::none}].emplace_back();
        auto& as_b = known_[{all_, Crossing::none}].emplace_back();
        for (const Effect& effect : effects) {
            as_a.push_back(effect.outcome(effect.in_a));
            as_b.push_back(effect.outcome(effect.in_b));
        }
    }
}

const Outcomes* Trials::with(const FactorSet& taken) {
    return run(taken, Crossing::none);
}

const Outcomes* Trials::crossed(const FactorSet& taken) {
    return run(taken, Crossing::old_ptx_new_ptxas);
}

bool Trials::b_has_the_newer_toolkit() const {
    return version_numbers(comparison_.b.inspection.toolkit.ptxas.version) >=
           version_numbers(comparison_.a.inspection.toolkit.ptxas.version);
}

const Outcomes* Trials::run(const FactorSet& taken, Crossing crossing) {
    if (const auto found = known_.find({taken, crossing}); found != known_.end()) return &found->second;
    // A stage is asked for only once its cause is known, and should not go without for want of one more build.
    if (stop_.stop_requested() || builds_ >= options_.most_builds + (crossing == Crossing::none ? 0 : 4))
        return nullptr;
    std::vector<Factor> factors;
    std::vector<std::string> names;
    for (const auto index : taken) names.push_back(factors.emplace_back(comparison_.factors[index]).text());
    const auto name = crossing == Crossing::none ? "A with " + join_with_and(names)
                                                 : "the older toolkit's PTX through the newer ptxas";
    if (options_.progress) options_.progress(builds_, name);
    ++builds_;

    const bool b_source = std::ranges::count(factors, Factor::Kind::source, &Factor::kind) > 0;
    const auto trial = build(factors, b_source, crossing);
    if (stop_.stop_requested()) return nullptr;
    if (!trial) failures_.push_back(fmt::format("{} cannot be built: {}", name, trial.error().message));
    const CubinIndex cubin(trial ? read_elf(trial->build->cubin).value_or(ElfImage{}) : ElfImage{});
    Outcomes& outcomes = known_[{taken, crossing}];
    for (std::size_t i = 0; i < effects_.size(); ++i) {
        const bool asked = trial && !effects_[i].empty();
        outcomes.push_back(asked ? outcomes_of(comparison_.pairs[i], effects_[i], *trial, cubin, b_source)
                                 : std::vector<Outcome>(effects_[i].size()));
    }
    return &outcomes;
}

Result<Inspection> Trials::build(const std::vector<Factor>& taken, bool b_source, Crossing crossing) const {
    const Inspection& a = comparison_.a.inspection;
    const Inspection& b = comparison_.b.inspection;
    const Snapshot snapshot = snapshot_as_built(*(b_source ? b : a).build);
    const Config config = config_with(*a.build, *b.build, taken);
    const bool b_is_newer = b_has_the_newer_toolkit();
    const bool b_first = crossing == Crossing::none ? config.toolkit != a.build->config.toolkit : !b_is_newer;
    const Toolkit& first = (b_first ? b : a).toolkit;
    WB_TRY(made, successful(compile(first, snapshot, config, options_.compile, stop_)));
    if (crossing == Crossing::none)
        return inspect(first, std::make_shared<const Build>(std::move(made)), nullptr, options_.compile, stop_);

    const Toolkit& newer = (b_is_newer ? b : a).toolkit;
    WB_TRY(crossed, successful(compile(newer, {fs::path(snapshot.path).replace_extension(".ptx"), made.ptx}, config,
                                       options_.compile, stop_)));
    // The PTX carries its lines, so the rules can read it as a build of the source.
    crossed.snapshot = snapshot;
    crossed.user_headers = made.user_headers;
    crossed.header_texts = made.header_texts;
    return inspect(newer, std::make_shared<const Build>(std::move(crossed)), nullptr, options_.compile, stop_);
}

}  // namespace warpbench
