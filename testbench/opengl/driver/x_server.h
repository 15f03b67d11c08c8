#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/core/units.h"

struct xcb_connection_t;

namespace rastersim::driver {

struct extent {
    int width = 0;
    int height = 0;

    bool operator!=(const extent& other) const { return width != other.width || height != other.height; }
};

struct x_geometry {
    extent size;
    int depth = 0;
};

/// The driver's own connection to an X server, so that a window that has gone raises no error in the program.
class x_server {
public:
    static x_server& named(const std::string& display);

    /// Nothing for a window that has been destroyed.
    std::optional<x_geometry> get_geometry(std::uint32_t drawable) const;
    bool is_screen_size(extent size) const;
    /// Paints rows of 8-bit RGB, top first. Returns the geometry that the drawable has after that.
    std::optional<x_geometry> show(std::uint32_t drawable, x_geometry geometry, const byte* rgb) const;

private:
    explicit x_server(const std::string& display);

    xcb_connection_t* connection_;
};

}  // namespace rastersim::driver
