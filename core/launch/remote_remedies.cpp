#include "launch/remote_remedies.hpp"

#include "parse/binary/glibc_version.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// The glibc of the sysroot that packaging/setup.sh installs.
constexpr GlibcVersion sysroot_glibc{2, 28};

/// Whether `word` is a group of one-letter options that has `letter`, as -it has i.
bool has_short_option(std::string_view word, char letter) {
    return consume(word, "-") && std::ranges::all_of(word, is_letter) && word.find(letter) != std::string_view::npos;
}

bool asks_for_input(std::string_view word) {
    const std::string_view option = before(word, "=");
    if (after(word, "=") == "false") return false;
    return has_short_option(option, 'i') || option == "--interactive" || option == "--stdin";
}

/// `arguments` are the words after the tool's name.
std::optional<std::string> remedy_for_tool(std::string_view tool, std::span<const std::string_view> arguments) {
    constexpr auto container_tools = std::to_array<std::string_view>({"docker", "podman", "nerdctl", "kubectl", "oc"});
    if (std::ranges::count(container_tools, tool) > 0) {
        const auto verb =
            std::ranges::find_if(arguments, [](std::string_view word) { return word == "exec" || word == "run"; });
        // Compose passes standard input on without being asked.
        if (verb == arguments.end() || std::find(arguments.begin(), verb, "compose") != verb) return std::nullopt;
        if (std::any_of(verb, arguments.end(), asks_for_input)) return std::nullopt;
        return fmt::format("`{0} {1}` passes standard input on only with -i: write `{0} {1} -i` in the prefix", tool,
                           *verb);
    }
    if (tool != "ssh") return std::nullopt;
    // ssh's own options are the words up to the host. This stops early at an option's value, and then has no advice.
    for (const std::string_view word : arguments) {
        if (!word.starts_with('-')) break;
        if (word == "-n" || word == "-f")
            return fmt::format("`ssh {0}` does not pass standard input on: take {0} out of the prefix", word);
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> remedy_for_prefix(std::string_view errors) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> remedies{{
        {"Host key verification failed", "Connect once from a terminal, where ssh can ask you about the host's key"},
        {"Permission denied (",
         "Warpbench cannot type a password or a code. Use a key or an agent, or log in from a terminal with ssh's "
         "ControlMaster on"},
        {"not a TTY", "Take the option that asks for a terminal, such as -t, out of the prefix"},
    }};
    for (const auto& [sign, remedy] : remedies) {
        if (contains(errors, sign)) return std::string(remedy);
    }
    return std::nullopt;
}

std::optional<std::string> remedy_for_withheld_input(std::span<const std::string> prefix) {
    // The words are split again, because the command that ssh is given may be one quoted word.
    const std::string text = join(prefix, " ");
    const std::vector<std::string_view> words = split(text, ' ');
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view tool = words[i].substr(words[i].rfind('/') + 1);
        if (auto remedy = remedy_for_tool(tool, std::span(words).subspan(i + 1))) return remedy;
    }
    return std::nullopt;
}

std::optional<std::string> remedy_for_c_library(const Connection& connection, int status, std::string_view errors,
                                                std::string_view libc) {
    constexpr std::string_view build_there = "Build warpbench-runner there, and give its path in the connection";
    const auto has = GlibcVersion::parse(after(libc, "glibc "));
    // The loader names each version that it does not find.
    if (const auto needs = newest_glibc_in(errors)) {
        const std::string cause = fmt::format("That machine's glibc is too old: it has {}, and this runner needs {}",
                                              has ? has->name() : "an earlier one", needs->name());
        if (*needs <= sysroot_glibc || (has && *has < sysroot_glibc)) return fmt::format("{}. {}", cause, build_there);
        return fmt::format(
            "{}. The runner of Warpbench's packages, and the one that packaging/run.sh builds, need only {}", cause,
            sysroot_glibc.name());
    }
    // A shell says that a program is not found when its loader is missing. Our own copy is known to be there.
    constexpr int not_found = 127;
    if (status == not_found && !has && connection.runner.empty())
        return "That machine seems to have no glibc, which the runner and NVIDIA's driver need. In a container, use an "
               "image with glibc (Alpine has none)";
    return std::nullopt;
}

}  // namespace warpbench
