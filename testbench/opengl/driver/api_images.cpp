// Calls that take an image from the program, or give it one.
#include <bit>

#include "models/graphics/image/color.h"
#include "testbench/opengl/driver/api.h"
#include "testbench/opengl/driver/client_image.h"
#include "testbench/opengl/image_validation.h"

namespace rastersim::driver::api {
namespace {

constexpr image_format one_bit{GL_COLOR_INDEX, GL_BITMAP};
constexpr int stipple_side = 32;

/// A row of the stipple has its leftmost pixel in the top bit.
void reverse_bytes(std::vector<word>& rows) {
    for (word& row : rows) row = std::byteswap(row);
}

}  // namespace

void write_image(context& gl, op code, std::vector<word> words, image_format format, int width, int height,
                 const void* pixels, std::optional<int> depth) {
    if (depth) require_range("depth", *depth, 0, max_3d_texture_texels + 2);
    validate_image_format(format);
    validate_image_size(width, height, format);
    if (const std::uint64_t byte_count = format.row_bytes(width) * height * depth.value_or(1);
        byte_count / sizeof(word) + words.size() >= command_spec::longest) {
        throw gl_error::make_unsupported(
            code < op::draw_pixels ? GL_INVALID_VALUE : GL_OUT_OF_MEMORY,
            std::format("pixels must be less than 256 MiB, got {}x{} pixels in {} MiB", width, height,
                        byte_count >> 20));
    }
    client_image(gl.client.unpack, format, width, height, depth).unpack(pixels, words);
    gl.write(make_command(code, words));
}

void pixel_store(context& gl, GLenum name, double value) {
    gl.require_outside_primitive();
    gl.client.set_pixel_storage_mode(name, value);
}

void pixel_map(context& gl, GLenum map, int size, typed_array entries) {
    validate_table_size("values", size);
    std::vector<word> words{map};
    for (int i = 0; i < size; ++i) {
        words.push_back(
            to_word(map <= GL_PIXEL_MAP_S_TO_S ? entries[i] : saturated(entries.get_normalized(i))));
    }
    gl.write(make_command(op::pixel_map, words));
}

void draw_pixels(context& gl, int width, int height, GLenum format, GLenum type, const void* pixels) {
    write_image(gl, op::draw_pixels, to_words(width, height, format, type), {format, type}, width, height,
                pixels);
}

/// The program's memory for pixels outside the window is left alone.
void read_pixels(context& gl, int x, int y, int width, int height, GLenum format, GLenum type, void* pixels) {
    gl.require_outside_primitive();
    require_non_negative_size(width, height);
    validate_image_format({format, type});
    require(format != GL_COLOR_INDEX, GL_INVALID_OPERATION, "format {} needs a colour-index visual",
            named{format});
    const extent window = gl.load_read_window().opened_size();
    const auto clamp_to_window = [](std::int64_t edge, int maximum) {
        return static_cast<int>(std::clamp<std::int64_t>(edge, 0, maximum));
    };
    const int left = clamp_to_window(x, window.width);
    const int bottom = clamp_to_window(y, window.height);
    const extent visible{clamp_to_window(std::int64_t{x} + width, window.width) - left,
                         clamp_to_window(std::int64_t{y} + height, window.height) - bottom};
    const std::vector<word>& reply = gl.request_reply(
        make_command(op::read_pixels, to_words(left, bottom, visible.width, visible.height, format, type)));
    if (visible.width == 0 || visible.height == 0) return;
    client_image image(gl.client.pack, {format, type}, width, height);
    image.crop(left - x, bottom - y, visible.width, visible.height);
    image.pack(reply, pixels);
}

void copy_pixels(context& gl, int x, int y, int width, int height, GLenum type) {
    require_non_negative_size(width, height);
    const auto copy = [&](command_sink& sink, GLenum planes) {
        sink.put(op::copy_pixels, x, y, std::min<word>(width, max_image_pixels),
                 std::min<word>(height, max_image_pixels), planes);
    };
    if (type != GL_DEPTH_STENCIL) return copy(gl, type);
    // Depths that are copied with the stencil values pass no test and leave the colours alone.
    command_buffer both;
    copy(both, GL_STENCIL);
    both.put(op::push_attrib, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    both.put(op::draw_buffer, GL_NONE);
    both.put(op::disable, GL_ALPHA_TEST);
    both.put(op::disable, GL_STENCIL_TEST);
    both.put(op::enable, GL_DEPTH_TEST);
    both.put(op::depth_func, GL_ALWAYS);
    copy(both, GL_DEPTH);
    both.put(op::pop_attrib);
    gl.write(make_command(library_op::sequence, both.words()));
}

void bitmap(context& gl, int width, int height, float x, float y, float move_x, float move_y,
            const void* bits) {
    write_image(gl, op::bitmap, to_words(width, height, x, y, move_x, move_y), one_bit, width, height, bits);
}

void polygon_stipple(context& gl, const void* bits) {
    std::vector<word> rows;
    client_image(gl.client.unpack, one_bit, stipple_side, stipple_side).unpack(bits, rows);
    reverse_bytes(rows);
    gl.write(make_command(op::polygon_stipple, rows));
}

void get_polygon_stipple(context& gl, void* bits) {
    gl.require_outside_primitive();
    std::vector<word> rows(gl.state.stipple.begin(), gl.state.stipple.end());
    reverse_bytes(rows);
    client_image(gl.client.pack, one_bit, stipple_side, stipple_side).pack(rows, bits);
}

}  // namespace rastersim::driver::api
