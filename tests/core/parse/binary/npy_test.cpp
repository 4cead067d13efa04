#include "parse/binary/npy.hpp"

#include "harness/sandbox.hpp"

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
