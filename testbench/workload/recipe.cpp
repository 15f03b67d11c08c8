#include "testbench/workload/recipe.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "models/core/error.h"
#include "models/protocol/gl_limits.h"
#include "testbench/workload/emit.h"
#include "testbench/workload/options.h"
#include "testbench/workload/trace/text_values.h"
#include "testbench/workload/workload.h"

namespace rastersim {
namespace {

constexpr word max_primitives = 1'000'000'000;
constexpr word minifying_filters[] = {GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST,
                                      GL_LINEAR_MIPMAP_LINEAR};

recipe::shape shape_named(std::string_view name) {
    static const operand_spec kinds(
        "kind:{points|lines|line_strip|triangles|tmesh|quads|quad_strip|polygons|grid|fill|clear}");
    return static_cast<recipe::shape>(
        parse_choice(kinds, lower_case(name) == "triangle_strip" ? "tmesh" : name));
}

void set_up_lights(const recipe& requested, command_sink& out) {
    out.put(op::enable, GL_LIGHTING);
    out.put(op::material, GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, 0.9, 0.55, 0.2, 0.6);
    out.put(op::material, GL_FRONT_AND_BACK, GL_SPECULAR, 0.6, 0.6, 0.6, 1.0);
    out.put(op::material, GL_FRONT_AND_BACK, GL_SHININESS, 20.0);
    if (requested.two_side) out.put(op::light_model, GL_LIGHT_MODEL_TWO_SIDE, 1.0);
    const double share = 1.0 / requested.lights;
    const double reach = requested.local ? requested.window.width : 1;
    for (word light = GL_LIGHT0; light < GL_LIGHT0 + requested.lights; ++light) {
        const double angle = 0.9 + full_turn * (light - GL_LIGHT0) * share;
        const glm::dvec3 way(0.5 * std::cos(angle), 0.5 * std::sin(angle), 0.87);
        out.put(op::enable, light);
        out.put(op::light, light, GL_POSITION, reach * way.x, reach * way.y, reach * way.z,
                requested.local ? 1.0 : 0.0);
        out.put(op::light, light, GL_DIFFUSE, share, share, share, 1.0);
        out.put(op::light, light, GL_SPECULAR, share, share, share, 1.0);
        if (!requested.spot) continue;
        out.put(op::light, light, GL_SPOT_DIRECTION, -way.x, -way.y, -way.z);
        out.put(op::light, light, GL_SPOT_CUTOFF, 60.0);
        out.put(op::light, light, GL_SPOT_EXPONENT, 4.0);
    }
}

void set_up_texture(const recipe& requested, command_sink& out) {
    const auto side = static_cast<int>(requested.texture_size);
    byte_image image{side, side, requested.texel_bits == 8 ? 1 : requested.texel_bits == 32 ? 4 : 3, {}};
    for (int i = 0; i < side * side; ++i) {
        const int x = i % side;
        const int y = i / side;
        const int light = (x / 8 + y / 8) % 2 == 0 ? 255 : 110;
        const byte texel[] = {static_cast<byte>(light), static_cast<byte>(light - 100 * x / side),
                              static_cast<byte>(light - 100 * y / side), 255};
        image.pixels.insert(image.pixels.end(), texel, texel + image.components);
    }
    constexpr word formats[] = {GL_LUMINANCE8, GL_RGB5, GL_RGB8, GL_RGBA8};
    command_list levels;
    put_mipmaps(levels, image,
                requested.compression != 0 ? requested.compression : formats[requested.texel_bits / 8 - 1], 0,
                side);
    const word filter = minifying_filters[*requested.texture];
    const bool mipmapped = filter != GL_NEAREST && filter != GL_LINEAR;
    for (command level; levels.next(level) && (mipmapped || level.u(1) == 0);) out.write(level);
    out.put(op::tex_parameter, GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, static_cast<float>(filter));
    out.put(op::tex_parameter, GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
            static_cast<float>(filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR));
    if (requested.anisotropy > 1)
        out.put(op::tex_parameter, GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 1.0 * requested.anisotropy);
    out.put(op::enable, GL_TEXTURE_2D);
}

void set_up_fragments(const recipe& requested, command_sink& out) {
    const auto enable_if = [&](bool on, word capability) {
        if (on) out.put(op::enable, capability);
        return on;
    };
    if (enable_if(requested.z, GL_DEPTH_TEST)) out.put(op::depth_func, GL_LEQUAL);
    if (enable_if(requested.blend, GL_BLEND)) out.put(op::blend_func, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    if (enable_if(requested.alpha_test, GL_ALPHA_TEST)) out.put(op::alpha_func, GL_GREATER, 0.1);
    if (enable_if(requested.stencil, GL_STENCIL_TEST)) out.put(op::stencil_op, GL_KEEP, GL_KEEP, GL_INVERT);
    if (enable_if(requested.fog, GL_FOG)) {
        out.put(op::fog, GL_FOG_MODE, float{GL_LINEAR});
        out.put(op::fog, GL_FOG_END, 14.0);
    }
    const bool points = requested.kind == recipe::shape::points;
    enable_if(requested.antialias, requested.has_area() ? GL_POLYGON_SMOOTH
                                   : points             ? GL_POINT_SMOOTH
                                                        : GL_LINE_SMOOTH);
    if (enable_if(requested.stipple && !requested.has_area(), GL_LINE_STIPPLE))
        out.put(op::line_stipple, 1, 0x3F3F);
    if (enable_if(requested.stipple && requested.has_area(), GL_POLYGON_STIPPLE)) {
        word rows[32];
        for (word row = 0; row < 32; ++row) rows[row] = 0x55555555U << row % 2;
        out.write({op::polygon_stipple, 32, rows});
    }
    if (requested.width != 1) out.put(points ? op::point_size : op::line_width, requested.width);
    if (!requested.dither) out.put(op::disable, GL_DITHER);
}

}  // namespace

recipe::recipe(std::string_view text, const planes_config& planes, std::optional<std::size_t> asked_frames)
    : kind(shape_named(text.substr(0, text.find(',')))) {
    workload_options parsed_options(text.substr(std::min(text.size(), text.find(','))));
    area =
        has_area() && kind < shape::fill
            ? parsed_options.number(
                  "area", kind == shape::triangles || kind == shape::tmesh || kind == shape::grid ? 50 : 100,
                  0.01, 1e8)
            : 0;
    length = !has_area() && kind != shape::points ? parsed_options.number("length", 10, 0.01, 1e4) : 1;
    width = has_area() ? 1 : parsed_options.number("width", 1, 0.1, 64);
    sides = kind == shape::polygons ? parsed_options.get_integer("sides", 6, 3, 1024) : 4;
    strip = parsed_options.get_integer("strip", 60, 1, 100'000);
    aligned = parsed_options.flag("aligned");
    clipped = parsed_options.flag("clipped");
    cull = parsed_options.flag("cull");
    perspective = parsed_options.flag("perspective");
    const std::optional<word> ordered = parsed_options.choice("order", "back_to_front|front_to_back|random");
    order = static_cast<ordering>(ordered.value_or(0));
    seed = parsed_options.get_integer("seed", 1, 0, UINT32_MAX);
    buffers = parsed_options.flag("buffers");

    spot = parsed_options.flag("spot");
    local = parsed_options.flag("local") || spot;
    two_side = parsed_options.flag("two_side");
    lights =
        parsed_options.get_integer("lights", parsed_options.flag("lit") || local || two_side ? 1 : 0, 0, 8);
    const bool flat = parsed_options.flag("flat");
    gouraud = parsed_options.flag("gouraud", lights > 0) && !flat;
    z = parsed_options.flag("z", lights > 0 || ordered);
    fog = parsed_options.flag("fog");
    antialias = parsed_options.flag("antialias");
    blend = parsed_options.flag("blend", antialias);
    alpha_test = parsed_options.flag("alpha_test");
    stencil = parsed_options.flag("stencil");
    stipple = parsed_options.flag("stipple");
    dither = parsed_options.flag("dither", true);
    texture = parsed_options.choice("texture", "nearest|bilinear|mipmap|trilinear", 1);
    const word layer_count = parsed_options.get_integer("layers", 0, 1, limits::texture_layers);
    layers = std::max(layer_count, 1U);
    compression = read_compression(parsed_options);
    anisotropy = parsed_options.get_integer("anisotropy", 1, 1, 16);
    if (!texture && (layer_count > 0 || compression != 0 || anisotropy > 1)) texture = 1;
    texture_size = parsed_options.get_integer("texture_size", 64, 1, 4096);
    if ((texture_size & (texture_size - 1)) != 0)
        throw input_error(std::format("texture_size: must be a power of two, got {}", texture_size));
    texel_bits = parsed_options.get_integer("texel_bits", 16, 8, 32);
    if (texel_bits % 8 != 0)
        throw input_error(std::format("texel_bits: must be 8, 16, 24 or 32, got {}", texel_bits));
    texel_scale = parsed_options.number("texel_scale", texture >= 2U ? 1.5 : 1, 0.001, 1000);
    transfer = parsed_options.choice("transfer", "stores|vertex_dma|burst_dma");

    const bool large = 4 * area > 480 * 480 || length > 480;
    window = large ? parsed_options.window(planes, 1280, 1024) : parsed_options.window(planes);
    window.stencil_bits = stencil ? 1 : 0;
    frames = parsed_options.frames(asked_frames);
    clear_first = kind != shape::clear && parsed_options.flag("clear");
    clear_later = kind != shape::clear && parsed_options.flag("clear", true);
    cleared_buffers = (parsed_options.flag("color", true) ? GL_COLOR_BUFFER_BIT : 0) |
                      (z ? GL_DEPTH_BUFFER_BIT : 0) | (stencil ? GL_STENCIL_BUFFER_BIT : 0);

    const double window_pixels = 1.0 * window.width * window.height;
    const double pixels = kind >= shape::fill ? window_pixels
                          : has_area()        ? area
                                              : width * (kind == shape::points ? width : length);
    const double overdraw = parsed_options.number("overdraw", kind >= shape::fill ? 1 : 0, 0.001, 1e6);
    const double usual = overdraw > 0
                             ? std::clamp(overdraw * window_pixels / pixels, 1.0, 1.0 * max_primitives)
                             : std::clamp(3e6 / pixels, 60.0, 12000.0);
    count = parsed_options.get_integer("count", static_cast<word>(std::lround(usual)), 0, max_primitives);
    parsed_options.check_all_known();
}

void recipe::set_up(command_sink& out) const {
    window.write_to(out);
    if (transfer) out.put(op::host_transfer, *transfer);
    out.put(op::matrix_mode, GL_PROJECTION);
    out.put(perspective ? op::frustum : op::ortho, window.width / -2.0, window.width / 2.0,
            window.height / -2.0, window.height / 2.0, 1.0, 10.0);
    out.put(op::matrix_mode, GL_MODELVIEW);
    out.put(op::shade_model, gouraud ? GL_SMOOTH : GL_FLAT);
    out.put(op::color, 0.9, 0.55, 0.2, 0.6);
    if (cull) out.put(op::enable, GL_CULL_FACE);
    if (lights > 0) set_up_lights(*this, out);
    for (word layer = 0; texture && layer < layers; ++layer) {
        if (layer > 0) {
            out.put(op::active_texture, GL_TEXTURE0 + layer);
            out.put(op::bind_texture, GL_TEXTURE_2D, layer);
        }
        set_up_texture(*this, out);
    }
    set_up_fragments(*this, out);
}

std::string generator_help() {
    return R"(Generators: synthetic:KIND,OPTION,...   such as synthetic:tmesh,area=50,lit
  kinds    points lines line_strip triangles tmesh quads quad_strip polygons grid fill clear
  size     area=PIXELS length=10 width=1 sides=6 strip=60 count=N overdraw=LAYERS
  placing  aligned clipped cull perspective order=back_to_front|front_to_back|random seed=1
  shading  gouraud flat lit lights=N local spot two_side
  pixels   z fog blend alpha_test stencil antialias samples=1|2|4 stipple no_dither
  texture  texture=nearest|bilinear|mipmap|trilinear texture_size=64 texel_bits=16 texel_scale=N
           layers=1 compression=none|dxt1|dxt3|dxt5 anisotropy=1
  frames   window=WxH|full double frames=N clear no_clear no_color transfer=stores|vertex_dma|burst_dma
  storage  buffers: every frame draws the same vertex buffers, which vertex_fetch.memory_kib keeps on the card
  By default primitives are flat, with no Z, and turned and placed at random. lit implies gouraud and z.
  synthetic:screen draws at exact pixel coordinates instead; docs/traces.md lists its options.
)";
}

}  // namespace rastersim
