#include "parse/nvcc/nvcc_plan.hpp"

#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace warpbench {

Result<NvccPlan> parse_nvcc_plan(std::string_view dry_run_output) {
    NvccPlan plan;
    for (auto line : split_lines(dry_run_output)) {
        if (!consume(line, "#$ ")) {
            plan.messages.append(line).append("\n");
        } else if (const auto name = before(line, "="); name != line && is_identifier(name)) {
            plan.variables.insert_or_assign(std::string(name), std::string(after(line, "=")));
        } else {
            WB_TRY(words, split_shell_words(line));
            if (words.empty() || words.front() == "rm") continue;
            // The one expansion that nvcc leaves to the shell: "$CICC_PATH/cicc".
            if (std::string_view program = words.front(); consume(program, "$")) {
                const auto variable = plan.variables.find(std::string(consume_while(program, is_word_char)));
                words.front() = (variable != plan.variables.end() ? variable->second : "") + std::string(program);
            }
            plan.steps.push_back(std::move(words));
        }
    }
    return plan;
}

}  // namespace warpbench
