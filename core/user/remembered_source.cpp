#include "user/remembered_source.hpp"

#include "support/environment.hpp"
#include "support/hash.hpp"
#include "user/encoding_json.hpp"
#include "user/versioned_json.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr int remembered_source_version = 1;
constexpr std::size_t most_remembered_sources = 200;

fs::path memory_folder() {
    return data_folder() / "sources";
}

nlohmann::json picks_json(const ConfigPicks& picks) {
    return {{"toolkit", picks.toolkit},
            {"target", picks.target ? picks.target->name() : ""},
            {"flags", picks.flags},
            {"project_config", picks.project_config},
            {"database_entry", picks.database_entry}};
}

ConfigPicks read_picks(const nlohmann::json& object) {
    ConfigPicks picks{.toolkit = object.at("toolkit").get<std::string>(),
                      .flags = object.at("flags"),
                      .project_config = object.at("project_config"),
                      .database_entry = object.at("database_entry")};
    if (const auto target = Target::parse(object.at("target").get<std::string>())) picks.target = *target;
    return picks;
}

nlohmann::json pin_json(const RememberedPin& pin) {
    auto headers = nlohmann::json::array();
    for (const auto& [path, content] : pin.snapshot.headers)
        headers.push_back({{"path", path}, {"text", content.text}, {"encoding", content.encoding}});
    return {{"path", pin.snapshot.path},           {"text", pin.snapshot.text},
            {"encoding", pin.snapshot.encoding},   {"headers", headers},
            {"instances", pin.snapshot.instances}, {"toolkit", pin.config.toolkit},
            {"target", pin.config.target.name()},  {"flags", pin.config.flags},
            {"defines", pin.config.defines},       {"code_hash", pin.code_hash}};
}

Result<RememberedBaseline> read_pin(const nlohmann::json& object) {
    WB_TRY(target, Target::parse(object.at("target").get<std::string>()));
    RememberedPin pin{{object.at("path").get<std::string>(), object.at("text"), object.at("encoding")},
                      {object.at("toolkit").get<std::string>(), target},
                      object.at("code_hash")};
    object.at("instances").get_to(pin.snapshot.instances);
    object.at("flags").get_to(pin.config.flags);
    object.at("defines").get_to(pin.config.defines);
    for (const auto& header : object.at("headers"))
        pin.snapshot.headers[header.at("path").get<std::string>()] = {header.at("text"), header.at("encoding")};
    return pin;
}

nlohmann::json baseline_json(const RememberedBaseline& baseline) {
    if (const auto* pin = std::get_if<RememberedPin>(&baseline)) return {{"pin", pin_json(*pin)}};
    if (const auto* picks = std::get_if<ConfigPicks>(&baseline)) return {{"config", picks_json(*picks)}};
    if (const auto* kernel = std::get_if<RememberedKernel>(&baseline)) return {{"kernel", kernel->name}};
    if (const auto* file = std::get_if<RememberedFile>(&baseline))
        return {{"file", file->path}, {"instance", file->instance}};
    return nlohmann::json::object();
}

Result<RememberedBaseline> read_baseline(const nlohmann::json& object) {
    if (object.contains("pin")) return read_pin(object.at("pin"));
    if (object.contains("config")) return read_picks(object.at("config"));
    if (object.contains("kernel")) return RememberedKernel{object.at("kernel")};
    if (object.contains("file")) return RememberedFile{object.at("file").get<std::string>(), object.at("instance")};
    return RememberedBaseline{};
}

void forget_oldest_sources() {
    std::vector<std::pair<std::optional<FileTime>, fs::path>> files;
    for (const fs::path& file : list_folder(memory_folder())) {
        if (file.extension() == ".json") files.emplace_back(last_change(file), file);
    }
    std::ranges::sort(files, std::greater{});
    for (std::size_t i = most_remembered_sources; i < files.size(); ++i) {
        std::error_code ignored;
        fs::remove(files[i].second, ignored);
    }
}

}  // namespace

fs::path memory_path(const fs::path& source) {
    return memory_folder() / (hash_of(source.native()) + ".json");
}

Result<std::optional<RememberedSource>> recall_source(const fs::path& source) {
    const fs::path file = memory_path(source);
    if (!is_file(file)) return std::nullopt;
    WB_TRY(object, read_versioned_json(file, remembered_source_version));
    try {
        WB_TRY(baseline, about(file.native(), read_baseline(object.at("baseline"))));
        return RememberedSource{.config = read_picks(object.at("config")),
                                .kernel = object.at("kernel"),
                                .is_kernel_locked = object.at("kernel_locked"),
                                .launch = object.at("launch"),
                                .parameters = object.at("parameters"),
                                .line = object.at("line"),
                                .column = object.at("column"),
                                .baseline = std::move(baseline)};
    } catch (const nlohmann::json::exception& error) {
        return fail(ErrorKind::bad_input, "{} is damaged: {}", file.string(), error.what());
    }
}

Result<> remember_source(const fs::path& source, const RememberedSource& state) {
    WB_CHECK(make_folder(memory_folder()));
    // A pin holds source code, which is not for other users of this machine to read.
    std::error_code ignored;
    fs::permissions(memory_folder(), fs::perms::owner_all, ignored);
    WB_CHECK(update_versioned_json(memory_path(source), remembered_source_version, [&](nlohmann::json& object) {
        object.update({{"source", source},
                       {"config", picks_json(state.config)},
                       {"kernel", state.kernel},
                       {"kernel_locked", state.is_kernel_locked},
                       {"launch", state.launch},
                       {"parameters", state.parameters},
                       {"line", state.line},
                       {"column", state.column},
                       {"baseline", baseline_json(state.baseline)}});
        return Result<>{};
    }));
    forget_oldest_sources();
    return {};
}

}  // namespace warpbench
