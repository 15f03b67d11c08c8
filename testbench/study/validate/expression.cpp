#include "testbench/study/validate/expression.h"

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "testbench/run/small/text_input.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

class expression_parser {
public:
    expression_parser(std::string_view text, const name_lookup& get_value)
        : text_(text), unread_(text), get_value_(get_value) {}

    double parse_all() {
        const double value = parse_sum(0);
        if (!unread_.empty()) throw_expected("one of + - * /");
        return value;
    }

private:
    static constexpr int max_depth = 32;

    bool consume(char symbol) {
        unread_ = trim_blanks(unread_);
        if (!unread_.starts_with(symbol)) return false;
        unread_.remove_prefix(1);
        return true;
    }

    double parse_sum(int depth) {
        for (double sum = parse_product(depth);;) {
            if (consume('+'))
                sum += parse_product(depth);
            else if (consume('-'))
                sum -= parse_product(depth);
            else
                return sum;
        }
    }

    double parse_product(int depth) {
        for (double product = parse_operand(depth);;) {
            if (consume('*'))
                product *= parse_operand(depth);
            else if (consume('/'))
                product /= parse_operand(depth);
            else
                return product;
        }
    }

    double parse_operand(int depth) {
        if (consume('(')) {
            if (depth == max_depth) throw_expected(std::format("at most {} nested parentheses", max_depth));
            const double value = parse_sum(depth + 1);
            if (!consume(')')) throw_expected("`)`");
            return value;
        }
        if (unread_.find_first_of("0123456789.-") == 0) {
            if (const auto number = consume_number<double>(unread_)) return *number;
            throw_expected("a number");
        }
        const std::size_t length =
            std::min(unread_.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_."), unread_.size());
        if (length == 0) throw_expected("a name or a number");
        const std::string name(unread_.substr(0, length));
        unread_.remove_prefix(length);
        return get_value_(name);
    }

    [[noreturn]] void throw_expected(const std::string& expected) const {
        throw input_error(std::format("expected {} in {}, got {}", expected, quote_token(text_),
                                      unread_.empty() ? "the end" : quote_token(unread_)));
    }

    std::string_view text_;
    std::string_view unread_;
    const name_lookup& get_value_;
};

}  // namespace

double evaluate_expression(std::string_view text, const name_lookup& get_value) {
    return expression_parser(text, get_value).parse_all();
}

}  // namespace rastersim
