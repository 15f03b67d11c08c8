#pragma once

#include <vector>

#include "models/raster/pixels/pixel_path.h"

namespace rastersim {

/// Puts the rows of an image on the window, scaled from the raster position. A window pixel shows the image
/// pixel under its centre.
class zoomed_image {
public:
    zoomed_image() = default;
    zoomed_image(const window_vertex& origin, float zoom_x, float zoom_y, int width, bool mirrored,
                 const rectangle& clip);

    /// Draws image row `row.y`, whose pixels start at image column 0. Returns the fragments sent.
    std::uint64_t draw(pixel_path& path, pixel_row row);
    /// The window rows that show image row `y`, and the columns that show the image.
    rectangle get_row_area(int y) const;

private:
    window_vertex origin_;
    double zoom_y_ = 1;
    rectangle clip_;
    std::vector<int> columns_;  ///< the image column of each window column in `clip_`
    bool consecutive_ = false;
    std::vector<word> colors_, depths_, stencils_;
    std::vector<byte> covered_;
};

}  // namespace rastersim
