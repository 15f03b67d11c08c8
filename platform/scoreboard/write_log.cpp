#include "platform/scoreboard/write_log.h"

#include "models/protocol/command_stream.h"

namespace rastersim {

owned_pixels::owned_pixels(const planes_config& planes, raster_split split, int engine)
    : layout_(planes), surfaces_{layout_.overlay().buffer}, split_(split), engine_(engine) {
    for (int buffer = 0; buffer < 3; ++buffer)
        surfaces_.push_back(layout_.color(window_spec(), buffer).buffer);
}

std::optional<owned_pixels::pixel> owned_pixels::find_pixel(std::uint64_t address) const {
    for (const surface& buffer : surfaces_) {
        if (buffer.pixel_bytes == 0 || address < buffer.base) continue;
        // The inverse of surface::pixel_number.
        const std::uint64_t number = (address - buffer.base) / buffer.pixel_bytes;
        const auto in_tile_row = static_cast<int>(number % buffer.tile_row_pixels);
        const int tile_line = in_tile_row >> buffer.tile_width_log2;
        const int x = (tile_line >> buffer.tile_height_log2 << buffer.tile_width_log2) +
                      in_tile_row % (1 << buffer.tile_width_log2);
        const int row = (static_cast<int>(number / buffer.tile_row_pixels) << buffer.tile_height_log2) +
                        tile_line % (1 << buffer.tile_height_log2);
        if (x >= layout_.planes().width || row >= layout_.planes().height) continue;
        if (split_.owner(x, row) != engine_) break;
        return pixel{buffer.address(x, row), buffer.pixel_bytes, x, row};
    }
    return std::nullopt;
}

void write_log::add_input(const command& message) {
    if (message.code == op::data) return;
    ++position_.message_count;
    position_.code = message.code;
    switch (message.code) {
        case op::primitive: ++position_.primitive_count; break;
        case op::draw_mark: position_.draw = message.u(0) | std::uint64_t{message.u(1)} << 32; break;
        case op::window: position_.window = windows_[window_spec(message).id] = window_spec(message); break;
        case op::select_window:
            if (windows_.contains(message.u(0))) position_.window = windows_[message.u(0)];
            break;
        default: break;
    }
}

void write_log::add_write(std::uint64_t address, std::span<const byte> data) {
    if (!contents_.holds(address, data.size())) return;
    for (const byte value : data) {
        const byte flipped_bits = value ^ std::exchange(contents_.data()[address], value);
        if (flipped_bits != 0 && pixels_.find_pixel(address)) {
            if (open_.positions.empty() || open_.positions.back().message_count != position_.message_count)
                open_.positions.push_back(position_);
            open_.changes.push_back(
                {static_cast<word>(address), static_cast<word>(open_.positions.size() - 1), flipped_bits});
        }
        ++address;
    }
}

bool write_log::add_request(const command& message) {
    if (message.code == op::data || message.code == op::reply)
        open_.reply_words.append_range(std::span(message.words, message.size));
    if (!awaits_release(message.code) || message.code == op::gather) return false;
    open_.closing_request = message.code;
    intervals.push_back(std::exchange(open_, {}));
    return true;
}

}  // namespace rastersim
