#include "revision/revision_caveats.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Whether a file may set flags, or be the template of a generated header.
bool is_of_the_build_system(const fs::path& file) {
    return is_one_of(file.filename().native(), {"CMakeLists.txt", "Makefile", "GNUmakefile", "makefile", "meson.build",
                                                "setup.py", "BUILD", "BUILD.bazel", "compile_commands.json"}) ||
           is_one_of(file.extension().native(), {".cmake", ".mk", ".in"}) || file.native().ends_with("warpbench.toml");
}

std::string first_paths_text(std::span<const fs::path> paths, const fs::path& top) {
    std::vector<std::string> names;
    names.reserve(paths.size());
    for (const fs::path& path : paths) names.push_back(path.lexically_relative(top));
    return first_few_text(std::move(names));
}

/// Returns how each file of a side compares with the working tree. A null side is the working tree, where all are
/// `same`. Generated files count as `same` too, because both sides use today's copy.
Result<std::vector<RevisionFile>> files_of_side(Revision* side, std::span<const fs::path> paths,
                                                const std::stop_token& stop) {
    if (side == nullptr) return std::vector<RevisionFile>(paths.size());
    WB_TRY(files, side->files(paths, stop));
    for (RevisionFile& file : files) {
        if (file.state == RevisionFile::State::generated) file.state = RevisionFile::State::same;
    }
    return std::move(files);
}

}  // namespace

Result<std::vector<fs::path>> files_that_differ(Revision* a, Revision* b, std::span<const fs::path> paths,
                                                const std::stop_token& stop) {
    WB_TRY(in_a, files_of_side(a, paths, stop));
    WB_TRY(in_b, files_of_side(b, paths, stop));
    std::vector<fs::path> differing;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const bool both_have_bytes = in_a[i].bytes && in_b[i].bytes;
        if (in_a[i].state != in_b[i].state || (both_have_bytes && *in_a[i].bytes != *in_b[i].bytes))
            differing.push_back(paths[i]);
    }
    return differing;
}

Result<std::vector<std::string>> revision_caveats(Revision* a, Revision* b, const std::set<fs::path>& generated_files,
                                                  const std::stop_token& stop) {
    std::vector<std::string> caveats;
    Revision* either = a != nullptr ? a : b;
    if (either == nullptr) return caveats;
    const fs::path& top = either->git().top();

    WB_TRY(build_files, either->files_below(top, Revision::Submodules::left_out, stop));
    std::erase_if(build_files, [](const fs::path& file) { return !is_of_the_build_system(file); });
    WB_TRY(changed, files_that_differ(a, b, build_files, stop));
    if (!changed.empty()) {
        caveats.push_back(fmt::format("{} changed too, but both sides are built with the current flags{}",
                                      first_paths_text(changed, top),
                                      generated_files.empty() ? "" : " and generated files"));
    }
    if (!generated_files.empty()) {
        const std::vector<fs::path> generated(generated_files.begin(), generated_files.end());
        caveats.push_back(fmt::format("git does not have {}, so both sides use the copy in the working tree",
                                      first_paths_text(generated, top)));
    }

    if (a == nullptr || b != nullptr) return caveats;
    const std::size_t ahead = a->git().commits_only_in(a->commit(), "HEAD", stop).value_or(0);
    if (ahead > 0) {
        caveats.push_back(
            fmt::format("{0} has {1} that HEAD lacks, whose changes show here in reverse. Use the revision {0}... to "
                        "compare with the commit where the two diverged",
                        printable(a->name()), count_of(ahead, "commit")));
    }
    return caveats;
}

}  // namespace warpbench
