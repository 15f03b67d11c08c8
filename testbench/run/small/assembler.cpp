
#include <algorithm>
#include <format>

#include "models/core/text.h"
#include "testbench/run/small/text_input.h"
#include "testbench/run/small/vector_program.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

/// Reads the text twice: for the labels' addresses, and then for the words.
class assembler {
public:
    assembler(const instruction_set& set, const std::string& name, std::string_view text)
        : set_(set), name_(name), text_(text), lines_(name, text) {}

    vector_program run() {
        for (bool emitting : {false, true}) {
            emitting_ = emitting;
            address_ = 0;
            time_us_ = -1;
            for (lines_ = source_lines(name_, text_); lines_.read_line();) assemble_line();
        }
        program_.sort_actions();
        return std::move(program_);
    }

private:
    using operand_list = std::vector<std::string_view>;

    void assemble_line() {
        const std::string code =
            lower_case(lines_.get_line().substr(0, lines_.get_line().find_first_of(";#")));
        std::string_view rest = code;
        for (std::size_t colon = 0; (colon = rest.find(':')) != std::string_view::npos;) {
            define(rest.substr(0, colon), address_);
            rest.remove_prefix(colon + 1);
        }
        if (const std::size_t equals = rest.find('='); equals != std::string_view::npos)
            return define(rest.substr(0, equals), get_value(trim_blanks(rest.substr(equals + 1))));

        operand_list operands;
        for (std::size_t start = 0; (start = rest.find_first_not_of(" \t,")) != std::string_view::npos;) {
            rest.remove_prefix(start);
            operands.push_back(rest.substr(0, rest.find_first_of(" \t,")));
            rest.remove_prefix(operands.back().size());
        }
        if (operands.empty()) return;
        const std::string_view name = operands.front();
        operands.erase(operands.begin());
        name.front() == '.' ? directive(name, operands) : instruction(name, operands);
    }

    void define(std::string_view name, std::int64_t value) {
        if (emitting_) return;
        name = trim_blanks(name);
        const auto is_letter = [](unsigned char letter) {
            return std::isalnum(letter) != 0 || letter == '_';
        };
        if (name.empty() || !std::all_of(name.begin(), name.end(), is_letter) || name[0] <= '9')
            lines_.throw_error(
                "a symbol must be letters, digits and underscores, and not start with a digit, got " +
                quote_token(name));
        if (!symbols_.emplace(name, value).second)
            lines_.throw_error(quote_token(name) + " is defined twice");
    }

    std::int64_t get_value(std::string_view text) const {
        if (const auto number = try_parse_integer(text)) return *number;
        const bool negated = text.substr(0, 1) == "-";
        const std::string_view name = text.substr(negated ? 1 : 0);
        if (const auto symbol = symbols_.find(name); symbol != symbols_.end())
            return negated ? -symbol->second : symbol->second;
        constexpr std::array colors{"black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"};
        const auto color = std::find(colors.begin(), colors.end(), text);
        if (color == colors.end())
            lines_.throw_error(quote_token(text) + " is neither a number nor a defined name");
        return color - colors.begin();
    }

    std::int64_t value_in(std::string_view text, std::string_view what, std::int64_t minimum,
                          std::int64_t maximum) const {
        const std::int64_t value = get_value(text);
        if (value < minimum || value > maximum)
            lines_.throw_error(
                std::format("{} must be from {} to {}, got {}", what, minimum, maximum, value));
        return value;
    }

    void directive(std::string_view name, const operand_list& operands) {
        const auto only_operand = [&](std::int64_t maximum) {
            if (operands.size() != 1)
                lines_.throw_error(std::format("{}: expected 1 operand, got {}", name, operands.size()));
            return value_in(operands[0], name, 0, maximum);
        };
        if (name == ".org") {
            address_ = only_operand(set_.memory_words - 1);
        } else if (name == ".at") {
            time_us_ = only_operand(vector_program::latest_us);
        } else if (name == ".word") {
            for (std::string_view text : operands) emit(emitting_ ? value_in(text, name, 0, 0xFFFF) : 0);
        } else if (name == ".go" || name == ".reset") {
            if (!operands.empty())
                lines_.throw_error(std::format("{}: expected 0 operands, got {}", name, operands.size()));
            if (time_us_ < 0) lines_.throw_error(std::format("{}: no preceding .at gives its time", name));
            using action = vector_program::action;
            if (emitting_) program_.actions.push_back({time_us_, name == ".go" ? action::go : action::reset});
        } else {
            lines_.throw_error("unknown directive " + quote_token(name) +
                               "; expected one of .org, .word, .at, .go, .reset");
        }
    }

    const instruction_format& format_named(std::string_view name) const {
        std::vector<std::string> names;
        for (const instruction_format& format : set_.formats) {
            names.push_back(lower_case(mnemonic(format.op)));
            if (names.back() == name) return format;
        }
        lines_.throw_error(std::format("{} is not an instruction of the {}, which has {}", quote_token(name),
                                       set_.name, join(names, ", ")));
    }

    void instruction(std::string_view name, const operand_list& operands) {
        const instruction_format& format = format_named(name);
        const std::vector<instruction_field>& fields = format.fields;
        if (operands.size() > fields.size() ||
            (operands.size() < fields.size() &&
             fields[operands.size()].fallback == instruction_field::required)) {
            std::vector<const char*> names;
            for (const instruction_field& field : fields) names.push_back(field.name);
            if (names.empty()) names.push_back("no operand");
            lines_.throw_error(
                std::format("{}: expected {}, got {} operands", name, join(names, ", "), operands.size()));
        }
        word bits = format.pattern;
        for (std::size_t i = 0; emitting_ && i < fields.size(); ++i) {
            const instruction_field& field = fields[i];
            const auto value = i < operands.size()
                                   ? value_in(operands[i], field.name, field.min_value(), field.max_value())
                                   : field.fallback;
            if (field.coding == instruction_field::halved && value % 2 != 0)
                lines_.throw_error(std::format("svec: {} must be even, got {}; use vctr", field.name, value));
            bits |= field.encode(static_cast<int>(value));
        }
        emit(bits & 0xFFFF);
        if (format.words == 2) emit(bits >> 16);
    }

    void emit(std::int64_t value) {
        if (emitting_ || address_ >= set_.memory_words) {
            const std::string fault =
                program_.format_address(set_, address_, static_cast<word>(value), time_us_);
            if (!fault.empty()) lines_.throw_error(fault);
        }
        ++address_;
    }

    const instruction_set& set_;
    std::string name_;
    std::string_view text_;
    source_lines lines_;
    bool emitting_ = false;
    std::int64_t address_ = 0;
    std::int64_t time_us_ = -1;
    std::map<std::string, std::int64_t, std::less<>> symbols_;
    vector_program program_;
};

}  // namespace

vector_program assemble(const instruction_set& set, const std::string& name, std::string_view text) {
    return assembler(set, name, text).run();
}

}  // namespace rastersim
