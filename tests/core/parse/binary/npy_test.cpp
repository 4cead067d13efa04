#include "parse/binary/npy.hpp"

#include "harness/sandbox.hpp"
#include "support/text.hpp"

#include <rapidcheck.h>

namespace warpbench::test {
namespace {

/// NumPy 1.24 wrote these, all of [[0, 1.5, -2], [3, 4, 5]].
std::string sample(std::string_view name) {
    return must(read_file(source_path(fmt::format("tests/fixtures/arrays/{}.npy", name))));
}

std::string elements(ScalarType type, std::initializer_list<double> values) {
    std::string bytes;
    for (const double value : values) bytes += bytes_of(type, value);
    return bytes;
}

TEST(Npy, ReadsAndWritesWhatNumPyDoes) {
    const std::initializer_list<double> values{0, 1.5, -2, 3, 4, 5};
    for (const char* name : {"f32", "f32_flat", "f32_big_endian", "f32_version3", "complex64"})
        EXPECT_EQ(must(npy_elements(sample(name), ScalarType::f32)), elements(ScalarType::f32, values)) << name;
    EXPECT_EQ(must(npy_elements(sample("f32_fortran"), ScalarType::f32)),
              elements(ScalarType::f32, {0, 3, 1.5, 4, -2, 5}));
    EXPECT_EQ(must(npy_elements(sample("f16"), ScalarType::f16)), elements(ScalarType::f16, values));
    EXPECT_EQ(must(npy_elements(sample("f32"), ScalarType::bf16)), elements(ScalarType::bf16, values));
    for (const auto type : {ScalarType::f32, ScalarType::bf16})
        EXPECT_EQ(to_npy(type, elements(type, values)), sample("f32_flat"));
}

TEST(Npy, SaysWhatIsWrongWithAFile) {
    const auto error = [](const std::string& file) { return error_of(npy_elements(file, ScalarType::f32)); };
    EXPECT_THAT(error(sample("f64")),
                HasSubstr("it holds float64, but the buffer is f32; save it with .astype(numpy.float32)"));
    EXPECT_THAT(error(sample("records")), HasSubstr("it holds records"));
    EXPECT_THAT(error(sample("f32").substr(0, 140)), HasSubstr("needs 24 bytes of data, but it has 12"));
    EXPECT_THAT(error("PK\3\4"), HasSubstr("a zip archive"));
    EXPECT_THAT(error("0, 1.5, -2, 3, 4, 5\n"), HasSubstr("not a .npy file"));
}

/// A file of 24 bytes of data, with another type code and shape.
std::string npy_described_as(std::string_view description, int count) {
    const std::string file = replace_all(sample("f32_flat"), "'<f4'", fmt::format("'{}'", description));
    return replace_all(file, "(6,), } ", fmt::format("({:2},), }}", count));
}

TEST(Npy, Fp8AndBfloat16AreReadBitForBit) {
    const std::string data = sample("f32_flat").substr(128);
    for (const char* fp8 : {"<V1", "|V1", "<f1"}) {
        for (const auto type : {ScalarType::u8, ScalarType::i8})
            EXPECT_EQ(must(npy_elements(npy_described_as(fp8, 24), type)), data) << fp8;
    }
    for (const auto type : {ScalarType::bf16, ScalarType::u16})
        EXPECT_EQ(must(npy_elements(npy_described_as("<V2", 12), type)), data);
}

TEST(Npy, NoAdviceDestroysTheData) {
    const auto advice = [](std::string_view description, ScalarType type) {
        return error_of(npy_elements(npy_described_as(description, 6), type));
    };
    const auto says_only = [](const char* remedy) {
        return testing::AllOf(HasSubstr(remedy), Not(HasSubstr("astype")));
    };
    EXPECT_THAT(advice("<V1", ScalarType::f32), says_only("into a u8 buffer"));
    EXPECT_THAT(advice("<f1", ScalarType::bf16), says_only("into a u8 buffer"));
    EXPECT_THAT(advice("<V2", ScalarType::f16), says_only("into a bf16 buffer"));
    EXPECT_THAT(advice("|V4", ScalarType::u8), says_only(".view(numpy.uint8)"));
    EXPECT_THAT(advice("<f2", ScalarType::u16), says_only(".view(numpy.uint16)"));
    EXPECT_THAT(advice("<c8", ScalarType::f64), says_only("complex64 is read into an f32 buffer"));
    EXPECT_THAT(advice("<U1", ScalarType::f32), says_only("an array of numbers"));
    EXPECT_THAT(advice("<u2", ScalarType::f16), HasSubstr(".view(numpy.float16) if it holds their bits"));
}

TEST(Npy, ADamagedHeaderNeverGivesAnotherLength) {
    const std::string whole = sample("f32");
    EXPECT_TRUE(rc::check([&](char byte) {
        std::string file = whole;
        file[*rc::gen::inRange(0U, 128U)] = byte;
        const auto read = npy_elements(file, ScalarType::f32);
        RC_ASSERT(!read || read->size() == 24);
    }));
}

}  // namespace
}  // namespace warpbench::test
