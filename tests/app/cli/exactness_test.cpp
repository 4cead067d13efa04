// The promise behind everything else: what Warpbench shows is what plain nvcc gives.

#include "app/cli/cli.hpp"
#include "harness/toolkits.hpp"
#include "parse/binary/elf_image.hpp"

#include <regex>

namespace warpbench::test {
namespace {

/// The sections that the GPU sees. The others hold line tables, and the names and options of the tools.
std::map<std::string, std::string> machine_code(const std::string& cubin) {
    std::map<std::string, std::string> sections;
    for (const auto& section : must(read_elf(cubin)).sections) {
        if (section.name.starts_with(".text.") || section.name.starts_with(".nv.constant"))
            sections[section.name] = section.bytes;
    }
    return sections;
}

/// Read with patterns of its own, so that a mistake in the product's parser cannot hide.
std::optional<int> figure_in(const std::string& text, const char* pattern) {
    std::smatch match;
    return std::regex_search(text, match, std::regex(pattern)) ? std::optional(std::stoi(match[1])) : std::nullopt;
}

class Exactness : public CliSandbox<>, public testing::WithParamInterface<std::tuple<std::string, std::string>> {};

TEST_P(Exactness, EveryTargetEqualsPlainNvcc) {
    const auto& [example, release] = GetParam();
    const Toolkit tools = toolkit(release);
    const std::string source = source_path("tests/fixtures/simple") / (example + ".cu");
    ASSERT_GE(tools.targets.size(), 15);
    for (const Target& target : tools.targets) {
        SCOPED_TRACE(target.name());
        const auto plain = must(run_command(
            {tools.nvcc.path, {"-cubin", "-arch=" + target.name(), "-Xptxas=-v", source, "-o", "plain.cubin"}, work}));
        ASSERT_TRUE(plain.ok()) << plain.describe();
        const json report = cli_json(
            {"build", source, "--toolkit", release, "--arch", target.name(), "--emit", "cubin", "-o", "ours.cubin"});
        const json& kernel = report.at("kernels").at(0);

        const auto code = machine_code(must(read_file(work / "plain.cubin")));
        EXPECT_TRUE(machine_code(must(read_file(work / "ours.cubin"))) == code);
        const std::string name = kernel.at("name");
        EXPECT_EQ(kernel.at("code_bytes"), code.at(".text." + name).size());
        EXPECT_EQ(kernel.at("arch"), target.name());
        EXPECT_EQ(kernel.at("registers"), figure_in(plain.errors, "Used (\\d+) registers").value());
        EXPECT_EQ(kernel.at("stack_bytes"), figure_in(plain.errors, "(\\d+) bytes stack frame").value());
        EXPECT_EQ(kernel.at("spill_store_bytes"), figure_in(plain.errors, "(\\d+) bytes spill stores").value());
        EXPECT_EQ(kernel.at("spill_load_bytes"), figure_in(plain.errors, "(\\d+) bytes spill loads").value());
        EXPECT_EQ(kernel.at("static_shared_bytes"), figure_in(plain.errors, "(\\d+) bytes smem").value_or(0));
        EXPECT_EQ(kernel.at("barriers"), example == "gemv" ? 1 : 0);
        EXPECT_EQ(
            kernel.at("constant_bytes"),
            figure_in(plain.errors, "(\\d+) bytes cmem\\[0\\]").value_or(code.at(".nv.constant0." + name).size()) +
                figure_in(plain.errors, "(\\d+) bytes cmem\\[2\\]").value_or(0));

        // The count is read from the cubin's bytes; the disassembler must agree, up to the closing branch to itself.
        const auto sass = must(run_command({tools.nvdisasm->path, {"-c", "plain.cubin"}, work})).output;
        const std::string body = sass.substr(0, sass.rfind(" BRA `"));
        const std::regex instruction(R"(/\*[0-9a-f]{4}\*/)");
        EXPECT_EQ(kernel.at("instructions"),
                  std::distance(std::sregex_iterator(body.begin(), body.end(), instruction), {}) - 1);
    }
}

INSTANTIATE_TEST_SUITE_P(Examples, Exactness,
                         testing::Combine(testing::Values("gemv", "float2"), testing::Values("12.4", "13.0")),
                         [](const auto& test) {
                             return std::get<0>(test.param) + "_cuda" + replace_all(std::get<1>(test.param), ".", "_");
                         });

}  // namespace
}  // namespace warpbench::test
