#include "testbench/opengl/image_validation.h"

#include <bit>
#include <span>

#include "models/core/text.h"
#include "models/protocol/command_table.h"
#include "testbench/opengl/gl_error.h"

namespace rastersim::opengl {
namespace {

void validate_coordinate_count(word value_count, word group_size, std::string_view group) {
    require(value_count % group_size == 0, GL_INVALID_VALUE,
            "xy must have {} values for each {}, got {} values", group_size, group, value_count);
}

void validate_pixel_count(const command& cmd, const image_operands& image) {
    const bool is_optional = texture_operands::describes(cmd.code) && texture_operands(cmd).is_definition;
    const std::uint64_t actual = cmd.size - std::min(cmd.size, image.first_data_word);
    const auto expected = divide_up<std::uint64_t>(image.bytes(), sizeof(word));
    require(actual == expected || (actual == 0 && is_optional), GL_INVALID_VALUE,
            "a {}x{} image must have {} bytes of pixels in {} words, got {} words", image.width, image.height,
            image.bytes(), expected, actual);
}

}  // namespace

void validate_image_format(image_format format) {
    if (format.valid()) return;
    require_enumerant(format.format != GL_DEPTH_STENCIL, "type", format.type);
    require(format.type != GL_UNSIGNED_INT_24_8, GL_INVALID_OPERATION,
            "type {} is incompatible with format {}", named{format.type}, named{format.format});
    const bool is_packed = format.type > GL_BITMAP && (image_format{GL_RGB, format.type}.valid() ||
                                                       image_format{GL_RGBA, format.type}.valid());
    const GLenum code = is_packed ? GL_INVALID_OPERATION : GL_INVALID_ENUM;
    if (!image_format{format.format, GL_FLOAT}.valid()) throw_enumerant_error("format", format.format, code);
    require_enumerant(is_packed || format.type == GL_BITMAP, "type", format.type);
    throw gl_error(code, std::format("type {} is incompatible with format {}", named{format.type},
                                     named{format.format}));
}

void validate_texture_source_format(image_format format) {
    validate_image_format(format);
    require(format.format != GL_STENCIL_INDEX, GL_INVALID_OPERATION,
            "a texture cannot be made from format {}", named{format.format});
}

void validate_image_size(std::int64_t width, std::int64_t height, image_format format) {
    require_non_negative_size(width, height);
    if (std::max(width, height) > max_image_pixels) {
        throw gl_error::make_unsupported(GL_INVALID_VALUE,
                                         std::format("width and height must be at most {} pixels, got {}x{}",
                                                     max_image_pixels, width, height));
    }
    if (const std::uint64_t byte_count = format.row_bytes(width) * height; byte_count > max_image_bytes) {
        throw gl_error::make_unsupported(
            GL_OUT_OF_MEMORY, std::format("an image must have at most {} MiB, got {}x{} pixels in {} MiB",
                                          max_image_bytes >> 20, width, height, byte_count >> 20));
    }
}

void validate_texture_level(int level) {
    require_range("level", level, 0, max_texture_levels - 1);
}

void validate_texture_operands(const texture_operands& texture) {
    validate_texture_level(texture.level);
    require_range("border", texture.border, 0, 1);
    require_non_negative_size(texture.size[0], texture.size[1]);
    require_at_least("depth", texture.size[2], 0);
}

void validate_texture_size(const texture_operands& texture) {
    const int minimum = 2 * texture.border;
    const auto sides = std::span(texture.size).first(texture.dimension_count);
    const char* const names = sides.size() == 3 ? "width, height and depth" : "width and height";
    const auto format_size = [&] {
        return join(std::span(texture.size).first(std::max<std::size_t>(sides.size(), 2)), "x");
    };
    if (std::ranges::min(sides) < minimum)
        throw gl_error(GL_INVALID_VALUE, std::format("{} must be at least {} with border {}, got {}", names,
                                                     minimum, texture.border, format_size()));
    if (std::ranges::max(sides) > texture.get_max_size()) {
        throw gl_error::make_unsupported(GL_INVALID_VALUE,
                                         std::format("{} must be at most {} at level {}, got {}", names,
                                                     texture.get_max_size(), texture.level, format_size()));
    }
}

void validate_table_size(std::string_view parameter, std::int64_t entry_count) {
    require(entry_count >= 1 && entry_count <= max_pixel_map_entries, GL_INVALID_VALUE,
            "{} must have from 1 to {} entries, got {}", parameter, max_pixel_map_entries, entry_count);
}

void validate_image_command(const command& cmd) {
    const image_operands image(cmd);
    if (!image.usable()) {
        validate_image_format(image.format);
        validate_image_size(image.width, image.height, image.format);
        throw gl_error(GL_INVALID_VALUE,
                       std::format("depth must be at most {}, got {}", max_3d_texture_texels, image.depth));
    }
    if (texture_operands::describes(cmd.code)) {
        const texture_operands texture(cmd);
        validate_texture_source_format(image.format);
        if (texture.is_definition && !texture.is_palette) {
            validate_texture_operands(texture);
            validate_texture_size(texture);
        }
    }
    switch (cmd.code) {
        case op::begin_query: require_at_least("query", cmd.u(0), 1); break;
        case op::color_table:
            require(std::has_single_bit(image.width) && image.width <= max_palette_entries, GL_INVALID_VALUE,
                    "width must be a power of two from 1 to {}, got {}", max_palette_entries, cmd.i(2));
            [[fallthrough]];
        case op::color_sub_table:
            require_enumerant(image.format.holds_colors(), "format", image.format.format);
            break;
        case op::sphere_image:
            require(cmd.f(0) >= 0 && cmd.f(0) <= max_sphere_radius, GL_INVALID_VALUE,
                    "radius_pixels must be from 0 to {}, got {}", max_sphere_radius, format_number(cmd.f(0)));
            break;
        case op::pixel_map: validate_table_size("values", cmd.size - 1); break;
        case op::pixel_lookup: validate_table_size("abgr", cmd.size); break;
        case op::pen_pattern:
            validate_table_size("pixels", cmd.size - 4);
            require(std::uint64_t{cmd.u(0)} * cmd.u(1) == cmd.size - 4, GL_INVALID_VALUE,
                    "pixels must have width x height = {}x{} entries, got {}", cmd.u(0), cmd.u(1),
                    cmd.size - 4);
            break;
        case op::pen_line: require_range("width", cmd.u(0), 0, max_pen_pixels); break;
        case op::pen_dashes:
            if (cmd.size > 2) validate_table_size("lengths", cmd.size - 2);
            for (word i = 2; i < cmd.size; ++i) require_at_least("each of lengths", cmd.u(i), 1);
            break;
        case op::prioritize_textures:
            require(cmd.size == 1 + 2 * std::uint64_t{cmd.u(0)}, GL_INVALID_VALUE,
                    "names_and_priorities must have 2 x count = 2 x {} values, got {}", cmd.u(0),
                    cmd.size - 1);
            break;
        case op::fill_polygon: validate_coordinate_count(cmd.size - 1, 2, "point"); break;
        case op::draw_points:
        case op::draw_lines: validate_coordinate_count(cmd.size, 2, "point"); break;
        case op::draw_segments: validate_coordinate_count(cmd.size, 4, "segment"); break;
        default: break;
    }
    if (image.first_data_word != 0) validate_pixel_count(cmd, image);
}

}  // namespace rastersim::opengl
