#include "user/settings.hpp"

#include "user/versioned_json.hpp"

namespace warpbench {
namespace {

constexpr int settings_version = 1;

Result<nlohmann::json> read_settings_file() {
    if (!is_file(settings_path())) return nlohmann::json::object();
    return read_versioned_json(settings_path(), settings_version);
}

Result<std::vector<Connection>> connections_from(const nlohmann::json& object) {
    std::vector<Connection> connections;
    try {
        for (const auto& [name, entry] : object.value("gpu_connections", nlohmann::json::object_t{})) {
            connections.push_back({name, entry.at("prefix"), entry.value("runner", "")});
        }
        if (std::ranges::none_of(connections, &Connection::is_local)) return connections;
    } catch (const nlohmann::json::exception&) {
        connections.clear();
    }
    return fail(ErrorKind::bad_input, "{} is damaged: each GPU connection must have a prefix, as a list of words",
                settings_path().string());
}

Result<Settings> settings_from(const nlohmann::json& object) {
    WB_TRY(connections, connections_from(object));
    const auto fast = object.value("fast_compile", nlohmann::json(true));
    if (!fast.is_boolean())
        return fail(ErrorKind::bad_input, "{} is damaged: fast_compile must be true or false",
                    settings_path().string());
    try {
        return Settings{object.value("toolkit_folders", std::set<fs::path>{}),
                        object.value("trusted_folders", std::set<fs::path>{}), connections, fast.get<bool>()};
    } catch (const nlohmann::json::exception&) {
        return fail(ErrorKind::bad_input, "{} is damaged: its folders must be lists of paths",
                    settings_path().string());
    }
}

/// The values go into the object that was read, so that keys from a later release survive.
void write_settings_into(nlohmann::json& object, const Settings& settings) {
    object["toolkit_folders"] = settings.toolkit_folders;
    object["trusted_folders"] = settings.trusted_folders;
    object["fast_compile"] = settings.fast_compile;
    nlohmann::json earlier = object["gpu_connections"];
    object["gpu_connections"] = nlohmann::json::object();
    for (const Connection& connection : settings.gpu_connections) {
        nlohmann::json entry = earlier[connection.name];
        entry["prefix"] = connection.prefix;
        entry["runner"] = connection.runner;
        object["gpu_connections"][connection.name] = entry;
    }
}

}  // namespace

fs::path settings_path() {
    return config_folder() / "settings.json";
}

Result<Settings> load_settings() {
    return read_settings_file().and_then(settings_from);
}

UsableSettings load_usable_settings() {
    auto settings = load_settings();
    if (!settings) return {.damage = settings.error()};
    return {.settings = std::move(*settings)};
}

Result<> update_settings(const std::function<void(Settings&)>& change) {
    return update_versioned_json(settings_path(), settings_version, [&change](nlohmann::json& object) -> Result<> {
        WB_TRY(settings, settings_from(object));
        change(settings);
        write_settings_into(object, settings);
        return {};
    });
}

ToolkitSet find_toolkits(const Settings& settings, const std::stop_token& stop) {
    const std::vector<fs::path> added(settings.toolkit_folders.begin(), settings.toolkit_folders.end());
    auto set = find_toolkits(toolkit_candidates(added), stop);
    for (const auto& folder : added) {
        if (!is_folder(folder)) set.problems.push_back(fmt::format("the added folder {} is gone", folder.string()));
    }
    return set;
}

Result<Toolkit> add_toolkit_folder(const fs::path& folder, const std::stop_token& stop) {
    auto toolkit = choose_toolkit({}, absolute_path(folder).string(), stop);
    if (!toolkit) {
        const ErrorKind kind = stop.stop_requested() ? ErrorKind::cancelled : ErrorKind::bad_input;
        return fail(kind, "{}", toolkit.error().message);
    }
    // A wrapper script's own folder is kept, so that a compile database that names the script finds the toolkit.
    const fs::path root = toolkit->wrapper_roots.empty() ? toolkit->root : toolkit->wrapper_roots.back();
    WB_CHECK(update_settings([&](Settings& settings) { settings.toolkit_folders.insert(root); }));
    return toolkit;
}

Result<> save_connection(const Connection& connection) {
    return update_settings([&](Settings& settings) {
        std::erase_if(settings.gpu_connections, [&](const Connection& other) { return other.name == connection.name; });
        settings.gpu_connections.push_back(connection);
    });
}

Result<> remove_connection(std::string_view name) {
    bool removed = false;
    WB_CHECK(update_settings([&](Settings& settings) {
        removed =
            std::erase_if(settings.gpu_connections, [&](const Connection& other) { return other.name == name; }) > 0;
    }));
    if (!removed) return fail(ErrorKind::bad_input, "'{}' is not one of the added GPU connections", name);
    return {};
}

}  // namespace warpbench
