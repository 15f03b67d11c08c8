#include "tests/images/random_scenes.h"

#include <cmath>
#include <random>

#include "models/graphics/convert/image_codec.h"
#include "models/graphics/image/image_format.h"
#include "models/protocol/command_table.h"

namespace rastersim::image_scenes {
namespace {

class scene : public command_list {
public:
    explicit scene(unsigned seed) : random_(seed) { put(op::window, side, side, 0, 0, 0, 0, 4); }

    // Operands are drawn in braces, which fix their order.
    void send(op code, std::initializer_list<word> operands, const std::vector<word>& more = {}) {
        std::vector<word> words(operands);
        words.insert(words.end(), more.begin(), more.end());
        write({code, static_cast<word>(words.size()), words.data()});
    }
    word below(word limit) { return random_() % limit; }
    word get_integer(int minimum, int maximum) { return minimum + below(maximum - minimum + 1); }
    word one_of(std::initializer_list<word> names) { return names.begin()[below(names.size())]; }
    word get_float(std::initializer_list<word> names) { return to_word(static_cast<float>(one_of(names))); }
    float real(float minimum = 0, float maximum = 1) {
        return minimum + (maximum - minimum) * static_cast<float>(below(4096)) / 4096;
    }
    word number(float minimum = 0, float maximum = 1) { return to_word(real(minimum, maximum)); }

    void start_frame() {
        put(op::push_attrib, GL_ALL_ATTRIB_BITS);
        put(op::clear, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        put(op::begin, GL_TRIANGLE_STRIP);
        for (const int corner : {0, 1, 2, 3}) {
            send(op::color, {number(), number(), number(), number()});
            put(op::vertex, corner % 2 ? 1.0 : -1.0, corner < 2 ? -1.0 : 1.0);
        }
        put(op::end);
    }
    void end_frame() {
        put(op::pop_attrib);
        put(op::swap_buffers);
    }

    image_format color_format() {
        if (below(6) == 0)
            return below(2) ? image_format{GL_RGB, GL_UNSIGNED_SHORT_5_6_5}
                            : image_format{GL_BGRA,
                                           one_of({GL_UNSIGNED_INT_8_8_8_8, GL_UNSIGNED_INT_8_8_8_8_REV})};
        return {one_of({GL_RGBA, GL_RGBA, GL_RGB, GL_BGR, GL_BGRA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RED,
                        GL_GREEN, GL_BLUE, GL_ALPHA}),
                one_of({GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE, GL_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_INT,
                        GL_UNSIGNED_INT, GL_FLOAT})};
    }
    /// One wave each way, so that levels of any size agree, with a tint that tells them apart.
    std::vector<word> waves(const image_format& format, word width, word height, float tint) {
        std::vector<word> words(divide_up<std::size_t>(format.row_bytes(width) * height, 4));
        std::vector<rgba> row(width);
        for (word y = 0; y < height; ++y) {
            for (word x = 0; x < width; ++x) {
                const float u = std::sin(6.283F * (x + 0.5F) / width) / 4;
                const float v = std::cos(6.283F * (y + 0.5F) / height) / 4;
                row[x] = {0.3F + u, 0.3F + v - tint, tint + u * v, 0.5F + u - v};
            }
            image_codec(format).pack(row.data(), static_cast<int>(width),
                                     reinterpret_cast<byte*>(words.data()) + y * format.row_bytes(width));
        }
        return words;
    }
    std::vector<word> noise(std::size_t bytes) {
        std::vector<word> words(divide_up<std::size_t>(bytes, 4));
        for (word& each : words) each = random_();
        return words;
    }
    void scale_and_bias() {
        for (int i = 0; i < 2; ++i) {
            send(op::pixel_transfer,
                 {one_of({GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE}), number(0.3F, 1.5F)});
            send(op::pixel_transfer,
                 {one_of({GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS}), number(-0.2F, 0.3F)});
        }
    }
    void blend() {
        put(op::enable, GL_BLEND);
        put(op::blend_func, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }
    void scissor() {
        put(op::enable, GL_SCISSOR_TEST);
        send(op::scissor,
             {get_integer(-5, 20), get_integer(-5, 20), get_integer(30, 60), get_integer(30, 60)});
    }

private:
    std::mt19937 random_;
};

void define_texture(scene& out, word target) {
    const bool flat = target == GL_TEXTURE_1D;
    const word internal = out.one_of(
        {GL_ALPHA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_INTENSITY, GL_RGB, GL_RGB8, GL_RGBA, GL_RGBA8});
    const image_format format = out.color_format();
    const word full_width = 8 << out.below(4);
    const word full_height = flat ? 1 : 8 << out.below(4);
    for (word level = 0; std::max(full_width, full_height) >> level != 0; ++level) {
        const word width = std::max(full_width >> level, 1U);
        const word height = std::max(full_height >> level, 1U);
        const auto pixels = out.waves(format, width, height, 0.06F * level);
        if (flat)
            out.send(op::tex_image_1d, {target, level, internal, width, 0, format.format, format.type},
                     pixels);
        else
            out.send(op::tex_image_2d,
                     {target, level, internal, width, height, 0, format.format, format.type}, pixels);
    }
    const word change = out.below(6);
    const auto patch = out.waves(format, 5, flat ? 1 : 3, 0);
    if (change == 0 && flat)
        out.send(op::tex_sub_image_1d, {target, 0, 2, 5, format.format, format.type}, patch);
    if (change == 0 && !flat)
        out.send(op::tex_sub_image_2d, {target, 0, 2, 3, 5, 3, format.format, format.type}, patch);
    if (change == 1 && flat) out.send(op::copy_tex_sub_image_1d, {target, 0, 1, 9, 20, 6});
    if (change == 1 && !flat) out.send(op::copy_tex_sub_image_2d, {target, 0, 1, 2, 9, 20, 6, 5});
    if (change == 2 && flat) out.send(op::copy_tex_image_1d, {target, 0, internal, 0, 7, full_width, 0});
    if (change == 2 && !flat)
        out.send(op::copy_tex_image_2d, {target, 0, internal, 0, 0, full_width, full_height, 0});
    if (out.below(3) == 0) out.send(op::get_tex_image, {target, out.below(2), GL_RGBA, GL_UNSIGNED_BYTE});
    // OpenGL leaves decal undefined for textures with no colour of their own.
    const word decal =
        internal == GL_RGB || internal == GL_RGBA || internal == GL_RGBA8 ? GL_DECAL : GL_MODULATE;
    out.send(op::tex_env, {GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE,
                           out.get_float({GL_MODULATE, GL_REPLACE, GL_BLEND, decal})});
}

void draw_image(scene& out) {
    const word width = out.get_integer(1, 40);
    const word height = out.get_integer(1, 40);
    const image_format format = out.color_format();
    const image_format indices{GL_COLOR_INDEX, GL_UNSIGNED_BYTE};
    switch (out.below(7)) {
        case 0: return out.send(op::copy_pixels, {out.below(24), out.below(24), width, height, GL_COLOR});
        case 1:
            out.send(op::bitmap,
                     {width, height, out.number(0, 4), out.number(0, 4), to_word(3.0), to_word(-9.0)},
                     out.noise((width + 7) / 8 * height));
            return out.send(op::bitmap, {8, 4, 0, 0, 0, 0}, out.noise(4));
        case 2:
            // Mesa 22 draws garbage when an image of indices is clipped.
            out.put(op::disable, GL_SCISSOR_TEST);
            out.put(op::raster_pos, -0.5, -0.5);
            for (word map = GL_PIXEL_MAP_I_TO_R; map <= GL_PIXEL_MAP_I_TO_A; ++map) {
                out.send(op::pixel_map, {map, out.number(), out.number(), out.number(), out.number()});
            }
            return out.send(op::draw_pixels, {width, height, indices.format, indices.type},
                            out.noise(std::size_t{width} * height));
        case 3:
            out.put(op::enable, GL_DEPTH_TEST);
            out.send(op::draw_pixels, {width, height, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
                     out.noise(std::size_t{2} * width * height));
            return out.send(op::read_pixels, {0, 0, side, side, GL_DEPTH_COMPONENT, GL_UNSIGNED_BYTE});
        default:
            return out.send(op::draw_pixels, {width, height, format.format, format.type},
                            out.waves(format, width, height, 0.1F));
    }
}

}  // namespace

command_list textures(unsigned seed, int frames, float lod_bias) {
    scene out(seed);
    for (int frame = 0; frame < frames; ++frame) {
        out.start_frame();
        const word target = out.one_of({GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_2D});
        const word name = out.below(4);
        out.send(op::delete_textures, {name});
        out.put(op::bind_texture, target, name);
        define_texture(out, target);
        out.send(op::tex_parameter,
                 {target, GL_TEXTURE_MIN_FILTER,
                  out.get_float({GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                                 GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR})});
        out.send(op::tex_parameter, {target, GL_TEXTURE_MAG_FILTER, out.get_float({GL_NEAREST, GL_LINEAR})});
        for (const word wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
            out.send(op::tex_parameter,
                     {target, wrap, out.get_float({GL_REPEAT, GL_CLAMP, GL_CLAMP_TO_EDGE})});
        }
        out.send(op::tex_parameter,
                 {target, GL_TEXTURE_BORDER_COLOR, out.number(), out.number(), out.number(), out.number()});
        out.send(op::tex_env, {GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, out.number(), out.number(), out.number(),
                               out.number()});
        if (out.below(4) == 0)
            out.send(op::tex_env, {GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, out.number(-1, 2)});
        out.put(op::tex_parameter, target, GL_TEXTURE_LOD_BIAS, lod_bias);
        out.put(op::enable, target);
        if (out.below(2) == 0) out.blend();

        const float reach = std::exp2(out.real(-1, 2));
        out.put(op::begin, GL_TRIANGLE_STRIP);
        for (const int corner : {0, 1, 2, 3}) {
            const float x = corner % 2 ? 0.99F : -1;  // keeps the diagonal off the pixel centres
            const float y = corner < 2 ? -1 : 1;
            const float w = out.real(1, 1.6F);
            out.send(op::color, {out.number(0.4F), out.number(0.4F), out.number(0.4F), out.number(0.5F)});
            out.send(op::tex_coord, {to_word(0.5F + reach * x * out.real(0.5F)),
                                     to_word(0.5F + reach * y * out.real(0.5F)), 0, out.number(0.9F, 1.1F)});
            out.put(op::vertex, x * w, y * w, 0.0, w);
        }
        out.put(op::end);
        out.end_frame();
    }
    return out;
}

command_list pixel_operations(unsigned seed, int frames) {
    scene out(seed);
    for (int frame = 0; frame < frames; ++frame) {
        out.start_frame();
        if (out.below(3) == 0) out.scale_and_bias();
        if (out.below(3) == 0) out.blend();
        if (out.below(4) == 0) out.scissor();
        if (out.below(2) == 0) {
            // With these no pixel centre lies on the edge of a zoomed pixel.
            constexpr std::array<float, 6> zooms{2, 3, -1, -2, 0.6F, 1.4F};
            out.send(op::pixel_zoom, {to_word(zooms[out.below(6)]), to_word(zooms[out.below(6)])});
        }
        out.send(op::raster_pos, {out.number(-0.7F, 0.6F), out.number(-0.7F, 0.6F), out.number(-1, 1)});
        draw_image(out);
        out.send(op::read_pixels,
                 {out.below(30), out.below(30), out.get_integer(1, 30), out.get_integer(1, 30),
                  out.one_of({GL_RGB, GL_BGRA, GL_GREEN, GL_ALPHA}), GL_UNSIGNED_BYTE});

        out.put(op::pixel_zoom, 1.0, 1.0);
        out.send(op::draw_pixels, {12, 9, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE}, out.noise(108));
        out.put(op::enable, GL_STENCIL_TEST);
        out.put(op::stencil_func, GL_EQUAL, 5, 7);
        out.send(op::draw_pixels, {12, 9, GL_RGB, GL_UNSIGNED_BYTE}, out.noise(324));
        out.end_frame();
    }
    return out;
}

command_list accumulation(unsigned seed, int frames) {
    scene out(seed);
    for (int frame = 0; frame < frames; ++frame) {
        out.send(op::clear_accum, {out.number(0, 0.2F), out.number(0, 0.2F), out.number(-0.2F, 0), 0});
        out.put(op::clear, GL_ACCUM_BUFFER_BIT);
        for (int pass = 0; pass < 3; ++pass) {
            out.start_frame();
            if (out.below(3) == 0) out.scissor();
            out.send(op::accum,
                     {out.one_of({GL_ACCUM, GL_ACCUM, GL_LOAD, GL_MULT, GL_ADD}), out.number(-0.05F, 0.25F)});
            out.put(op::pop_attrib);
        }
        out.start_frame();
        out.blend();
        out.scale_and_bias();
        if (out.below(3) == 0) out.scissor();
        if (out.below(3) == 0) out.put(op::color_mask, 1, 0, 1, 1);
        out.send(op::accum, {GL_RETURN, out.number(1, 3)});
        out.end_frame();
    }
    return out;
}

command_list nonsense(unsigned seed, int commands) {
    scene out(seed);
    const auto odd_word = [&] {
        return out.one_of({0,
                           1,
                           2,
                           3,
                           7,
                           33,
                           70,
                           20000,
                           ~0U,
                           0x80000000,
                           0x7fffffff,
                           GL_TEXTURE_1D,
                           GL_TEXTURE_2D,
                           GL_RGB,
                           GL_COLOR_INDEX,
                           GL_DEPTH_COMPONENT,
                           GL_BITMAP,
                           GL_FLOAT,
                           to_word(NAN),
                           to_word(INFINITY),
                           to_word(-1e30),
                           to_word(2.5),
                           to_word(-9.0)});
    };
    command_list sound = textures(seed, commands / 60);
    command_list more = pixel_operations(seed, commands / 60);
    command next;
    for (int i = 0; i < commands; ++i) {
        // Some commands are made up whole, and some are sound ones with one operand spoilt.
        const command_spec* spec =
            find_command(static_cast<op>(out.get_integer(tag_of(op::bind_texture), tag_of(op::pen_dashes))));
        if (spec == nullptr) continue;
        std::vector<word> words(std::clamp<word>(out.below(11), spec->min_words, spec->max_words));
        for (word& each : words) each = odd_word();
        out.send(spec->code, {}, words);
        do {
            if (!sound.next(next) && !more.next(next)) return out;
            if (next.code == op::swap_buffers) continue;
            words.assign(next.words, next.words + next.size);
            if (next.code >= op::bind_texture && next.size > 0 && out.below(8) == 0)
                words[out.below(std::min(next.size, 8U))] = odd_word();
            out.send(next.code, {}, words);
        } while (next.code < op::window);
    }
    return out;
}

}  // namespace rastersim::image_scenes
