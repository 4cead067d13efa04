#include "language/clangd.hpp"

#include "compile/library_headers.hpp"
#include "compile/steps/recipe.hpp"
#include "parse/source/includes.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// Keeps the options of the host preprocessor that bear on what the code means. Each value is attached to its option,
/// so that clang cannot mistake a value for another option or for a response file.
std::vector<std::string> options_that_shape_code(std::span<const std::string> arguments) {
    std::vector<std::string> kept;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        for (const std::string_view option : {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-std="}) {
            if (!arguments[i].starts_with(option)) continue;
            const bool takes_next = arguments[i] == option && i + 1 < arguments.size();
            kept.push_back(takes_next ? arguments[i] + arguments[i + 1] : arguments[i]);
            if (takes_next) ++i;
            break;
        }
        // cuda_runtime.h is left out, because clang's wrapper includes it after some definitions of its own.
        const bool is_forced_include = arguments[i] == "-include" && i + 1 < arguments.size();
        if (is_forced_include && arguments[i + 1] != "cuda_runtime.h") kept.push_back("--include=" + arguments[i + 1]);
    }
    // The wrapper that clang puts around the toolkit's headers needs this macro undefined at first.
    std::erase(kept, "-D__CUDACC__");
    return kept;
}

/// Follows includes from a source, depth first as the preprocessor does, until one names the wanted header.
class HeaderSearch {
public:
    HeaderSearch(fs::path wanted, const HeaderTexts& headers) : wanted_(std::move(wanted)), headers_(headers) {}

    // NOLINTNEXTLINE(misc-no-recursion): each header is entered once
    bool search(const fs::path& file, std::string_view text) {
        for (const IncludeName& include : include_names(text)) {
            const auto header = named_by(include, file);
            if (header == headers_.end() || entered_.contains(header->first)) continue;
            entered_.insert(header->first);
            if (header->first != wanted_ && !search(header->first, header->second->text)) continue;

            std::string start;
            const auto lines = split_lines(text);
            for (const auto line : std::span(lines).first(static_cast<std::size_t>(include.line - 1)))
                start.append(line).append("\n");
            starts.insert(starts.begin(), {file, std::move(start)});
            return true;
        }
        return false;
    }

    std::vector<FileStart> starts;

private:
    HeaderTexts::const_iterator named_by(const IncludeName& include, const fs::path& includer) const {
        const auto beside = headers_.find(absolute_path(includer.parent_path() / include.name));
        if (beside != headers_.end()) return beside;
        return std::ranges::find_if(headers_, [ending = "/" + include.name](const auto& header) {
            return header.first.native().ends_with(ending);
        });
    }

    fs::path wanted_;
    const HeaderTexts& headers_;
    std::set<fs::path> entered_;
};

bool declares_intrinsics(std::string_view file) {
    const bool is_of_a_target = file.starts_with("sm_") && file.ends_with(".h");
    return is_of_a_target || is_one_of(file, {"device_functions.h", "device_double_functions.h", "cuda_fp16.h",
                                              "cuda_bf16.h", "cuda_pipeline_primitives.h"});
}

}  // namespace

Result<fs::path> find_clangd() {
    if (const auto named = environment_variable("WARPBENCH_CLANGD")) {
        if (is_executable(*named)) return absolute_path(*named);
        return fail(ErrorKind::tool_failure, "WARPBENCH_CLANGD names {}, which is not a program", *named);
    }
    constexpr int newest_imaginable = 40;
    for (int release = newest_imaginable; release >= oldest_clangd; --release) {
        if (const auto found = find_program(fmt::format("clangd-{}", release))) return *found;
    }
    if (const auto found = find_program("clangd")) return *found;
    return fail(ErrorKind::tool_failure, "clangd is not on PATH; install Debian's clangd-22, or any release from {} on",
                oldest_clangd);
}

Command clangd_command(const fs::path& program) {
    return {.program = program,
            .arguments = {"--enable-config=false", "--compile_args_from=lsp", "--background-index=false",
                          "--clang-tidy=false", "--use-dirty-headers", "--header-insertion=never",
                          "--all-scopes-completion=false", "--completion-style=bundled", "--fallback-style=none",
                          "--limit-references=0", "--pch-storage=memory", "--completion-parse=always", "--log=info",
                          "-j=2"},
            .working_folder = "/",
            // clangd parses while the user types, and must not slow the build that the user is watching.
            .niceness = 9};
}

Result<std::vector<std::string>> clang_options(const Toolkit& toolkit, const Config& config, const fs::path& source,
                                               const std::stop_token& stop) {
    WB_TRY(flags, flags_with_own_headers(config, source, toolkit));
    WB_TRY(scratch, ScratchFolder::create());
    const Snapshot empty{source, ""};
    WB_TRY(recipe, make_recipe({toolkit, empty, flags}, scratch.path(), nullptr, stop));

    // clang's wrapper of the toolkit's headers includes a cuRAND header that a small toolkit lacks, so an empty file
    // stands in for it.
    const fs::path fillers = data_folder() / "clangd";
    WB_CHECK(make_folder(fillers));
    if (const fs::path filler = fillers / "curand_mtgp32_kernel.h"; !is_file(filler)) WB_CHECK(write_file(filler, ""));

    // The target is one that every clang knows, and nvcc's macros then say which target the code is really for. clang
    // does not recognise every layout of a toolkit, so it looks for none, and gets nvcc's include folders instead.
    std::vector<std::string> options{"-xcuda",
                                     "--cuda-device-only",
                                     "--cuda-gpu-arch=sm_80",
                                     "-U__CUDA_ARCH__",
                                     "-nocudalib",
                                     "-nocudainc",
                                     "--no-cuda-version-check",
                                     "--include=__clang_cuda_runtime_wrapper.h",
                                     "-idirafter" + fillers.string(),
                                     "-Xclang",
                                     "-target-sdk-version=12.4",
                                     "-std=c++17",
                                     "-w"};
    std::ranges::copy(options_that_shape_code(recipe.preprocess->arguments), std::back_inserter(options));
    return options;
}

std::vector<FileStart> text_before_header(const fs::path& header, const Snapshot& source, const HeaderTexts& headers) {
    HeaderSearch search(header, headers);
    search.search(source.path, source.text);
    return search.starts;
}

std::vector<std::string> intrinsic_names(const Toolkit& toolkit) {
    std::set<std::string> names;
    for (const fs::path& folder : {toolkit.headers.path, toolkit.headers.path / "crt"}) {
        for (const fs::path& file : list_folder(folder)) {
            if (!declares_intrinsics(file.filename().native())) continue;
            const std::string text = read_file(file).value_or("");
            for (std::string_view rest = after(text, " __"); !rest.empty(); rest = after(rest, " __")) {
                const std::string_view name = consume_while(rest, is_word_char);
                const bool is_function = rest.starts_with('(') && !name.empty() && !name.ends_with('_');
                if (is_function && name.front() >= 'a' && !name.ends_with("_impl") && !name.starts_with("nv_"))
                    names.insert("__" + std::string(name));
            }
        }
    }
    return {names.begin(), names.end()};
}

}  // namespace warpbench
