#include "request/header_part.hpp"

#include "compile/listings.hpp"
#include "names/labels.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// Returns the file of a kernel's first line, or an empty name when the PTX has no lines for it.
std::string file_of_definition(const Function& kernel, const Listing& ptx) {
    const ListingSection* section = ptx.section_of(kernel);
    if (section == nullptr) return {};
    for (const ListingRow& row : section->rows) {
        const Origin& origin = ptx.origins[row.origin];
        if (!origin.empty()) return ptx.files[origin.back().file];
    }
    return {};
}

}  // namespace

Build part_in_headers(Build build, std::span<const fs::path> headers) {
    std::set<fs::path> wanted;
    for (const fs::path& header : headers) wanted.insert(real_path(header));
    const auto is_elsewhere = [&wanted](const std::string& file) {
        return !file.empty() && !wanted.contains(real_path(file));
    };

    std::erase_if(build.templates, [&](const KernelTemplate& each) { return is_elsewhere(each.file); });
    if (!build.ok()) return build;

    std::erase_if(build.diagnostics, [&](const Diagnostic& each) { return is_elsewhere(each.file); });
    const Listing ptx = ptx_listing(build.ptx, build.snapshot);
    std::erase_if(build.kernels, [&](const Function& kernel) { return is_elsewhere(file_of_definition(kernel, ptx)); });
    std::erase_if(build.functions, [&build](const Function& each) {
        return !each.inside.empty() && std::ranges::count(build.kernels, each.inside, &Function::name) == 0;
    });
    label_functions(build.kernels);
    return build;
}

}  // namespace warpbench
