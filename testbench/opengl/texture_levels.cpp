// The part of texture_bindings that defines and changes levels and palettes.
#include "testbench/opengl/texture_bindings.h"

#include <bit>
#include <span>

#include "models/graphics/image/texel_format.h"
#include "testbench/opengl/gl_error.h"
#include "testbench/opengl/image_validation.h"
#include "testbench/opengl/state_variables.h"

namespace rastersim::opengl {
namespace {

/// A program that asks for any compression at all has to accept none.
GLenum get_uncompressed_format(GLenum internal_format) {
    constexpr std::array<GLenum, 6> bases{GL_ALPHA,     GL_LUMINANCE, GL_LUMINANCE_ALPHA,
                                          GL_INTENSITY, GL_RGB,       GL_RGBA};
    const GLenum index = internal_format - GL_COMPRESSED_ALPHA;
    return index < bases.size() ? bases[index] : internal_format;
}

void validate_internal_format(GLenum format, bool is_copy) {
    const bool is_component_count = format <= 4;
    if (texel_format(format).base != 0 &&
        !(is_copy && (is_component_count || texel_format(format).is_indexed())))
        return;
    const GLenum code = is_copy ? GL_INVALID_ENUM : GL_INVALID_VALUE;
    // OpenGL 1.1 has this name, but only OpenGL 3 accepts it here.
    if (format == GL_RED)
        throw gl_error::make_unsupported(code, std::format("unsupported internal_format {}", named{format}),
                                         format);
    throw_enumerant_error("internal_format", format, code);
}

/// Returns the target that the texture is bound to.
GLenum validate_image_target(const texture_operands& texture) {
    const GLenum proxied =
        texture.is_definition && !texture.is_copy ? find_proxied_target(texture.target) : 0;
    const GLenum target = proxied != 0 ? proxied : get_binding_target(texture.target);
    require_enumerant(find_target_index(target) && texture.target != GL_TEXTURE_CUBE_MAP &&
                          get_dimension_count(target) == texture.dimension_count,
                      "target", texture.target);
    return target;
}

void validate_pixel_kind(const command& cmd, const texture_operands& texture, GLenum internal_format) {
    const texel_format stored(internal_format);
    if (texture.is_compressed)
        return require_enumerant(stored.is_compressed(), "internal_format", internal_format);
    const GLenum actual = image_operands(cmd).format.format;
    require(texture.is_copy ? !stored.is_indexed()
                            : stored.is_depth() == image_format{actual}.holds_depths() &&
                                  (!stored.is_indexed() || actual == GL_COLOR_INDEX),
            GL_INVALID_OPERATION, "format {} is incompatible with internal_format {}", named{actual},
            named{internal_format});
}

void validate_for_target(const texture_operands& texture, GLenum target, GLenum internal_format) {
    const texel_format stored(internal_format);
    require(target != GL_TEXTURE_RECTANGLE || (texture.level == 0 && texture.border == 0), GL_INVALID_VALUE,
            "level and border must be 0 for a rectangle texture, got {} and {}", texture.level,
            texture.border);
    require(target != GL_TEXTURE_CUBE_MAP || texture.size[0] == texture.size[1], GL_INVALID_VALUE,
            "a face of a cube map must be square, got {}x{}", texture.size[0], texture.size[1]);
    require(!stored.is_depth() || target != GL_TEXTURE_3D, GL_INVALID_OPERATION,
            "target {} cannot hold depths", named{target});
    if (!stored.is_compressed()) return;
    require(is_one_of(target, {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP}), GL_INVALID_ENUM,
            "target {} cannot hold internal_format {}", named{target}, named{internal_format});
    require(texture.border == 0, GL_INVALID_OPERATION, "border must be 0 for a compressed texture, got {}",
            texture.border);
}

/// Follows what the model does.
void define_mipmaps(texture_object& object, word face) {
    auto& levels = object.faces[face];
    const int last =
        std::min<int>(object.get_integer(GL_TEXTURE_MAX_LEVEL, max_texture_levels), max_texture_levels - 1);
    for (int level = object.get_integer(GL_TEXTURE_BASE_LEVEL); level < last; ++level) {
        texture_object::level next = levels[level];
        const auto sides = std::span(next.size).first(get_dimension_count(object.target));
        if (!next.is_defined() || std::ranges::max(sides) <= 1 + 2 * next.border ||
            texel_format(next.internal_format).is_indexed())
            return;
        for (int& side : sides) side = std::max((side - 2 * next.border) / 2, 1) + 2 * next.border;
        levels[level + 1] = next;
    }
}

/// `index` is that of the internal format among the operands.
void write_with_stream_format(const command& cmd, word index, GLenum internal_format, command_sink& out) {
    const GLenum stream_format = get_stream_format(internal_format);
    if (stream_format == cmd.u(index)) return out.write(cmd);
    std::vector<word> operands(cmd.words, cmd.words + cmd.size);
    operands[index] = stream_format;
    out.write(make_command(cmd.code, operands));
}

}  // namespace

GLenum get_stream_format(GLenum internal_format) {
    const operand_spec& operand = find_command(op::tex_image_2d)->operands[2];
    if (operand.find(internal_format) != nullptr) return internal_format;
    const texel_format requested(internal_format);
    for (const enumerant& choice : operand.choices) {
        const texel_format candidate(choice.value);
        if (candidate.base == requested.base && !candidate.is_compressed() &&
            std::ranges::equal(requested.channels, candidate.channels, {}, &bit_field::bits,
                               &bit_field::bits)) {
            return choice.value;
        }
    }
    return requested.base;
}

void texture_bindings::execute_image_command(const command& cmd) {
    const texture_operands texture(cmd);
    if (texture.is_palette) return set_palette(cmd, texture);
    texture.is_definition ? define_level(cmd, texture) : update_level(cmd, texture);
    if (find_proxied_target(texture.target) != 0) return;
    texture_object& object = get_bound(get_binding_target(texture.target));
    ++object.version;
    if (object.get_integer(GL_GENERATE_MIPMAP) != 0 &&
        texture.level == object.get_integer(GL_TEXTURE_BASE_LEVEL))
        define_mipmaps(object, get_face(texture.target));
}

void texture_bindings::generate_mipmaps(GLenum target) {
    require_enumerant(target != GL_TEXTURE_RECTANGLE, "target", target);
    texture_object& object = get_bound(target);
    for (word face = 0; face < get_face_count(target); ++face) define_mipmaps(object, face);
    ++object.version;
    out_.put(op::generate_mipmap, target);
}

void texture_bindings::define_level(const command& cmd, const texture_operands& texture) {
    const GLenum target = validate_image_target(texture);
    const bool is_proxy = find_proxied_target(texture.target) != 0;
    texture_object::level& level = get_level(texture.target, texture.level);
    const GLenum internal_format = get_uncompressed_format(texture.internal_format);
    validate_internal_format(internal_format, texture.is_copy || texture.is_compressed);
    validate_texture_operands(texture);
    validate_pixel_kind(cmd, texture, internal_format);
    validate_for_target(texture, target, internal_format);
    try {
        validate_texture_size(texture);
    } catch (const gl_error&) {
        if (!is_proxy) throw;
        level = {{}, 0, 0};
        return;
    }
    level = {texture.size, texture.border, internal_format};
    if (!is_proxy) write_with_stream_format(cmd, 2, internal_format, out_);
}

void texture_bindings::update_level(const command& cmd, const texture_operands& texture) {
    const GLenum target = validate_image_target(texture);
    validate_texture_operands(texture);
    const texture_object::level& level = get_level(texture.target, texture.level);
    require(level.is_defined(), GL_INVALID_OPERATION, "level {} of texture {} is undefined", texture.level,
            get_bound(target).name);
    require(!texture.is_compressed || texture.internal_format == level.internal_format, GL_INVALID_OPERATION,
            "format must be {}, got {}", named{level.internal_format}, named{texture.internal_format});
    validate_pixel_kind(cmd, texture, level.internal_format);
    for (int i = 0; i < texture.dimension_count; ++i) {
        const std::int64_t start = texture.offset[i];
        const std::int64_t end = start + texture.size[i];
        const char axis = "xyz"[i];
        require(start >= -level.border && end <= level.size[i] - level.border, GL_INVALID_VALUE,
                "the {} range must lie within {} to {} at level {}, got {} to {}", axis, -level.border,
                level.size[i] - level.border, texture.level, start, end);
        require(!texel_format(level.internal_format).is_compressed() ||
                    (start % 4 == 0 && (end % 4 == 0 || end == level.size[i])),
                GL_INVALID_OPERATION, "the {} range must cover whole blocks of 4 texels, got {} to {}", axis,
                start, end);
    }
    if (std::ranges::min(texture.size) > 0) out_.write(cmd);
}

void texture_bindings::set_palette(const command& cmd, const texture_operands& texture) {
    texture_object::level& palette = get_palette(texture.target);
    validate_image_command(cmd);
    if (!texture.is_definition) return out_.write(cmd);
    const texel_format stored(texture.internal_format);
    require_enumerant(
        stored.base != 0 && !stored.is_indexed() && !stored.is_depth() && !stored.is_compressed(),
        "internal_format", texture.internal_format);
    palette = {texture.size, 0, texture.internal_format};
    if (find_proxied_target(texture.target) == 0)
        write_with_stream_format(cmd, 1, texture.internal_format, out_);
}

}  // namespace rastersim::opengl
