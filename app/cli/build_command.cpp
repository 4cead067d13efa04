#include "compile/listings.hpp"
#include "inspect/build_parts.hpp"
#include "parse/listing/ptx_listing.hpp"
#include "parse/listing/sass_listing.hpp"
#include "project_commands.hpp"
#include "report/build/text_report.hpp"
#include "report/digest/pages.hpp"
#include "results/results_update.hpp"
#include "source_request.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

Result<std::string> cubin_to_emit(const Build& build) {
    if (!build.modules) return build.cubin;

    const auto is_elsewhere = [&build](const Function& kernel) { return kernel.module != build.kernels[0].module; };
    if (build.kernels.empty() || std::ranges::any_of(build.kernels, is_elsewhere)) {
        return fail(ErrorKind::bad_input,
                    "there is no single cubin for {}; choose one by naming a kernel with --kernel",
                    build.config.target.name());
    }
    return build.cubin_of(build.kernels[0]);
}

Result<std::string> ptx_to_emit(const Build& build, const Function* only) {
    std::string ptx = build.ptx;
    if (only != nullptr) {
        ptx = ptx_of_function(build.ptx, only->name);
    } else if (build.modules) {
        ptx.clear();
        for (const auto& [module, text] : build.modules->ptx) ptx.append(text).append("\n");
    }
    if (!ptx.empty()) return ptx;
    return fail(ErrorKind::bad_input, "{} has no matching PTX for {}", build.snapshot.path.filename().string(),
                build.config.target.name());
}

/// `shown` is the file's build, or with --kernel that kernel's part of it.
Result<std::string> code_to_emit(const std::string& language, const BuiltFile& file, const Build& shown,
                                 const std::stop_token& stop) {
    const Function* only = file.kernel.empty() ? nullptr : &shown.kernels.front();
    if (language == "cubin") return cubin_to_emit(shown);
    if (language == "ptx") return ptx_to_emit(shown, only);

    WB_TRY(sass, disassemble(file.toolkit, shown, Encodings::hidden, file.options, stop));
    return only != nullptr ? sass_of_function(sass, only->name) : sass;
}

Result<> check_overwrites_no_input(const fs::path& output, const BuiltFile& file) {
    std::vector<fs::path> inputs = file.build->user_headers;
    inputs.push_back(file.build->snapshot.path);
    inputs.push_back(file.project().path);
    inputs.push_back(file.project().imported.database);
    for (const LaunchSpec& launch : file.project().launches)
        std::ranges::copy(launch.data_files(), std::back_inserter(inputs));
    for (const auto& input : inputs) {
        if (real_path(output) == real_path(input))
            return fail(ErrorKind::bad_input, "-o would overwrite the input {}", input.string());
    }
    return check_is_no_stored_file(output);
}

/// Prints the builds of a report in full where that fits a screen, and else their page.
Result<> print_builds(const BuildCommand& command, CommandReport& report, const Console& console) {
    const ReportOptions& form = command.form;
    if (console.is_json() && !form.markdown && form.sarif.empty()) return {};
    Digest digest = digest_of_file(*report.build);
    std::vector<std::string> texts{build_text(*report.build, *report.inspected)};
    digest.files.front().add_kernels(*report.build, *report.inspected, JsonUse::left_out);
    for (const InspectionWithBlocks& inspected : report.more_targets) {
        const Build& build = *inspected.inspection.build;
        texts.push_back(build_text(build, inspected));
        digest.files.front().describe(build);
        digest.files.front().add_kernels(build, inspected, JsonUse::left_out);
    }
    if (form.all) texts.push_back(tools_text(report.build->tools));

    const std::string text = join(texts, "\n");
    if (!form.markdown && (form.allows(text) || !command.source.kernel.empty())) {
        console.print(text);
        show_notes(digest.files.front().caveats, console);
    } else {
        form.print(build_page(digest), report, console);
    }
    return form.write_sarif(digest, report);
}

/// Reports a compiled file's kernels, target by target. A target that cannot be read is passed over with a warning.
Result<CommandReport> report_every_target(const SourceOptions& source, const KernelFilter& filter,
                                          const Request& request, const BlockChoice& blocks, const Console& console) {
    const std::vector<Target>& targets = request.offered_targets();
    const CompileOptions options = compile_options(source);
    std::vector<InspectionWithBlocks> inspections;
    std::shared_ptr<Build> first;
    std::optional<Error> last_refusal;
    std::vector<Diagnostic> passed_over;
    const auto pass_over = [&](const std::string& reason) {
        const Diagnostic warning{Severity::warning, reason};
        if (std::ranges::count(passed_over, warning) > 0) return;
        console.warn(diagnostics_text({&warning, 1}));
        passed_over.push_back(warning);
    };
    for (const Target target : targets) {
        auto made = make_build(request.with_target(target), options, "", console.stop());
        if (!made) {
            if (targets.size() == 1 || made.error().kind == ErrorKind::cancelled) return fail(made.error());
            pass_over(made.error().message);
            last_refusal = made.error();
            continue;
        }
        const auto modules = made->build.modules;
        Result<Build> wanted = std::move(made->build);
        if (!source.kernel.empty()) wanted = only_kernel(*wanted, source.kernel);
        if (filter.is_set()) wanted = *filtered_part(std::make_shared<const Build>(std::move(*wanted)), filter);
        if (!wanted) {
            // The kernel may be in a module that could not be read, so the user is told of those.
            std::ranges::for_each(modules->unread, pass_over);
            last_refusal = wanted.error();
            continue;
        }
        if (wanted->kernels.empty() && wanted->functions.empty() && targets.size() > 1) continue;

        const auto build = std::make_shared<Build>(std::move(*wanted));
        if (!first) first = build;
        console.warn(diagnostics_text(build->diagnostics));
        const BuiltFile file{request, options, made->toolkit, build, source.kernel};
        WB_TRY(inspected, inspect_and_trace(file, build, source.parameters, blocks, console.stop()));
        inspections.push_back(std::move(inspected));
        // This target's modules are freed, because those of all a library's targets may not fit in memory together.
        build->modules = std::make_shared<const Modules>();
    }
    if (inspections.empty() && last_refusal) return fail(*last_refusal);
    if (inspections.empty() || (filter.is_set() && first->kernels.empty())) {
        return fail(ErrorKind::bad_input, "{} holds no kernels{}", request.snapshot().path.string(),
                    filter.is_set() ? " that match --kernels" : "");
    }

    first->diagnostics.insert(first->diagnostics.end(), passed_over.begin(), passed_over.end());
    return CommandReport{.build = first,
                         .inspected = inspections.front(),
                         .more_targets = {inspections.begin() + 1, inspections.end()},
                         .targets = targets};
}

}  // namespace

Result<CommandReport> BuildCommand::run(const Console& console) const {
    WB_CHECK(form.check_sarif_file());
    if (is_whole_project(source.file)) return build_whole_project(*this, console);
    WB_TRY(filter, filter_for_one_file(source, filters));
    const bool writes_a_file = !output.empty() && output != "-";
    if (emit == "cubin" && !writes_a_file && (console.is_json() || output_is_terminal()))
        return fail(ErrorKind::bad_input, "a cubin is binary; name a file for it with -o");

    WB_TRY(blocks, block.read());
    RunnerClient runner;
    WB_TRY(request, request_for_gpu(source, runner, console.stop()));
    const bool is_source = request.snapshot().traits().is_source;
    if (!is_source && source.arch.empty() && emit.empty()) {
        WB_TRY(report, report_every_target(source, filter, request, blocks, console));
        WB_CHECK_OR_REPORT(report, print_builds(*this, report, console));
        return std::move(report);
    }

    WB_TRY(file, build_file(request, source, console));
    CommandReport report = file.report();
    if (!file.build->ok()) WB_CHECK_OR_REPORT(report, form.write_sarif(digest_of_file(*file.build), report));
    WB_CHECK_OR_REPORT(report, file.require_success());
    if (writes_a_file) WB_CHECK_OR_REPORT(report, check_overwrites_no_input(output, file));
    WB_TRY_OR_REPORT(report, shown, chosen_part(file, filter, console));
    report.build = shown;
    if (save) WB_CHECK_OR_REPORT(report, save_instances(file, console));

    if (emit.empty() || console.is_json()) {
        // A source is disassembled whole anyway. For a compiled file, only the kernels that are shown are inspected.
        WB_TRY_OR_REPORT(
            report, inspected,
            inspect_and_trace(file, is_source ? file.build : shown, source.parameters, blocks, console.stop()));
        report.inspected = std::move(inspected);
    }
    if (emit.empty()) {
        WB_CHECK_OR_REPORT(report, print_builds(*this, report, console));
        return report;
    }

    WB_TRY_OR_REPORT(report, code, code_to_emit(emit, file, *shown, console.stop()));
    if (writes_a_file) {
        WB_CHECK_OR_REPORT(report, write_file(output, code));
    } else if (console.is_json()) {
        report.emitted = code;
    } else {
        write_raw(output_is_terminal() ? printable(code) : code);
    }
    return report;
}

}  // namespace warpbench::cli
