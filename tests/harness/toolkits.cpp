#include "harness/toolkits.hpp"

#include "harness/sandbox.hpp"
#include "project/source.hpp"
#include "user/settings.hpp"

namespace warpbench::test {
namespace {

/// `toolkits install` adds a GCC where the system's is too new, and then nvcc is a script that runs nvcc.real.
bool has_its_own_gcc(const Toolkit& toolkit) {
    return is_file(toolkit.root / "bin/nvcc.real");
}

}  // namespace

const ToolkitSet& installed_toolkits() {
    static const ToolkitSet set = find_toolkits(load_usable_settings().settings);
    return set;
}

std::string installed_toolkit_folders() {
    std::vector<std::string> folders;
    for (const char* release : {"13.0", "12.4"}) {
        const Toolkit* found = find_toolkit(installed_toolkits(), release);
        if (found == nullptr) continue;
        folders.push_back(found->root);
        for (const auto& tool : {found->nvdisasm, found->cuobjdump}) {
            if (tool) folders.push_back(tool->path.parent_path().parent_path());
        }
    }
    return join(folders, ":");
}

Toolkit toolkit(std::string_view release) {
    return must(choose_toolkit(installed_toolkits(), release));
}

fs::path host_gcc(const Toolkit& toolkit) {
    return has_its_own_gcc(toolkit) ? toolkit.root / "bin/gcc" : find_program("gcc").value();
}

void copy_nvcc(const Toolkit& original, const fs::path& folder) {
    fs::copy_file(original.nvcc.path, folder / "nvcc");
    if (has_its_own_gcc(original)) fs::copy_file(original.root / "bin/nvcc.real", folder / "nvcc.real");
}

fs::path link_toolkit(const Toolkit& original, const fs::path& root) {
    must(make_folder(root / "bin"));
    fs::create_symlink(original.ptxas.path, root / "bin/ptxas");
    must(write_file(root / "bin/nvcc.profile",
                    fmt::format("CICC_PATH = {0}\nNVVMIR_LIBRARY_DIR = {0}/../libdevice\nPATH += $(_HERE_):{0}:\n"
                                "INCLUDES += \"-I{1}\" \"-I{1}/cccl\"\n",
                                original.cicc.path.parent_path().string(), original.headers.path.string())));
    copy_nvcc(original, root / "bin");
    if (has_its_own_gcc(original)) fs::create_symlink(host_gcc(original), root / "bin/gcc");
    return root;
}

Build build_text(const fs::path& path, std::string_view text, const Config& config, std::string_view release) {
    return must(compile(toolkit(release), {path, std::string(text)}, config, {.cache = std::nullopt}));
}

Build build_file(const fs::path& path, const Config& config, std::string_view release) {
    return must(compile(toolkit(release), must(load_snapshot(path)), config, {.cache = std::nullopt}));
}

}  // namespace warpbench::test
