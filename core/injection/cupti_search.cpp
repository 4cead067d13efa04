#include "injection/cupti_search.hpp"

#include "support/environment.hpp"

#include <algorithm>
#include <ranges>

namespace warpbench {
namespace {

constexpr const char* cupti_variable = "WARPBENCH_CUPTI";
/// Warpbench needs a driver for CUDA 12 in any case.
constexpr int oldest_cupti = 12;

void add_newest_first(std::vector<fs::path>& folders, const fs::path& parent, const fs::path& below) {
    const auto children = list_folder(parent);
    for (const fs::path& child : children | std::views::reverse) folders.push_back(child / below);
}

std::vector<fs::path> folders_with_cupti(const fs::path& program, const fs::path& toolkit_folder) {
    // The program's own CUPTI comes first, because a process can load only one library of each release.
    std::vector<fs::path> folders;
    const fs::path prefix = program.parent_path().parent_path();
    // A script or `env` hides which Python will run, and it is most likely the one on PATH.
    for (const fs::path& place : {prefix, find_program("python3").value_or("").parent_path().parent_path()}) {
        if (!place.is_absolute()) continue;
        for (const fs::path& python : list_folder(place / "lib")) {
            if (python.filename().string().starts_with("python3"))
                add_newest_first(folders, python / "site-packages/nvidia", "lib");
        }
    }
    std::ranges::copy(split_search_path(environment_variable("LD_LIBRARY_PATH").value_or("")),
                      std::back_inserter(folders));

    std::vector<fs::path> roots{prefix, toolkit_folder};
    for (const char* variable : {"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"})
        roots.emplace_back(environment_variable(variable).value_or(""));
    roots.emplace_back("/usr/local/cuda");
    add_newest_first(roots, "/usr/local", "");
    for (const fs::path& root : roots) {
        if (root.is_absolute())
            folders.insert(folders.end(), {root / "extras/CUPTI/lib64", root / "lib64", root / "lib"});
    }
    add_newest_first(folders, own_cupti_folder(), "lib");
    folders.insert(folders.end(), {"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64"});
    return folders;
}

}  // namespace

fs::path own_cupti_folder() {
    return data_folder() / "cupti";
}

Result<fs::path> find_cupti(int driver_major, const fs::path& program, const fs::path& toolkit_folder) {
    const auto named = environment_variable(cupti_variable);
    if (named && is_file(*named)) return absolute_path(*named);
    if (!named) {
        const std::vector<fs::path> folders = folders_with_cupti(program, toolkit_folder);
        for (int major = driver_major; major >= oldest_cupti; --major) {
            for (const fs::path& folder : folders) {
                fs::path library = folder / fmt::format("libcupti.so.{}", major);
                if (is_file(library)) return library;
            }
        }
    }
    const std::string problem =
        named ? fmt::format("{} is {}, which is not a file", cupti_variable, printable(*named))
              : fmt::format("there is no libcupti.so.{} in a toolkit or beside the program", driver_major);
    return fail(ErrorKind::missing_cupti,
                "watching a program needs NVIDIA's CUPTI, but {}. Install it on the GPU's machine with `warpbench-cli "
                "toolkits install {}.0 --package cuda-cupti`, or give the library's path in {}",
                problem, driver_major, cupti_variable);
}

}  // namespace warpbench
