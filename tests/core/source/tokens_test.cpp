#include "core/source/tokens.h"

#include <gmock/gmock.h>

#include <random>
#include <string>

namespace warpglass::source {
namespace {

using testing::ElementsAre;

std::vector<std::string> spellings(const std::vector<Token>& tokens) {
    std::vector<std::string> result;
    result.reserve(tokens.size());
    for (const Token& token : tokens) {
        result.emplace_back(token.spelling);
    }
    return result;
}

TEST(Tokens, AreOfTheVeryTextThatWasGiven) {
    std::string text = "a + b";
    const std::string copy = text;
    EXPECT_EQ(active_tokens(text).front().text.data(), text.data());
    EXPECT_EQ(active_tokens(copy).front().text.data(), copy.data());
    EXPECT_THAT(spellings(active_tokens(text)), ElementsAre("a", "+", "b"));
    text[1] = '+';
    EXPECT_THAT(spellings(active_tokens(text)), ElementsAre("a", "++", "b"));
}

TEST(Tokens, KeepCommentsStringsAndDirectivesWhole) {
    const auto tokens = tokenize("#define A \\\n 1 /* x\n */\nR\"z(a)\"\n)z\" '\\'' // c\n1'0e+3f");
    EXPECT_THAT(spellings(tokens), ElementsAre("#define A \\\n 1 /* x\n */", "R\"z(a)\"\n)z\"",
                                               "'\\''", "// c", "1'0e+3f"));
    EXPECT_EQ(tokens[1].line, 4);
    EXPECT_EQ(tokens[4].line, 6);
    EXPECT_EQ(directive_tokens(tokens[0]).back().line, 2);
}

TEST(Tokens, TellLaunchBracketsFromShiftsAndTemplates) {
    EXPECT_THAT(spellings(tokenize("k << <n>>1, 2 >> > (); A<B<C<D>>> operator<<<T>")),
                ElementsAre("k", "<<<", "n", ">>", "1", ",", "2", ">>>", "(", ")", ";", "A", "<",
                            "B", "<", "C", "<", "D", ">>", ">", "operator", "<<", "<", "T", ">"));
}

TEST(Tokens, LeaveOutWhatIsSwitchedOff) {
    EXPECT_THAT(spellings(code_tokens("a\n#if 0\nb\n#ifdef X\n#else\nc\n#endif\n#else\nd\n#endif")),
                ElementsAre("a", "d"));
}

TEST(Tokens, SplitAtOuterCommas) {
    const auto tokens = tokenize("f(a, g(b, c), {d, e})");
    ASSERT_EQ(closing_bracket(tokens, 1), tokens.size() - 1);
    const auto parts = split_at_commas(std::span(tokens).subspan(2, tokens.size() - 3));
    ASSERT_EQ(parts.size(), 3);
    EXPECT_EQ(text_of(parts[1]), "g(b, c)");
}

TEST(Tokens, OfAnyTextAreInOrderAndInPlace) {
    const std::string alphabet = "R\"'\\\n /*#<>();.1e+a";
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::string text(random() % 24, ' ');
        for (char& c : text) {
            c = alphabet[random() % alphabet.size()];
        }
        std::size_t end = 0;
        for (const Token& token : tokenize(text)) {
            ASSERT_GE(token.offset, end) << text;
            ASSERT_FALSE(token.text.empty()) << text;
            ASSERT_EQ(text.substr(token.offset, token.text.size()), token.text);
            end = token.end();
        }
    }
}

} // namespace
} // namespace warpglass::source
