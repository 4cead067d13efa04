#include "revision/git.hpp"

#include "support/environment.hpp"
#include "support/run_command.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

Environment environment_for_git() {
    Environment environment = current_environment();
    // Git sets these for its hooks, where they would lead every command to that repository, even one for a submodule.
    for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}) environment.erase(name);
    environment["GIT_OPTIONAL_LOCKS"] = std::string("0");
    // A partial clone would fetch a missing object, through a program that its configuration names.
    environment["GIT_NO_LAZY_FETCH"] = std::string("1");
    environment["GIT_ALLOW_PROTOCOL"] = std::string("none");
    return environment;
}

Git::Entry::Kind kind_of_mode(std::string_view mode) {
    if (mode == "120000") return Git::Entry::Kind::symlink;
    return mode == "160000" ? Git::Entry::Kind::submodule : Git::Entry::Kind::file;
}

std::string first_line_of(const std::string& output) {
    return std::string(before(output, "\n"));
}

}  // namespace

Result<Git> Git::open(const fs::path& folder, const std::stop_token& stop) {
    const auto program = find_program("git");
    if (!program) return fail(ErrorKind::bad_input, "reading a revision needs git, which is not on PATH");
    Git git;
    git.program_ = *program;
    git.location_ = {"-C", folder.string()};
    WB_TRY(top,
           about("cannot read a repository at " + folder.string(), git.run({"rev-parse", "--show-toplevel"}, stop)));
    git.top_ = real_path(first_line_of(top));
    git.location_ = {"-C", git.top_.string()};
    return git;
}

Result<Git> Git::open_removed_submodule(const std::string& path, const std::stop_token& stop) const {
    WB_TRY(folder, run({"rev-parse", "--git-path", "modules/" + path}, stop));
    Git submodule = *this;
    submodule.top_ = top_ / path;
    // Its own working tree is gone, and git refuses to start without one.
    submodule.location_ = {"--git-dir", (top_ / first_line_of(folder)).string(), "--work-tree", top_.string()};
    return submodule;
}

Result<std::string> Git::run(std::vector<std::string> arguments, const std::stop_token& stop,
                             const fs::path& input_file) const {
    arguments.insert(arguments.begin(), {"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"});
    arguments.insert(arguments.begin(), location_.begin(), location_.end());
    const Command command{.program = program_,
                          .arguments = std::move(arguments),
                          .environment = environment_for_git(),
                          .input_file = input_file};
    WB_TRY(result, run_command(command, {.deadline = Clock::now() + std::chrono::minutes(5), .stop = stop}));
    if (!result.ok()) return fail(ErrorKind::bad_input, "git {}", result.describe());
    return std::move(result.output);
}

Result<std::vector<std::string>> Git::run_for_list(std::vector<std::string> arguments,
                                                   const std::stop_token& stop) const {
    arguments.insert(arguments.begin() + 1, "-z");
    WB_TRY(output, run(std::move(arguments), stop));
    std::vector<std::string> items;
    for (const auto item : split(output, '\0')) {
        if (!item.empty()) items.emplace_back(item);
    }
    return items;
}

Result<std::string> Git::commit_named(const std::string& name, const std::stop_token& stop) const {
    if (contains(name, "...")) {
        const auto or_head = [](std::string_view part) { return part.empty() ? "HEAD" : std::string(part); };
        WB_TRY(one, commit_named(or_head(before(name, "...")), stop));
        WB_TRY(other, commit_named(or_head(after(name, "...")), stop));
        const auto base = run({"merge-base", one, other}, stop);
        if (stop.stop_requested()) return cancelled();
        if (base) return first_line_of(*base);
        return fail(ErrorKind::bad_input,
                    "the two sides of {} have no commit in common here. A shallow clone needs `git fetch --unshallow`",
                    name);
    }
    const auto id = run({"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"}, stop);
    if (stop.stop_requested()) return cancelled();
    // rev-parse also accepts ^NAME, which excludes a commit and does not name one.
    if (id && !id->starts_with('^')) return first_line_of(*id);
    const bool is_remote = run({"rev-parse", "--verify", "--quiet", "refs/remotes/origin/" + name}, stop).has_value();
    return fail(ErrorKind::bad_input, "the repository {} has no commit '{}'{}", top_.string(), printable(name),
                is_remote ? fmt::format("; it has origin/{}", name) : "");
}

Result<std::size_t> Git::commits_only_in(const std::string& commit, const std::string& other,
                                         const std::stop_token& stop) const {
    WB_TRY(count, run({"rev-list", "--count", commit, "^" + other, "--"}, stop));
    return parse_number<std::size_t>(trim(count)).value_or(0);
}

Result<std::vector<Git::Entry>> Git::entries_of(const std::string& commit, const std::stop_token& stop) const {
    WB_TRY(lines, run_for_list({"ls-tree", "-r", "--full-tree", commit}, stop));
    std::vector<Entry> entries;
    entries.reserve(lines.size());
    for (const std::string& line : lines) {
        const auto fields = split(before(line, "\t"), ' ');
        entries.push_back({kind_of_mode(fields.front()), std::string(fields.back()), std::string(after(line, "\t"))});
    }
    return entries;
}

Result<std::vector<std::string>> Git::blobs(std::span<const std::string> ids, const std::stop_token& stop) const {
    WB_TRY(scratch, ScratchFolder::create());
    WB_CHECK(write_file(scratch.path() / "ids", join(ids, "\n") + '\n', Durability::disposable));
    WB_TRY(output, run({"cat-file", "--batch"}, stop, scratch.path() / "ids"));

    std::vector<std::string> contents;
    std::string_view rest = output;
    for (const std::string& id : ids) {
        const auto size = parse_number<std::size_t>(after(before(rest, "\n"), " blob "));
        rest = after(rest, "\n");
        if (!size || *size >= rest.size())
            return fail(ErrorKind::bad_input, "{} lacks the object {}, and Warpbench does not fetch it for you",
                        top_.string(), id);
        contents.emplace_back(rest.substr(0, *size));
        rest.remove_prefix(*size + 1);
    }
    return contents;
}

Result<std::vector<std::string>> Git::tracked_files(const std::stop_token& stop) const {
    return run_for_list({"ls-files", "--cached"}, stop);
}

Result<std::vector<std::string>> Git::untracked_files(const std::stop_token& stop) const {
    return run_for_list({"ls-files", "--others", "--exclude-standard"}, stop);
}

Result<std::string> Git::path_before_rename(const std::string& path, const std::string& commit,
                                            const std::stop_token& stop) const {
    WB_TRY(words, run_for_list({"diff-index", "--cached", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "-M",
                                "--name-status", "--diff-filter=R", commit, "--"},
                               stop));
    // Each rename is three words: its status, the old path and the new one.
    for (std::size_t i = 2; i < words.size(); i += 3) {
        if (words[i] == path) return words[i - 1];
    }
    return path;
}

}  // namespace warpbench
