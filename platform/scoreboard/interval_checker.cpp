#include "platform/scoreboard/interval_checker.h"

#include <format>

#include "models/protocol/command_table.h"
#include "models/protocol/message_table.h"

namespace rastersim {
namespace {

using byte_history = std::vector<const write_interval::byte_change*>;

std::string get_message_name(op code) {
    if (const command_spec* spec = find_command(code)) return spec->name;
    return std::string(std::ranges::find(get_message_table(), code, &message_spec::code)->name);
}

word read_pixel(const storage& contents, const owned_pixels::pixel& pixel) {
    word value = 0;
    std::memcpy(&value, contents.data() + pixel.address, pixel.bytes);
    return value;
}

/// The message at which the two histories of a byte part. They do, since its final values differ.
const stream_position& find_divergence(const write_interval& expected, const byte_history& expected_history,
                                       const write_interval& actual, const byte_history& actual_history) {
    const auto get_bits = [](const write_interval::byte_change* change) { return change->flipped_bits; };
    const auto [in_expected, in_actual] =
        std::ranges::mismatch(expected_history, actual_history, {}, get_bits, get_bits);
    if (in_expected == expected_history.end()) return actual.positions[(*in_actual)->position_index];
    const stream_position& reference = expected.positions[(*in_expected)->position_index];
    if (in_actual == actual_history.end()) return reference;
    // A stage that buffers its input writes later than the message that is responsible.
    const stream_position& own = actual.positions[(*in_actual)->position_index];
    return own.message_count < reference.message_count ? own : reference;
}

}  // namespace

interval_checker::interval_checker(std::string stage, const owned_pixels& pixels, bool checks_replies)
    : stage_(std::move(stage)),
      pixels_(pixels),
      checks_replies_(checks_replies),
      expected_contents_(pixels.get_memory_size()),
      actual_contents_(pixels.get_memory_size()) {}

void interval_checker::check(const write_interval& expected, const write_interval& actual) {
    if (expected.closing_request != actual.closing_request) {
        throw scoreboard_mismatch({stage_, frame_},
                                  std::format("the sequencer's next request must be {}, got {}",
                                              get_message_name(expected.closing_request),
                                              get_message_name(actual.closing_request)));
    }
    check_pixels(expected, actual);
    if (checks_replies_ && expected.reply_words != actual.reply_words) {
        const auto difference = std::ranges::mismatch(expected.reply_words, actual.reply_words).in1;
        throw scoreboard_mismatch(
            {stage_, frame_},
            std::format("the replies before {} differ from word {} on; expected {} words, got {}",
                        get_message_name(expected.closing_request), difference - expected.reply_words.begin(),
                        expected.reply_words.size(), actual.reply_words.size()));
    }
    frame_ += expected.closing_request == op::swap_request;
}

void interval_checker::check_pixels(const write_interval& expected, const write_interval& actual) {
    for (const auto& change : expected.changes)
        expected_contents_.data()[change.address] ^= change.flipped_bits;
    for (const auto& change : actual.changes) actual_contents_.data()[change.address] ^= change.flipped_bits;

    std::map<word, std::array<byte_history, 2>> differing;  // by address
    for (const auto& [side, interval] : {std::pair(0, &expected), std::pair(1, &actual)}) {
        for (const auto& change : interval->changes) {
            if (expected_contents_.data()[change.address] != actual_contents_.data()[change.address])
                differing[change.address][side].push_back(&change);
        }
    }
    if (differing.empty()) return;

    const stream_position* first = nullptr;
    owned_pixels::pixel first_pixel{};
    const auto get_order = [](const stream_position& position, const owned_pixels::pixel& pixel) {
        return std::tuple(position.message_count, -pixel.row, pixel.x);
    };
    for (const auto& [address, histories] : differing) {
        const stream_position& position = find_divergence(expected, histories[0], actual, histories[1]);
        const owned_pixels::pixel pixel = *pixels_.find_pixel(address);
        if (first != nullptr && get_order(position, pixel) >= get_order(*first, first_pixel)) continue;
        first = &position;
        first_pixel = pixel;
    }
    const bool is_primitive = first->code == op::primitive;
    throw scoreboard_mismatch(
        {stage_, frame_, is_primitive ? std::optional(first->primitive_count - 1) : std::nullopt,
         pixel_position{first_pixel.x - first->window.x, first->window.get_row(0) - first_pixel.row}},
        std::format("`{}` in draw {} is the first to differ. At {} the pixel at address {:#x} must be {:#x}, "
                    "got {:#x}",
                    get_message_name(first->code), first->draw, get_message_name(expected.closing_request),
                    first_pixel.address, read_pixel(expected_contents_, first_pixel),
                    read_pixel(actual_contents_, first_pixel)));
}

}  // namespace rastersim
