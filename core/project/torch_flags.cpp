#include "project/torch_flags.hpp"

#include "compile/flags/flags.hpp"
#include "model/target.hpp"
#include "support/text.hpp"
#include "toolchain/toolkit.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <utility>

namespace warpbench {
namespace {

std::string_view digits_after(std::string_view text, std::string_view marker) {
    std::string_view rest = trim(after(text, marker));
    return consume_while(rest, is_digit);
}

/// Returns the versions that PyTorch means by the name of a generation. Any other word is returned as it is.
std::string_view versions_of_generation(std::string_view word) {
    static constexpr auto generations = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"Kepler", "3.5"},
        {"Kepler+Tesla", "3.7"},
        {"Maxwell", "5.0 5.2"},
        {"Maxwell+Tegra", "5.3"},
        {"Pascal", "6.0 6.1"},
        {"Volta", "7.0"},
        {"Volta+Tegra", "7.2"},
        {"Turing", "7.5"},
        {"Ampere", "8.0 8.6"},
        {"Ampere+Tegra", "8.7"},
        {"Ada", "8.9"},
        {"Hopper", "9.0"},
        {"Blackwell", "10.0 10.3 12.0 12.1"},
        {"Blackwell+Tegra", "11.0"},
        {"Rubin", "10.7"},
    });
    for (const auto& [name, versions] : generations) {
        if (word == name) return versions;
    }
    return word;
}

}  // namespace

std::string torch_version(const InstalledTorch& torch) {
    for (const char* header : {"torch/headeronly/version.h", "torch/csrc/api/include/torch/version.h"}) {
        const std::string text = read_file(torch.headers / header, mebibyte).value_or("");
        const std::string_view major = digits_after(text, "#define TORCH_VERSION_MAJOR");
        if (major.empty()) continue;
        return fmt::format("{}.{}.{}", major, digits_after(text, "#define TORCH_VERSION_MINOR"),
                           digits_after(text, "#define TORCH_VERSION_PATCH"));
    }
    return "";
}

bool was_built_with_cuda(const fs::path& headers) {
    return is_file(headers / "c10/cuda/impl/cuda_cmake_macros.h");
}

std::vector<std::string> torch_header_flags(const InstalledTorch& torch) {
    std::vector<fs::path> folders{torch.headers};
    folders.insert(folders.end(), torch.other_folders.begin(), torch.other_folders.end());
    if (!torch.python_headers.empty()) folders.push_back(torch.python_headers);
    // Naming this folder would put it before those of the C++ library, whose #include_next then fails.
    std::erase(folders, fs::path("/usr/include"));

    std::vector<std::string> flags;
    for (const fs::path& folder : folders)
        std::ranges::copy(Flag{"-isystem", folder.string(), FlagRole::path}.words(), std::back_inserter(flags));
    if (!was_built_with_cuda(torch.headers)) flags.emplace_back(torch_without_cuda_flag);
    return flags;
}

std::vector<std::string> torch_extension_flags(const InstalledTorch& torch) {
    std::vector<std::string> flags{"-D__CUDA_NO_HALF_OPERATORS__",       "-D__CUDA_NO_HALF_CONVERSIONS__",
                                   "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__",
                                   "--expt-relaxed-constexpr",           "-Xcompiler=-fPIC",
                                   "-DTORCH_API_INCLUDE_EXTENSION_H",    "-DTORCH_EXTENSION_NAME=extension"};
    // Python would ask the compiled library for its ABI. The file for CMake states the same in text.
    const fs::path for_cmake = torch.headers.parent_path() / "share/cmake/Torch/TorchConfig.cmake";
    const std::string settings = read_file(for_cmake, mebibyte).value_or("");
    if (const auto abi = digits_after(settings, "-D_GLIBCXX_USE_CXX11_ABI="); !abi.empty())
        flags.push_back(fmt::format("-D_GLIBCXX_USE_CXX11_ABI={}", abi));
    const bool needs_cxx20 =
        release_numbers(torch_version(torch)) >= std::pair(2, 12) || digits_after(settings, "CXX_STANDARD") == "20";
    flags.emplace_back(needs_cxx20 ? "-std=c++20" : "-std=c++17");
    return flags;
}

Result<std::vector<std::string>> torch_target_flags(std::string_view list) {
    std::set<Target> targets;
    const std::string words = replace_all(list, ";", " ");
    for (const std::string_view word : split(words, ' ')) {
        // "native" needs no flag, because Warpbench also chooses the GPU's target when none is named.
        if (word.empty() || word == "native") continue;
        for (const std::string_view version : split(versions_of_generation(word), ' ')) {
            const auto target = Target::parse(before(version, "+PTX"));
            if (!target) return fail(ErrorKind::bad_input, "'{}' is not an architecture such as 8.6 or Hopper", word);
            targets.insert(*target);
        }
    }
    std::vector<std::string> flags;
    flags.reserve(targets.size());
    for (const Target target : targets)
        flags.push_back(fmt::format("-gencode=arch=compute_{},code={}", after(target.name(), "_"), target.name()));
    return flags;
}

}  // namespace warpbench
