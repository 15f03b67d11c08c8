#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "models/graphics/framebuffer/layout.h"
#include "models/graphics/framebuffer/raster_split.h"
#include "models/memory/storage.h"
#include "models/protocol/command.h"

namespace rastersim {

/// The last message of a raster engine's input.
struct stream_position {
    std::uint64_t draw = 0;
    std::uint64_t primitive_count = 0;  ///< this message included
    std::uint64_t message_count = 0;
    op code = op::window;
    window_spec window;
};

/// What a raster engine did between two points at which all its pixels must be stored.
struct write_interval {
    struct byte_change {
        word address;
        word position_index;
        byte flipped_bits;
    };

    std::vector<byte_change> changes;
    std::vector<stream_position> positions;
    std::vector<word> reply_words;
    op closing_request = op::end_of_stream;
};

/// The pixels of the colour and overlay planes that one raster engine owns.
class owned_pixels {
public:
    struct pixel {
        std::uint64_t address;
        word bytes;
        int x;
        int row;
    };

    owned_pixels(const planes_config& planes, raster_split split, int engine);

    /// The pixel that holds this byte, if any.
    std::optional<pixel> find_pixel(std::uint64_t address) const;
    std::uint64_t get_memory_size() const { return layout_.end(); }

private:
    frame_layout layout_;
    std::vector<surface> surfaces_;
    raster_split split_;
    int engine_;
};

/// Records which message changed which byte of a raster engine's colour memory.
class write_log {
public:
    /// `pixels` must outlive this.
    explicit write_log(const owned_pixels& pixels) : pixels_(pixels), contents_(pixels.get_memory_size()) {}

    void add_input(const command& message);
    void add_write(std::uint64_t address, std::span<const byte> data);
    /// Takes a message to the sequencer. Returns whether it closes an interval.
    bool add_request(const command& message);

    /// The closed ones.
    std::deque<write_interval> intervals;

private:
    const owned_pixels& pixels_;
    storage contents_;
    stream_position position_;
    std::map<word, window_spec> windows_;
    write_interval open_;
};

}  // namespace rastersim
