#include "testbench/workload/trace/image_file.h"

#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <memory>

#include "models/core/error.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {

byte_image byte_image::load(const std::string& path, int components) {
    const auto input = open_input(path);
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw input_error(path, "an image must be a regular file: " + error.message());
    if (size > 1 << 30)
        throw input_error(path, std::format("an image file must be at most 1 GB, got {} bytes", size));
    std::vector<byte> file(size);
    input->read(reinterpret_cast<char*>(file.data()), static_cast<std::streamsize>(size));
    try {
        return decode(file.data(), file.size(), components);
    } catch (const input_error& cause) {
        throw input_error(path, cause.what());
    }
}

byte_image byte_image::decode(const byte* file, std::size_t size, int components) {
    byte_image image;
    const auto length = static_cast<int>(size);
    stbi_info_from_memory(file, length, &image.width, &image.height, &image.components);
    if (std::max(image.width, image.height) > longest_side) {
        throw input_error(std::format("image width and height must be at most {} pixels, got {}x{}",
                                      longest_side, image.width, image.height));
    }
    stbi_set_flip_vertically_on_load(1);
    const std::unique_ptr<byte, void (*)(void*)> pixels(
        stbi_load_from_memory(file, length, &image.width, &image.height, &image.components, components),
        stbi_image_free);
    if (!pixels) {
        throw input_error(
            std::format("not a PNG, JPEG, BMP, TGA, GIF or PNM image, or a damaged one: {}",
                        stbi_failure_reason() != nullptr ? stbi_failure_reason() : "cannot decode"));
    }
    if (image.width < 1 || image.height < 1) {
        throw input_error(
            std::format("image width and height must be at least 1, got {}x{}", image.width, image.height));
    }
    if (components != 0) image.components = components;
    image.pixels.assign(pixels.get(),
                        pixels.get() + std::size_t{1} * image.width * image.height * image.components);
    return image;
}

byte_image byte_image::resized(int columns, int rows) const {
    if (columns == width && rows == height) return *this;
    byte_image out{columns, rows, components,
                   std::vector<byte>(std::size_t{1} * columns * rows * components)};
    const bool shrinks = columns <= width && rows <= height;
    stbir_resize_uint8_generic(pixels.data(), width, height, 0, out.pixels.data(), columns, rows, 0,
                               components, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
                               shrinks ? STBIR_FILTER_BOX : STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR,
                               nullptr);
    return out;
}

int texture_side(int image_side, int max_side) {
    int side = 1;
    while (side < max_side && image_side >= side + (side + 1) / 2) side *= 2;
    return side;
}

}  // namespace rastersim
