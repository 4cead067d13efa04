#include "parse/binary/compiled_parts.hpp"

#include "parse/binary/cubin.hpp"
#include "parse/binary/host_object.hpp"
#include "parse/binary/module_names.hpp"
#include "support/text.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace warpbench {
namespace {

Result<std::vector<CompiledModule>> modules_of_cubin(const ByteRange& file, std::string_view file_name) {
    CompiledPart part{.target = {}, .packed = file, .unpacked_bytes = file.size()};
    WB_TRY(cubin, unpack(part));
    WB_TRY(origin, read_cubin_origin(cubin));
    // A cubin on its own has no fatbin to name its target, so its header must name one that can exist.
    if (!Target::parse(origin.target.name())) return fail(cut_short_or_damaged());
    part.target = origin.target;
    return std::vector<CompiledModule>{{.member = std::string(file_name), .parts = {part}}};
}

Result<std::vector<CompiledModule>> modules_of_fatbin(const ByteRange& file) {
    WB_TRY(placed, read_fatbins(file));
    std::vector<CompiledModule> modules;
    modules.reserve(placed.size());
    for (PlacedModule& each : placed) modules.push_back(std::move(each.module));
    return modules;
}

/// Reads any compiled file but an archive.
Result<std::vector<CompiledModule>> modules_of_file(const ByteRange& file, std::string_view file_name) {
    if (file.starts_with(fatbin_magic)) return modules_of_fatbin(file);
    if (!file.starts_with(ELFMAG))
        return fail(ErrorKind::bad_input, "it is not an object file, fatbin or cubin, or it is damaged");
    WB_TRY(header, file.load<Elf64_Ehdr>(0));
    return header.e_machine == EM_CUDA ? modules_of_cubin(file, file_name) : read_host_object(file);
}

/// Whether a member is plain text, such as a licence. A member with the extension of code never counts as text, because
/// it may be damaged code, which must be reported.
bool is_text_without_code(const ArchiveMember& member) {
    constexpr auto code_extensions = std::to_array<std::string_view>({".o", ".obj", ".cubin", ".fatbin", ".ptx"});
    if (!member.bytes || std::ranges::count(code_extensions, fs::path(member.path).extension().string()) > 0)
        return false;
    constexpr std::uint64_t sample_bytes = 8192;
    const auto start = member.bytes->read(0, std::min(sample_bytes, member.bytes->size()));
    if (!start || is_compiled_code(*start)) return false;
    const bool is_ptx = contains(*start, ".version") && contains(*start, ".target");
    return !is_ptx && start->find('\0') == std::string::npos;
}

Result<std::vector<CompiledModule>> modules_of_archive(const ByteRange& archive, const OpenMember& open_member) {
    std::vector<CompiledModule> modules;
    for (const ArchiveMember& member : read_archive(archive, open_member)) {
        if (is_text_without_code(member)) continue;
        auto held = member.bytes.and_then([&](const ByteRange& bytes) { return modules_of_file(bytes, member.path); });
        if (!held) held = std::vector<CompiledModule>{{.problem = held.error().message}};
        for (CompiledModule& module : *held) {
            module.member = member.path;
            modules.push_back(std::move(module));
        }
        if (modules.size() > max_compiled_modules) return fail(too_many_modules());
    }
    return modules;
}

/// A link leaves out the same kernels for every target, so one cubin is enough to read.
std::set<std::string> kernels_of_first_cubin(const CompiledModule& module) {
    const auto part = std::ranges::find(module.parts, CompiledPart::Kind::cubin, &CompiledPart::kind);
    if (part == module.parts.end()) return {};
    const auto cubin = unpack(*part);
    if (!cubin) return {};
    const auto facts = read_cubin(*cubin, part->target);
    if (!facts) return {};
    std::set<std::string> kernels;
    for (const auto& [name, function] : facts->functions) {
        if (function.is_kernel) kernels.insert(name);
    }
    return kernels;
}

/// Drops the relocatable modules that a device link in the same file took in. A link leaves out the kernels that no
/// host code refers to. So a module in another member of an archive stays if it has such a kernel, because that member
/// can be linked again.
void drop_linked_inputs(std::vector<CompiledModule>& modules) {
    std::map<std::string, std::string> member_of_link;
    std::set<std::string> linked_kernels;
    for (const CompiledModule& module : modules) {
        for (const std::string& input : module.linked_identifiers) member_of_link[input] = module.member;
        if (!module.linked_identifiers.empty() && !module.member.empty())
            linked_kernels.merge(kernels_of_first_cubin(module));
    }
    std::erase_if(modules, [&](const CompiledModule& module) {
        const auto link = member_of_link.find(module.identifier);
        if (module.identifier.empty() || link == member_of_link.end()) return false;
        return link->second == module.member || std::ranges::includes(linked_kernels, kernels_of_first_cubin(module));
    });
}

bool is_archive(std::string_view start) {
    return start.starts_with(archive_magic) || start.starts_with(thin_archive_magic);
}

}  // namespace

bool is_compiled_code(std::string_view start) {
    return start.starts_with(ELFMAG) || start.starts_with(fatbin_magic) || is_archive(start);
}

Result<std::vector<CompiledModule>> list_modules(const ByteRange& file, std::string_view file_name,
                                                 const OpenMember& open_member) {
    WB_TRY(start, file.read(0, archive_magic.size()));
    WB_TRY(modules, is_archive(start) ? modules_of_archive(file, open_member) : modules_of_file(file, file_name));
    drop_linked_inputs(modules);
    name_modules(modules);
    return std::move(modules);
}

}  // namespace warpbench
