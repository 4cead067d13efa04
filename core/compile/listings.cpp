#include "compile/listings.hpp"

#include "compile/compiled_file.hpp"
#include "compile/parked/parked_tools.hpp"
#include "parse/binary/elf_image.hpp"
#include "parse/binary/line_table.hpp"
#include "parse/listing/ptx_listing.hpp"
#include "parse/listing/sass_listing.hpp"
#include "support/hash.hpp"
#include "support/run_command.hpp"
#include "support/scratch_folder.hpp"
#include "support/turn.hpp"
#include "toolchain/discovery.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// nvdisasm's name for the PTX that a cubin was made from.
constexpr std::string_view embedded_ptx = ".nv_debug_ptx_txt";

void resolve_files(Listing& listing, const Snapshot& snapshot) {
    for (auto& file : listing.files) {
        if (file.starts_with(embedded_ptx)) {
            file = snapshot.path.string();
        } else {
            file = resolve_source_path(file, snapshot).string();
        }
    }
}

/// Gives the listing's headers the paths that the build has for them. The two can differ, because the compiler resolves
/// the symlinks in the source's folder and the build keeps them.
void use_names_of_headers(Listing& listing, const Build& build) {
    for (auto& file : listing.files) {
        if (build.text_of(file) != nullptr) continue;
        const auto is_same_file = [path = fs::path(file)](const fs::path& header) {
            return header.filename() == path.filename() && real_path(header) == real_path(path);
        };
        const auto header = std::ranges::find_if(build.user_headers, is_same_file);
        if (header != build.user_headers.end()) file = header->string();
    }
}

/// Gives each row its own line as its origin. The source is the PTX itself, whatever its .loc directives say.
void point_rows_at_themselves(Listing& listing, const Snapshot& snapshot) {
    listing.files = {snapshot.path.string()};
    listing.origins.resize(1);
    for (auto& section : listing.sections) {
        for (auto& row : section.rows) {
            row.origin = static_cast<std::uint32_t>(listing.origins.size());
            listing.origins.push_back({{0, static_cast<int>(row.address)}});
        }
    }
}

/// `lines_option` is -gi for the lines of CUDA sources, or -gp for those of the PTX.
std::vector<std::string> nvdisasm_arguments(const char* lines_option, Encodings encodings) {
    std::vector<std::string> arguments{"-c", lines_option};
    if (encodings == Encodings::shown) arguments.emplace_back("-hex");
    return arguments;
}

/// Returns nvdisasm's output. It is cached under `identity`, or under the whole cubin if `identity` is empty.
Result<std::string> run_nvdisasm(const Toolkit& toolkit, const std::string& cubin, std::vector<std::string> arguments,
                                 const CompileOptions& options, const std::stop_token& stop,
                                 const std::string& identity = "") {
    if (!toolkit.nvdisasm) return fail(no_disassembler(toolkit));
    const fs::path& nvdisasm = toolkit.nvdisasm->path;
    const auto key = KeyBuilder()
                         .add("format", "disassembly 1")
                         .add("tool", nvdisasm.string())
                         .add("stamp", file_stamp(nvdisasm))
                         .add("options", join(arguments, " "))
                         .add("cubin", identity.empty() ? cubin : identity)
                         .key();
    std::optional<Turn> turn;
    if (options.cache) {
        // The two sides of a comparison are read at once, and they may be two kernels of one cubin.
        turn.emplace(key, stop);
        if (auto cached = options.cache->load(key)) return std::move(*cached);
    }

    WB_TRY(scratch, ScratchFolder::create());
    arguments.push_back(scratch.path() / "build.cubin");
    WB_CHECK(write_file(arguments.back(), cubin, Durability::disposable));
    const Command command{.program = nvdisasm,
                          .arguments = std::move(arguments),
                          .environment = compiler_environment(scratch.path()),
                          .memory_limit = options.limits.memory};
    WB_TRY(result, run_command(command, {.deadline = Clock::now() + options.limits.time, .stop = stop}));
    // Only a compiled file is given an nvdisasm that is older than its code, when there is no other.
    if (!result.ok() && release_numbers(toolkit.nvdisasm->version) < release_numbers(toolkit.version))
        return fail(no_disassembler(toolkit));
    if (!result.ok()) return fail(ErrorKind::tool_failure, "nvdisasm {}", result.describe());
    if (options.cache) options.cache->store(key, result.output);
    return std::move(result.output);
}

/// Returns the value for nvdisasm's -fun, which takes indices into the symbol table in place of names.
Result<std::string> symbol_indices(const std::string& cubin, const std::set<std::string_view>& names) {
    WB_TRY(image, read_elf(cubin));
    std::vector<std::string> indices;
    for (std::size_t i = 0; i < image.symbols.size(); ++i) {
        if (names.contains(image.symbols[i].name)) indices.push_back(std::to_string(i));
    }
    if (indices.empty()) return fail(ErrorKind::tool_failure, "the cubin has no symbol {}", *names.begin());
    return join(indices, ",");
}

/// Returns the names of a build's code sections. A source's build has one module, whose name is empty.
std::map<std::string, std::set<std::string_view>> sections_by_module(const Build& build) {
    std::map<std::string, std::set<std::string_view>> sections;
    for (const auto* functions : {&build.kernels, &build.functions}) {
        for (const Function& function : *functions) {
            if (function.inside.empty()) sections[function.module].insert(function.name);
        }
    }
    return sections;
}

/// Gives the rows of some sections of one cubin their origins in `builder`'s listing.
void take_lines_from(std::string_view cubin, std::span<ListingSection* const> sections, ListingBuilder& builder) {
    const ElfImage image = read_elf(cubin).value_or(ElfImage{});
    const LineTable table(cubin, image, builder);
    std::map<std::string_view, std::size_t> indices;
    for (std::size_t i = 0; i < image.sections.size(); ++i) indices[image.sections[i].name] = i;
    for (ListingSection* section : sections) {
        const auto index = indices.find(".text." + section->name);
        for (ListingRow& row : section->rows) {
            const bool has_code = index != indices.end() && row.kind == ListingRow::Kind::instruction;
            row.origin = has_code ? table.origin_at(index->second, row.address) : 0;
        }
    }
}

/// Returns a disassembly's sections with the lines that the line tables of the build's cubins give.
Listing with_lines_of_cubins(std::vector<ListingSection> sections, const Build& build) {
    ListingBuilder builder(ListingLanguage::sass);
    std::vector<ListingSection*> left;
    left.reserve(sections.size());
    for (ListingSection& section : sections) left.push_back(&section);
    if (!build.modules) {
        take_lines_from(build.cubin, left, builder);
    } else {
        // Modules are disassembled in this order, and several may have a section of one name.
        for (auto [module, names] : sections_by_module(build)) {
            std::vector<ListingSection*> own;
            std::vector<ListingSection*> others;
            for (ListingSection* section : left) {
                const bool is_own = names.erase(section->name) > 0;
                if (is_own) {
                    own.push_back(section);
                } else {
                    others.push_back(section);
                }
            }
            take_lines_from(build.modules->cubins.at(module), own, builder);
            left = std::move(others);
        }
        // The sections that no module claims get no lines.
        take_lines_from("", left, builder);
    }
    builder.listing.sections = std::move(sections);
    return std::move(builder.listing);
}

Result<std::string> disassemble_modules(const Toolkit& toolkit, const Build& build,
                                        const std::vector<std::string>& arguments, const CompileOptions& options,
                                        const std::stop_token& stop) {
    if (!can_be_read_whole(build)) return fail(refusal_to_read_whole(build));
    std::string text;
    for (const auto& [module, names] : sections_by_module(build)) {
        const std::string& cubin = build.modules->cubins.at(module);
        WB_TRY(indices, symbol_indices(cubin, names));
        auto chosen = arguments;
        chosen.insert(chosen.end(), {"-fun", indices});
        WB_TRY(part, run_nvdisasm(toolkit, cubin, std::move(chosen), options, stop));
        text += part;
    }
    return text;
}

/// Returns the cubin that holds a kernel or function, or null when a compiled file has none of that name.
const std::string* cubin_holding(const Build& build, const std::string& name) {
    if (!build.modules) return &build.cubin;
    for (const auto* functions : {&build.kernels, &build.functions}) {
        const auto found = std::ranges::find(*functions, name, &Function::name);
        if (found != functions->end()) return &build.cubin_of(*found);
    }
    return nullptr;
}

}  // namespace

fs::path resolve_source_path(const std::string& file, const Snapshot& snapshot) {
    const fs::path path = absolute_path(snapshot.path.parent_path() / file);
    return real_path(path) == real_path(snapshot.path) ? snapshot.path : path;
}

Listing ptx_listing(std::string_view ptx, const Snapshot& snapshot) {
    Listing listing = parse_ptx_listing(ptx);
    if (snapshot.kind() == InputKind::ptx) {
        point_rows_at_themselves(listing, snapshot);
    } else {
        resolve_files(listing, snapshot);
    }
    return listing;
}

Listing ptx_listing(const Build& build) {
    Listing listing = ptx_listing(build.ptx, build.snapshot);
    use_names_of_headers(listing, build);
    return listing;
}

Listing sass_listing(std::string_view disassembly, const Build& build) {
    Listing listing = parse_sass_listing(disassembly);
    // The lines of a PTX source are in another table, which only nvdisasm reads.
    const bool has_source_lines = !listing.files.empty() && build.snapshot.kind() != InputKind::ptx;
    if (has_source_lines) listing = with_lines_of_cubins(std::move(listing.sections), build);
    resolve_files(listing, build.snapshot);
    use_names_of_headers(listing, build);
    return listing;
}

Result<std::string> disassemble(const Toolkit& toolkit, const Build& build, Encodings encodings,
                                const CompileOptions& options, const std::stop_token& stop) {
    if (toolkit.nvdisasm && build.kernels.empty() && build.functions.empty()) return "";
    switch (build.snapshot.kind()) {
        case InputKind::cuda_source:
            return run_nvdisasm(toolkit, build.cubin, nvdisasm_arguments("-gi", encodings), options, stop);
        case InputKind::ptx:
            return run_nvdisasm(toolkit, build.cubin, nvdisasm_arguments("-gp", encodings), options, stop);
        case InputKind::compiled_file:
            break;
    }
    return disassemble_modules(toolkit, build, nvdisasm_arguments("-gi", encodings), options, stop);
}

Result<Listing> disassembled_listing(const Toolkit& toolkit, const Build& build, const CompileOptions& options,
                                     const std::stop_token& stop) {
    const auto listing_of = [&build](const std::string& text) { return sass_listing(text, build); };
    const bool has_code = !build.kernels.empty() || !build.functions.empty();
    if (!has_code || build.snapshot.kind() != InputKind::cuda_source)
        return disassemble(toolkit, build, Encodings::shown, options, stop).map(listing_of);

    // The listing takes its lines from the cubin's own table. So the cache's key leaves that table out, and an edit
    // that only moves lines needs no run of nvdisasm.
    const auto is_no_line_table = [](std::string_view section) {
        consume(section, ".nv.merc");
        return !is_one_of(section, {".debug_line", ".rel.debug_line", ".rela.debug_line"});
    };
    WB_TRY(image, read_elf(build.cubin));
    return run_nvdisasm(toolkit, build.cubin, nvdisasm_arguments("-gi", Encodings::shown), options, stop,
                        hash_of_sections(image, is_no_line_table))
        .map(listing_of);
}

std::optional<Listing> preview_sass(const Toolkit& toolkit, const Build& build, const CompileOptions& options,
                                    const std::stop_token& stop) {
    if (!options.parked_tools || !build.snapshot.traits().is_cuda || build.is_before_link) return std::nullopt;
    auto listing = options.parked_tools->list(toolkit, build, options.limits, stop);
    if (!listing) return std::nullopt;
    resolve_files(*listing, build.snapshot);
    use_names_of_headers(*listing, build);
    return listing;
}

Result<LiveRegisters> count_live_registers(const Toolkit& toolkit, const Build& build, const std::string& section,
                                           const CompileOptions& options, const std::stop_token& stop) {
    WB_TRY(counted, count_live_registers_of_all(toolkit, build, {&section, 1}, options, stop));
    if (counted.empty()) return fail(ErrorKind::tool_failure, "nvdisasm counted no live registers for this code");
    return std::move(counted.begin()->second);
}

Result<std::map<std::string, LiveRegisters>> count_live_registers_of_all(const Toolkit& toolkit, const Build& build,
                                                                         std::span<const std::string> sections,
                                                                         const CompileOptions& options,
                                                                         const std::stop_token& stop) {
    std::map<const std::string*, std::set<std::string_view>> by_cubin;
    for (const std::string& section : sections) {
        const std::string* cubin = cubin_holding(build, section);
        if (cubin == nullptr) return fail(ErrorKind::tool_failure, "the build has no function {}", section);
        by_cubin[cubin].insert(section);
    }
    std::map<std::string, LiveRegisters> counted;
    for (const auto& [cubin, names] : by_cubin) {
        WB_TRY(indices, symbol_indices(*cubin, names));
        WB_TRY(text, run_nvdisasm(toolkit, *cubin, {"-c", "-plr", "-lrm", "count", "-fun", indices}, options, stop));
        for (const std::string_view name : names) {
            if (stop.stop_requested()) return cancelled();
            if (LiveRegisters live = parse_live_registers(text, name); !live.empty())
                counted.emplace(name, std::move(live));
        }
    }
    return counted;
}

}  // namespace warpbench
