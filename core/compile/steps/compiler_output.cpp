#include "compile/steps/compiler_output.hpp"

#include "compile/parked/parked_tools.hpp"
#include "compile/steps/steps.hpp"
#include "parse/source/includes.hpp"
#include "parse/source/kernel_templates.hpp"
#include "support/text.hpp"

#include <future>

namespace warpbench {
namespace {

Tool identify_host_compiler(const fs::path& program, const std::stop_token& stop) {
    const auto result = run_command({program, {"-dumpfullversion", "-dumpversion"}}, {.stop = stop});
    return {"host_compiler", program, result && result->ok() ? printable(trim(result->output)) : ""};
}

void note_headers_and_templates(std::string_view preprocessed, const BuildInputs& inputs, CompilerOutput& output) {
    const fs::path folder = inputs.snapshot.path.parent_path();
    for (const auto& file : entered_files(preprocessed)) output.headers.push_back((folder / file).string());
    const HeaderOwners owners(inputs.toolkit, inputs.flags);
    output.templates =
        find_kernel_templates(preprocessed, [&owners](const auto& file) { return owners.is_the_users(file); });
    for (KernelTemplate& each : output.templates) {
        each.file = absolute_path(folder / each.file).string();
        each.parameters = printable(each.parameters);
    }
}

/// Runs the preprocessor and cicc. Returns false when either rejects the user's code.
Result<bool> translate_to_ptx(const Recipe& recipe, const BuildInputs& inputs, const CompileLimits& limits,
                              ParkedTools* parked_tools, const RunOptions& options, CompilerOutput& output) {
    WB_TRY(text, preprocess(recipe, inputs, limits, parked_tools, options, output.log));
    // This runs beside cicc, which needs none of it.
    auto noted = std::async(std::launch::async, [&] {
        output.host_compiler = identify_host_compiler(recipe.preprocess->program, options.stop);
        if (text) note_headers_and_templates(*text, inputs, output);
    });
    if (!text) {
        noted.get();
        return false;
    }
    std::optional<CommandResult> parked_result;
    if (parked_tools != nullptr) parked_result = parked_tools->translate(recipe, *text, limits, options);
    if (!parked_result) WB_CHECK(write_file(recipe.preprocessed_file, *text, Durability::disposable));
    WB_TRY(accepted, run_step(*recipe.front_end, parked_result, limits, options, output.log));
    noted.get();
    return accepted;
}

}  // namespace

Result<CompilerOutput> run_recipe(const Recipe& recipe, const BuildInputs& inputs, const CompileLimits& limits,
                                  ParkedTools* parked_tools, const std::stop_token& stop) {
    const RunOptions options{.deadline = Clock::now() + limits.time, .max_output = max_message_bytes, .stop = stop};
    CompilerOutput output;
    output.log = recipe.nvcc_messages;
    output.ptx_file = recipe.ptx_file.string();

    if (recipe.preprocess && recipe.front_end) {
        WB_TRY(translated, translate_to_ptx(recipe, inputs, limits, parked_tools, options, output));
        if (!translated) return output;
    }
    WB_TRY(ptx, read_product(recipe.ptx_file));
    output.ptx = std::move(ptx);

    std::optional<CommandResult> parked_result;
    if (parked_tools != nullptr) parked_result = parked_tools->assemble(recipe, output.ptx, limits, options);
    WB_TRY(assembled, run_step(recipe.assemble, parked_result, limits, options, output.log));
    if (!assembled) return output;
    WB_TRY(cubin, read_product(recipe.cubin_file));
    output.cubin = std::move(cubin);
    return output;
}

}  // namespace warpbench
