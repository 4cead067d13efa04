#include "harness/comparison.hpp"
#include "measure/profiling.hpp"
#include "names/kernel_lookup.hpp"

namespace warpbench::test {
namespace {

class ClosedVerdicts : public Sandbox {
protected:
    static std::string verdicts_of(const Inspection& a, const Inspection& b) {
        const Comparison forward = must(compare({a}, {b}));
        const KernelPair& pair = forward.pairs.at(0);
        const Comparison backward = must(compare({b}, {a}));
        EXPECT_EQ(pair.code.kind, backward.pairs.at(0).code.kind);
        EXPECT_EQ(pair.ptx, backward.pairs.at(0).ptx);
        return fmt::format("{}: {}; PTX {}: {}", to_string(pair.code.kind), pair.code.reason, to_string(pair.ptx),
                           pair.ptx_reason);
    }

    /// It has no SASS, which a verdict on equal bytes does not need.
    static Inspection quickly_inspected(Build build) {
        if (!build.ok()) throw std::runtime_error(build.first_error().message);
        const auto ptx = ptx_program(build);
        return {toolkit(), std::make_shared<const Build>(std::move(build)), ptx};
    }

    static Inspection as_cubin(Inspection inspection) {
        Build build = *inspection.build;
        build.ptx.clear();
        inspection.ptx = ptx_program(build);
        inspection.build = std::make_shared<const Build>(std::move(build));
        return inspection;
    }

    static Build fixture(std::string_view name, char side) {
        return build_file(source_path(fmt::format("tests/fixtures/verdicts/{}_{}.cu", name, side)));
    }

    static std::string of_fixtures(std::string_view name) {
        return verdicts_of(quickly_inspected(fixture(name, 'a')), quickly_inspected(fixture(name, 'b')));
    }

    Inspection of_ptx(std::string_view text, const Config& config = {}) const {
        const std::string head = ".version 8.0\n.target sm_50\n.address_size 64\n";
        return quickly_inspected(
            build_text(work / "k.ptx", head + std::string(text), config, release_for(config.target)));
    }

    std::string ptx_after(std::string_view text, std::string_view from, std::string_view to) const {
        return std::string(after(verdicts_of(of_ptx(text), of_ptx(replace_all(text, from, to))), "; PTX "));
    }
};

using testing::StartsWith;

TEST_F(ClosedVerdicts, SayWhichDeclarationOrAttributeDiffers) {
    EXPECT_EQ(of_fixtures("cluster2"),
              "different: the code is equivalent, but the required block or cluster size differs; "
              "PTX different: the kernel differs");
    EXPECT_THAT(of_fixtures("param_align"), StartsWith("different: the code is equivalent, but the parameters differ"));
    EXPECT_THAT(of_fixtures("printf_swap"), HasSubstr("PTX different: a string or a table that it refers to differs"));
    EXPECT_THAT(of_fixtures("ptr_offset"), HasSubstr("PTX different: the declaration of p differs"));
    EXPECT_THAT(of_fixtures("dyn_shared_align"), HasSubstr("PTX different: the declaration of d differs"));
    EXPECT_EQ(verdicts_of(inspected(fixture("managed", 'a')), inspected(fixture("managed", 'b'))),
              "different: g is plain in A, and managed in B; PTX different: the declaration of g differs");
    EXPECT_EQ(verdicts_of(inspected(fixture("fnptr_const_ops", 'a')), inspected(fixture("fnptr_const_ops", 'b'))),
              "different: the size or the initial value of gain differs; "
              "PTX different: the declaration of gain differs");
    EXPECT_THAT(verdicts_of(as_cubin(inspected(fixture("const_swap_decl", 'a'))),
                            as_cubin(inspected(fixture("const_swap_decl", 'b')))),
                StartsWith("different: the same code works on other variables"));
}

TEST_F(ClosedVerdicts, ARenameThatMovesCalleesIsIdenticalAndASwapThatLooksLikeItIsNot) {
    const Inspection original = inspected(fixture("rename_fnptr", 'a'));
    const Inspection renamed = inspected(fixture("rename_fnptr", 'b'));
    EXPECT_THAT(verdicts_of(original, renamed),
                testing::MatchesRegex("identical: .* placed in another order; PTX identical.*"));
    // Its table has the bytes of the original's, and its code those of the renamed one.
    const std::string swapped = replace_all(renamed.build->snapshot.text, "{zz,g}", "{g,zz}");
    EXPECT_THAT(verdicts_of(original, inspected(build_text(work / "k.cu", swapped))), StartsWith("different"));

    // Here ptxas also marks other registers for reuse in the callee that has moved.
    const std::string direct =
        "__device__ __noinline__ int a(int x) { return x / (x + 3); }\n"
        "__device__ __noinline__ int b(int x) { return x * x + 1; }\n"
        "__global__ void k(int* o, double* d) { *o = a(*o) + b(o[1]); *d = 1 / *d; }";
    const Config old_target{.target = {75}};
    const auto of_direct = [&](const std::string& text) {
        return inspected(build_text(work / "k.cu", text, old_target, "12.4"));
    };
    EXPECT_THAT(verdicts_of(of_direct(direct), of_direct(replace_all(direct, " a(", " z("))),
                StartsWith("rescheduled: only the control bits and the order of its callees differ; PTX identical"));
}

constexpr std::string_view reads_a_variable = R"(
.visible .global .align 4 .b8 v[64];
.visible .entry k(.param .u64 out)
{
    .reg .b64 %rd<2>;
    .reg .b32 %r<2>;
    ld.param.u64 %rd1, [out];
    ld.global.u32 %r1, [v];
    st.global.u32 [%rd1], %r1;
    ret;
}
)";

TEST_F(ClosedVerdicts, AVariablesAlignmentCountsAndItsNeighboursDoesNot) {
    const std::string aligned = replace_all(reads_a_variable, ".align 4", ".align 64");
    const std::string with_neighbour = std::string(reads_a_variable) + ".visible .global .align 256 .b8 other[256];\n";
    for (const Config& config : {Config{}, Config{.flags = {"-rdc=true"}}}) {
        const Inspection plain = inspected(*of_ptx(reads_a_variable, config).build);
        const Inspection wider = inspected(*of_ptx(aligned, config).build);
        const Inspection moved = inspected(*of_ptx(with_neighbour, config).build);
        EXPECT_THAT(verdicts_of(plain, wider), StartsWith("different: the alignment of v differs; PTX different"));
        EXPECT_THAT(verdicts_of(as_cubin(plain), as_cubin(wider)), StartsWith("different: the alignment of v differs"));
        EXPECT_THAT(verdicts_of(plain, moved), testing::MatchesRegex("identical: .*; PTX identical.*"));
        EXPECT_THAT(verdicts_of(as_cubin(plain), as_cubin(moved)), StartsWith("identical"));
    }
}

TEST_F(ClosedVerdicts, AWeakVariableCountsUntilItIsLinked) {
    const std::string weak = replace_all(reads_a_variable, ".visible .global", ".weak .global");
    const Config rdc{.flags = {"-rdc=true"}};
    const Inspection before_link = inspected(*of_ptx(reads_a_variable, rdc).build);
    EXPECT_THAT(verdicts_of(before_link, inspected(*of_ptx(weak, rdc).build)),
                StartsWith("different: v is plain in A, and weak in B"));
    EXPECT_THAT(verdicts_of(of_ptx(reads_a_variable), of_ptx(weak)), StartsWith("identical"));
}

TEST_F(ClosedVerdicts, ACubinsConstantsCountWhenOnlyTheirAddressIsTaken) {
    const std::string text = ".const .align 4 .u32 c = 1;\n" +
                             replace_all(reads_a_variable, "ld.global.u32 %r1, [v];\n    st.global.u32 [%rd1], %r1;",
                                         "cvta.const.u64 %rd0, c;\n    st.global.u64 [%rd1], %rd0;");
    for (const int target : {61, 70, 80, 90, 120}) {
        const auto cubin_of = [&](const std::string& ptx) {
            return as_cubin(inspected(*of_ptx(ptx, {.target = {target}}).build));
        };
        EXPECT_THAT(verdicts_of(cubin_of(text), cubin_of(replace_all(text, "c = 1", "c = 2"))),
                    StartsWith("different: the size or the initial value of c differs"))
            << target;
    }
}

TEST_F(ClosedVerdicts, WhatIsNotUnderstoodInACubinMakesItUnknown) {
    const Inspection original = of_ptx(reads_a_variable);
    const std::string& cubin = original.build->cubin;
    const ElfImage image = must(read_elf(cubin));
    const auto offset_of = [&](std::string_view section) {
        const auto bytes = std::ranges::find(image.sections, section, &ElfSection::name)->bytes;
        return static_cast<std::size_t>(bytes.data() - cubin.data());
    };
    const auto patched = [&](std::size_t offset, char value) {
        Build build = *original.build;
        build.cubin.at(offset) = value;
        return verdicts_of(original, quickly_inspected(std::move(build)));
    };
    const auto is_unknown = [](std::string_view what) {
        return StartsWith(fmt::format("unknown: the code is equivalent, but {} differs, and its meaning is not", what));
    };
    EXPECT_THAT(patched(offset_of(".nv.info.k") + 1, 0x7A), is_unknown("the attribute 0x7a"));
    EXPECT_THAT(patched(offset_of(".nv.compat") + 1, 0x7A), is_unknown("the attribute 0x7a of .nv.compat"));
    EXPECT_THAT(patched(offset_of(".nv.constant0.k"), 1), is_unknown("the section .nv.constant0"));
    EXPECT_THAT(patched(cubin.find(".nv.callgraph") + 4, 'w'), is_unknown("the section .nv.wallgraph"));
    constexpr std::size_t third_byte_of_flags = 50;
    EXPECT_THAT(patched(third_byte_of_flags, 1), is_unknown("an ELF flag"));
    // The second record of the module is the kernel's frame size, which is 0.
    constexpr std::size_t record_bytes = 12;
    EXPECT_THAT(patched(offset_of(".nv.info") + record_bytes + 1, 0x7A), is_unknown("the attribute 0x7a"));

    constexpr std::size_t type_of_relocation = 8;
    EXPECT_THAT(patched(offset_of(".rela.nv.constant4") + type_of_relocation, 4), StartsWith("unknown"));
    constexpr std::size_t symbol_bytes = 24;
    constexpr std::size_t flags_of_symbol = 5;
    const auto index = std::ranges::find(image.symbols, "k", &ElfSymbol::name) - image.symbols.begin();
    const std::size_t kernel = offset_of(".symtab") + (symbol_bytes * static_cast<std::size_t>(index));
    EXPECT_THAT(patched(kernel + flags_of_symbol, 0x18),
                StartsWith("different: the code is equivalent, but the linkage"));
}

TEST_F(ClosedVerdicts, LaunchBoundsTheToolkitAndTheTargetDoNotCountByThemselves) {
    const std::string bounded = replace_all(reads_a_variable, "out)", "out) .maxntid 128, 1, 1");
    const Inspection plain = of_ptx(reads_a_variable, {.target = {86}});
    EXPECT_THAT(verdicts_of(plain, of_ptx(bounded, {.target = {86}})), StartsWith("identical"));
    EXPECT_THAT(verdicts_of(plain, of_ptx(reads_a_variable, {.target = {89}})), StartsWith("identical"));
    const Build older = build_text(work / "k.ptx", plain.build->snapshot.text, {.target = {86}}, "12.4");
    EXPECT_THAT(verdicts_of(plain, quickly_inspected(older)), StartsWith("identical"));
}

TEST_F(ClosedVerdicts, WhatTheModuleStatesOfOtherKernelsOrOfARecursionDoesNotCount) {
    const std::string text =
        "__device__ __noinline__ int f(int x) { return x < 2 ? 1 : f(x - 1) * x + f(x - 2); }\n"
        "__global__ void k(int* o) { *o = f(*o); }\n";
    const auto built = [this](const std::string& source, const Config& config, std::string_view release) {
        return quickly_inspected(build_text(work / "k.cu", source, config, release));
    };
    const Config plain{.target = {80}};
    EXPECT_THAT(verdicts_of(built(text, plain, "12.4"), built(text, plain, "13.0")), StartsWith("identical"));
    const Config debug{.flags = {"-G"}};
    EXPECT_THAT(verdicts_of(built(text, debug, "13.0"), built(text + "__global__ void other() {}", debug, "13.0")),
                StartsWith("identical"));
}

TEST_F(ClosedVerdicts, AStoredProfileIsStillRecognisedAndNotLaidOverManagedData) {
    const auto hash = [](const Build& build, std::string_view kernel) {
        return code_hash_of(build, *must(find_kernel(build.kernels, kernel)));
    };
    // The first release stored this hash with a profile of this kernel.
    const Build stored = build_text(work / "k.cu", "__global__ void k(const float* a, float* b, int n) { *b = a[n]; }");
    EXPECT_EQ(hash(stored, "k"), "34334e935323b0badc18bfa1a0fa329b");
    const std::string managed = replace_all(reads_a_variable, ".global .align", ".global .attribute(.managed) .align");
    EXPECT_NE(hash(*of_ptx(reads_a_variable).build, "k"), hash(*of_ptx(managed).build, "k"));
}

TEST_F(ClosedVerdicts, EveryTokenOfPtxCountsButNamesAndComments) {
    const std::string special = replace_all(reads_a_variable, "ld.global.u32 %r1, [v]", "mov.u32 %r1, %pm0");
    EXPECT_THAT(ptx_after(special, "%pm0", "%pm1"), StartsWith("different"));
    const std::string one_line =
        replace_all(reads_a_variable, "ret;", ".reg .b32 t; mov.u32 t, 1; st.u32 [%rd1], t; ret;");
    EXPECT_THAT(ptx_after(one_line, "t, 1", "t, 2"), StartsWith("different"));
    EXPECT_THAT(ptx_after(reads_a_variable, ".visible .entry", ".pragma \"nounroll\";\n.visible .entry"),
                StartsWith("different: a directive of the module differs"));
    EXPECT_THAT(ptx_after(reads_a_variable, "ret;", "/* a; b */ unused: ret; // c"), StartsWith("identical"));
    EXPECT_THAT(ptx_after(reads_a_variable, "%r1", "%r0"), StartsWith("renamed_registers"));
    // A register hides a variable of its name.
    EXPECT_THAT(ptx_after(".global .u32 t = 1;\n" + one_line, "t = 1", "t = 2"), StartsWith("identical"));
}

}  // namespace
}  // namespace warpbench::test
