#include "compile/cache/build_cache.hpp"

#include "support/hash.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace warpbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelTemplate, name, parameters, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration, name, spelling, kind, scalar, count, bytes, offset, points_to_const,
                                   members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchSite, file, line, template_arguments, grid, block, dynamic_shared, arguments,
                                   lists_arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceKernel, definitions, sites)

namespace {

constexpr std::string_view entry_format = "build 6";

/// Whether a variable belongs in the cache's key. The footprint is not enough, because nvcc reads some of these and its
/// lookups are not logged. Being in the key also lets the cache keep a build for each value.
bool affects_the_compiler(std::string_view variable) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "SOURCE_DATE_EPOCH",
         "INCLUDES", "SYSTEM_INCLUDES", "CUDAFE_FLAGS", "PTXAS_FLAGS", "NVVM_FLAGS", "OCG_FLAGS"});
    return variable.starts_with("NVCC_") || std::ranges::find(names, variable) != names.end();
}

/// Writes a footprint's places or folders as one text. There can be thousands, and an object for each would take longer
/// to read than all the rest of a hit.
template <class Item>
std::string packed_items(const std::vector<Item>& items) {
    std::string bytes;
    for (const auto& [path, stamp, detail] : items) {
        bytes.append(reinterpret_cast<const char*>(&stamp), sizeof stamp);
        bytes.append(path).append(1, '\0').append(detail).append(1, '\0');
    }
    return bytes;
}

/// Reads what `packed_items` wrote. The disk cache has checked that it is whole.
template <class Item>
std::vector<Item> unpacked_items(const nlohmann::json& packed) {
    constexpr std::string_view end{"\0", 1};
    std::vector<Item> items;
    for (std::string_view rest = packed.get_ref<const std::string&>(); rest.size() > sizeof(lookup_log::Stamp);) {
        auto& [path, stamp, detail] = items.emplace_back();
        rest.copy(reinterpret_cast<char*>(&stamp), sizeof stamp);
        rest.remove_prefix(sizeof stamp);
        path = before(rest, end);
        rest = after(rest, end);
        detail = before(rest, end);
        rest = after(rest, end);
    }
    return items;
}

nlohmann::json entry_with(const Footprint& footprint) {
    return {{"places", packed_items(footprint.places)},
            {"folders", packed_items(footprint.folders)},
            {"variables", footprint.variables},
            {"uses_all_variables", footprint.uses_all_variables},
            {"variables_hash", footprint.variables_hash}};
}

Footprint footprint_in(const nlohmann::json& entry) {
    return {unpacked_items<Footprint::Place>(entry.at("places")),
            unpacked_items<Footprint::Folder>(entry.at("folders")), entry.at("variables"),
            entry.at("uses_all_variables"), entry.at("variables_hash")};
}

/// CBOR, unlike JSON text, takes strings that are not UTF-8, such as a cubin.
std::string entry_bytes(const nlohmann::json& entry) {
    std::string bytes;
    nlohmann::json::to_cbor(entry, bytes);
    return bytes;
}

std::string key_of_preprocessing(const std::string& key_of_build) {
    return KeyBuilder().add("preprocessed", key_of_build).key();
}

std::string key_for(const BuildInputs& inputs) {
    KeyBuilder key;
    key.add("format", entry_format);
    key.add("path", inputs.snapshot.path.string()).add("real path", real_path(inputs.snapshot.path).string());
    // The steps run in this folder if it exists, and the footprint starts relative paths at its real path.
    const fs::path folder = inputs.snapshot.path.parent_path();
    key.add("folder", is_folder(folder) ? real_path(folder).string() : "");
    key.add("text", inputs.snapshot.text).add("encoding", to_string(inputs.snapshot.encoding));
    for (const auto& [path, content] : inputs.snapshot.headers)
        key.add("header", path.string()).add("text", content.text).add("encoding", to_string(content.encoding));
    for (const fs::path& file : inputs.snapshot.hidden_files) key.add("hidden", file.string());
    for (const auto& instance : inputs.snapshot.instances) key.add("instance", instance);
    for (const auto& word : to_words(inputs.flags)) key.add("flag", word);
    return key.add("tools", tools_key(inputs)).key();
}

/// Returns the programs that nvcc could take for its host compiler, given a name, a path or a folder.
std::vector<fs::path> host_compiler_candidates(const std::string& given, const Toolkit& toolkit) {
    if (is_folder(given)) return {fs::path(given) / "gcc", fs::path(given) / "g++", fs::path(given) / "clang"};
    if (contains(given, "/")) return {given};
    // nvcc puts its own folders in front of PATH.
    return {toolkit.cicc.path.parent_path() / given, toolkit.root / "bin" / given, find_program(given).value_or("")};
}

}  // namespace

std::string tools_key(const BuildInputs& inputs) {
    KeyBuilder key;
    const Toolkit& toolkit = inputs.toolkit;
    std::vector<fs::path> programs{
        toolkit.nvcc.path,          toolkit.cicc.path,
        toolkit.ptxas.path,         toolkit.root / "bin/nvcc.profile",
        toolkit.root / "bin/ptxas", toolkit.cicc.path.parent_path() / "../libdevice/libdevice.10.bc"};
    std::vector<std::string> hosts{environment_variable("NVCC_CCBIN").value_or("gcc")};
    for (const auto& flag : inputs.flags) {
        if (flag.role == FlagRole::host_compiler) hosts.push_back(*flag.value);
    }
    for (const std::string& host : hosts)
        std::ranges::copy(host_compiler_candidates(host, toolkit), std::back_inserter(programs));
    for (const auto& program : programs) key.add("tool", program.string()).add("stamp", file_stamp(program));
    for (const auto& [name, value] : compiler_environment({})) {
        if (affects_the_compiler(name)) key.add("variable", name).add("value", value);
    }
    return key.key();
}

CachedBuild::CachedBuild(const DiskCache& cache, const BuildInputs& inputs) : cache_(cache), key_(key_for(inputs)) {}

std::optional<CompilerOutput> CachedBuild::load() const {
    using nlohmann::json;
    const auto bytes = cache_.load(key_);
    if (!bytes) return std::nullopt;
    try {
        const json entry = json::from_cbor(*bytes);
        Footprint footprint = footprint_in(entry);
        if (!footprint.is_current()) return std::nullopt;
        const Tool host{"host_compiler", entry.at("host_path").get<std::string>(), entry.at("host_version")};
        return CompilerOutput{
            entry.at("log"),     entry.at("ptx"),       entry.at("cubin"),          entry.at("ptx_file"), host,
            entry.at("headers"), entry.at("templates"), entry.at("source_kernels"), std::move(footprint)};
    } catch (const json::exception&) {
        return std::nullopt;
    }
}

void CachedBuild::store(const CompilerOutput& output) const {
    using nlohmann::json;
    if (output.cubin.empty() || !output.footprint || output.footprint->uses_clock) return;
    json entry = entry_with(*output.footprint);
    entry.update(json{{"log", output.log},
                      {"ptx", output.ptx},
                      {"cubin", output.cubin},
                      {"ptx_file", output.ptx_file},
                      {"headers", output.headers},
                      {"templates", output.templates},
                      {"source_kernels", output.source_kernels},
                      {"host_path", output.host_compiler.path.string()},
                      {"host_version", output.host_compiler.version}});
    cache_.store(key_, entry_bytes(entry));
}

std::optional<Footprint> CachedBuild::load_footprint() const {
    if (auto output = load()) return std::move(output->footprint);
    const auto bytes = cache_.load(key_of_preprocessing(key_));
    if (!bytes) return std::nullopt;
    try {
        Footprint footprint = footprint_in(nlohmann::json::from_cbor(*bytes));
        if (!footprint.is_current()) return std::nullopt;
        return footprint;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

void CachedBuild::store_footprint(const Footprint& of_preprocessor) const {
    cache_.store(key_of_preprocessing(key_), entry_bytes(entry_with(of_preprocessor)));
}

}  // namespace warpbench
