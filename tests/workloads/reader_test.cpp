#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "models/core/parse_number.h"
#include "testbench/workload/trace/line_reader.h"

namespace rastersim {
namespace {

TEST(line_reader, returns_the_lines_for_any_line_end_and_buffer_boundary) {
    EXPECT_TRUE(rc::check([] {
        const auto line_end = *rc::gen::element<std::string>("\n", "\r\n", "\r");
        std::string text = *rc::gen::element<std::string>("", "\xEF\xBB\xBF");
        std::vector<std::string> expected{std::string(*rc::gen::inRange(65520, 65540), 'x')};
        for (int i = 0; i < 6; ++i) expected.emplace_back(*rc::gen::inRange(i / 5, 4), 'y');
        for (const std::string& line : expected) text += line + line_end;
        if (*rc::gen::arbitrary<bool>()) text.resize(text.size() - line_end.size());

        line_reader reader(text);
        std::vector<std::string> actual;
        while (reader.read_line()) actual.emplace_back(reader.get_line());
        RC_ASSERT(actual == expected);
        RC_ASSERT(reader.get_line_number() == expected.size());
    }));
}

TEST(parse_number, takes_a_whole_text_or_a_prefix) {
    EXPECT_EQ(try_parse<int>("+12"), 12);
    EXPECT_EQ(try_parse<int>("ff", 16), 255);
    for (const char* bad : {"", "+", "+-1", "1 ", "1.5", "99999999999"})
        EXPECT_EQ(try_parse<int>(bad), std::nullopt) << bad;
    std::string_view text = "1.5ms";
    EXPECT_EQ(consume_number<double>(text), 1.5);
    EXPECT_EQ(text, "ms");
}

}  // namespace
}  // namespace rastersim
