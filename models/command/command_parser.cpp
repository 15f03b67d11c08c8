#include "models/command/command_parser.h"

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "models/protocol/command_table.h"

namespace rastersim {

command_parser::command_parser(listener& output, command_validator validate, word data_words)
    : output_(output),
      validate_(std::move(validate)),
      data_words_(data_words),
      capacity_(data_words),
      words_(std::make_unique_for_overwrite<word[]>(capacity_)) {
    for (const command_spec& spec : command_table()) {
        rules_.at(tag_of(spec.code)) = {
            is_host_command(spec.code) ? port_error::host_command : port_error::none,
            (spec.flags & command_flags::bulk) != 0, spec.min_words, spec.max_words};
    }
#define PORT_COMMAND(code, name, operand_count, help) \
    rules_[code] = {port_error::none, false, operand_count, operand_count};
#include "models/protocol/registers.def"
    expect_words(phase::header, 1);
}

inline void command_parser::expect_words(phase next_phase, word count) {
    phase_ = next_phase;
    next_ = words_.get();
    end_ = next_ + count;
}

inline void command_parser::expect_rest(phase next_phase) {
    if (remaining_words_ == 0) return expect_words(phase::header, 1);
    const word count = std::min(remaining_words_, data_words_);
    remaining_words_ -= count;
    expect_words(next_phase, count);
}

void command_parser::advance() {
    switch (phase_) {
        case phase::header: return start_command();
        case phase::operands: return end_operands();
        case phase::data: {
            const auto count = static_cast<word>(end_ - words_.get());
            output_.take_message({op::data, count, words_.get()}, count);
            return expect_rest(phase::data);
        }
        case phase::discarded: return expect_rest(phase::discarded);
    }
}

inline void command_parser::start_command() {
    header_ = words_[0];
    const code_rule& rule = rules_[get_code()];
    const word count = get_operand_count();
    if (rule.error != port_error::none || count < rule.min_words || count > rule.max_words) [[unlikely]]
        return reject_header(rule);
    // One more for the length that replaces a bulk operand. Pages that are never written cost no memory.
    if (count >= capacity_) [[unlikely]]
        words_ = std::make_unique_for_overwrite<word[]>(capacity_ = count + 1);
    const word awaited_count = rule.is_bulk ? rule.min_words : count;
    remaining_words_ = count - awaited_count;
    expect_words(phase::operands, awaited_count);
    if (awaited_count == 0) end_operands();
}

void command_parser::reject_header(const code_rule& rule) {
    remaining_words_ = get_operand_count();
    const command_spec* spec = find_command(static_cast<op>(get_code()));
    const std::string name = spec != nullptr ? spec->name : std::format("code {}", get_code());
    if (rule.error == port_error::none) {
        output_.take_error(port_error::bad_length, header_,
                           std::format("{}: the operand count must be from {} to {}, got {}", name,
                                       rule.min_words, rule.max_words, get_operand_count()));
    } else {
        output_.take_error(rule.error, header_,
                           name + (spec != nullptr ? " requires the built-in host" : " is not a command"));
    }
    expect_rest(phase::discarded);
}

inline bool command_parser::validate(const command& candidate) try {
    validate_(candidate);
    return true;
} catch (const input_error& error) {
    output_.take_error(port_error::invalid_command, header_, error.what());
    return false;
}

void command_parser::end_operands() {
    command complete{static_cast<op>(get_code()), get_operand_count(), words_.get()};
    switch (static_cast<port_command>(get_code())) {
        case port_command::nop: break;
        case port_command::fence:
            if (validate({op::finish})) output_.take_fence(words_[0]);
            break;
        case port_command::end_of_stream: output_.take_message({op::end_of_stream}, 0); break;
        default:
            if (!validate(complete)) return expect_rest(phase::discarded);
            if (complete.code <= op::end) is_in_primitive_ = complete.code == op::begin;
            const word word_count = 1 + complete.size - remaining_words_;
            if (rules_[get_code()].is_bulk) {
                complete.size = word_count;
                words_[word_count - 1] = remaining_words_;
            }
            output_.take_message(complete, word_count);
    }
    expect_rest(phase::data);
}

void command_parser::reset() {
    while (phase_ == phase::data) push(0);
    expect_words(phase::header, 1);
    if (is_in_primitive_) push(make_header(op::end, 0));
}

}  // namespace rastersim
