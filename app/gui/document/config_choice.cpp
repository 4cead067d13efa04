#include "document/config_choice.hpp"

#include "request/targets.hpp"

#include <algorithm>

namespace warpbench::gui {

ConfigChoice::ConfigChoice(const SourceFile& source, const Machine& machine, const FileContext& context)
    : source_(source), machine_(machine), context_(context) {
    connect(this, &ConfigChoice::changed, this, [this] { lastTarget_ = target(); });
    connect(&source, &SourceFile::opened, this, [this] {
        flags_.clear();
        projectConfig_.clear();
        followProject();
    });
    connect(&source, &SourceFile::projectChanged, this, [this] {
        if (!source_.project().config(projectConfig_)) projectConfig_.clear();
        emit changed();
    });
    connect(&context, &FileContext::becameReady, this, [this] {
        const ConfigSpec& imported = source_.project().imported.config;
        if (!imported.toolkit.empty()) toolkit_.clear();
        const auto offered = requested_targets(imported, folder());
        if (target_ && !offered.empty() && std::ranges::count(offered, *target_) == 0) target_.reset();
    });
    connect(&context, &FileContext::changed, this, &ConfigChoice::changed);
    connect(&machine, &Machine::toolkitsChanged, this, [this] {
        if (std::ranges::count(machine_.toolkits()->toolkits, toolkit_, &Toolkit::root) == 0) toolkit_.clear();
        emit changed();
    });
    connect(&machine, &Machine::gpuChanged, this, [this] {
        // While another GPU is being looked for, the target stays.
        if (const Gpu* found = machine_.usableGpu()) {
            gpu_ = *found;
        } else if (machine_.gpu()) {
            gpu_.reset();
        }
        if (target() == lastTarget_) return;
        emit changed();
        emit defaultsChanged();
    });
}

void ConfigChoice::setToolkit(const fs::path& root) {
    toolkit_ = root;
    if (const auto chosen = toolkit(); chosen && target_ && !chosen->supports(*target_)) target_.reset();
    emit changed();
}

void ConfigChoice::setTarget(Target target) {
    target_ = target;
    emit changed();
}

void ConfigChoice::setFlags(const QString& text) {
    flags_ = text;
    const auto typed = typed_config(text.toStdString(), folder());
    if (typed && !requested_targets(*typed, folder()).empty()) target_.reset();
    emit changed();
}

void ConfigChoice::setProjectConfig(const std::string& name) {
    projectConfig_ = name;
    followProject();
    emit changed();
}

/// An earlier pick must not hide what a newly chosen config asks for.
void ConfigChoice::followProject() {
    const ConfigSpec config = fromProject();
    if (!config.toolkit.empty()) toolkit_.clear();
    if (!requested_targets(config, folder()).empty()) target_.reset();
}

ConfigSpec ConfigChoice::fromProject() const {
    return source_.project().config(projectConfig_).value_or(ConfigSpec{});
}

Result<ConfigSpec> ConfigChoice::overrides(const QString& flags, std::optional<Target> target) const {
    WB_TRY(typed, typed_config(flags.toStdString(), folder()));
    typed.toolkit = toolkit_.string();
    typed.target = target;
    return std::move(typed);
}

Result<ConfigSpec> ConfigChoice::merged(std::optional<Target> target) const {
    WB_TRY(typed, overrides(flags_, target));
    return merge_config(source_.project(), {projectConfig_, typed}, folder());
}

Input ConfigChoice::input() const {
    return {source_.snapshot(), source_.project(), context_.compiled()};
}

Result<Choices> ConfigChoice::choicesWith(const QString& flags) const {
    if (context_.error()) return fail(*context_.error());
    // The toolkit and flags that were picked for a source are kept while a compiled file is open, and do not apply to
    // it.
    if (!source_.snapshot().traits().is_source) return Choices{.aim = target()};

    WB_TRY(typed, overrides(flags, target_));
    return Choices{projectConfig_, typed, target()};
}

Result<ConfigSpec> ConfigChoice::spec() const {
    if (!machine_.setup()) return fail(ErrorKind::missing_toolkit, "the toolkits have not been found yet");
    WB_TRY(chosen, choices());
    return trusted_config(source_.project(), chosen, folder(), *machine_.setup());
}

std::optional<Toolkit> ConfigChoice::toolkit() const {
    if (machine_.toolkits() == nullptr) return std::nullopt;
    const Toolkit* found =
        find_toolkit(*machine_.toolkits(), toolkit_.empty() ? fromProject().toolkit : toolkit_.string());
    return found != nullptr ? std::optional(*found) : std::nullopt;
}

Target ConfigChoice::target() const {
    if (const auto& file = context_.compiled()) {
        const auto targets = file->targets();
        if (target_ && std::ranges::count(targets, *target_) > 0) return *target_;
        return best_target(targets, gpu_);
    }
    const ConfigSpec config = merged(target_).value_or(ConfigSpec{.target = target_});
    return best_target(target_choices(config, folder(), toolkit().value_or(Toolkit{})), gpu_);
}

std::vector<Target> ConfigChoice::offeredTargets() const {
    if (const auto& file = context_.compiled()) return file->targets();
    return requested_targets(merged(std::nullopt).value_or(ConfigSpec{}), folder());
}

std::vector<Diagnostic> ConfigChoice::notes() const {
    return config_notes(source_.project(), merged(target_).value_or(ConfigSpec{}));
}

}  // namespace warpbench::gui
