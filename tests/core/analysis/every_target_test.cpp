#include "analysis/control_bits.hpp"
#include "analysis/opcode_help.hpp"
#include "harness/inspection.hpp"
#include "parse/binary/elf_image.hpp"
#include "parse/listing/sass_listing.hpp"

#include <cstring>
#include <set>

namespace warpbench::test {
namespace {

class EveryTarget : public Sandbox, public testing::WithParamInterface<const char*> {
protected:
    Inspection inspect_case(std::string_view name) const {
        return inspected_case(name, {.target = target_, .flags = {"-w"}}, release_for(target_));
    }

    const Target target_ = must(Target::parse(GetParam()));
};

/// Everything about a build that the parser failed to account for.
std::set<std::string> gaps_in(const Inspection& inspection) {
    std::set<std::string> gaps;
    const Build& build = *inspection.build;
    const ElfImage image = must(read_elf(build.cubin));
    const std::size_t width = build.config.target.has_bundled_instructions() ? 8 : 16;
    std::int64_t unaccounted = 0;
    for (const auto* functions : {&build.kernels, &build.functions}) {
        for (const Function& function : *functions) unaccounted += function.resources.instructions.value_or(0);
    }
    for (const SassCode& code : inspection.sass->codes()) {
        const auto bytes = std::ranges::find(image.sections, ".text." + code.section->name, &ElfSection::name)->bytes;
        // Under -G, ptxas gives its own routines sections, and does not report them.
        if (!code.section->name.starts_with("__cuda_")) unaccounted -= std::ssize(code.instructions);
        if (!code.flow_is_complete) gaps.insert("a branch with no target in " + code.section->name);
        for (const Instruction& instruction : code.instructions) {
            const std::string opcode(instruction.opcode);
            const ListingRow& row = *instruction.row;
            if (instruction.kind == InstructionClass::unknown) gaps.insert("no class for " + opcode);
            if (!opcode_help(instruction, ListingLanguage::sass)) gaps.insert("no help for " + opcode);
            if (std::memcmp(row.encoding.data(), bytes.substr(row.address).data(), width) != 0)
                gaps.insert("the encoding of " + opcode);
            if (contains(row.text, ".reuse") && control_bits(row).reuse == 0)
                gaps.insert("the reuse bits of " + opcode);
        }
    }
    if (unaccounted != 0) gaps.insert(fmt::format("{} instructions of the cubin", unaccounted));
    for (const PtxCode& code : inspection.ptx->codes()) {
        for (const PtxInstruction& instruction : code.instructions) {
            if (!opcode_help(instruction, ListingLanguage::ptx))
                gaps.insert(fmt::format("no help for {}", instruction.opcode));
        }
    }
    return gaps;
}

/// What `nvdisasm -plr -lrm narrow` draws: a column for each register, with ^ for a write, v for a read, x for both.
std::map<std::uint32_t, std::set<std::string>> drawn_uses(const std::string& section) {
    std::map<std::uint32_t, std::set<std::string>> uses;
    std::vector<std::string> names;
    for (const auto line : split_lines(section)) {
        const auto table = after(line, "// |");
        const auto address = parse_number<std::uint32_t>(before(after(line, "/*"), "*/"), 16);
        if (contains(table, "GPR")) {
            for (const auto cell : split(table, '|')) {
                const std::map<std::string_view, std::string> prefixes{
                    {"GPR", "R"}, {"PRED", "P"}, {"UGPR", "UR"}, {"UPRED", "UP"}};
                names.insert(names.end(), cell.size() + 1,
                             prefixes.contains(trim(cell)) ? prefixes.at(trim(cell)) : "");
            }
        }
        for (std::size_t x = 0; x < table.size() && x < names.size(); ++x) {
            if (trim(before(line, "//")).empty() && is_digit(table[x])) names[x] += table[x];
            const auto named =
                address && contains("^vx", table.substr(x, 1)) ? Register::parse(names[x]) : std::nullopt;
            if (named && table[x] != 'v') uses[*address].insert("writes " + named->name());
            if (named && table[x] != '^') uses[*address].insert("reads " + named->name());
        }
    }
    return uses;
}

std::set<std::string> uses_of(const Instruction& instruction) {
    std::set<std::string> uses;
    for (const RegisterUse& use : instruction.registers.uses) {
        for (int i = 0; i < use.count && use.first.file != RegisterFile::carry; ++i) {
            uses.insert((use.written ? "writes " : "reads ") + Register{use.first.file, use.first.number + i}.name());
        }
    }
    return uses;
}

/// One example for each mnemonic whose registers we read otherwise than nvdisasm's own data flow analysis does.
std::map<std::string, std::string> disagreements(const Inspection& inspection, const fs::path& scratch_cubin) {
    must(write_file(scratch_cubin, inspection.build->cubin));
    const auto drawing =
        must(run_command({inspection.toolkit.nvdisasm->path, {"-c", "-plr", "-lrm", "narrow", scratch_cubin}}, {}))
            .output;
    std::map<std::string, std::string> found;
    std::size_t compared = 0;
    for (const SassCode& code : inspection.sass->codes()) {
        auto drawn = drawn_uses(sass_of_function(drawing, code.section->name));
        for (const Instruction& instruction : code.instructions) {
            const std::string& text = instruction.row->text;
            // It draws what a callee touches, one row for a pair that issues together, and nothing for PR or UR2.
            if (!instruction.registers.complete || instruction.is_call() || instruction.opcode == "CALL" ||
                contains(text, "UR2,") || text.starts_with('{') || text.ends_with('}') || contains(text, "PR,"))
                continue;
            ++compared;
            const auto& theirs = drawn[instruction.row->address];
            if (uses_of(instruction) != theirs)
                found[std::string(instruction.mnemonic())] = text + ": " + testing::PrintToString(theirs);
        }
    }
    EXPECT_GT(compared, 1000U);
    return found;
}

TEST_P(EveryTarget, EveryInstructionOfACubAndThrustBuildIsAccountedFor) {
    const Inspection library = inspect_case("library_heavy.cu");
    std::size_t instructions = 0;
    for (const SassCode& code : library.sass->codes()) instructions += code.instructions.size();
    EXPECT_GT(instructions, 30'000U);
    EXPECT_THAT(gaps_in(library), IsEmpty());
    if (target_.number == 86 || target_.number == 120) {
        EXPECT_THAT(disagreements(library, work / "a.cubin"), IsEmpty());
    }
}

TEST_P(EveryTarget, RegistersAreReadAndWrittenAsNvdisasmSays) {
    const Inspection zoo = inspect_case("instruction_zoo.cu");
    EXPECT_THAT(gaps_in(zoo), IsEmpty());
    EXPECT_THAT(disagreements(zoo, work / "a.cubin"), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, EveryTarget,
                         testing::Values("sm_50", "sm_52", "sm_53", "sm_60", "sm_61", "sm_62", "sm_70", "sm_72",
                                         "sm_75", "sm_80", "sm_86", "sm_87", "sm_88", "sm_89", "sm_90", "sm_100",
                                         "sm_103", "sm_110", "sm_120", "sm_121"),
                         [](const auto& info) { return std::string(info.param); });

using Help = Sandbox;

TEST_F(Help, CoversTheExamplesAndTheCasesOnBothToolkits) {
    auto files = list_folder(source_path("tests/fixtures/kernels"));
    files.insert(files.end(),
                 {source_path("tests/fixtures/simple/gemv.cu"), source_path("tests/fixtures/simple/float2.cu")});
    for (const auto& file : files) {
        if (file.extension() != ".cu" || file.stem() == "library_heavy" || file.stem() == "instruction_zoo") continue;
        EXPECT_THAT(gaps_in(inspected(build_file(file, {}, "12.4"))), IsEmpty()) << file;
        EXPECT_THAT(gaps_in(inspected(build_file(file, {.flags = {"-G"}}))), IsEmpty()) << file;
    }
}

TEST_F(Help, DescribesTheModifiersThatAnInstructionHas) {
    const auto help = opcode_help(parse_statement("LDG.E.128.NOVEL R4, desc[UR4][R2.64]"), ListingLanguage::sass);
    ASSERT_TRUE(help);
    EXPECT_THAT(help->title, HasSubstr("global memory"));
    EXPECT_THAT(help->modifiers, ElementsAre(testing::Key("E"), testing::Pair("128", HasSubstr("16 bytes"))));
    EXPECT_FALSE(opcode_help(parse_statement("FROB R1"), ListingLanguage::sass));
}

}  // namespace
}  // namespace warpbench::test
