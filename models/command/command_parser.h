#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "models/protocol/register_map.h"

namespace rastersim {

/// Throws input_error, and changes no state of its own, if the board cannot execute the command next. It does
/// not read a bulk operand, which has not arrived.
using command_validator = std::function<void(const command&)>;

/// Splits a stream of words into the messages that the command FIFO takes. It drops a malformed command with
/// its operands.
class command_parser {
public:
    class listener {
    public:
        /// `word_count` of the stream's words made this message.
        virtual void take_message(const command& message, word word_count) = 0;
        virtual void take_fence(word value) = 0;
        virtual void take_error(port_error error, word header, const std::string& cause) = 0;

    protected:
        ~listener() = default;
    };

    /// A bulk operand is passed on as it arrives, in pieces of `data_words`.
    command_parser(listener& output, command_validator validate, word data_words);

    void push(word value) {
        *next_++ = value;
        if (next_ == end_) advance();
    }
    /// Returns to the state between commands, outside begin/end. A bulk operand is completed with zeros.
    void reset();

private:
    enum class phase { header, operands, data, discarded };
    struct code_rule {
        port_error error = port_error::unknown_command;
        bool is_bulk = false;
        word min_words = 0;
        word max_words = 0;
    };

    void advance();
    void start_command();
    void reject_header(const code_rule& rule);
    void end_operands();
    bool validate(const command& candidate);
    void expect_words(phase next_phase, word count);
    void expect_rest(phase next_phase);
    word get_code() const { return header_ & 0xff; }
    word get_operand_count() const { return header_ >> 8; }

    word* next_ = nullptr;
    word* end_ = nullptr;
    phase phase_ = phase::header;
    word header_ = 0;
    word remaining_words_ = 0;  ///< of the command, after `end_`
    bool is_in_primitive_ = false;
    listener& output_;
    command_validator validate_;
    word data_words_;
    word capacity_;
    std::unique_ptr<word[]> words_;
    std::array<code_rule, 256> rules_;
};

}  // namespace rastersim
