#include "toolchain/header_packages.hpp"

#include "support/environment.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

struct HeaderPackage {
    std::string_view header_prefix;
    std::string_view name;
};

constexpr auto known_packages = std::to_array<HeaderPackage>({
    {"cublas", "libcublas-dev"},
    {"cuda_profiler_api", "cuda-profiler-api"},
    {"cudaProfiler", "cuda-profiler-api"},
    {"cudnn", "libcudnn-dev"},
    {"cufft", "libcufft-dev"},
    {"cufile", "libcufile-dev"},
    {"cupti", "cuda-cupti-dev"},
    {"curand", "libcurand-dev"},
    {"cusolver", "libcusolver-dev"},
    {"cusparse", "libcusparse-dev"},
    {"nccl", "nccl"},
    {"npp", "libnpp-dev"},
    {"nvjpeg", "libnvjpeg-dev"},
    {"nvml", "cuda-nvml-dev"},
    {"nvrtc", "cuda-nvrtc-dev"},
    {"nvToolsExt", "cuda-nvtx-dev"},
    {"nvtx3/", "cuda-nvtx-dev"},
});

/// The headers of these products start with the names of the libraries above, but are not in their packages.
constexpr auto other_products = std::to_array<std::string_view>(
    {"cublasdx", "cufftdx", "curanddx", "cusolverdx", "cusparseLt", "cudnn_frontend", "cublasmp", "cufftMp"});

fs::path packages_folder(std::string_view release) {
    return data_folder() / "headers" / release;
}

}  // namespace

std::string_view package_of_header(std::string_view include_name) {
    const bool is_header = include_name.ends_with(".h") || include_name.starts_with("nvtx3/");
    const auto starts_name = [include_name](std::string_view prefix) { return include_name.starts_with(prefix); };
    if (!is_header || std::ranges::any_of(other_products, starts_name)) return "";
    const auto* found = std::ranges::find_if(known_packages, starts_name, &HeaderPackage::header_prefix);
    return found == known_packages.end() ? "" : found->name;
}

std::vector<std::string> header_packages() {
    std::vector<std::string> names;
    for (const HeaderPackage& package : known_packages) {
        if (std::ranges::count(names, package.name) == 0) names.emplace_back(package.name);
    }
    return names;
}

fs::path package_folder(std::string_view release, std::string_view package) {
    return packages_folder(release) / package;
}

std::vector<fs::path> installed_package_folders(std::string_view release) {
    auto folders = list_folder(packages_folder(release));
    std::erase_if(folders, [names = header_packages()](const fs::path& folder) {
        return std::ranges::count(names, folder.filename().string()) == 0;
    });
    return folders;
}

}  // namespace warpbench
