#pragma once

#include "document/file_context.hpp"
#include "user/remembered_source.hpp"

namespace warpbench::gui {

/// The config in use. The user's picks override the project file's config, which overrides the defaults.
class ConfigChoice : public QObject {
    Q_OBJECT

public:
    ConfigChoice(const SourceFile& source, const Machine& machine, const FileContext& context);

    void setToolkit(const fs::path& root);
    void setTarget(Target target);
    /// If the flags name a target, that replaces the picked one.
    void setFlags(const QString& text);
    /// Chooses a config of the project file. An empty name means its default one.
    void setProjectConfig(const std::string& name);
    /// Chooses one of the file's entries in the compile database, by its index. A picked target is dropped if the entry
    /// is not for it.
    void setDatabaseEntry(std::size_t index);

    /// All that the user has picked. Picks that `restore` brings back are kept, even if the project asks for others.
    ConfigPicks picked() const;
    void restore(const ConfigPicks& picks);

    const fs::path& pickedToolkit() const { return toolkit_; }
    std::optional<Target> pickedTarget() const { return target_; }
    const QString& flags() const { return flags_; }
    const std::string& projectConfig() const { return projectConfig_; }

    /// These two are what `resolve` takes. The choices fail when the flags cannot be read or the file's look-up failed.
    Input input() const;
    Result<Choices> choices() const { return choicesWith(flags_); }
    /// The choices as they would be with other text in the flags field.
    Result<Choices> choicesWith(const QString& flags) const;
    /// The choices for any source of which nothing has been picked.
    Choices defaultChoices() const;

    /// The merged config. It fails while the project is not trusted. Otherwise the window would offer untrusted values,
    /// and picking one would get it past the trust check, which does not look at picks.
    Result<ConfigSpec> spec() const;
    /// The merged config and the database entry that it is based on, whether or not the project is trusted.
    MergedConfig merged() const;
    /// The toolkit in use. It is unset when there is none, or when the config names a folder that is not among the
    /// known toolkits. Only a build examines such a folder.
    std::optional<Toolkit> toolkit() const;
    Target target() const;
    /// The targets that the database or the project's config asks for, or that a compiled file has.
    std::vector<Target> offeredTargets() const;
    /// Where the flags come from, and what was left out of them.
    std::vector<Diagnostic> notes() const;
    const FileContext& context() const { return context_; }

signals:
    void changed();
    /// This follows a `changed` that was not the user's doing. The next figures are not compared with those before it.
    void defaultsChanged();
    /// This follows a `changed` in which a toolkit or a target was picked for a source.
    void toolkitOrTargetPicked();

private:
    ConfigSpec fromProject() const;
    /// The choices for a source, with these flags.
    Choices picks(ConfigSpec typed) const;
    /// The same with the typed flags, or without them while they cannot be read.
    Choices picks() const;
    Result<ConfigMenu> menuFor(const Choices& choices) const;
    fs::path folder() const { return source_.snapshot().path.parent_path(); }
    void followProject();

    const SourceFile& source_;
    const Machine& machine_;
    const FileContext& context_;
    fs::path toolkit_;
    std::optional<Target> target_;
    QString flags_;
    std::string projectConfig_;
    std::size_t databaseEntry_ = 0;  ///< It counts from 1, and is 0 when no entry has been picked.
    bool isRestored_ = false;
    Target lastTarget_;
    fs::path lastToolkit_;
    std::optional<Gpu> gpu_;
};

}  // namespace warpbench::gui
