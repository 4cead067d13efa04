#include "parse/lookalike_table.hpp"

#include "harness/sandbox.hpp"
#include "parse/log/pasted_text.hpp"
#include "parse/source/lookalikes.hpp"
#include "support/encoding.hpp"

namespace warpbench::test {
namespace {

/// Goes through UTF-16, in which every character of the table is one unit.
std::string lookalike_as_utf8(char32_t code) {
    const std::string utf16{'\xFE', '\xFF', static_cast<char>(code >> 8U), static_cast<char>(code & 0xFFU)};
    return must(decode_text(utf16)).text;
}

TEST(LookalikeTable, SourcesAndLogsHandleEveryCharacter) {
    for (const auto& [code, form] : lookalike_table()) {
        const std::string text = "x" + lookalike_as_utf8(code) + "y";
        EXPECT_EQ(lookalike_names(find_lookalikes(text, TextKind::code)), form.name);
        EXPECT_EQ(with_plain_characters(text, TextKind::code), "x" + form.in_source + "y") << form.name;
        EXPECT_EQ(plain_text(text), "x" + form.in_log + "y") << form.name;
    }
}

TEST(LookalikeTable, NamesCharactersByTheirCode) {
    EXPECT_EQ(lookalike_names(find_lookalikes("\u00A0\xC2\x93", TextKind::words)),
              "a non-breaking space (U+00A0) and a curly quote (byte 0x93)");
}

TEST(LookalikeTable, GuillemetsAreShiftsInASourceAndQuotesInALog) {
    EXPECT_EQ(with_plain_characters("\u00ABk\u00BB", TextKind::code), "<<k>>");
    EXPECT_EQ(plain_text("\u00ABk\u00BB"), "\"k\"");
}

TEST(LookalikeTable, LeavesOutWhatIsLegalInAnIdentifier) {
    EXPECT_TRUE(find_lookalikes("\uFF4B\uFF11", TextKind::words).empty());
    EXPECT_EQ(plain_text("\uFF4B\uFF11"), "k1");
}

TEST(PastedText, RemovesTheMarkupThatAReplacementUncovers) {
    EXPECT_EQ(plain_text("as is\n&lt;b&gt;&amp;#39;k&amp;#39;&lt;/b&gt;\n\u00E9 <T>\n"), "as is\n'k'\n\u00E9 <T>\n");
}

}  // namespace
}  // namespace warpbench::test
