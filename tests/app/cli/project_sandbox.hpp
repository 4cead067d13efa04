#pragma once

#include "app/cli/cli.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace warpbench::test {

/// A sandbox whose working folder is a user's project.
class ProjectSandbox : public CliSandbox<> {
protected:
    using Words = std::vector<std::string>;
    using Statuses = std::map<std::string, std::string>;

    static std::string small_kernel(std::string_view name, std::string_view value = "2") {
        return fmt::format("__global__ void {}(float* v) {{ v[threadIdx.x] *= {}; }}\n", name, value);
    }

    static std::string staging_kernel(std::string_view name, std::string_view floats) {
        return fmt::format(
            "__global__ void {}(float* v) {{\n    __shared__ float tile[{}];\n    tile[threadIdx.x] = v[threadIdx.x];\n"
            "    __syncthreads();\n    v[threadIdx.x] = tile[threadIdx.x ^ 1];\n}}\n",
            name, floats);
    }

    /// Writes build/compile_commands.json with absolute paths, as CMake does. Each entry is a source and its flags.
    void write_database(const std::vector<std::pair<std::string, std::string>>& entries,
                        const fs::path& top = "") const {
        json commands = json::array();
        for (const auto& [source, flags] : entries) {
            const std::string file = work / top / source;
            commands.push_back({{"directory", work / top / "build"},
                                {"file", file},
                                {"command", fmt::format("nvcc -arch=sm_90 {} -c '{}'", flags, file)}});
        }
        write(top / "build/compile_commands.json", commands.dump());
    }

    static Statuses statuses(const json& report) {
        Statuses found;
        for (const json& file : report.at("files")) found[file.at("source")] = file.at("status");
        return found;
    }

    /// "source: name" for each of a report's kernels or failures.
    static Words names_in(const json& kernels) {
        Words names;
        for (const json& kernel : kernels) {
            const std::string name = kernel.at("stable_name");
            names.push_back(fmt::format("{}: {}", kernel.at("source").get<std::string>(), before(name, "(")));
        }
        return names;
    }

    static std::size_t lines_of(const CommandResult& result) { return split_lines(result.output).size(); }
};

}  // namespace warpbench::test
