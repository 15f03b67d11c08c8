#pragma once

#include "models/core/units.h"

namespace rastersim {

/// How the lines of an image are dealt out to vertical sweeps, or fields.
enum class scan_kind {
    progressive,
    interlaced,    ///< even rows, then odd rows
    split_stereo,  ///< the top of the frame buffer for the left eye, then its bottom for the right
    stereo         ///< every row twice: left eye, then right
};

/// A direction of the raster, in pixels or lines. The back porch is what the rest leaves of the total.
struct raster_axis {
    int active = 0;
    int front_porch = 0;
    int sync = 0;
    int total = 0;
};

struct video_mode {
    double pixel_mhz = 0;
    raster_axis horizontal;
    /// With interlace or split stereo, `active` and `total` cover both fields; the others are for each.
    raster_axis vertical;
    scan_kind scan = scan_kind::progressive;

    int fields() const { return scan == scan_kind::progressive ? 1 : 2; }
    bool is_stereo() const { return scan == scan_kind::split_stereo || scan == scan_kind::stereo; }
    bool halves_lines() const { return scan == scan_kind::interlaced || scan == scan_kind::split_stereo; }
    int active_lines(int field) const {
        return halves_lines() ? (vertical.active + 1 - field) / 2 : vertical.active;
    }
    int total_lines(int field) const {
        return halves_lines() ? (vertical.total + 1 - field) / 2 : vertical.total;
    }
    /// A stereo image has the left eye above the right.
    int image_height() const { return scan == scan_kind::stereo ? 2 * vertical.active : vertical.active; }
    ps line_period() const { return from_ns(1000 * horizontal.total / pixel_mhz); }
    /// How often the screen is drawn in full: once for two interlaced fields, and once for each eye.
    double refresh_hz() const {
        return 1e6 * pixel_mhz / horizontal.total / vertical.total *
               (scan == scan_kind::split_stereo ? 2 : 1);
    }
};

}  // namespace rastersim
