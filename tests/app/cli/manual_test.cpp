#include "app/cli/cli.hpp"
#include "project/shared_settings.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

struct Block {
    std::string language;
    std::vector<std::string> lines{};
};

std::vector<Block> blocks_of(const fs::path& page) {
    std::vector<Block> blocks;
    const std::string text = must(read_file(page));
    for (bool is_inside = false; auto line : split_lines(text)) {
        if (consume(line, "```")) {
            is_inside = !is_inside;
            if (is_inside) blocks.push_back({std::string(line)});
        } else if (is_inside) {
            blocks.back().lines.emplace_back(line);
        }
    }
    return blocks;
}

std::vector<fs::path> pages() {
    std::vector<fs::path> found{source_path("README.md")};
    std::ranges::copy_if(list_folder(source_path("docs")), std::back_inserter(found),
                         [](const fs::path& path) { return path.extension() == ".md"; });
    return found;
}

/// A `console` block is run whole, and must print what it shows, where a line of "..." stands for any lines. Of an `sh`
/// block, the lines that call warpbench-cli must succeed.
struct Example {
    std::string command;
    std::optional<std::vector<std::string>> output{};
};

std::vector<Example> examples_in(const fs::path& page) {
    std::vector<Example> examples;
    for (const Block& block : blocks_of(page)) {
        for (const std::string& line : block.lines) {
            if (block.language == "sh" && line.starts_with("warpbench-cli ")) examples.push_back({line});
            if (block.language != "console") continue;
            if (line.starts_with("$ ")) {
                examples.push_back({line.substr(2), std::vector<std::string>{}});
            } else {
                examples.back().output->push_back(line);
            }
        }
    }
    return examples;
}

bool shows(std::span<const std::string> shown, std::span<const std::string_view> printed) {
    if (shown.empty()) return printed.empty();
    if (shown.front() == "...")
        return shows(shown.subspan(1), printed) || (!printed.empty() && shows(shown, printed.subspan(1)));
    return !printed.empty() && shown.front() == printed.front() && shows(shown.subspan(1), printed.subspan(1));
}

std::vector<fs::path> pages_with_examples() {
    auto found = pages();
    std::erase_if(found, [](const fs::path& page) { return examples_in(page).empty(); });
    return found;
}

class ManualPage : public CliSandbox<>, public testing::WithParamInterface<fs::path> {};

TEST_P(ManualPage, ItsExamplesRun) {
    fs::copy(source_path("kernels"), work / "kernels");
    must(make_folder(work / "build"));
    fs::create_symlink(program_folder(), work / "build/bin");
    // "Another machine" is this one, with two stand-in GPUs.
    const fs::path ssh = write_script("stand-ins/ssh", "shift\nexec \"$@\"");
    use_fake_profiler();
    set_variable("FAKE_CUDA_GPUS", "2");
    set_variable("PATH", join(std::vector<std::string>{ssh.parent_path(), program_folder(), outside.at("PATH")}, ":"));
    for (const auto& [command, output] : examples_in(GetParam())) {
        const auto result = must(run_command({"/bin/bash", {"-c", "exec 2>&1\n" + command}, work},
                                             {.deadline = Clock::now() + std::chrono::minutes(5)}));
        const std::string printed = replace_all(result.output, work.string() + '/', "");
        // The exit status of one that shows an error is 1.
        const bool shows_error = output && !output->empty() && output->back().starts_with("warpbench-cli: ");
        EXPECT_EQ(result.status.code, shows_error ? 1 : 0) << command << '\n' << printed;
        EXPECT_TRUE(!output || shows(*output, split_lines(printed))) << command << '\n' << printed;
    }
}

INSTANTIATE_TEST_SUITE_P(Manual, ManualPage, testing::ValuesIn(pages_with_examples()),
                         [](const auto& page) { return replace_all(page.param.stem().string(), "-", "_"); });

TEST(Manual, EveryProjectFileInItIsValid) {
    int files = 0;
    for (const fs::path& page : pages()) {
        for (const Block& block : blocks_of(page)) {
            if (block.language != "toml") continue;
            ++files;
            const std::string text = join(block.lines, "\n");
            const bool is_shared = page.filename() == "whole-projects.md";
            EXPECT_EQ(is_shared ? error_of(parse_shared_settings(text, page)) : error_of(parse_project(text, page)),
                      "no error");
        }
    }
    EXPECT_GE(files, 4);
}

/// As GitHub makes them.
std::vector<std::string> anchors_of(const fs::path& page) {
    std::vector<std::string> anchors;
    const std::string text = must(read_file(page));
    for (const auto line : split_lines(text)) {
        if (!line.starts_with('#')) continue;
        std::string& anchor = anchors.emplace_back(replace_all(to_lower(after(line, "# ")), " ", "-"));
        std::erase_if(anchor, [](char c) { return !is_word_char(c) && c != '-'; });
    }
    return anchors;
}

TEST(Manual, EveryLinkLeadsSomewhereAndTheReadmeHasEveryPage) {
    const std::string readme = must(read_file(source_path("README.md")));
    for (const fs::path& page : pages()) {
        if (page.filename() != "README.md") {
            EXPECT_THAT(readme, HasSubstr(fmt::format("](docs/{}) |", page.filename().string())));
        }
        const std::string text = must(read_file(page));
        for (auto rest = after(text, "]("); !rest.empty(); rest = after(rest, "](")) {
            const auto link = before(rest, ")");
            const fs::path target = link.starts_with('#') ? page : page.parent_path() / before(link, "#");
            ASSERT_TRUE(is_file(target)) << page << ": " << link;
            if (!contains(link, "#")) continue;
            EXPECT_THAT(anchors_of(target), testing::Contains(std::string(after(link, "#")))) << page;
        }
    }
}

}  // namespace
}  // namespace warpbench::test
