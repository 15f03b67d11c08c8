#include "testbench/study/image_difference.h"

#include <png.h>

#include <algorithm>
#include <format>

#include "models/core/rgb_image.h"
#include "testbench/results/metrics.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

std::optional<rgb_image> decode_image(const std::string& path) {
    constexpr png_uint_32 longest_side = 8192;
    png_image file{};
    file.version = PNG_IMAGE_VERSION;
    if (!png_image_begin_read_from_file(&file, path.c_str())) return std::nullopt;
    if (std::max(file.width, file.height) > longest_side) {
        png_image_free(&file);
        return std::nullopt;
    }
    file.format = PNG_FORMAT_RGB;
    rgb_image image(static_cast<int>(file.width), static_cast<int>(file.height));
    if (!png_image_finish_read(&file, nullptr, image.rgb.data(), 0, nullptr)) return std::nullopt;
    return image;
}

}  // namespace

std::optional<std::string> image_difference(const std::string& first, const std::string& second) {
    const std::optional<rgb_image> a = decode_image(first);
    const std::optional<rgb_image> b = decode_image(second);
    if (!a || !b) return std::nullopt;
    if (a->width != b->width || a->height != b->height) {
        return std::format("{}x{} against {}x{} pixels", a->width, a->height, b->width, b->height);
    }
    std::size_t differing = 0;
    int maximum = 0;
    for (std::size_t pixel = 0; pixel < a->rgb.size(); pixel += 3) {
        int gap = 0;
        for (std::size_t i = pixel; i < pixel + 3; ++i) gap = std::max(gap, std::abs(a->rgb[i] - b->rgb[i]));
        differing += gap > 0 ? 1 : 0;
        maximum = std::max(maximum, gap);
    }
    if (differing == 0) return "";
    return std::format("{} changed ({}), by at most {} of 255", count_text(differing, "pixel"),
                       percent_text(ratio(differing, a->rgb.size() / 3)), maximum);
}

}  // namespace rastersim
