#include "harness/comparison.hpp"

#include <random>

// Each trial builds a file of many kernels that share nothing, and builds it again with one edit to each. Some edits
// matter and the others are harmless, so the harmless ones also show that no verdict comes from another kernel's edit.

namespace warpbench::test {
namespace {

/// Source text for one kernel, and an edit to it. `@` stands for the kernel's number, and `#` for a random one.
struct SourceMutation {
    std::string_view text;
    std::string_view from;
    std::string_view to;
    int least_target = 0;
};

constexpr auto mutations_that_matter = std::to_array<SourceMutation>({
    // Data
    {"__device__ int v@[3] = {#, 2, 3}; KERNEL(int* o) { *o = v@[*o]; }", "3}", "4}"},
    {"__device__ int v@[3]; KERNEL(int* o) { *o = v@[*o]; }", "[3]", "[5]"},
    {"__constant__ int c@[2] = {#, 2}; KERNEL(int* o) { *o = c@[*o]; }", "2}", "3}"},
    {"__constant__ int c@ = #; KERNEL(int* o) { *o = c@; }", "= #", "= -#"},
    {"__constant__ int c@[2] = {#, 2}; KERNEL(const int** o) { *o = c@; }", "2}", "3}"},
    {"__constant__ int c@ = #; __device__ const int* p@ = &c@; KERNEL(int* o) { *o = *p@; }", "= #", "= -#"},
    {"__device__ int v@[4] = {#}; __device__ int* p@ = &v@[1]; KERNEL(int* o) { *o = *p@; }", "[1]", "[2]"},
    {"__device__ int v@ = #; __device__ int* p@ = &v@; __device__ int** q@ = &p@; KERNEL(int* o) { *o = **q@; }", "= #",
     "= -#"},
    {R"(KERNEL(int i) { if (i) { printf("a@"); } else { __syncthreads(); printf("b@"); } })",
     "a@\"); } else { __syncthreads(); printf(\"b", "b@\"); } else { __syncthreads(); printf(\"a"},
    {"KERNEL(int* o) { static int calls = #; *o = ++calls; }", "= #", "= -#"},
    // Declarations
    {"__device__ int v@; KERNEL(int* o) { *o = v@; }", "__device__", "__managed__"},
    {"__constant__ int scale@, shift@; KERNEL(int* o) { *o = *o * scale@ + shift@; }",
     "scale@, shift@; KERNEL(int* o) { *o = *o * scale@ + shift@",
     "shift@, scale@; KERNEL(int* o) { *o = *o * shift@ + scale@"},
    {"struct S@ { int a[4]; }; KERNEL(int* o, S@ s) { *o = #; }", "struct", "struct alignas(16)"},
    {"KERNEL(int* o, char a, int b) { *o = #; }", "char a, int b", "int b, char a"},
    {"KERNEL(int* o) { __shared__ int s[32]; s[*o] = #; __syncthreads(); *o = s[0]; }", "[32]", "[4096]"},
    {"KERNEL(int* o) { volatile int a[32]; a[*o] = #; *o = a[o[1]]; }", "[32]", "[48]"},
    // Attributes
    {"__cluster_dims__(2, 1, 2) KERNEL(int* o) { *o = #; }", "1, 2)", "2, 1)", 90},
    {"__cluster_dims__(1, 1, 1) KERNEL(int* o) { *o = #; }", "__cluster_dims__(1, 1, 1)", "", 90},
    // Callees
    {"CALLEE f@(int x) { return x * #; } KERNEL(int* o) { *o = f@(*o); }", "x * #", "x ^ #"},
    {"__device__ int v@ = #; CALLEE g@(int x) { return x * v@; } CALLEE f@(int x) { return g@(x) + g@(2 * x); } "
     "KERNEL(int* o) { *o = f@(*o); }",
     "= #", "= -#"},
    {"__constant__ int c@ = #; CALLEE f@(int x) { return x * c@; } KERNEL(int* o) { *o = f@(*o); }", "= #", "= -#"},
});

/// Each is applied to the text of any mutation.
constexpr auto harmless_edits = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"KERNEL", "/* A comment. */\n\nKERNEL"},
    {"; ", ";\n// A comment.\n"},
    {"int* o", "int* const o"},
    {"v@", "renamed@"},
    {"c@", "renamed@"},
    // ptxas gives out registers in the order of the callees' names, and this keeps that order.
    {"f@", "e@"},
});

/// A call through a pointer can reach what any kernel's pointers can, so a trial has only one of these edits.
constexpr std::string_view calls_through_pointers = R"(
    __constant__ int gain = 3;
    __device__ int bias = 5;
    __device__ int first(int x) { return x * gain; }
    __device__ int second(int x) { return (x ^ 9) * x + bias; }
    __device__ int third(int x) { return x - 11; }
    using Step = int (*)(int);
    __device__ Step steps[2] = {first, second};
    __device__ Step spare = third;
    struct Base { __device__ virtual int act(int x) { return x + 13; } };
    struct Derived : Base { __device__ int act(int x) override { return x * 17 - (x >> 3); } };
    extern "C" __global__ void make(Base* at, int which) { if (which) new (at) Base; else new (at) Derived; }
    extern "C" __global__ void by_table(int* o) { *o = steps[o[1]](*o); }
    extern "C" __global__ void by_argument(int* o, Step step) { *o = step(*o); }
    extern "C" __global__ void by_object(int* o, Base* object) { *o = object->act(*o); }
)";

struct PointerMutation {
    std::string_view from;
    std::string_view to;
    std::string_view kernel;
    bool matters = true;
};

constexpr auto pointer_mutations = std::to_array<PointerMutation>({
    {"gain = 3", "gain = 4", "by_table"},
    {"gain = 3", "gain = 4", "by_argument"},
    {"bias = 5", "bias = 6", "by_argument"},
    {"{first, second}", "{second, first}", "by_table"},
    {"x - 11", "x - 12", "by_argument"},
    {"x * 17", "x * 19", "by_object"},
    {"first", "zeroth_of_all", "by_table", false},
    {"second", "a", "by_argument", false},
    {"Base", "VeryFirstBase", "by_object", false},
});

struct MutationTrial {
    std::string_view release;
    Config config;
};

/// As when a cubin is compared.
Inspection without_ptx(Inspection inspection) {
    Build build = *inspection.build;
    build.ptx.clear();
    inspection.ptx = ptx_program(build);
    inspection.build = std::make_shared<const Build>(std::move(build));
    return inspection;
}

class VerdictMutations : public Sandbox, public testing::WithParamInterface<std::size_t> {
protected:
    static MutationTrial trial() {
        return std::to_array<MutationTrial>({{"13.0", {.target = {90}}},
                                             {"12.4", {.target = {75}}},
                                             {"13.0", {.target = {120}}},
                                             {"12.4", {.target = {90}, .flags = {"-rdc=true"}}},
                                             {"13.0", {.target = {100}, .flags = {"-rdc=true"}}},
                                             {"13.0", {.target = {86}, .flags = {"-G"}}}})
            .at(GetParam());
    }

    Inspection built(std::string_view name, const std::string& kernels) const {
        const std::string text = "#include <cstdio>\n#include <new>\n" + kernels;
        return inspected(build_text(work / name, text, trial().config, trial().release));
    }

    static std::string filled_in(std::string_view text, std::size_t kernel, unsigned number) {
        std::string filled = replace_all(text, "KERNEL", "__global__ void k@");
        filled = replace_all(filled, "CALLEE", "__device__ __noinline__ int");
        filled = replace_all(filled, "#", std::to_string(number));
        return replace_all(filled, "@", std::to_string(kernel)) + '\n';
    }

    std::string harmlessly_edited(std::string_view text) {
        std::string edited(text);
        for (const auto& [from, to] : harmless_edits) {
            if (random_() % 3 != 0) edited = replace_all(edited, from, to);
        }
        return edited;
    }

    static const KernelPair& pair_named(const Comparison& comparison, std::string_view kernel) {
        const auto found = std::ranges::find(comparison.pairs, kernel,
                                             [](const KernelPair& pair) { return pair.a->kernel.short_name; });
        if (found == comparison.pairs.end()) throw std::runtime_error(fmt::format("{} has no partner", kernel));
        return *found;
    }

    static void expect_verdicts(const Comparison& with_ptx, const Comparison& as_cubins, std::string_view kernel,
                                bool matters) {
        const KernelPair& pair = pair_named(with_ptx, kernel);
        const VerdictKind expected = matters ? VerdictKind::different : VerdictKind::identical;
        EXPECT_EQ(to_string(pair.code.kind), to_string(expected)) << pair.code.reason;
        EXPECT_EQ(to_string(pair.ptx), to_string(expected)) << pair.ptx_reason;
        // Without PTX, a kernel takes in more than it uses, and another kernel's edit may count against it.
        const Verdict& of_cubins = pair_named(as_cubins, kernel).code;
        EXPECT_TRUE(!matters || of_cubins.kind == VerdictKind::different) << of_cubins.reason;
    }

    std::mt19937 random_{static_cast<unsigned>(GetParam()) + 1};
};

TEST_P(VerdictMutations, EditsThatMatterAreNoticedAndNoOthers) {
    std::vector<SourceMutation> mutations;
    std::ranges::copy_if(mutations_that_matter, std::back_inserter(mutations),
                         [](const SourceMutation& each) { return each.least_target <= trial().config.target.number; });
    std::ranges::shuffle(mutations, random_);
    const auto number = static_cast<unsigned>(2 + (random_() % 1000));
    std::string original;
    for (std::size_t i = 0; i < mutations.size(); ++i) original += filled_in(mutations[i].text, i, number);
    const Inspection a = built("a.cu", original + std::string(calls_through_pointers));

    // Over the two rounds, each kernel gets its edit that matters once, and harmless ones once.
    for (const std::size_t round : {0U, 1U}) {
        std::vector<std::string> edited;
        edited.reserve(mutations.size());
        for (std::size_t i = 0; i < mutations.size(); ++i) {
            const SourceMutation& mutation = mutations[i];
            const std::string text = i % 2 == round ? replace_all(mutation.text, mutation.from, mutation.to)
                                                    : harmlessly_edited(mutation.text);
            edited.push_back(filled_in(text, i, number));
        }
        const PointerMutation& pointer = pointer_mutations.at((GetParam() + (round * 6)) % pointer_mutations.size());
        const Inspection b =
            built("b.cu", join(edited, "") + replace_all(calls_through_pointers, pointer.from, pointer.to));
        const Comparison with_ptx = must(compare({a}, {b}));
        const Comparison as_cubins = must(compare({without_ptx(a)}, {without_ptx(b)}));
        for (std::size_t i = 0; i < mutations.size(); ++i) {
            SCOPED_TRACE(edited[i]);
            expect_verdicts(with_ptx, as_cubins, fmt::format("k{}", i), i % 2 == round);
        }
        SCOPED_TRACE(pointer.to);
        expect_verdicts(with_ptx, as_cubins, pointer.kernel, pointer.matters);
    }

    std::string reworded;
    for (std::size_t i = 0; i < mutations.size(); ++i)
        reworded += filled_in(harmlessly_edited(mutations[i].text), i, number);
    const Inspection b = built("b.cu", reworded + std::string(calls_through_pointers));
    const Comparison as_cubins = must(compare({without_ptx(a)}, {without_ptx(b)}));
    EXPECT_EQ(as_cubins.pairs.size(), a.build->kernels.size());
    for (const KernelPair& pair : as_cubins.pairs)
        EXPECT_EQ(to_string(pair.code.kind), "identical") << pair.a->kernel.short_name << ": " << pair.code.reason;
}

INSTANTIATE_TEST_SUITE_P(Trials, VerdictMutations, testing::Range<std::size_t>(0, 6));

}  // namespace
}  // namespace warpbench::test
