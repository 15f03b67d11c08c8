#include "testbench/workload/import/texture_loader.h"

#include <algorithm>
#include <bit>
#include <format>

#include "models/core/error.h"

namespace rastersim {
namespace {

constexpr int max_texture_side = 512;
constexpr int placeholder_side = 256;

byte_image make_uniform_image(int width, int height, byte value) {
    return {width, height, 4, std::vector<byte>(std::size_t{4} * width * height, value)};
}

bool is_opaque(const byte_image& rgba) {
    for (std::size_t i = 3; i < rgba.pixels.size(); i += 4) {
        if (rgba.pixels[i] != 255) return false;
    }
    return true;
}

/// The image whose pixel (x, y) is the first `components` channels of the source's pixel `map(x, y)`.
byte_image remap_pixels(const byte_image& source, int width, int height, int components, auto map) {
    byte_image result{width, height, components, {}};
    result.pixels.reserve(std::size_t{1} * width * height * components);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const glm::ivec2 from = map(x, y);
            const byte* pixel =
                &source.pixels[(std::size_t{1} * from.y * source.width + from.x) * source.components];
            result.pixels.insert(result.pixels.end(), pixel, pixel + components);
        }
    }
    return result;
}

/// To sides that are powers of two. Nearest filtering must not see blended texels, so it gets a finer grid.
byte_image resize_for_sampler(const byte_image& image, const model_sampler& sampler) {
    const glm::ivec2 max_size(get_coordinate_scale(sampler) * float{max_texture_side});
    if (sampler.mag_filter != GL_NEAREST || image.width > max_size.x || image.height > max_size.y)
        return image.resized(texture_side(image.width, max_size.x), texture_side(image.height, max_size.y));
    const auto get_side = [](unsigned side, int max_side) {
        return std::min<int>(std::has_single_bit(side) ? side : 4 * std::bit_ceil(side), max_side);
    };
    const glm::ivec2 size(get_side(image.width, max_size.x), get_side(image.height, max_size.y));
    return remap_pixels(image, size.x, size.y, 4, [&](int x, int y) {
        return (2 * glm::ivec2(x, y) + 1) * glm::ivec2(image.width, image.height) / (2 * size);
    });
}

byte_image convert_embedded_image(const aiTexture& embedded) {
    if (embedded.mHeight == 0)
        return byte_image::decode(reinterpret_cast<const byte*>(embedded.pcData), embedded.mWidth, 4);
    byte_image image{static_cast<int>(embedded.mWidth), static_cast<int>(embedded.mHeight), 4, {}};
    for (std::size_t row = embedded.mHeight; row-- > 0;) {
        for (const aiTexel& texel : std::span(embedded.pcData + row * embedded.mWidth, embedded.mWidth))
            image.pixels.insert(image.pixels.end(), {texel.r, texel.g, texel.b, texel.a});
    }
    return image;
}

}  // namespace

glm::vec2 get_coordinate_scale(const model_sampler& sampler) {
    return {sampler.wrap_s == GL_MIRRORED_REPEAT ? 0.5F : 1, sampler.wrap_t == GL_MIRRORED_REPEAT ? 0.5F : 1};
}

int texture_loader::load_texture(const texture_request& request) {
    const auto [entry, is_new] = texture_indices_.emplace(request, textures_.size());
    if (!is_new) return entry->second;

    const std::optional<byte_image>& color = get_image(request.color_image);
    const std::optional<byte_image>& alpha = get_image(request.alpha_image);
    const byte fill = request.is_emissive && !request.color_image.empty() ? 0 : 255;
    const bool has_alpha_only = request.color_image.empty() && alpha;
    byte_image image =
        resize_for_sampler(color            ? *color
                           : has_alpha_only ? make_uniform_image(alpha->width, alpha->height, fill)
                                            : make_uniform_image(placeholder_side, placeholder_side, fill),
                           request.sampler);
    if (alpha) {
        const std::size_t channel = request.alpha_may_be_grey && is_opaque(*alpha) ? 0 : 3;
        const byte_image mask =
            resize_for_sampler(*alpha, request.sampler).resized(image.width, image.height);
        for (std::size_t i = 0; i < image.pixels.size(); i += 4)
            image.pixels[i + 3] = mask.pixels[i + channel];
    }

    const glm::ivec2 size(glm::vec2(image.width, image.height) / get_coordinate_scale(request.sampler));
    const auto mirror = [&](int x, int y) {
        return glm::ivec2(std::min(x, 2 * image.width - 1 - x), std::min(y, 2 * image.height - 1 - y));
    };
    model_sampler sampler = request.sampler;
    for (word* wrap : {&sampler.wrap_s, &sampler.wrap_t}) {
        if (*wrap == GL_MIRRORED_REPEAT) *wrap = GL_REPEAT;
    }
    textures_.push_back(
        {remap_pixels(image, size.x, size.y, alpha && !is_opaque(image) ? 4 : 3, mirror), sampler});
    return entry->second;
}

const std::optional<byte_image>& texture_loader::get_image(const std::string& name) {
    const auto [entry, is_new] = images_.try_emplace(name);
    if (!is_new || name.empty()) return entry->second;
    std::optional<byte_image>& image = entry->second = read_image(name);
    // Reduced at once, since all images stay in memory.
    const auto reduce_side = [](int side) { return std::min(side, max_texture_side); };
    if (image) image = image->resized(reduce_side(image->width), reduce_side(image->height));
    return image;
}

std::optional<byte_image> texture_loader::read_image(const std::string& name) {
    const std::string consequence =
        std::format("a uniform {0}x{0} texture is drawn in its place", placeholder_side);
    try {
        if (const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str()))
            return convert_embedded_image(*embedded);
        if (const std::optional<std::string> path = context_.find_file(name))
            return byte_image::load(*path, 4);
        context_.report("missing_texture", std::format("texture '{}' was not found; {}", name, consequence));
    } catch (const input_error& cause) {
        context_.report("unreadable_texture",
                        std::format("texture '{}': {}; {}", name, cause.what(), consequence));
    }
    return std::nullopt;
}

}  // namespace rastersim
