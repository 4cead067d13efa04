#pragma once

#include "model/build.hpp"

namespace warpbench {

/// Whether a kernel's name has the form of a template's instance, such as tile<float, 8>.
bool is_instance_name(std::string_view name);
/// Fails unless `name` is an instance's name and nothing more, since it is added to the source as it is written.
Result<> check_instance(std::string_view name);
/// Returns the instance's name with the namespaces of its template, where they were left out.
std::string qualified_instance(std::string_view name, std::span<const KernelTemplate> templates);
/// Proposes an instance to compare with `kernel`, which is from another file. `templates` must not be empty. The
/// instance has the kernel's template arguments, or else the template's own parameters for the user to replace.
std::string instance_like(const Function& kernel, std::span<const KernelTemplate> templates);

/// The lines that make a source compile its snapshot's instances. Messages place each in the file <instanceN>.
std::string instance_lines(const Snapshot& snapshot);
/// Returns the instance that a file named <instanceN> stands for, or null for any other file.
const std::string* instance_in(std::string_view file, const Snapshot& snapshot);
/// The last line of the details of a message that the compiler traces to an instance.
std::string instance_remark(std::string_view instance);
/// Returns the first error that the compiler traces to one of the build's instances, or null if there is none.
const Diagnostic* error_of_instance(const Build& build, std::string_view instance);
/// Returns the bytes that the compiler reads: the snapshot's text, and then its `instance_lines`.
std::string compiled_text(const Snapshot& snapshot);

/// The file's name as a `#line` directive takes it.
std::string name_literal(const Snapshot& snapshot);

}  // namespace warpbench
