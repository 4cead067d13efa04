#include "compile/steps/compiler_output.hpp"

#include "compile/parked/parked_tools.hpp"
#include "compile/steps/steps.hpp"
#include "parse/source/includes.hpp"
#include "parse/source/kernel_templates.hpp"
#include "parse/source/launch_sites.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <future>
#include <utility>

namespace warpbench {
namespace {

Tool identify_host_compiler(const fs::path& program, const std::stop_token& stop) {
    const auto result = run_command({program, {"-dumpfullversion", "-dumpversion"}}, {.stop = stop});
    return {"host_compiler", program, result && result->ok() ? printable(trim(result->output)) : ""};
}

std::vector<std::string> entered_headers(std::string_view preprocessed, const BuildInputs& inputs) {
    std::vector<std::string> headers = entered_files(preprocessed);
    for (std::string& header : headers) header = (inputs.snapshot.path.parent_path() / header).string();
    return headers;
}

void note_headers_and_templates(std::string_view preprocessed, const BuildInputs& inputs, CompilerOutput& output) {
    const fs::path folder = inputs.snapshot.path.parent_path();
    output.headers = entered_headers(preprocessed, inputs);
    const HeaderOwners owners(inputs.toolkit, inputs.flags);
    output.templates =
        find_kernel_templates(preprocessed, [&owners](const auto& file) { return owners.is_the_users(file); });
    for (KernelTemplate& each : output.templates) {
        each.file = absolute_path(folder / each.file).string();
        each.parameters = printable(each.parameters);
    }
}

void note_source_kernels(std::string_view preprocessed, const BuildInputs& inputs, CompilerOutput& output) {
    const Snapshot& snapshot = inputs.snapshot;
    const auto path_of = [&snapshot](const std::string& file) {
        return absolute_path(snapshot.path.parent_path() / file);
    };
    const auto text_of = [&](const std::string& file) -> std::string {
        if (path_of(file) == snapshot.path) return snapshot.text;
        const auto header = current_text(path_of(file), snapshot);
        return header ? header->text : "";
    };
    const HeaderOwners owners(inputs.toolkit, inputs.flags);
    const auto is_the_users = [&owners](const std::string& file) { return owners.is_the_users(file); };
    output.source_kernels = find_source_kernels(preprocessed, {is_the_users, text_of});
    for (auto& named : output.source_kernels) {
        for (LaunchSite& site : named.second.sites) site.file = path_of(site.file).string();
    }
}

/// Starts the output's footprint with the preprocessor's, unless its log is missing or lacks a file that it entered.
Result<> note_preprocessor_footprint(const Recipe& recipe, const Command& step, const BuildInputs& inputs,
                                     CompilerOutput& output) {
    const fs::path folder = inputs.snapshot.path.parent_path();
    const fs::path real_folder = real_path(folder);
    auto lookups = read_lookups(step.program, recipe.scratch);
    if (lookups && recipe.mirror) lookups = recipe.mirror->restore(std::move(*lookups));
    if (lookups) WB_CHECK(lookups->check_sizes());

    const auto is_logged = [&](const std::string& header) {
        // A relative path is logged from the real working folder.
        if (lookups->has_read(header)) return true;
        return header.starts_with(folder.native()) &&
               lookups->has_read(real_folder.native() + '/' + header.substr(folder.native().size()));
    };
    // A failed step names no headers to check the log against. But nvcc has every source start with this header, so a
    // log without it is incomplete.
    const auto is_the_runtime = [](const auto& entry) { return entry.first.ends_with("/cuda_runtime.h"); };
    if (!lookups || std::ranges::none_of(lookups->paths, is_the_runtime) ||
        !std::ranges::all_of(output.headers, is_logged)) {
        output.footprint.reset();
        // Without the log, nothing has refused a header that is over the size limit. `read_file` gives that error.
        for (const std::string& header : output.headers) {
            if (std::cmp_greater(current_stamp(header).size, max_source_bytes))
                WB_CHECK(read_file(header, max_source_bytes));
        }
        return {};
    }
    const HeaderOwners owners(inputs.toolkit, inputs.flags);
    output.footprint = footprint_of(*lookups, [&owners](std::string_view path) { return owners.is_the_users(path); });
    return {};
}

/// Adds the footprint of cicc or ptxas. If that is not known, the output has none.
void add_step_footprint(const Recipe& recipe, const Command& step, CompilerOutput& output) {
    auto lookups = read_lookups(step.program, recipe.scratch);
    if (!lookups || !output.footprint) {
        output.footprint.reset();
        return;
    }
    // ptxas looks at the sources only to put their sizes and times in the line table. If that counted, saving the
    // source would outdate every earlier build of it.
    if (&step == &recipe.assemble)
        std::erase_if(lookups->paths, [](const auto& entry) { return entry.second.use == lookup_log::Use::looked; });
    output.footprint->add(footprint_of(*lookups));
}

/// Runs the preprocessor and cicc. Returns false when either rejects the user's code.
Result<bool> translate_to_ptx(const Recipe& recipe, const BuildInputs& inputs, const CompileLimits& limits,
                              ParkedTools* parked_tools, const RunOptions& options, CompilerOutput& output) {
    WB_TRY(text, preprocess(recipe, inputs, limits, parked_tools, options, output.log));
    // This runs beside cicc, which needs none of it.
    auto noted = std::async(std::launch::async, [&] {
        output.host_compiler = identify_host_compiler(recipe.preprocess->program, options.stop);
        if (text) {
            note_headers_and_templates(*text, inputs, output);
            note_source_kernels(*text, inputs, output);
        }
        return note_preprocessor_footprint(recipe, *recipe.preprocess, inputs, output);
    });
    if (!text) {
        WB_CHECK(noted.get());
        return false;
    }
    std::optional<CommandResult> parked_result;
    if (parked_tools != nullptr) parked_result = parked_tools->translate(recipe, *text, limits, options);
    if (!parked_result) WB_CHECK(write_file(recipe.preprocessed_file, *text, Durability::disposable));
    WB_TRY(accepted, run_step(*recipe.front_end, recipe.scratch, parked_result, limits, options, output.log));
    WB_CHECK(noted.get());
    add_step_footprint(recipe, *recipe.front_end, output);
    return accepted;
}

}  // namespace

Result<CompilerOutput> run_recipe(const Recipe& recipe, const BuildInputs& inputs, const CompileLimits& limits,
                                  ParkedTools* parked_tools, const std::stop_token& stop) {
    const RunOptions options = options_for_steps(limits, stop);
    CompilerOutput output;
    output.log = recipe.nvcc_messages;
    output.ptx_file = recipe.ptx_file.string();
    output.footprint.emplace();

    if (recipe.preprocess && recipe.front_end) {
        WB_TRY(translated, translate_to_ptx(recipe, inputs, limits, parked_tools, options, output));
        if (!translated) return output;
    }
    WB_TRY(ptx, read_product(recipe.ptx_file));
    output.ptx = std::move(ptx);

    std::optional<CommandResult> parked_result;
    if (parked_tools != nullptr) parked_result = parked_tools->assemble(recipe, output.ptx, limits, options);
    WB_TRY(assembled, run_step(recipe.assemble, recipe.scratch, parked_result, limits, options, output.log));
    add_step_footprint(recipe, recipe.assemble, output);
    if (!assembled) return output;
    WB_TRY(cubin, read_product(recipe.cubin_file));
    output.cubin = std::move(cubin);
    return output;
}

Result<CompilerOutput> run_recipe_for_lone_kernel(const Recipe& recipe, const BuildInputs& inputs,
                                                  const LoneKernel& kernel, const CompileLimits& limits,
                                                  ParkedTools& parked_tools, const std::stop_token& stop) {
    const RunOptions options = options_for_steps(limits, stop);
    WB_TRY(compiled, parked_tools.for_lone_kernel().run(recipe, inputs.snapshot, kernel, limits, options));
    WB_TRY(ptx, read_product(recipe.ptx_file));
    WB_TRY(cubin, read_product(recipe.cubin_file));
    CompilerOutput output;
    output.log = std::move(compiled.log);
    output.ptx = std::move(ptx);
    output.cubin = std::move(cubin);
    note_headers_and_templates(compiled.users_text, inputs, output);
    note_source_kernels(compiled.users_text, inputs, output);
    return output;
}

Result<Preprocessing> run_preprocessor(const Recipe& recipe, const BuildInputs& inputs, const CompileLimits& limits,
                                       const std::stop_token& stop) {
    const RunOptions options = options_for_steps(limits, stop);
    CompilerOutput output;
    WB_TRY(text, preprocess(recipe, inputs, limits, nullptr, options, output.log));
    if (text) output.headers = entered_headers(*text, inputs);
    WB_CHECK(note_preprocessor_footprint(recipe, *recipe.preprocess, inputs, output));
    return Preprocessing{text.has_value(), std::move(output.footprint)};
}

}  // namespace warpbench
