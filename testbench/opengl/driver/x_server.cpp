#include "testbench/opengl/driver/x_server.h"

#include <xcb/xcb.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "testbench/opengl/driver/wire.h"

namespace rastersim::driver {
namespace {

constexpr int pixels_per_request = 96 * 1024;

/// One load a pixel is much faster than three, but the last pixel has no fourth byte.
void widen_pixels(const byte* rgb, std::vector<std::uint32_t>& pixels) {
    constexpr std::uint32_t opaque = 0xff000000;
    for (auto pixel = pixels.begin(), last = pixels.end() - 1; pixel != last; ++pixel, rgb += 3) {
        std::uint32_t bytes = 0;
        std::memcpy(&bytes, rgb, sizeof bytes);
        *pixel = opaque | std::byteswap(bytes) >> 8;
    }
    pixels.back() = opaque | rgb[0] << 16 | rgb[1] << 8 | rgb[2];
}

}  // namespace

x_server& x_server::named(const std::string& display) {
    static std::mutex mutex;
    static auto* const servers = new std::map<std::string, x_server>;
    const std::lock_guard lock(mutex);
    const auto found = servers->find(display);
    return (found != servers->end() ? found : servers->emplace(display, x_server(display)).first)->second;
}

x_server::x_server(const std::string& display) : connection_(xcb_connect(display.c_str(), nullptr)) {
    wire::enlarge_send_buffer(xcb_get_file_descriptor(connection_));
}

std::optional<x_geometry> x_server::get_geometry(std::uint32_t drawable) const {
    xcb_generic_error_t* error = nullptr;
    auto* reply = xcb_get_geometry_reply(connection_, xcb_get_geometry(connection_, drawable), &error);
    std::optional<x_geometry> found;
    if (reply != nullptr) found = {{reply->width, reply->height}, reply->depth};
    std::free(reply);
    std::free(error);
    return found;
}

std::optional<x_geometry> x_server::show(std::uint32_t drawable, x_geometry geometry, const byte* rgb) const {
    const extent size = geometry.size;
    const xcb_gcontext_t graphics_context = xcb_generate_id(connection_);
    xcb_create_gc(connection_, graphics_context, drawable, 0, nullptr);
    const int band = std::max(1, pixels_per_request / size.width);
    std::vector<std::uint32_t> pixels;
    for (int row = 0; row < size.height; row += band) {
        const int rows = std::min(band, size.height - row);
        pixels.resize(static_cast<std::size_t>(rows) * size.width);
        widen_pixels(rgb, pixels);
        rgb += 3 * pixels.size();
        xcb_put_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable, graphics_context, size.width, rows, 0,
                      row, 0, geometry.depth, pixels.size() * sizeof pixels[0],
                      reinterpret_cast<const byte*>(pixels.data()));
    }
    xcb_free_gc(connection_, graphics_context);
    // The wait for this reply also lets the program's own X requests find the image in place.
    const std::optional<x_geometry> after = get_geometry(drawable);
    while (xcb_generic_event_t* error = xcb_poll_for_queued_event(connection_)) std::free(error);
    return after;
}

bool x_server::is_screen_size(extent size) const {
    for (auto screens = xcb_setup_roots_iterator(xcb_get_setup(connection_)); screens.rem > 0;
         xcb_screen_next(&screens)) {
        if (screens.data->width_in_pixels == size.width && screens.data->height_in_pixels == size.height)
            return true;
    }
    return false;
}

}  // namespace rastersim::driver
