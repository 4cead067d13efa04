#include "support/utf8.hpp"

#include "harness/sandbox.hpp"
#include "support/encoding.hpp"

#include <rapidcheck.h>

namespace warpbench::test {
namespace {

TEST(Utf8, CountsAndCutsWholeCharacters) {
    const std::string_view text = "a\u00E9\u20AC\U0001F600";
    EXPECT_EQ(character_count(text), 4U);
    EXPECT_EQ(first_characters(text, 2), "a\u00E9");
    EXPECT_EQ(last_characters(text, 2), "\u20AC\U0001F600");
    EXPECT_EQ(first_characters(text, 9), text);
    EXPECT_EQ(last_characters(text, 9), text);
    EXPECT_EQ(last_characters(text, 0), "");
    EXPECT_FALSE(decode_character("").has_value());
}

TEST(Utf8, TakesEachInvalidByteForOneCharacter) {
    // These are a lone continuation, a cut sequence, an overlong one, a surrogate and a code beyond U+10FFFF.
    for (const std::string_view bytes : {"\x80", "\xE2\x82", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
        EXPECT_FALSE(is_valid_utf8(bytes));
        EXPECT_FALSE(decode_character(bytes).has_value());
        EXPECT_EQ(character_count(bytes), bytes.size());
        EXPECT_EQ(character_count(printable(bytes)), bytes.size());
        EXPECT_EQ(must(decode_text(bytes)).encoding, Encoding::latin1);
    }
}

TEST(Utf8, AControlOfTwoBytesIsReplacedOnce) {
    EXPECT_EQ(printable("\xC2\x9B\xC2\xA0"), "\uFFFD\u00A0");
}

TEST(Utf8, TheFirstAndTheLastCharactersMakeUpAnyText) {
    EXPECT_TRUE(rc::check([](const std::string& text) {
        const std::size_t total = character_count(text);
        std::string joined(first_characters(text, total / 2));
        joined += last_characters(text, total - (total / 2));
        RC_ASSERT(joined == text);
    }));
}

}  // namespace
}  // namespace warpbench::test
