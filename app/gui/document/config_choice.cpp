#include "document/config_choice.hpp"

#include "request/targets.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

bool isForTarget(const DatabaseEntry& entry, Target target) {
    return entry.targets.empty() || std::ranges::count(entry.targets, target) > 0;
}

}  // namespace

ConfigChoice::ConfigChoice(const SourceFile& source, const Machine& machine, const FileContext& context)
    : source_(source), machine_(machine), context_(context) {
    connect(this, &ConfigChoice::changed, this, [this] {
        lastTarget_ = target();
        lastToolkit_ = merged().toolkit.root;
    });
    connect(&source, &SourceFile::opened, this, [this] {
        flags_.clear();
        projectConfig_.clear();
        databaseEntry_ = 0;
        isRestored_ = false;
        followProject();
    });
    connect(&source, &SourceFile::projectChanged, this, [this] {
        if (!source_.project().config(projectConfig_)) projectConfig_.clear();
        emit changed();
    });
    connect(&context, &FileContext::becameReady, this, [this] {
        if (isRestored_) return;
        const DatabaseEntry& entry = source_.project().imported.entry_in_use();
        if (!entry.config.toolkit.empty()) toolkit_.clear();
        if (source_.project().imported.entries.empty()) return;
        const auto offered = offeredTargets();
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
        if (target() == lastTarget_ && merged().toolkit.root == lastToolkit_) return;
        emit changed();
        emit defaultsChanged();
    });
}

ConfigPicks ConfigChoice::picked() const {
    return {toolkit_, target_, flags_.toStdString(), projectConfig_, databaseEntry_};
}

void ConfigChoice::restore(const ConfigPicks& picks) {
    const ToolkitSet* toolkits = machine_.toolkits();
    const bool isGone =
        toolkits != nullptr && std::ranges::count(toolkits->toolkits, picks.toolkit, &Toolkit::root) == 0;
    toolkit_ = isGone ? fs::path() : picks.toolkit;
    target_ = picks.target;
    flags_ = QString::fromStdString(picks.flags);
    projectConfig_ = source_.project().config(picks.project_config) ? picks.project_config : "";
    databaseEntry_ = picks.database_entry;
    isRestored_ = true;
    emit changed();
}

void ConfigChoice::setToolkit(const fs::path& root) {
    toolkit_ = root;
    if (const auto chosen = toolkit(); chosen && target_ && !chosen->supports(*target_)) target_.reset();
    emit changed();
    emit toolkitOrTargetPicked();
}

void ConfigChoice::setTarget(Target target) {
    const auto& entries = source_.project().imported.entries;
    // A picked entry that is for other targets is dropped, so that this target's own entry is used.
    if (!entries.empty() && !isForTarget(entries.at(merged().entry), target)) databaseEntry_ = 0;
    target_ = target;
    emit changed();
    if (source_.snapshot().traits().is_source) emit toolkitOrTargetPicked();
}

void ConfigChoice::setDatabaseEntry(std::size_t index) {
    databaseEntry_ = index + 1;
    if (target_ && !isForTarget(source_.project().imported.entries.at(index), *target_)) target_.reset();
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

/// Drops the picked toolkit or target if the project's config names one, which the earlier pick would otherwise hide.
void ConfigChoice::followProject() {
    const ConfigSpec config = fromProject();
    if (!config.toolkit.empty()) toolkit_.clear();
    if (!requested_targets(config, folder()).empty()) target_.reset();
}

ConfigSpec ConfigChoice::fromProject() const {
    return source_.project().config(projectConfig_).value_or(ConfigSpec{});
}

Choices ConfigChoice::picks(ConfigSpec typed) const {
    typed.toolkit = toolkit_.string();
    typed.target = target_;
    // The database may have been written again with fewer entries.
    const bool hasEntry = databaseEntry_ <= source_.project().imported.entries.size();
    Choices choices = defaultChoices();
    choices.config = projectConfig_;
    choices.overrides = std::move(typed);
    choices.database_entry = hasEntry ? databaseEntry_ : 0;
    return choices;
}

Choices ConfigChoice::defaultChoices() const {
    return {.aim = gpu_ ? gpu_->target : Target{}, .aims_at_gpu = gpu_.has_value()};
}

Choices ConfigChoice::picks() const {
    return picks(typed_config(flags_.toStdString(), folder()).value_or(ConfigSpec{}));
}

Result<ConfigMenu> ConfigChoice::menuFor(const Choices& choices) const {
    static const ToolkitSet none;
    const ToolkitSet* toolkits = machine_.toolkits();
    return ConfigMenu::create(source_.project(), choices, folder(), toolkits != nullptr ? *toolkits : none);
}

Input ConfigChoice::input() const {
    return {source_.snapshot(), source_.project(), context_.compiled()};
}

Result<Choices> ConfigChoice::choicesWith(const QString& flags) const {
    if (context_.error()) return fail(*context_.error());
    // The toolkit and flags that were picked for a source do not apply to a compiled file.
    if (!source_.snapshot().traits().is_source) return Choices{.aim = target()};

    WB_TRY(typed, typed_config(flags.toStdString(), folder()));
    return picks(std::move(typed));
}

Result<ConfigSpec> ConfigChoice::spec() const {
    if (!machine_.setup()) return fail(ErrorKind::missing_toolkit, "Warpbench is still looking for CUDA toolkits");
    WB_TRY(chosen, choices());
    WB_TRY(menu, menuFor(chosen));
    WB_CHECK(menu.keep_trusted(source_.project(), *machine_.setup()));
    return menu.config_for(menu.default_target()).spec;
}

MergedConfig ConfigChoice::merged() const {
    const auto menu = menuFor(picks());
    return menu ? menu->config_for(menu->default_target()) : MergedConfig{};
}

std::optional<Toolkit> ConfigChoice::toolkit() const {
    Toolkit inUse = merged().toolkit;
    if (inUse.root.empty()) return std::nullopt;
    return inUse;
}

Target ConfigChoice::target() const {
    if (const auto& file = context_.compiled()) {
        const auto targets = file->targets();
        if (target_ && std::ranges::count(targets, *target_) > 0) return *target_;
        return gpu_ ? target_for_gpu(*file, gpu_->target) : best_target(targets, std::nullopt);
    }
    const auto menu = menuFor(picks());
    return menu ? menu->default_target() : target_.value_or(Target{});
}

std::vector<Target> ConfigChoice::offeredTargets() const {
    if (const auto& file = context_.compiled()) return file->targets();
    Choices unpicked = picks();
    unpicked.overrides.target.reset();
    unpicked.database_entry = 0;
    const auto menu = menuFor(unpicked);
    return menu ? menu->offered_targets() : std::vector<Target>{};
}

std::vector<Diagnostic> ConfigChoice::notes() const {
    if (!source_.snapshot().traits().is_source) return {};
    const auto menu = menuFor(picks());
    return menu ? menu->notes_for(menu->default_target(), source_.project()) : std::vector<Diagnostic>{};
}

}  // namespace warpbench::gui
