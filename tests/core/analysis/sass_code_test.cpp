#include "analysis/control_bits.hpp"
#include "analysis/mentions.hpp"
#include "analysis/mix.hpp"
#include "analysis/pressure.hpp"
#include "compile/listings.hpp"
#include "harness/inspection.hpp"
#include "names/kernel_lookup.hpp"

namespace warpbench::test {
namespace {

std::vector<int> depths_of(const SassCode& code) {
    std::vector<int> depths(code.instructions.size());
    for (std::size_t i = 0; i < depths.size(); ++i) depths[i] = code.outline.flow.depth_with_calls(i);
    return depths;
}

TEST(Statements, AreCutIntoGuardOpcodeModifiersAndOperands) {
    const Statement load = parse_statement("@!P0 LDG.E.64 R2, desc[UR4][R2.64+0x10]");
    EXPECT_EQ(load.guard, "!P0");
    EXPECT_EQ(load.opcode, "LDG");
    EXPECT_THAT(load.modifier_list(), ElementsAre("E", "64"));
    EXPECT_THAT(load.operands, ElementsAre("R2", "desc[UR4][R2.64+0x10]"));
    EXPECT_THAT(parse_statement("{ IADD32I R1, R1, -0x8").operands, ElementsAre("R1", "R1", "-0x8"));
    EXPECT_THAT(parse_statement("DEPBAR {0,1} }").operands, ElementsAre("{0,1}"));
    const Statement table = parse_statement("BRX R4 -0x170 (*\"BRANCH_TARGETS .L_x_1,.L_x_2\"*)");
    EXPECT_THAT(table.operands, ElementsAre("R4", "-0x170"));
    EXPECT_EQ(table.annotation, "BRANCH_TARGETS .L_x_1,.L_x_2");
    EXPECT_THAT(parse_statement("ld.global.v2.f32 {%f1, %f2}, [%rd1+8]").operands,
                ElementsAre("{%f1, %f2}", "[%rd1+8]"));
}

TEST(SassCode, FindsNestedLoopsAndCountsTheLoopsAroundACall) {
    const auto section = section_from({"MOV R0, RZ", ".L_x_0:", "MOV R1, RZ", ".L_x_1:", "CALL.REL.NOINC `($kernel$f)",
                                       "@P0 BRA `(.L_x_1)", "BRA.U !UP0, `(.L_x_0)", "EXIT",
                                       "$kernel$f:", "RET.REL.NODEC R2 `(kernel)"});
    const SassCode code(section, {90});
    EXPECT_THAT(depths_of(code), ElementsAre(0, 1, 2, 2, 1, 0, 2));
    EXPECT_EQ(code.outline.flow.blocks().size(), 6U);
    ASSERT_EQ(code.outline.jumps.size(), 2U);
    EXPECT_TRUE(code.outline.jumps[0].closes_loop);
    EXPECT_LT(code.outline.jumps[0].lane, code.outline.jumps[1].lane);
    EXPECT_EQ(code.function_at(6), "$kernel$f");
}

TEST(SassCode, ABackwardJumpIsALoopOnlyIfItCanComeRoundAgain) {
    const auto out_of_line =
        section_from({"BRA.DIV UR4, `(.L_x_1)", ".L_x_0:", "EXIT", ".L_x_1:", "WARPSYNC R0", "BRA `(.L_x_0)"});
    EXPECT_THAT(SassCode(out_of_line, {90}).outline.flow.loops(), IsEmpty());
    const auto two_entries =
        section_from({"@P0 BRA `(.L_x_1)", ".L_x_0:", "MOV R0, R1", ".L_x_1:", "@P1 BRA `(.L_x_0)", "EXIT"});
    EXPECT_THAT(depths_of(SassCode(two_entries, {90})), ElementsAre(0, 1, 1, 0));
}

TEST(SassCode, KeepsAnUnknownOpcodeAndAssumesNothingOfIt) {
    const auto section = section_from({".L_x_0:", "FROB.X R2, R4", "@P0 HOP `(.L_x_0)", "EXIT"});
    const SassCode code(section, {130});
    ASSERT_EQ(code.instructions.size(), 3U);
    EXPECT_EQ(mix_of(code).of(InstructionClass::unknown), 2);
    EXPECT_FALSE(code.instructions[0].registers.complete);
    EXPECT_THAT(depths_of(code), ElementsAre(1, 1, 0));
}

TEST(Mentions, IncludeThePairsThatARegisterIsPartOf) {
    const auto section = section_from({"LDG.E.64 R2, desc[UR4][R4.64]", "FADD R0, R3, R30", "@P0 DADD R4, R2, R6"});
    const auto mentions = mentions_of(SassCode(section, {90}), "R3");
    ASSERT_EQ(mentions.size(), 3U);
    EXPECT_TRUE(mentions[0].written);
    EXPECT_EQ(section.rows[2].text.substr(mentions[2].offset, mentions[2].length), "R2");
    EXPECT_FALSE(mentions[2].written);
}

TEST(Pressure, HasOnePeakForEachHill) {
    const auto section = section_from({"NOP", "NOP", "NOP", "NOP", "NOP", "NOP", "NOP"});
    const Pressure pressure(SassCode(section, {90}),
                            {{0, 10}, {16, 38}, {32, 35}, {48, 39}, {64, 12}, {80, 40}, {96, 20}});
    EXPECT_EQ(pressure.peak, 40);
    EXPECT_THAT(pressure.peaks, ElementsAre(3, 5));
}

using RealCode = Sandbox;

TEST_F(RealCode, GemvHasItsLoopsItsMixAndItsPressureOnTheRightLines) {
    const Inspection gemv = inspected(build_file(source_path("tests/fixtures/simple/gemv.cu")));
    const Function& kernel = gemv.build->kernels.at(0);
    const SassCode& code = *gemv.sass->code_of(kernel);
    const auto loops = loop_mixes(code);
    ASSERT_GE(loops.size(), 2U);
    EXPECT_EQ(gemv.sass->listing.line_in(*code.instructions[loops[0].closing].row, 0), 15);
    EXPECT_EQ(loops[0].mix.of(InstructionClass::barrier), 2);
    EXPECT_EQ(loops[1].depth, 2);
    EXPECT_EQ(loops[1].mix.opcodes_text(InstructionClass::fp32), "16 FFMA");
    EXPECT_GE(gemv.ptx->code_of(kernel)->outline.flow.loops().size(), 2U);

    const Pressure pressure(code, must(count_live_registers(toolkit(), *gemv.build, kernel.name, {})));
    EXPECT_GT(pressure.peak, 24);
    EXPECT_LE(pressure.peak, kernel.resources.registers);
    const auto costs = line_costs(gemv.sass->listing, code, 0, &pressure);
    EXPECT_EQ(costs.at(24).peak_live, pressure.peak);
    EXPECT_FALSE(costs.contains(20));
}

TEST_F(RealCode, LiveRegistersAreThoseOfTheSectionAskedFor) {
    const Inspection zoo = inspected_case("instruction_zoo.cu");
    for (const char* name : {"halves", "branches"}) {
        const Function& kernel = *must(find_kernel(zoo.build->kernels, name));
        const auto live = must(count_live_registers(toolkit(), *zoo.build, kernel.name, {}));
        EXPECT_GE(live.size(), zoo.sass->code_of(kernel)->instructions.size());
        EXPECT_LE(live.size(), zoo.sass->code_of(kernel)->section->rows.size());
    }
    std::stop_source stopped;
    stopped.request_stop();
    EXPECT_EQ(
        error_of(count_live_registers(toolkit(), *zoo.build, zoo.build->kernels[0].name, {}, stopped.get_token())),
        "cancelled: cancelled");
}

TEST_F(RealCode, TheUserOfALoadWaitsForThatLoad) {
    for (const Target target : {Target{52}, Target{75}, Target{90}, Target{120}}) {
        const Inspection pairs = inspected(
            build_file(source_path("tests/fixtures/simple/float2.cu"), {.target = target}, release_for(target)));
        const SassCode& code = pairs.sass->codes().front();
        const auto index_of = [&code](std::string_view opcode) {
            return static_cast<std::size_t>(std::ranges::find(code.instructions, opcode, &Statement::opcode) -
                                            code.instructions.begin());
        };
        const auto barrier = control_bits(*code.instructions.at(index_of("LDG")).row).write_barrier;
        ASSERT_TRUE(barrier) << target.name();
        EXPECT_TRUE(control_bits(*code.instructions.at(index_of("FADD")).row).waits_for(*barrier)) << target.name();
        EXPECT_EQ(awaited_instructions(code, index_of("FADD"), *barrier).at(0), index_of("LDG")) << target.name();
    }
}

}  // namespace
}  // namespace warpbench::test
