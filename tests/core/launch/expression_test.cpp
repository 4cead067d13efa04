#include "launch/expression.hpp"

#include "harness/sandbox.hpp"

#include <rapidcheck.h>

namespace warpbench::test {
namespace {

std::string value_of(std::string_view expression) {
    const auto value = evaluate(expression, {{"N", std::int64_t{1000}}, {"half", 0.5}});
    return value ? to_text(*value) : value.error().message;
}

TEST(Expressions, FollowThePrecedenceOfC) {
    EXPECT_EQ(value_of("cdiv(N, 256)"), "4");
    EXPECT_EQ(value_of("1 << 2 + 1"), "8");
    EXPECT_EQ(value_of("10 - 4 - 3 * -2 % 4"), "8");
    EXPECT_EQ(value_of("7 / 2 + max(half, 0) * 1e1"), "8.0");
    EXPECT_EQ(value_of("(1 << 53) + 0x1"), "9007199254740993");
}

TEST(Expressions, CompareAndCombineConditions) {
    EXPECT_EQ(value_of("N * 2 >= 1 << 10 && N % 8 == 0"), "1");
    EXPECT_THAT(value_of("N > 10 or M == 1"), HasSubstr("no parameter 'M'")) << "though the result is settled";
    EXPECT_EQ(value_of("N > half and !(N != 1000) and true"), "1");
    EXPECT_EQ(value_of("(1 << 53) + 1 > 1 << 53"), "1");
    EXPECT_EQ(value_of("N * sizeof(float4)"), "16000");
    EXPECT_EQ(value_of("32 <= N <= 512"), "0") << "which C would make 1";
    EXPECT_EQ(value_of("32 <= N <= 1024"), "1");
    EXPECT_EQ(value_of("N == 1000 || 1 / 0"), "1");
    EXPECT_EQ(value_of("(0 && 1 / 0) + 2 * 3"), "6");
    EXPECT_THAT(value_of("N == 1 || 1 / 0"), HasSubstr("division by zero"));
    EXPECT_THAT(value_of("N = 4"), HasSubstr("unexpected '= 4'"));
}

TEST(Expressions, NameTheirMistakes) {
    EXPECT_THAT(value_of("N * N * N * N * N * N * N"), HasSubstr("overflows 64 bits"));
    EXPECT_THAT(value_of("99999999999999999999"), HasSubstr("not a 64-bit integer"));
    EXPECT_THAT(value_of("N / (N - 1000)"), HasSubstr("division by zero"));
    EXPECT_THAT(value_of("n"), HasSubstr("no parameter 'n'; the nearest is 'N'"));
    EXPECT_THAT(value_of("cdiv(N 2)"), HasSubstr("',' is missing"));
    EXPECT_THAT(value_of("8,192"), HasSubstr("unexpected ',192'"));
    EXPECT_THAT(value_of(std::string(100000, '(')), HasSubstr("nested more than 64 deep"));
}

TEST(Expressions, AgreeWithWiderArithmetic) {
    EXPECT_TRUE(rc::check([](std::int64_t a, std::int32_t b) {
        const auto exact = static_cast<long double>(a) * b;
        const auto value = evaluate("a * b", {{"a", a}, {"b", std::int64_t{b}}});
        RC_ASSERT(value.has_value() == (exact >= -0x1p63L && exact < 0x1p63L));
        if (value) RC_ASSERT(std::get<std::int64_t>(*value) == a * b);
    }));
}

}  // namespace
}  // namespace warpbench::test
