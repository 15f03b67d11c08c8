#include "testbench/workload/emit.h"

#include <algorithm>
#include <cmath>

namespace rastersim {

void put_matrix(command_sink& out, const glm::mat4& matrix) {
    word columns[16];
    for (int i = 0; i < 16; ++i) columns[i] = to_word(matrix[i / 4][i % 4]);
    out.write({op::mult_matrix, 16, columns});
}

void put_perspective(command_sink& out, double degrees, double aspect, double near, double far) {
    const double top = near * std::tan(degrees * full_turn / 720);
    out.put(op::frustum, -top * aspect, top * aspect, -top, top, near, far);
}

void put_texture_level(command_sink& out, const byte_image& image, word level, word internal_format,
                       word format) {
    std::vector<word> words{GL_TEXTURE_2D,         level, internal_format, to_word(image.width),
                            to_word(image.height), 0,     format,          GL_UNSIGNED_BYTE};
    const std::size_t first_pixel_word = words.size();
    words.resize(first_pixel_word + divide_up(image.pixels.size(), sizeof(word)));
    std::memcpy(&words[first_pixel_word], image.pixels.data(), image.pixels.size());
    out.write({op::tex_image_2d, static_cast<word>(words.size()), words.data()});
}

void put_mipmaps(command_sink& out, const byte_image& image, word internal_format, word format,
                 int longest_side) {
    constexpr word formats[] = {GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    if (format == 0) format = formats[image.components - 1];
    if (internal_format == 0) internal_format = format;
    byte_image level =
        image.resized(texture_side(image.width, longest_side), texture_side(image.height, longest_side));
    for (word number = 0;; ++number) {
        put_texture_level(out, level, number, internal_format, format);
        if (level.width == 1 && level.height == 1) return;
        level = level.resized(std::max(1, level.width / 2), std::max(1, level.height / 2));
    }
}

}  // namespace rastersim
