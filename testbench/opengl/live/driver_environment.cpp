#include "testbench/opengl/live/driver_environment.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <map>

#include "models/graphics/framebuffer/layout.h"
#include "testbench/opengl/driver/wire.h"
#include "testbench/opengl/preload/preload.h"

namespace rastersim {
namespace {

/// The same in the build tree and when installed.
std::filesystem::path find_driver_directory() {
    auto directory =
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/rastersim";
    for (const char* name : {"libGLX_rastersim.so.0", preload::library_name}) {
        const std::filesystem::path library = directory / name;
        if (!exists(library))
            throw std::runtime_error("the OpenGL driver " + library.string() + " is missing");
    }
    return directory;
}

std::string describe_board(const planes_config& planes, driver_options options, int socket,
                           int error_socket) {
    const frame_layout layout(planes);
    window_spec single_buffered;
    window_spec with_stencil;
    with_stencil.double_buffered = true;
    with_stencil.stencil_bits = planes.stencil_bits;

    wire::board board;
    board.socket = socket;
    board.error_socket = error_socket;
    board.simulator = getpid();
    board.width = planes.width;
    board.height = planes.height;
    for (std::size_t i = 0; i < board.single_bits.size(); ++i) {
        board.single_bits[i] = layout.color(single_buffered, 0).channels[i].bits;
        board.double_bits[i] = layout.color(with_stencil, 0).channels[i].bits;
    }
    board.depth_bits = layout.depth(single_buffered).depth.bits;
    board.depth_bits_beside_stencil = layout.depth(with_stencil).depth.bits;
    board.stencil_bits = layout.depth(with_stencil).stencil.bits;
    board.texel_bits = options.texel_bits;
    board.gl_minor_version = options.gl_minor_version;
    board.display_width = options.display_width;
    board.display_height = options.display_height;
    const int sample_row_count = planes.get_sample_storage().row_count;
    for (const int count : {2, max_samples}) {
        if (count * board.display_height <= sample_row_count) board.max_samples = count;
    }

    std::string text;
    board.for_each_field([&](int field) { text += std::to_string(field) + ' '; });
    return text;
}

}  // namespace

std::vector<std::string> make_driver_environment(const planes_config& planes, driver_options options,
                                                 int socket, int error_socket) {
    std::map<std::string, std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        const std::size_t equals = text.find('=');
        if (equals != std::string::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    const std::filesystem::path directory = find_driver_directory();
    const auto prepend = [&](const char* name, const std::string& item) {
        std::string& list = variables[name];
        list = item + (list.empty() ? "" : ":") + list;
    };
    prepend("LD_LIBRARY_PATH", directory);
    // By name, since LD_PRELOAD cannot hold a path with a space.
    prepend("LD_PRELOAD", preload::library_name);
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");  // or a sanitized program refuses any preload
    options.display_width = std::clamp<int>(options.display_width, 1, planes.width);
    options.display_height = std::clamp<int>(options.display_height, 1, planes.height);
    variables[preload::display_size_variable] =
        std::format("{}x{}", options.display_width, options.display_height);
    variables["__GLX_VENDOR_LIBRARY_NAME"] = "rastersim";
    variables["__EGL_VENDOR_LIBRARY_FILENAMES"] = directory / "egl_vendor.json";
    variables[wire::board_variable] = describe_board(planes, options, socket, error_socket);
    variables.erase("WAYLAND_DISPLAY");  // the driver draws in X windows only

    std::vector<std::string> entries;
    for (const auto& [name, value] : variables) entries.push_back(name + '=' + value);
    return entries;
}

}  // namespace rastersim
