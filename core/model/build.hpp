#pragma once

#include "model/code_options.hpp"
#include "model/config.hpp"
#include "model/diagnostic.hpp"
#include "model/function.hpp"
#include "model/kernel_template.hpp"
#include "model/snapshot.hpp"
#include "model/source_kernel.hpp"
#include "model/tool.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace warpbench {

struct Footprint;

/// A line about a potential loss of performance, which ptxas prints as mere information.
struct PerformanceNotice {
    std::string text;
    std::string function{};  ///< mangled; empty when it names none
};

/// What a compiled file holds for one target.
struct Modules {
    std::map<std::string, std::string> cubins;  ///< by the name that `Function::module` gives
    std::map<std::string, std::string> ptx;     ///< by the same names; a module may have none
    /// The mangled names that have different SASS in different modules.
    std::set<std::string> ambiguous_names;
    /// One sentence for each module that could not be read, with its name and the cause. Its kernels are missing.
    std::vector<std::string> unread;
    /// The modules that have no code for this target, though its GPUs would run their code for another one. The key is
    /// the module's name, and the value is a sentence that tells the user so.
    std::map<std::string, std::string> left_out;
};

/// Builds share the texts of their headers, of which there can be hundreds.
using HeaderTexts = std::map<fs::path, std::shared_ptr<const DecodedText>>;

/// The result of compiling a snapshot with a config. A compile error is a build too, with diagnostics and no cubin.
struct Build {
    Snapshot snapshot;
    Config config;
    CodeOptions options;
    std::string toolkit_version;
    std::vector<Tool> tools;
    std::string nvcc_command;  ///< gives the same machine code when run in a shell on the saved file

    std::vector<Diagnostic> diagnostics;
    std::vector<PerformanceNotice> performance_notices;
    std::string ptx;
    std::string cubin;
    std::shared_ptr<const Modules> modules;  ///< A compiled file has these in place of `cubin`.
    bool is_before_link = false;             ///< it is relocatable, and the link may change its figures
    std::vector<KernelTemplate> templates;   ///< those in the user's files
    SourceKernels source_kernels;
    std::vector<Function> kernels;
    std::vector<Function> functions;  ///< device functions that were not inlined
    Figure constant_data_bytes;       ///< the file's `__constant__` variables, which all its kernels share
    Figure global_data_bytes;         ///< the file's `__device__` variables and string literals
    /// The user's headers that this build read, and those that its files name in branches that were not taken.
    std::vector<fs::path> user_headers;
    HeaderTexts header_texts;  ///< what `user_headers` held
    /// All that the tools found, and did not find, on disk. It is null if that could not be recorded.
    std::shared_ptr<const Footprint> footprint;
    /// The user's files, links and folders in which a change may outdate this build.
    std::vector<fs::path> watched_paths;

    bool from_cache = false;
    std::chrono::milliseconds elapsed{};

    bool ok() const { return !cubin.empty() || modules != nullptr; }
    const std::string& cubin_of(const Function& function) const {
        return modules ? modules->cubins.at(function.module) : cubin;
    }
    bool has_the_code_of(const Build& other) const {
        return this == &other || (cubin == other.cubin && modules == other.modules);
    }
    /// Returns the text of the source or of a user's header, as it was built. Returns null for any other file.
    const std::string* text_of(const fs::path& file) const {
        if (file == snapshot.path) return &snapshot.text;
        const auto header = header_texts.find(file);
        return header == header_texts.end() ? nullptr : &header->second->text;
    }
    /// Returns the first error, with its file's name and line. Call it only on a build that is not `ok`.
    Error first_error() const {
        return as_error(*std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity));
    }
    /// Returns one figure, summed over a function and the copies of its callees that lie in its code.
    std::int64_t with_callees(const Function& function, Figure Resources::* figure) const {
        std::int64_t sum = (function.resources.*figure).value_or(0);
        for (const Function& callee : functions) {
            if (callee.inside == function.name && callee.module == function.module)
                sum += (callee.resources.*figure).value_or(0);
        }
        return sum;
    }
    bool is_kernel(const Function& function) const {
        return std::ranges::count(kernels, function.name, &Function::name) > 0;
    }
};

}  // namespace warpbench
