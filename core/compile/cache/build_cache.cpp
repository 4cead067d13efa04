#include "compile/cache/build_cache.hpp"

#include "support/hash.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <mutex>
#include <set>
#include <unordered_map>

namespace warpbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelTemplate, name, parameters, file, line)

namespace {

constexpr std::string_view entry_format = "build 3";

bool affects_the_compiler(std::string_view variable) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "SOURCE_DATE_EPOCH",
         "INCLUDES", "SYSTEM_INCLUDES", "CUDAFE_FLAGS", "PTXAS_FLAGS", "NVVM_FLAGS", "OCG_FLAGS"});
    return variable.starts_with("NVCC_") || std::ranges::find(names, variable) != names.end();
}

std::string key_for(const BuildInputs& inputs) {
    KeyBuilder key;
    key.add("format", entry_format);
    key.add("path", inputs.snapshot.path.string()).add("real path", real_path(inputs.snapshot.path).string());
    key.add("text", inputs.snapshot.text).add("encoding", to_string(inputs.snapshot.encoding));
    for (const auto& [path, content] : inputs.snapshot.headers)
        key.add("header", path.string()).add("text", content.text).add("encoding", to_string(content.encoding));
    for (const auto& instance : inputs.snapshot.instances) key.add("instance", instance);
    for (const auto& word : to_words(inputs.flags)) key.add("flag", word);
    return key.add("tools", tools_key(inputs)).key();
}

struct StampedHash {
    std::string stamp;
    std::string hash;
};

/// Every build reads the same hundreds of headers, so their hashes are kept while the files are untouched.
std::string content_hash(const fs::path& file) {
    // A file that was written within a tick of the file system's clock could be written again with the same times.
    constexpr std::chrono::seconds tick{2};
    static std::mutex mutex;
    static std::unordered_map<std::string, StampedHash> known;
    const auto state = file_state(file);
    if (!state) return "absent";
    const std::string& stamp = state->stamp;
    const bool is_settled = state->changed + tick < file_time_now();
    {
        const std::scoped_lock lock(mutex);
        const auto found = known.find(file.native());
        if (found != known.end() && found->second.stamp == stamp) return found->second.hash;
    }
    const auto bytes = read_file(file);
    std::string hash = bytes ? hash_of(*bytes) : "absent";
    const std::scoped_lock lock(mutex);
    if (bytes && is_settled) known[file.native()] = {stamp, hash};
    return hash;
}

}  // namespace

std::string tools_key(const BuildInputs& inputs) {
    KeyBuilder key;
    const Toolkit& toolkit = inputs.toolkit;
    std::vector<fs::path> programs{
        toolkit.nvcc.path,          toolkit.cicc.path,
        toolkit.ptxas.path,         toolkit.root / "bin/nvcc.profile",
        toolkit.root / "bin/ptxas", toolkit.cicc.path.parent_path() / "../libdevice/libdevice.10.bc"};
    programs.push_back(find_program(environment_variable("NVCC_CCBIN").value_or("gcc")).value_or(""));
    for (const auto& flag : inputs.flags) {
        if (flag.role == FlagRole::host_compiler) programs.push_back(find_program(*flag.value).value_or(""));
    }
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
        // CBOR, unlike JSON text, takes strings that are not UTF-8, such as a cubin.
        const json entry = json::from_cbor(*bytes);
        for (const auto& [path, hash] : entry.at("files").items()) {
            if (content_hash(path) != hash.get<std::string>()) return std::nullopt;
        }
        const Tool host{"host_compiler", entry.at("host_path").get<std::string>(), entry.at("host_version")};
        if (file_stamp(host.path) != entry.at("host_stamp").get<std::string>()) return std::nullopt;
        return CompilerOutput{entry.at("log"),     entry.at("ptx"),      entry.at("cubin"), entry.at("ptx_file"), host,
                              entry.at("headers"), entry.at("templates")};
    } catch (const json::exception&) {
        return std::nullopt;
    }
}

void CachedBuild::store(const CompilerOutput& output, const UserFiles& files, FileTime compile_start) const {
    using nlohmann::json;
    if (output.cubin.empty() || files.uses_clock) return;
    std::set<fs::path> paths(output.headers.begin(), output.headers.end());
    for (const auto& [path, content] : files.read) paths.insert(path);
    json hashes = json::object();
    for (const auto& path : paths) {
        // The hash is taken first. If the file is still old after that, the hash is of what the compiler read.
        hashes[path.string()] = content_hash(path);
        const auto changed = last_change(path);
        if (!changed) return;
        // A time well in the future comes from a wrong clock, and not from an edit during the compile.
        if (*changed >= compile_start && *changed <= file_time_now() + std::chrono::seconds(2)) return;
    }
    for (const auto& path : files.absent) hashes[path.string()] = "absent";

    const json entry{{"files", hashes},
                     {"log", output.log},
                     {"ptx", output.ptx},
                     {"cubin", output.cubin},
                     {"ptx_file", output.ptx_file},
                     {"headers", output.headers},
                     {"templates", output.templates},
                     {"host_path", output.host_compiler.path.string()},
                     {"host_version", output.host_compiler.version},
                     {"host_stamp", file_stamp(output.host_compiler.path)}};
    std::string bytes;
    json::to_cbor(entry, bytes);
    cache_.store(key_, bytes);
}

}  // namespace warpbench
