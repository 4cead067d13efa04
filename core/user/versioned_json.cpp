#include "user/versioned_json.hpp"

#include "parse/json_check.hpp"

namespace warpbench {

Result<nlohmann::json> read_versioned_json(const fs::path& path, int version) {
    WB_TRY(content, read_text_file(path, gibibyte));
    if (const auto checked = check_json(content.text, path); !checked)
        return fail(ErrorKind::bad_input, "{}. Mend or remove it", checked.error().message);
    auto object = nlohmann::json::parse(content.text, nullptr, false);
    if (!object.is_object() || !object["version"].is_number_integer()) {
        return fail(ErrorKind::bad_input, "{} is damaged: it is not a JSON object with a version. Mend or remove it",
                    path.string());
    }
    if (const auto found = object["version"].get<std::int64_t>(); found > version) {
        return fail(ErrorKind::bad_input,
                    "{} has version {}, and Warpbench {} reads up to version {}; use a newer Warpbench", path.string(),
                    found, WARPBENCH_VERSION, version);
    }
    return object;
}

Result<> write_versioned_json(const fs::path& path, int version, nlohmann::json object) {
    object["version"] = version;
    WB_CHECK(make_folder(path.parent_path()));
    return write_file(path, object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace warpbench
