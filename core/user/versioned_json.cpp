#include "user/versioned_json.hpp"

#include "parse/json_check.hpp"
#include "support/stored_file.hpp"

namespace warpbench {
namespace {

constexpr std::uint64_t max_own_json_bytes = gibibyte;

Result<nlohmann::json> parse_versioned_json(std::string_view text, const fs::path& path, int version) {
    if (const auto checked = check_json(text, path); !checked)
        return fail(ErrorKind::bad_input, "{}. Fix or remove it", checked.error().message);
    auto object = nlohmann::json::parse(text, nullptr, false);
    if (!object.is_object() || !object["version"].is_number_integer()) {
        return fail(ErrorKind::bad_input, "{} is damaged: it is not a JSON object with a version. Fix or remove it",
                    path.string());
    }
    if (const auto found = object["version"].get<std::int64_t>(); found > version) {
        return fail(ErrorKind::bad_input,
                    "{} has version {}, and Warpbench {} reads up to version {}; use a newer Warpbench", path.string(),
                    found, WARPBENCH_VERSION, version);
    }
    return object;
}

}  // namespace

Result<nlohmann::json> read_versioned_json(const fs::path& path, int version) {
    WB_TRY(content, read_text_file(path, max_own_json_bytes));
    return parse_versioned_json(content.text, path, version);
}

Result<> update_versioned_json(const fs::path& path, int version, const VersionedJsonEdit& edit) {
    WB_CHECK(make_folder(path.parent_path()));
    const auto edit_text = [&](const std::optional<DecodedText>& present) -> Result<DecodedText> {
        nlohmann::json object = nlohmann::json::object();
        if (present) {
            WB_TRY(parsed, parse_versioned_json(present->text, path, version));
            object = std::move(parsed);
        }
        WB_CHECK(edit(object));
        object["version"] = version;
        try {
            return DecodedText{object.dump(2) + '\n'};
        } catch (const nlohmann::json::type_error&) {
            return fail(ErrorKind::bad_input, "{} cannot hold a name that is not UTF-8", path.string());
        }
    };
    return update_stored_file(path, max_own_json_bytes, edit_text);
}

Result<> write_versioned_json(const fs::path& path, int version, nlohmann::json object) {
    object["version"] = version;
    WB_CHECK(make_folder(path.parent_path()));
    return write_file(path, object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace warpbench
