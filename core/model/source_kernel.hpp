#pragma once

#include "model/signature.hpp"

#include <map>
#include <string>
#include <vector>

namespace warpbench {

/// One place where the host code launches a kernel, or may do so.
///
/// Each value is a formula in the language of a launch's expressions, and is empty where the source does not settle it.
/// A formula may hold placeholders: `$a2` is the kernel's argument with index 2, `$t7` is a value parameter of a host
/// template, and `$s7` is the size of one of its type parameters.
struct LaunchSite {
    std::string file{};
    int line = 0;
    /// The template arguments that the site writes out. A type is given by its name, or by a `$s` placeholder if it is
    /// a parameter of a host template.
    std::vector<std::string> template_arguments{};
    std::array<std::string, 3> grid{};
    std::array<std::string, 3> block{};
    std::string dynamic_shared{};
    std::vector<std::string> arguments{};
    /// This is false if the site expands a parameter pack, or only names the kernel and does not call it.
    bool lists_arguments = false;

    bool operator==(const LaunchSite&) const = default;
};

/// What the user's files say of the kernels that have one name: its overloads, or the instances of its template.
struct SourceKernel {
    /// The parameters of each definition. One whose type is not plain has only its name, and 0 bytes.
    std::vector<std::vector<Declaration>> definitions{};
    std::vector<LaunchSite> sites{};
};

/// The key is the name with its namespaces, and without template arguments.
using SourceKernels = std::map<std::string, SourceKernel, std::less<>>;

}  // namespace warpbench
