#pragma once

#include "support/run_command.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <stdexcept>
#include <string>

namespace warpbench::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The value of a result that the test needs. A failure ends the test with the error's message.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// "kind: message", or "no error".
template <class T>
std::string error_of(const Result<T>& result) {
    return result ? "no error" : fmt::format("{}: {}", to_string(result.error().kind), result.error().message);
}

/// For files in /proc, which state no size.
std::string read_stream(const fs::path& path);

/// A path in the checkout.
fs::path source_path(const fs::path& relative);

/// Gives a test empty home, temporary and working folders, shows it the installed toolkits, and hides any real GPU.
class Sandbox : public testing::Test {
protected:
    Sandbox();
    ~Sandbox() override;

    /// Writes a file under the working folder and returns its path.
    fs::path write(const fs::path& relative, std::string_view text) const;
    fs::path write_script(const fs::path& relative, std::string_view body) const;
    /// Copies a file of the checkout into the working folder.
    fs::path copy(const fs::path& from_checkout) const;
    /// Runs git in a folder under the working folder, and returns what it printed.
    std::string git(std::vector<std::string> arguments, const fs::path& folder = "") const;
    /// Makes the folder a repository if it is none, and commits all that is in it.
    void commit(const fs::path& folder = "") const;

    static void set_variable(const char* name, const std::string& value);
    /// Makes the runners started from now on load the stand-in driver.
    void use_fake_gpu() const;
    /// The same, and makes them profile with the stand-in ncu.
    void use_fake_profiler() const;
    /// What the stand-in driver has recorded.
    std::vector<std::string> fake_gpu_log() const;
    /// How many launches it has recorded of kernels with `name` in theirs.
    std::ptrdiff_t fake_gpu_launches(std::string_view name = "") const;
    /// Sends a signal to the runner that last made a context.
    void kill_fake_gpu_runner(int signal = SIGKILL) const;
    void use_real_gpu() const;

    /// The command lines of live processes, other than this one, that were started inside this sandbox.
    std::vector<std::string> processes() const;
    std::map<pid_t, std::string> processes_by_id() const;
    std::vector<fs::path> temporary_files() const { return list_folder(root / "tmp"); }
    /// Polls for up to a minute.
    static bool eventually(const std::function<bool()>& condition);

    const Environment outside = current_environment();
    const fs::path root;
    const fs::path work = root / "work";
};

}  // namespace warpbench::test
