#pragma once

#include <array>

#include "models/display/window_table.h"
#include "models/graphics/framebuffer/color_map.h"

namespace rastersim {

/// The way from stored pixels to the DACs: colour map, overlay table, cursor and gamma, in that order.
class pixel_pipes {
public:
    using rgb = std::array<byte, 3>;

    explicit pixel_pipes(const frame_layout& layout);

    /// Takes a command that loads a table or moves the cursor, and ignores any other.
    void apply(const command& next);
    /// Whether the overlay planes must be fetched.
    bool uses_overlay() const {
        return overlay_loaded_ && overlay_use_ != overlay_use::off && overlay_.channels[0].bits > 0;
    }

    /// Turns the `count` pixels of one run into colours. `ancillary` holds their overlay planes. For live
    /// video, `colors` already holds the image.
    void color_run(const display_mode& mode, int eye, const byte* stored, const byte* ancillary, int count,
                   byte* colors) const;
    /// Adds the cursor and gamma to a whole line.
    void finish_line(int row, int width, byte* colors) const;

private:
    enum class overlay_use { overlay, underlay, off };
    static constexpr int cursor_size = 32;

    void set_gamma(double gamma);

    color_planes overlay_;
    color_map color_map_ = first_color_map();
    std::array<rgb, 16> overlay_map_{};
    bool overlay_loaded_ = false;
    overlay_use overlay_use_ = overlay_use::overlay;
    std::array<std::array<word, cursor_size>, 2> cursor_planes_{};
    std::array<rgb, 4> cursor_colors_{{{}, {255, 0, 0}, {255, 255, 255}, {0, 0, 0}}};
    bool cursor_shown_ = false;
    std::int64_t cursor_x_ = 0;
    std::int64_t cursor_y_ = 0;
    std::array<rgb, 256> gamma_{};
    bool has_gamma_ = false;
};

}  // namespace rastersim
