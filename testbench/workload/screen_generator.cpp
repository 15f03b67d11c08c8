#include "testbench/workload/screen_generator.h"

#include <GL/gl.h>
#include <GL/glext.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "models/core/error.h"
#include "testbench/workload/emit.h"
#include "testbench/workload/generated_workload.h"
#include "testbench/workload/options.h"

namespace rastersim {
namespace {

enum class screen_shape { triangle, quad, square, cover, clear, copy };
enum class depth_mode { off, pass, fail, always };
enum class alternation { none, blend, texture, palette };

/// docs/traces.md explains each member under its option's name.
struct screen_scene {
    screen_scene(workload_options options, const planes_config& planes, std::optional<std::size_t> frames);

    screen_shape shape;
    window_spec window;
    std::size_t frame_count;
    word count;
    glm::dvec2 size;
    double apex;
    bool mirror_x, mirror_y;
    glm::dvec2 origin, step;
    word period;
    bool scatter, outside;
    bool color, gouraud, blend, dither, alpha_fail, depth_write, finish;
    depth_mode depth;
    std::optional<word> filter;
    word texel_bits, texture_size;
    bool replace;
    glm::dvec2 texel_span;
    word texel_step, texel_columns, texel_rows;
    alternation alternate;
};

screen_scene::screen_scene(workload_options options, const planes_config& planes,
                           std::optional<std::size_t> frames)
    : shape(static_cast<screen_shape>(
          options.choice("shape", "triangle|quad|square|cover|clear|copy").value_or(0))),
      window(options.window(planes)),
      frame_count(options.frames(frames)),
      count(options.get_integer("count", 1, 0, 1'000'000'000)) {
    const bool is_area = shape == screen_shape::clear || shape == screen_shape::cover;
    size.x =
        options.number("width", is_area ? window.width : 32, 0, shape == screen_shape::square ? 64 : 8192);
    size.y = options.number("height", is_area ? window.height : size.x, 0, 8192);
    apex = options.number("apex", 0, 0, 8192);
    mirror_x = options.flag("mirror_x");
    mirror_y = options.flag("mirror_y");
    origin = {options.number("x", 0, 0, 8192), options.number("y", 0, 0, 8192)};
    step = {options.number("step_x", 0, 0, 8192), options.number("step_y", 0, 0, 8192)};
    period = options.get_integer("period", 8, 1, 8192);
    scatter = options.flag("scatter");
    if (scatter && (std::max(size.x, apex) > window.width - 3 || size.y > window.height - 3))
        throw input_error("scatter: the shape must be at least 3 pixels smaller than the window");
    outside = options.flag("outside");
    color = options.flag("color", true);
    gouraud = options.flag("gouraud");
    blend = options.flag("blend");
    dither = options.flag("dither");
    alpha_fail = options.flag("alpha_fail");
    depth = static_cast<depth_mode>(options.choice("depth", "off|pass|fail|always", 1).value_or(0));
    depth_write = options.flag("depth_write", true);
    finish = options.flag("finish");

    filter = options.choice("texture", "nearest|bilinear");
    texel_bits = 4U << options.choice("texels", "index4|index8|rgb16").value_or(2);
    texture_size = options.get_integer("texture_size", 256, 1, 4096);
    if (!std::has_single_bit(texture_size))
        throw input_error(std::format("texture_size: must be a power of two, got {}", texture_size));
    replace = options.flag("replace");
    texel_span = {options.number("u_span", size.x, 0, 8192), options.number("v_span", size.y, 0, 8192)};
    texel_step = options.get_integer("texel_step", 0, 0, 4096);
    texel_columns = options.get_integer("texel_columns", 1, 1, 4096);
    texel_rows = options.get_integer("texel_rows", 4096, 1, 4096);
    alternate =
        static_cast<alternation>(options.choice("alternate", "none|blend|texture|palette").value_or(0));
    options.check_all_known();
}

class screen_generator : public generated_workload {
public:
    screen_generator(const std::string& spec, const screen_scene& scene)
        : generated_workload(spec), scene_(scene) {}

    std::optional<double> progress() const override {
        return (static_cast<double>(frame_) + index_ / (scene_.count + 1.0)) /
               static_cast<double>(scene_.frame_count);
    }

private:
    bool make_some(command_sink& out) override {
        if (frame_ == scene_.frame_count) return false;
        if (frame_ == 0 && index_ == 0) set_state(out);
        if (index_ < scene_.count) {
            draw_primitive(out);
            ++index_;
            return true;
        }
        if (scene_.finish) out.put(op::finish);
        out.put(op::swap_buffers);
        index_ = 0;
        random_state_ = 1;
        ++frame_;
        return true;
    }

    void set_state(command_sink& out) const {
        scene_.window.write_to(out);
        // A larger viewport keeps the triangle that covers the window from being clipped into two.
        const int scale = scene_.shape == screen_shape::cover ? 2 : 1;
        out.put(op::viewport, 0, 0, scale * scene_.window.width, scale * scene_.window.height);
        out.put(op::matrix_mode, GL_PROJECTION);
        out.put(op::ortho, 0.0, 1.0 * scale * scene_.window.width, 0.0, 1.0 * scale * scene_.window.height,
                -1.0, 1.0);
        out.put(op::shade_model, scene_.gouraud ? GL_SMOOTH : GL_FLAT);
        out.put(op::color, 0.9, 0.55, 0.2, 0.6);
        out.put(op::clear_color, 0.9, 0.55, 0.2, 0.6);
        if (!scene_.dither) out.put(op::disable, GL_DITHER);
        if (scene_.shape == screen_shape::square) out.put(op::point_size, scene_.size.x);
        if (scene_.outside || scene_.shape == screen_shape::clear) out.put(op::enable, GL_SCISSOR_TEST);
        if (scene_.outside) out.put(op::scissor, 0, 0, 0, 0);
        if (scene_.blend) {
            out.put(op::enable, GL_BLEND);
            out.put(op::blend_func, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        }
        if (scene_.alpha_fail) {
            out.put(op::enable, GL_ALPHA_TEST);
            out.put(op::alpha_func, GL_GREATER, 0.9);
        }
        if (scene_.depth != depth_mode::off) {
            // A new window's depth is the farthest.
            constexpr word functions[] = {0, GL_LEQUAL, GL_GREATER, GL_ALWAYS};
            out.put(op::enable, GL_DEPTH_TEST);
            out.put(op::depth_func, functions[std::to_underlying(scene_.depth)]);
            out.put(op::depth_mask, word{scene_.depth_write});
        }
        if (!scene_.filter) return;
        for (const word name : {2U, 1U}) {
            if (name == 1 || scene_.alternate == alternation::texture) define_texture(out, name);
            if (scene_.texel_bits < 16) define_palette(out, name);
        }
        if (scene_.replace) out.put(op::tex_env, GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, float{GL_REPLACE});
        out.put(op::enable, GL_TEXTURE_2D);
    }

    void define_texture(command_sink& out, word name) const {
        const auto side = static_cast<int>(scene_.texture_size);
        byte_image image{side, side, 1, {}};
        for (int i = 0; i < side * side; ++i)
            image.pixels.push_back((i % side / 4 + i / side / 4 + name) % 16 * 17);
        out.put(op::bind_texture, GL_TEXTURE_2D, name);
        const word bits = scene_.texel_bits;
        put_texture_level(out, image, 0,
                          bits == 4   ? GL_COLOR_INDEX4_EXT
                          : bits == 8 ? GL_COLOR_INDEX8_EXT
                                      : GL_RGB5,
                          bits == 16 ? GL_LUMINANCE : GL_COLOR_INDEX);
        for (const word parameter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
            out.put(op::tex_parameter, GL_TEXTURE_2D, parameter,
                    static_cast<float>(GL_NEAREST + *scene_.filter));
    }

    void define_palette(command_sink& out, word name) const {
        const word entry_count = 1U << scene_.texel_bits;
        std::vector<word> operands{GL_SHARED_TEXTURE_PALETTE_EXT, GL_RGB5_A1, entry_count, GL_RGBA,
                                   GL_UNSIGNED_BYTE};
        for (word i = 0; i < entry_count; ++i)
            operands.push_back(0xff000080 | i * 256 / entry_count << 8 * name);
        out.put(op::enable, GL_SHARED_TEXTURE_PALETTE_EXT);
        out.put(op::bind_palette, name);
        out.write({op::color_table, static_cast<word>(operands.size()), operands.data()});
    }

    /// A multiple of 1/16 from 1 to `range` + 1.
    double get_random_offset(int range) {
        random_state_ = 1664525 * random_state_ + 1013904223;
        return 1 + (random_state_ >> 8) % (16 * range) / 16.0;
    }

    glm::dvec2 get_position() {
        if (!scene_.scatter) return scene_.origin + scene_.step * static_cast<double>(index_ % scene_.period);
        const double x =
            get_random_offset(scene_.window.width - 2 - static_cast<int>(std::ceil(get_width())));
        const double y =
            get_random_offset(scene_.window.height - 2 - static_cast<int>(std::ceil(scene_.size.y)));
        return scene_.origin + glm::dvec2(x, y);
    }
    double get_width() const { return std::max(scene_.size.x, scene_.apex); }

    void draw_primitive(command_sink& out) {
        const word parity = index_ % 2;
        if (scene_.alternate == alternation::blend)
            out.put(op::blend_func, GL_SRC_ALPHA, parity == 0 ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
        if (scene_.alternate == alternation::texture) out.put(op::bind_texture, GL_TEXTURE_2D, 1 + parity);
        if (scene_.alternate == alternation::palette) out.put(op::bind_palette, 1 + parity);

        position_ = get_position();
        const glm::ivec2 pixel(position_);
        const glm::ivec2 extent(scene_.size);
        const glm::dvec2 size = scene_.size;
        switch (scene_.shape) {
            case screen_shape::triangle:
                return draw_vertices(out, GL_TRIANGLES, {{0, 0}, {size.x, 0}, {scene_.apex, size.y}});
            case screen_shape::quad:
                return draw_vertices(out, GL_TRIANGLE_STRIP, {{0, 0}, {size.x, 0}, {0, size.y}, size});
            case screen_shape::square: return draw_vertices(out, GL_POINTS, {glm::dvec2(size.x / 2)});
            case screen_shape::cover:
                return draw_vertices(out, GL_TRIANGLES, {{0, 0}, {2 * size.x, 0}, {0, 2 * size.y}});
            case screen_shape::clear:
                if (extent != glm::ivec2(scene_.window.width, scene_.window.height))
                    out.put(op::scissor, pixel.x, pixel.y, extent.x, extent.y);
                return out.put(op::clear, (scene_.color ? GL_COLOR_BUFFER_BIT : 0) |
                                              (scene_.depth != depth_mode::off ? GL_DEPTH_BUFFER_BIT : 0));
            case screen_shape::copy:
                out.put(op::window_pos, position_.x, position_.y);
                return out.put(op::copy_pixels, 0, 0, extent.x, extent.y, GL_COLOR);
        }
    }

    void draw_vertices(command_sink& out, word mode, std::initializer_list<glm::dvec2> corners) const {
        const glm::dvec2 first_texel =
            glm::dvec2(index_ % scene_.texel_columns, index_ / scene_.texel_columns % scene_.texel_rows) *
            static_cast<double>(scene_.texel_step);
        out.put(op::begin, mode);
        for (const glm::dvec2& corner : corners) {
            const glm::dvec2 fraction = corner / glm::max(scene_.size, 1.0);
            if (scene_.gouraud) out.put(op::color, 1 - fraction.x, fraction.x, fraction.y, 0.6);
            if (scene_.filter) {
                const glm::dvec2 texel =
                    (first_texel + fraction * scene_.texel_span) / static_cast<double>(scene_.texture_size);
                out.put(op::tex_coord, texel.x, texel.y);
            }
            out.put(op::vertex, position_.x + (scene_.mirror_x ? get_width() - corner.x : corner.x),
                    position_.y + (scene_.mirror_y ? scene_.size.y - corner.y : corner.y));
        }
        out.put(op::end);
    }

    screen_scene scene_;
    std::size_t frame_ = 0;
    word index_ = 0;
    word random_state_ = 1;
    glm::dvec2 position_{0};
};

}  // namespace

std::unique_ptr<workload> open_screen_generator(const std::string& spec, std::string_view option_list,
                                                const planes_config& planes,
                                                std::optional<std::size_t> frames) {
    return std::make_unique<screen_generator>(spec,
                                              screen_scene(workload_options(option_list), planes, frames));
}

}  // namespace rastersim
