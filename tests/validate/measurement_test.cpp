#include "testbench/study/validate/measurement.h"

#include <gmock/gmock.h>

#include "models/core/error.h"
#include "testbench/study/validate/expression.h"

namespace rastersim {
namespace {

using testing::ElementsAre;

TEST(measurements, spreadsheet_variants_give_the_same_row) {
    for (const char* text : {
             "case,workload,metric,measured,set\n\"a \"\"b\"\"\",\"w,x\",fps,1.288,k.a=1 k.b=2\n",
             "\xEF\xBB\xBFMy board\r\n\r\nSet;Measured;Case;Workload;Metric\r\n;;;;\r\n"
             "k.a = 1  k.b= 2;1,288;\"a \"\"b\"\"\";w,x;FPS\r\n",
             "# comment\rcase\tworkload\tmetric\tmeasured\tset\ra \"b\"\tw,x\tfps\t1.288E+00\tk.a=1 k.b=2",
         }) {
        const std::vector<measurement> rows = parse_measurements("m.csv", text);
        ASSERT_EQ(rows.size(), 1U) << text;
        EXPECT_EQ(rows[0].name, "a \"b\"");
        EXPECT_EQ(rows[0].workload, "w,x");
        EXPECT_EQ(rows[0].metric, "fps");
        EXPECT_EQ(rows[0].measured, 1.288);
        EXPECT_THAT(rows[0].overrides, ElementsAre("k.a=1", "k.b=2"));
    }
}

TEST(measurements, unambiguous_thousands_separators_are_accepted) {
    for (const std::string number : {"1,234,567.125", "1.234.567,125", "1 234 567,125", "1234567.125"})
        EXPECT_EQ(
            parse_measurements("m.csv", "case,workload,metric,measured\na,w,x,\"" + number + '"')[0].measured,
            1234567.125);
}

TEST(measurements, errors_name_the_line_and_the_cause) {
    const std::string header = "case,workload,metric,measured";
    for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
             {header + "\n", "no rows"},
             {"case,workload,metric\na,w,fps\n", "m.csv:2: missing column measured"},
             {header + "\na,synthetic:tmesh,lit,fps,1\n", "put double quotes around"},
             {header + "\na,w,fps,\"1,911\"\n", "thousands separator, got `1,911`"},
             {header + "\na,w,fps,3 ms\n", "no unit"},
             {header + "\na,w,fps,nan\n", "measured must be a number"},
             {header + "\na,,fps,1\n", "workload must be given"},
             {header + "\na,w,fps/,1\n", "m.csv:2: metric: expected a name"},
             {header + ",settings\na,w,fps,1,k.a=1\n", "rename it to set"},
             {header + ",set\na,w,fps,1,\"k.a=1,k.b=2\"\n", "separated by spaces"},
             {header + ",tolerance\na,w,fps,1,5\n", "such as 5%"},
             {header + ",require\na,w,fps,1,fps\n", "operator must be"},
         }) {
        EXPECT_THAT([&] { parse_measurements("m.csv", text); },
                    testing::ThrowsMessage<input_error>(testing::HasSubstr(expected)));
    }
}

TEST(measurements, bounds_are_one_sided_and_tolerances_two_sided) {
    const std::vector<measurement> rows = parse_measurements(
        "m.csv",
        "case,workload,metric,measured,tolerance\na,w,x,>=100\nb,w,x,100,0\nc,w,x,100,3%\nd,w,x,100\n");
    EXPECT_TRUE(rows[0].agrees_with(150));
    EXPECT_FALSE(rows[0].agrees_with(99));
    EXPECT_FALSE(rows[1].agrees_with(100.001));
    EXPECT_TRUE(rows[2].agrees_with(97));
    EXPECT_FALSE(rows[2].agrees_with(103.1));
    EXPECT_TRUE(rows[3].agrees_with(109));
    EXPECT_FALSE(rows[3].agrees_with(89));
}

TEST(measurements, expressions_follow_operator_precedence) {
    const auto get_length = [](const std::string& name) { return static_cast<double>(name.size()); };
    EXPECT_EQ(evaluate_expression("a.b + 12 / ab / 3 - (abcd - 1) * 5e-1 * 2", get_length), 2);
    EXPECT_THROW(evaluate_expression(std::string(100'000, '('), get_length), input_error);
}

}  // namespace
}  // namespace rastersim
