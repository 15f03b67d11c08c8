#pragma once

#include <vector>

#include "models/graphics/framebuffer/layout.h"

namespace rastersim {

/// What a display ID stands for: how the pixels of a window are read.
struct display_mode {
    enum class source { none, frame_buffer, video };

    source shows = source::none;
    std::array<color_planes, 2> eyes;
    word map_base = 0;  ///< added to colour indices

    bool operator==(const display_mode& other) const;
};

/// The display ID of every pixel on the screen, run-length encoded.
class window_table {
public:
    static constexpr std::size_t max_modes = 32;

    struct window {
        window_spec spec;
        int buffer = 0;
        word map_base = 0;
        bool shows_video = false;
        bool hidden = false;
        std::size_t id = 0;  ///< its display ID
    };
    /// Ends before column `end`, and starts where the run before it ends.
    struct run {
        int end;
        const display_mode* mode;
        const window_spec* window;  ///< null where there is none
    };

    explicit window_table(const frame_layout& layout);

    /// False for a command that is not about windows. Throws as `change` does.
    bool apply(const command& next);
    /// Opens or moves a window, which then lies on top and shows buffer 0.
    void open(const window_spec& spec);
    void raise(word id);
    /// Does nothing if there is no such window. Throws input_error if the windows then need too many modes.
    template <class Change>
    void change(word id, Change edit) {
        if (const auto found = find(id); found != windows_.end()) edit(*found);
        assign_ids();
    }

    /// The runs of a row, from left to right. The last has no end. They are valid until the next call.
    const std::vector<run>& runs(int row) {
        if (!has_same_runs(row)) encode(row);
        return runs_;
    }
    /// Whether `runs(row)` would give what it gave last.
    bool has_same_runs(int row) const { return row >= band_top_ && row < band_end_; }
    bool shows_stereo() const { return shows_stereo_; }

private:
    std::vector<window>::iterator find(word id);
    void assign_ids();
    void encode(int row);

    const frame_layout& layout_;
    std::vector<window> windows_;  // from bottom to top
    display_mode background_;
    std::vector<display_mode> modes_;
    bool shows_stereo_ = false;
    // All rows of a band have the same runs.
    int band_top_ = 0;
    int band_end_ = 0;
    std::vector<run> runs_;
};

}  // namespace rastersim
