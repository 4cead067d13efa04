#include "project/launch_writer.hpp"

#include "project/launch_text.hpp"
#include "project/toml_editor.hpp"
#include "support/stored_file.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

Result<> write_parameters(TomlEditor& editor, const Project& project, const ParameterExpressions& parameters) {
    WB_TRY(changed, with_parameters(project, parameters));
    const auto& expressions = changed.parameter_expressions;
    if (!expressions.empty() && !editor.has_table({"params"})) {
        std::string table = "[params]\n";
        for (const auto& [name, text] : expressions) table += fmt::format("{} = {}\n", name, expression_text(text));
        return editor.append(table);
    }
    // A parameter must stand above the next one, which may use it. So the last is written first.
    for (std::size_t count = expressions.size(); count > 0; --count) {
        const auto& parameter = expressions[count - 1];
        if (std::ranges::count(project.parameter_expressions, parameter) > 0) continue;
        const std::string next = count < expressions.size() ? expressions[count].first : "";
        WB_CHECK(editor.set({"params"}, parameter.first, expression_text(parameter.second), next));
    }
    return {};
}

bool reads_back_as(std::string_view text, const fs::path& path, std::span<const LaunchDraft> drafts) {
    const auto project = parse_project(text, path);
    if (!project) return false;
    return std::ranges::all_of(drafts, [&project](const LaunchDraft& wanted) {
        const auto launch = project->launch(wanted.launch.name);
        return launch && launch_entries(**launch) == launch_entries(wanted.launch);
    });
}

Result<> write_launch(TomlEditor& editor, const Project& project, const LaunchSpec& launch) {
    const auto old = project.launch(launch.name);
    if (!old) return editor.append(launch_table(launch));
    const auto before = launch_entries(**old);
    const auto after = launch_entries(launch);
    const TomlEditor::Path table{"launch", launch.name};
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (before[i] == after[i]) continue;
        if (before[i].items.empty()) {
            WB_CHECK(editor.set(table, after[i].key, after[i].value));
        } else {
            WB_CHECK(editor.set_items(table, after[i].key, before[i].items, after[i].items));
        }
    }
    return {};
}

}  // namespace

Result<> check_draft(const Project& project, const LaunchDraft& draft) {
    if (trim(draft.launch.name).empty()) return fail(ErrorKind::bad_input, "the launch needs a name");
    const auto alone = parse_project(launch_table(draft.launch), "");
    // The reader's message starts with a line number in a text that the user never sees, so that part is cut off.
    if (!alone) return fail(ErrorKind::bad_input, "{}", after(alone.error().message, ": "));
    WB_CHECK(with_parameters(project, draft.parameters));
    return {};
}

Result<std::string> with_launch(std::string text, const fs::path& path, const LaunchDraft& draft) {
    WB_TRY(project, parse_project(text, path));
    WB_CHECK(check_draft(project, draft));
    WB_TRY(editor, TomlEditor::open(std::move(text), path));
    if (!write_parameters(editor, project, draft.parameters)) return fail(cannot_edit(path));
    if (!write_launch(editor, project, draft.launch)) return fail(cannot_edit(path));
    if (!reads_back_as(editor.text(), path, {&draft, 1})) return fail(cannot_edit(path));
    return editor.text();
}

Result<std::string> with_new_launches(std::string text, const fs::path& path, std::span<const LaunchDraft> drafts) {
    if (drafts.empty()) return text;
    ParameterExpressions parameters;
    std::vector<std::string> tables;
    tables.reserve(drafts.size());
    for (const LaunchDraft& draft : drafts) {
        parameters.insert(parameters.end(), draft.parameters.begin(), draft.parameters.end());
        tables.push_back(launch_table(draft.launch));
    }
    WB_TRY(project, parse_project(text, path));
    WB_TRY(editor, TomlEditor::open(std::move(text), path));
    if (!write_parameters(editor, project, parameters)) return fail(cannot_edit(path));
    if (!editor.append(join(tables, "\n"))) return fail(cannot_edit(path));
    if (!reads_back_as(editor.text(), path, drafts)) return fail(cannot_edit(path));
    return editor.text();
}

std::string new_project_text(const fs::path& source) {
    return fmt::format("version = {}\nsource = {}\n", project_format_version, in_quotes(source.filename().string()));
}

Result<> edit_project_file(const fs::path& path, const fs::path& source, const ProjectEdit& edit) {
    return update_stored_file(path, mebibyte, [&](std::optional<DecodedText> present) -> Result<DecodedText> {
        DecodedText content = std::move(present).value_or(DecodedText{new_project_text(source)});
        WB_TRY(text, edit(std::move(content.text)));
        return DecodedText{std::move(text), content.encoding};
    });
}

}  // namespace warpbench
