#include <cstdlib>
#include <vector>

#include "models/command/command_parser.h"
#include "models/protocol/message_table.h"
#include "platform/register_board/firmware_checker.h"

namespace {

using namespace rastersim;

void require_invariant(bool holds) {
    if (!holds) std::abort();
}

/// Checks what the blocks behind the parser rely on.
class fifo_checker final : public command_parser::listener {
public:
    void take_message(const command& message, word word_count) override {
        const message_rules rules = get_message_rules(links::to_fifo);
        const message_rule& rule = rules[tag_of(message.code) % rules.size()];
        require_invariant(rule.tag == tag_of(message.code) && message.size >= rule.min_size &&
                          message.size <= rule.max_size && word_count <= message.size + 1);
        const std::vector<word> operands(message.words, message.words + message.size);
        require_invariant((message.code == op::data) == (awaited_data_words > 0));
        if (message.code == op::data) {
            require_invariant(message.size <= awaited_data_words);
            awaited_data_words -= message.size;
        }
        if ((get_flags(message.code) & command_flags::bulk) != 0) awaited_data_words = operands.back();
    }
    void take_fence(word value) override { fence = value; }
    void take_error(port_error error, word, const std::string& cause) override {
        require_invariant(error != port_error::none && !cause.empty());
    }

    word awaited_data_words = 0;
    word fence = 0;
};

}  // namespace

/// What firmware writes to the FIFO port. Whatever that is, a fence after a reset must get through.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const display_config display;
    static const planes_config planes;
    fifo_checker fifo;
    command_parser parser(fifo, firmware_checker(display, planes), 1 + size % 256);
    for (std::size_t offset = 0; offset + sizeof(word) <= size; offset += sizeof(word)) {
        word value = 0;
        std::memcpy(&value, data + offset, sizeof value);
        value == ~word{0} ? parser.reset() : parser.push(value);
    }
    parser.reset();
    const word expected_fence = fifo.fence + 1;
    parser.push(make_header(port_command::fence, 1));
    parser.push(expected_fence);
    require_invariant(fifo.fence == expected_fence && fifo.awaited_data_words == 0);
    return 0;
}
