#include "project/installed_torch.hpp"

#include "compile/flags/torch_folders.hpp"
#include "project/compile_database.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>
#include <system_error>

namespace warpbench {
namespace {

std::string text_of_small_file(const fs::path& path) {
    return read_file(path, mebibyte).value_or("");
}

/// Returns the folders such as python3.12 in `parent`, newest first. The `lib` of a conda environment has thousands of
/// entries, so only these few are kept and sorted.
std::vector<fs::path> python_folders_in(const fs::path& parent) {
    std::vector<fs::path> folders;
    std::error_code error;
    for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error)) {
        // conda has a link python3.1 to python3.12, which says nothing of the version.
        const std::string name = entry->path().filename().string();
        if (name.starts_with("python3") && name != "python3.1") folders.push_back(entry->path());
    }
    std::ranges::sort(folders, std::greater{}, [](const fs::path& folder) {
        const std::string name = folder.filename().string();
        std::string_view minor = after(name, ".");
        return parse_number<int>(consume_while(minor, is_digit));
    });
    return folders;
}

/// Returns a setting of a virtual environment, or an empty text if `prefix` is none.
std::string venv_setting(const fs::path& prefix, std::string_view name) {
    const std::string text = text_of_small_file(prefix / "pyvenv.cfg");
    for (const std::string_view line : split_lines(text)) {
        if (trim(before(line, "=")) == name) return std::string(trim(after(line, "=")));
    }
    return "";
}

/// Returns the prefix of the Python that a virtual environment was made from.
fs::path base_of_venv(const fs::path& prefix) {
    return fs::path(venv_setting(prefix, "home")).parent_path();
}

/// Returns the Python that pyenv's shims would start for a source.
fs::path pyenv_prefix(const fs::path& root, std::span<const fs::path> project_folders) {
    std::string versions = environment_variable("PYENV_VERSION").value_or("");
    for (const fs::path& folder : project_folders) {
        if (versions.empty()) versions = text_of_small_file(folder / ".python-version");
    }
    if (versions.empty()) versions = text_of_small_file(root / "version");
    return root / "versions" / trim(before(before(versions, "\n"), ":"));
}

/// Returns the installations and environments of Python, with the likeliest for this source first.
std::vector<fs::path> python_prefixes(const fs::path& source) {
    const std::vector<fs::path> system{"/usr/local", "/usr"};
    std::vector<fs::path> prefixes;
    const auto add = [&prefixes](const fs::path& prefix) {
        if (is_folder(prefix) && std::ranges::count(prefixes, prefix) == 0) prefixes.push_back(prefix);
    };
    const auto add_environment = [&add](const fs::path& prefix) {
        if (prefix.empty()) return;
        add(absolute_path(prefix));
        if (venv_setting(prefix, "include-system-site-packages") == "true") add(base_of_venv(prefix));
    };

    add_environment(environment_variable("VIRTUAL_ENV").value_or(""));
    // A project's own environment comes before conda's, since many shells have conda's base active all the time.
    const auto project_folders = project_folders_of(source);
    for (const fs::path& folder : project_folders) {
        for (const char* name : {".venv", "venv", ".pixi/envs/default"}) add_environment(folder / name);
    }
    add_environment(environment_variable("CONDA_PREFIX").value_or(""));
    for (const fs::path& folder : split_search_path(environment_variable("PATH").value_or(""))) {
        if (!is_file(folder / "python3") && !is_file(folder / "python")) continue;
        const fs::path prefix = real_path(folder).parent_path();
        if (std::ranges::count(system, prefix) > 0) continue;
        add_environment(folder.filename() == "shims" ? pyenv_prefix(prefix, project_folders) : prefix);
    }
    add(environment_variable("PYTHONUSERBASE").value_or(home_folder() / ".local"));
    std::ranges::for_each(system, add);
    return prefixes;
}

/// Returns the folder that has Python.h, or an empty path. It prefers `version`, and looks first in `own_prefix`.
/// Failing that, any other Python's headers will do, since they give the same device code.
fs::path find_python_headers(const fs::path& own_prefix, const fs::path& version, std::vector<fs::path> prefixes) {
    prefixes.insert(prefixes.begin(), {own_prefix, base_of_venv(own_prefix)});
    std::erase(prefixes, fs::path());
    for (const fs::path& prefix : prefixes) {
        if (has_python_headers(prefix / "include" / version)) return prefix / "include" / version;
    }
    for (const fs::path& prefix : prefixes) {
        for (const fs::path& folder : python_folders_in(prefix / "include")) {
            if (has_python_headers(folder)) return folder;
        }
    }
    return {};
}

std::optional<InstalledTorch> torch_with_headers(const fs::path& headers) {
    if (!has_torch_headers(headers)) return std::nullopt;
    return InstalledTorch{headers, {headers / "torch/csrc/api/include"}};
}

/// pip keeps all the headers in the package. conda and Debian keep most of them in the prefix's `include`.
std::optional<InstalledTorch> torch_in_packages(const fs::path& packages, const fs::path& prefix) {
    const fs::path in_package = packages / "torch/include";
    if (!is_folder(in_package)) return std::nullopt;
    auto torch = torch_with_headers(in_package);
    if (!torch) torch = torch_with_headers(prefix / "include");
    if (!torch) return std::nullopt;
    if (torch->headers != in_package) torch->other_folders.push_back(in_package);
    if (!is_folder(torch->headers / "pybind11") && is_folder(packages / "pybind11/include"))
        torch->other_folders.push_back(packages / "pybind11/include");
    return torch;
}

/// Looks in a libtorch, a folder of Python packages, or the prefix of a Python.
std::optional<InstalledTorch> find_torch_at(const fs::path& place, const std::vector<fs::path>& prefixes) {
    const auto with_python = [&](InstalledTorch torch, const fs::path& version) {
        torch.python_headers = find_python_headers(place, version, prefixes);
        return torch;
    };
    for (const char* lib : {"lib", "lib64"}) {
        for (const fs::path& python : python_folders_in(place / lib)) {
            for (const char* packages : {"site-packages", "dist-packages"}) {
                if (const auto torch = torch_in_packages(python / packages, place))
                    return with_python(*torch, python.filename());
            }
        }
    }
    auto torch = torch_in_packages(place, place);
    if (!torch) torch = torch_with_headers(place / "include");
    if (!torch) return std::nullopt;
    return with_python(*torch, "python3");
}

}  // namespace

TorchSearch find_torch(const fs::path& source, const fs::path& known_headers) {
    std::vector<fs::path> places;
    if (const auto root = environment_variable("LIBTORCH")) places.push_back(absolute_path(*root));
    // This is CMake's variable, which names ROOT/share/cmake/Torch.
    if (const auto folder = environment_variable("Torch_DIR")) places.push_back(absolute_path(*folder + "/../../.."));
    if (contains(known_headers.native(), "/lib/python")) {
        places.emplace_back(before(known_headers.native(), "/lib/python"));
    } else if (!known_headers.empty()) {
        places.push_back(known_headers.parent_path());
    }
    std::ranges::copy(split_search_path(environment_variable("PYTHONPATH").value_or("")), std::back_inserter(places));
    const auto prefixes = python_prefixes(source);
    places.insert(places.end(), prefixes.begin(), prefixes.end());

    TorchSearch search;
    for (const fs::path& place : places) {
        search.places.push_back(place);
        search.found = find_torch_at(place, prefixes);
        if (search.found) break;
    }
    return search;
}

}  // namespace warpbench
