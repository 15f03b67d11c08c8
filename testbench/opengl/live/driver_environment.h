#pragma once

#include <string>
#include <vector>

#include "models/graphics/framebuffer/planes_config.h"

namespace rastersim {

/// What the driver tells programs, beside the planes.
struct driver_options {
    int texel_bits = 32;
    int gl_minor_version = 5;
    int display_width = 0;
    int display_height = 0;
};

/// Our own environment, changed so that libglvnd picks our driver and the driver finds the sockets and the
/// board.
std::vector<std::string> make_driver_environment(const planes_config& planes, driver_options options,
                                                 int socket, int error_socket);

}  // namespace rastersim
