// Calls that take texels or palettes from the program, or tell it about them.
#include <cstring>

#include "models/graphics/image/texel_format.h"
#include "testbench/opengl/driver/api.h"
#include "testbench/opengl/driver/client_image.h"
#include "testbench/opengl/image_validation.h"

namespace rastersim::driver::api {
namespace {

/// `words` are the operands before the format.
void write_texels(context& gl, op code, std::vector<word> words, image_format format, const void* pixels) {
    validate_texture_source_format(format);
    words.insert(words.end(), {format.format, format.type});
    const texture_operands texture(make_command(code, words));
    if (texture.is_definition && find_proxied_target(texture.target) != 0)
        return gl.execute(make_command(code, words));
    if (texture.is_definition && pixels == nullptr) return gl.write(make_command(code, words));
    const auto [width, height, depth] = texture.size;
    write_image(gl, code, std::move(words), format, width, height, pixels,
                texture.dimension_count == 3 ? std::optional(depth) : std::nullopt);
}

void write_blocks(context& gl, op code, std::vector<word> words, int byte_count, const void* blocks) {
    const command operands = make_command(code, words);
    const texture_operands texture(operands);
    require_enumerant(texel_format(texture.internal_format).is_compressed(), "format",
                      texture.internal_format);
    validate_texture_operands(texture);
    if (find_proxied_target(texture.target) != 0) return gl.execute(operands);
    const std::uint64_t expected = image_operands(operands).bytes();
    require(std::cmp_equal(byte_count, expected), GL_INVALID_VALUE, "imageSize must be {}, got {}", expected,
            byte_count);
    if (blocks == nullptr && texture.is_definition) return gl.write(operands);
    const std::size_t first = words.size();
    words.resize(first + expected / sizeof(word));
    if (blocks != nullptr) std::memcpy(words.data() + first, blocks, expected);
    gl.write(make_command(code, words));
}

int get_compressed_bytes(const texture_object::level& level) {
    const texel_format format(level.internal_format);
    require(format.is_compressed(), GL_INVALID_OPERATION, "the level has the uncompressed internal_format {}",
            named{level.internal_format});
    return divide_up(level.size[0], 4) * divide_up(level.size[1], 4) *
           static_cast<int>(format.get_block_bytes());
}

}  // namespace

texel_format get_stored_format(const texture_object::level& level) {
    return level.is_defined() ? texel_format(level.internal_format, get_board()->texel_bits) : texel_format();
}

int get_component_bits(const texel_format& texels, GLenum index) {
    if (texels.is_compressed()) {
        constexpr std::array alpha_bits{0, 1, 4, 8};
        return std::array{
            5, 6, 5, alpha_bits[texels.compression - GL_COMPRESSED_RGB_S3TC_DXT1_EXT], 0, 0}[index];
    }
    if (index < 3) return is_one_of(texels.base, {GL_RGB, GL_RGBA}) ? texels.channels[index].bits : 0;
    if (index == 3) return texels.base != GL_INTENSITY ? texels.channels[3].bits : 0;
    const bool has_component =
        index == 4 ? is_one_of(texels.base, {GL_LUMINANCE, GL_LUMINANCE_ALPHA}) : texels.base == GL_INTENSITY;
    return has_component ? texels.channels[0].bits : 0;
}

void tex_image_1d(context& gl, GLenum target, int level, int internal_format, int width, int border,
                  GLenum format, GLenum type, const void* pixels) {
    write_texels(gl, op::tex_image_1d, to_words(target, level, internal_format, width, border),
                 {format, type}, pixels);
}

void tex_image_2d(context& gl, GLenum target, int level, int internal_format, int width, int height,
                  int border, GLenum format, GLenum type, const void* pixels) {
    write_texels(gl, op::tex_image_2d, to_words(target, level, internal_format, width, height, border),
                 {format, type}, pixels);
}

void tex_image_3d(context& gl, GLenum target, int level, GLenum internal_format, int width, int height,
                  int depth, int border, GLenum format, GLenum type, const void* pixels) {
    write_texels(gl, op::tex_image_3d, to_words(target, level, internal_format, width, height, depth, border),
                 {format, type}, pixels);
}

void tex_sub_image_1d(context& gl, GLenum target, int level, int x, int width, GLenum format, GLenum type,
                      const void* pixels) {
    write_texels(gl, op::tex_sub_image_1d, to_words(target, level, x, width), {format, type}, pixels);
}

void tex_sub_image_2d(context& gl, GLenum target, int level, int x, int y, int width, int height,
                      GLenum format, GLenum type, const void* pixels) {
    write_texels(gl, op::tex_sub_image_2d, to_words(target, level, x, y, width, height), {format, type},
                 pixels);
}

void tex_sub_image_3d(context& gl, GLenum target, int level, int x, int y, int z, int width, int height,
                      int depth, GLenum format, GLenum type, const void* pixels) {
    write_texels(gl, op::tex_sub_image_3d, to_words(target, level, x, y, z, width, height, depth),
                 {format, type}, pixels);
}

void compressed_tex_image_2d(context& gl, GLenum target, int level, GLenum format, int width, int height,
                             int border, int byte_count, const void* blocks) {
    require(border == 0, GL_INVALID_OPERATION, "border must be 0 for a compressed texture, got {}", border);
    write_blocks(gl, op::compressed_tex_image_2d, to_words(target, level, format, width, height), byte_count,
                 blocks);
}

void compressed_tex_sub_image_2d(context& gl, GLenum target, int level, int x, int y, int width, int height,
                                 GLenum format, int byte_count, const void* blocks) {
    write_blocks(gl, op::compressed_tex_sub_image_2d, to_words(target, level, x, y, width, height, format),
                 byte_count, blocks);
}

void color_table(context& gl, GLenum target, GLenum internal_format, int width, GLenum format, GLenum type,
                 const void* pixels) {
    write_texels(gl, op::color_table, to_words(target, internal_format, width), {format, type}, pixels);
}

void color_sub_table(context& gl, GLenum target, int start, int width, GLenum format, GLenum type,
                     const void* pixels) {
    write_texels(gl, op::color_sub_table, to_words(target, start, width), {format, type}, pixels);
}

void get_tex_image(context& gl, GLenum target, int level, GLenum format, GLenum type, void* pixels) {
    gl.require_outside_primitive();
    const image_format requested{format, type};
    validate_image_format(requested);
    require_enumerant(format != GL_STENCIL_INDEX, "format", format);
    require_enumerant(find_proxied_target(target) == 0, "target", target);
    const texture_object::level stored = gl.state.textures.get_level(target, level);
    if (!stored.is_defined()) return;
    const texel_format texels = get_stored_format(stored);
    require(texels.is_compatible(requested), GL_INVALID_OPERATION,
            "format {} is incompatible with internal_format {}", named{format},
            named{stored.internal_format});
    const auto [width, height, depth] = stored.size;
    client_image(gl.client.pack, requested, width, height,
                 target == GL_TEXTURE_3D ? std::optional(depth) : std::nullopt)
        .pack(gl.request_reply(make_command(op::get_tex_image, to_words(target, level, format, type))),
              pixels);
}

void get_compressed_tex_image(context& gl, GLenum target, int level, void* blocks) {
    gl.require_outside_primitive();
    require_enumerant(find_proxied_target(target) == 0, "target", target);
    const texture_object::level stored = gl.state.textures.get_level(target, level);
    const std::size_t byte_count = get_compressed_bytes(stored);
    const std::vector<word>& reply = gl.request_reply(
        make_command(op::get_compressed_tex_image, to_words(target, level, stored.internal_format)));
    if (blocks != nullptr && !reply.empty())
        std::memcpy(blocks, reply.data(), std::min(byte_count, reply.size() * sizeof(word)));
}

void get_color_table(context& gl, GLenum target, GLenum format, GLenum type, void* pixels) {
    gl.require_outside_primitive();
    validate_image_format({format, type});
    client_image(gl.client.pack, {format, type}, gl.state.textures.get_palette(target).size[0], 1)
        .pack(gl.request_reply(make_command(op::get_color_table, to_words(target, format, type))), pixels);
}

void get_color_table_parameter(context& gl, GLenum target, GLenum name, query_output out) {
    gl.require_outside_primitive();
    const texture_object::level& palette = gl.state.textures.get_palette(target);
    if (name == GL_COLOR_TABLE_FORMAT) return out.set(0, palette.internal_format);
    if (name == GL_COLOR_TABLE_WIDTH) return out.set(0, palette.size[0]);
    require_enumerant(name >= GL_COLOR_TABLE_RED_SIZE && name <= GL_COLOR_TABLE_INTENSITY_SIZE, "pname",
                      name);
    out.set(0, get_component_bits(get_stored_format(palette), name - GL_COLOR_TABLE_RED_SIZE));
}

void get_tex_level_parameter(context& gl, GLenum target, int level, GLenum name, query_output out) {
    gl.require_outside_primitive();
    const texture_object::level& stored = gl.state.textures.get_level(target, level);
    const texel_format texels = get_stored_format(stored);
    switch (name) {
        case GL_TEXTURE_WIDTH: return out.set(0, stored.size[0]);
        case GL_TEXTURE_HEIGHT: return out.set(0, stored.size[1]);
        case GL_TEXTURE_DEPTH: return out.set(0, stored.size[2]);
        case GL_TEXTURE_BORDER: return out.set(0, stored.border);
        case GL_TEXTURE_INTERNAL_FORMAT: return out.set(0, stored.internal_format);
        case GL_TEXTURE_DEPTH_SIZE: return out.set(0, texels.is_depth() ? texels.channels[0].bits : 0);
        case GL_TEXTURE_INDEX_SIZE_EXT: return out.set(0, texels.is_indexed() ? texels.bits : 0);
        case GL_TEXTURE_STENCIL_SIZE: return out.set(0, texels.has_stencil() ? 8 : 0);
        case GL_TEXTURE_COMPRESSED: return out.set(0, texels.is_compressed());
        case GL_TEXTURE_COMPRESSED_IMAGE_SIZE: return out.set(0, get_compressed_bytes(stored));
        default:
            require_enumerant(name >= GL_TEXTURE_RED_SIZE && name <= GL_TEXTURE_INTENSITY_SIZE, "pname",
                              name);
    }
    out.set(0, get_component_bits(texels, name - GL_TEXTURE_RED_SIZE));
}

}  // namespace rastersim::driver::api
