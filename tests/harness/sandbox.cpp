#include "harness/sandbox.hpp"

#include "harness/toolkits.hpp"
#include "support/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace warpbench::test {
namespace {

fs::path make_root() {
    std::string name = "/tmp/warpbench-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error(errno_text());
    return real_path(name);
}

}  // namespace

std::string read_stream(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

fs::path source_path(const fs::path& relative) {
    return SOURCE_FOLDER / relative;
}

Sandbox::Sandbox() : root(make_root()) {
    const fs::path known_toolkits = cache_folder() / "toolkits";
    for (const auto& [variable, folder] : {std::pair{"HOME", "home"},
                                           {"TMPDIR", "tmp"},
                                           {"XDG_CONFIG_HOME", "config"},
                                           {"XDG_DATA_HOME", "data"},
                                           {"XDG_CACHE_HOME", "cache"},
                                           {"XDG_RUNTIME_DIR", "run"}}) {
        must(make_folder(root / folder));
        fs::permissions(root / folder, fs::perms::owner_all);
        set_variable(variable, root / folder);
    }
    must(make_folder(work));
    // Identifying the installed toolkits takes dozens of processes, so a test starts with what is known of them.
    must(make_folder(cache_folder()));
    std::error_code nothing_is_known;
    fs::copy(known_toolkits, cache_folder() / "toolkits", nothing_is_known);
    for (const char* name : {"NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "CONDA_PREFIX", "MAMBA_ROOT_PREFIX"})
        ::unsetenv(name);
    set_variable("WARPBENCH_TOOLKITS", installed_toolkit_folders());
    set_variable("CUDA_VISIBLE_DEVICES", "-1");
    set_variable("WARPBENCH_TEST_SANDBOX", root);
}

Sandbox::~Sandbox() {
    ::clearenv();
    for (const auto& [name, value] : outside) set_variable(name.c_str(), value);
    std::error_code ignored;
    fs::remove_all(root, ignored);
}

fs::path Sandbox::write(const fs::path& relative, std::string_view text) const {
    fs::path path = work / relative;
    must(make_folder(path.parent_path()));
    must(write_file(path, text, Durability::disposable));
    return path;
}

fs::path Sandbox::write_script(const fs::path& relative, std::string_view body) const {
    fs::path path = write(relative, fmt::format("#!/bin/sh\n{}\n", body));
    fs::permissions(path, fs::perms::owner_all);
    return path;
}

fs::path Sandbox::copy(const fs::path& from_checkout) const {
    return write(from_checkout.filename(), must(read_file(source_path(from_checkout))));
}

std::string Sandbox::git(std::vector<std::string> arguments, const fs::path& folder) const {
    arguments.insert(arguments.begin(), {"-c", "user.name=Test", "-c", "user.email=test@example.org", "-c",
                                         "protocol.file.allow=always", "-c", "init.defaultBranch=main"});
    const auto result = must(run_command({find_program("git").value(), std::move(arguments), work / folder}));
    if (!result.ok()) throw std::runtime_error("git " + result.describe());
    return result.output;
}

void Sandbox::commit(const fs::path& folder) const {
    git({"init", "-q"}, folder);
    git({"add", "-A"}, folder);
    git({"commit", "-qm", "Change"}, folder);
}

void Sandbox::set_variable(const char* name, const std::string& value) {
    ::setenv(name, value.c_str(), 1);
}

void Sandbox::use_fake_gpu() const {
    set_variable("LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER);
    set_variable("FAKE_CUDA_LOG", root / "driver.log");
}

void Sandbox::use_fake_profiler() const {
    use_fake_gpu();
    set_variable("WARPBENCH_NCU", source_path("tests/fake_driver/fake_ncu.sh"));
    set_variable("FAKE_NCU_LOG", root / "ncu.log");
}

std::vector<std::string> Sandbox::fake_gpu_log() const {
    const auto text = read_stream(root / "driver.log");
    const auto lines = split_lines(text);
    return {lines.begin(), lines.end()};
}

std::ptrdiff_t Sandbox::fake_gpu_launches(std::string_view name) const {
    return std::ranges::count_if(
        fake_gpu_log(), [name](const std::string& line) { return contains(line, "<<<") && contains(line, name); });
}

void Sandbox::kill_fake_gpu_runner(int signal) const {
    std::optional<int> pid;
    for (const auto& line : fake_gpu_log()) {
        if (line.starts_with("context ")) pid = parse_number<int>(before(after(line, " "), " "));
    }
    ::kill(pid.value(), signal);
}

void Sandbox::use_real_gpu() const {
    ::unsetenv("CUDA_VISIBLE_DEVICES");
    if (const auto chosen = outside.find("CUDA_VISIBLE_DEVICES"); chosen != outside.end())
        set_variable("CUDA_VISIBLE_DEVICES", chosen->second);
}

std::vector<std::string> Sandbox::processes() const {
    std::vector<std::string> commands;
    for (const auto& [pid, command] : processes_by_id()) commands.push_back(command);
    return commands;
}

std::map<pid_t, std::string> Sandbox::processes_by_id() const {
    std::map<pid_t, std::string> found;
    for (const auto& process : list_folder("/proc")) {
        const auto pid = parse_number<int>(process.filename().string());
        if (pid && *pid != ::getpid() &&
            contains(read_stream(process / "environ"), "WARPBENCH_TEST_SANDBOX=" + root.string())) {
            found[*pid] = replace_all(read_stream(process / "cmdline"), std::string_view("\0", 1), " ");
        }
    }
    return found;
}

bool Sandbox::eventually(const std::function<bool()>& condition) {
    for (const auto deadline = Clock::now() + std::chrono::minutes(1); Clock::now() < deadline;) {
        if (condition()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

}  // namespace warpbench::test
