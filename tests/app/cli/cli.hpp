#pragma once

#include "harness/sandbox.hpp"

#include <nlohmann/json.hpp>

namespace warpbench::test {

using nlohmann::json;

inline Command cli_command(const fs::path& folder, std::vector<std::string> arguments) {
    return {program_folder() / "warpbench-cli", std::move(arguments), folder};
}

inline std::vector<std::string> finding_ids(const json& findings, std::string_view severity = "") {
    std::vector<std::string> ids;
    for (const json& finding : findings) {
        if (severity.empty() || finding.at("severity") == severity) ids.push_back(finding.at("id"));
    }
    return ids;
}

/// Returns one field of each item of a list, which is null where an item lacks it.
inline json column(const json& items, const std::string& pointer) {
    json values = json::array();
    for (const json& item : items) values.push_back(item.value(json::json_pointer(pointer), json()));
    return values;
}

/// Runs the real warpbench-cli in the sandbox's working folder.
template <class Base = Sandbox>
class CliSandbox : public Base {
protected:
    CommandResult cli(std::vector<std::string> arguments) const {
        return must(run_command(cli_command(this->work, std::move(arguments)),
                                {.deadline = Clock::now() + std::chrono::minutes(5)}));
    }

    json cli_json(std::vector<std::string> arguments, int expected_status = 0) const {
        // What follows -- is a program's.
        arguments.emplace(std::ranges::find(arguments, "--"), "--json");
        const auto result = cli(std::move(arguments));
        EXPECT_EQ(result.status.code, expected_status) << result.describe();
        return json::parse(result.output);
    }

    /// "kind: message" of a command that must end with this status.
    std::string cli_error(std::vector<std::string> arguments, int expected_status) const {
        const json error = cli_json(std::move(arguments), expected_status).at("error");
        return error.at("kind").get<std::string>() + ": " + error.at("message").get<std::string>();
    }
};

}  // namespace warpbench::test
