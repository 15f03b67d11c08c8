#pragma once

#include "models/raster/pixels/pixel_path.h"
#include "models/raster/pixels/wide_line.h"

namespace rastersim {

/// Draws one X11-style 2D command, in window coordinates. Its fragments lie at the near plane.
class painter {
public:
    painter(pixel_path& path, const pen_state& pen) : path_(path), pen_(pen), clip_(path.drawable()) {}

    void draw(const command& next);
    /// `set` has a 0 or 1 for each pixel.
    void draw_glyph_row(int x, int y, int count, const byte* set, bool opaque);

private:
    using point = glm::ivec2;
    static point point_at(const command& list, word index);

    void fill_run(int left, int right, int y, ink color = ink::foreground);
    void fill(const rectangle& area);
    void outline(const rectangle& area);
    void thin_line(point from, point to, bool with_end, double distance);
    /// The path runs through the centres of its pixels.
    void stroke(const std::vector<wide_line::point>& path, bool curved = false);
    void lines(const command& points, word first, word end);
    void polygon(const command& next);
    void arc(const command& next);
    ink get_ink(const dash_pattern::dash& dash) const {
        return dash.on                                           ? ink::foreground
               : pen_.line == pen_state::line_style::double_dash ? ink::background
                                                                 : ink::gap;
    }

    pixel_path& path_;
    const pen_state& pen_;
    rectangle clip_;
    std::vector<word> colors_;
    std::vector<byte> covered_;
};

}  // namespace rastersim
