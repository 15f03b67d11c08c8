#include "models/graphics/texture/texture_object.h"
#include "models/protocol/gl_limits.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace rastersim {
namespace {

/// Changes `setting` only if the command's value is one of `allowed`.
void choose(word& setting, const command& next, std::initializer_list<word> allowed) {
    for (const word name : allowed) {
        if (next.f(2) == static_cast<float>(name)) setting = name;
    }
}

rgba color_operand(const command& next) {
    return {saturated(next.f(2)), saturated(next.f(3)), saturated(next.f(4)), saturated(next.f(5))};
}

float bias_operand(const command& next) {
    return std::isnan(next.f(2)) ? 0 : std::clamp(next.f(2), -16.0F, 16.0F);
}

word read_level(const command& next) {
    return next.f(2) > 0 ? static_cast<word>(std::min<float>(next.f(2), max_texture_levels)) : 0;
}

/// One grid addresses all faces of a level.
bool has_same_tiling(const texel_grid& a, const texel_grid& b) {
    return a.tile_height_log2 == b.tile_height_log2 && a.border_y == b.border_y && a.border_z == b.border_z;
}

void choose_wrap(word& setting, const command& next) {
    choose(setting, next, {GL_REPEAT, GL_CLAMP, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER, GL_MIRRORED_REPEAT});
}

void choose_source(word& setting, const command& next) {
    choose(setting, next, {GL_TEXTURE, GL_CONSTANT, GL_PRIMARY_COLOR, GL_PREVIOUS});
    for (word layer = 0; layer < limits::texture_layers; ++layer)
        choose(setting, next, {GL_TEXTURE0 + layer});
}

}  // namespace

void texture_parameters::apply(const command& next) {
    switch (next.u(1)) {
        case GL_TEXTURE_MIN_FILTER:
            choose(min_filter, next,
                   {GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                    GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR});
            break;
        case GL_TEXTURE_MAG_FILTER: choose(mag_filter, next, {GL_NEAREST, GL_LINEAR}); break;
        case GL_TEXTURE_WRAP_S: choose_wrap(wrap_s, next); break;
        case GL_TEXTURE_WRAP_T: choose_wrap(wrap_t, next); break;
        case GL_TEXTURE_WRAP_R: choose_wrap(wrap_r, next); break;
        case GL_TEXTURE_MIN_LOD: min_lod = std::fmax(next.f(2), -1000.0F); break;
        case GL_TEXTURE_MAX_LOD: max_lod = std::fmin(next.f(2), 1000.0F); break;
        case GL_TEXTURE_BASE_LEVEL: base_level = read_level(next); break;
        case GL_TEXTURE_MAX_LEVEL: max_level = read_level(next); break;
        case GL_TEXTURE_MAX_ANISOTROPY:
            max_anisotropy = std::fmin(std::fmax(next.f(2), 1.0F), limits::anisotropy);
            break;
        case GL_GENERATE_MIPMAP: generates_mipmaps = next.f(2) != 0; break;
        case GL_DEPTH_TEXTURE_MODE: choose(depth_mode, next, {GL_LUMINANCE, GL_INTENSITY, GL_ALPHA}); break;
        case GL_TEXTURE_COMPARE_MODE: choose(compare_mode, next, {GL_NONE, GL_COMPARE_R_TO_TEXTURE}); break;
        case GL_TEXTURE_COMPARE_FUNC:
            choose(compare_function, next,
                   {GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS});
            break;
        case GL_TEXTURE_BORDER_COLOR: border_color = color_operand(next); break;
        case GL_TEXTURE_PRIORITY: priority = saturated(next.f(2)); break;
        case GL_TEXTURE_LOD_BIAS: lod_bias = bias_operand(next); break;
        default: break;
    }
}

void texture_environment::apply(const command& next) {
    switch (next.u(1)) {
        case GL_TEXTURE_ENV_MODE:
            choose(mode, next, {GL_MODULATE, GL_DECAL, GL_BLEND, GL_REPLACE, GL_ADD, GL_COMBINE});
            break;
        case GL_COMBINE_RGB:
            choose(rgb.function, next,
                   {GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED, GL_INTERPOLATE, GL_SUBTRACT, GL_DOT3_RGB,
                    GL_DOT3_RGBA});
            break;
        case GL_COMBINE_ALPHA:
            choose(alpha.function, next,
                   {GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED, GL_INTERPOLATE, GL_SUBTRACT});
            break;
        case GL_RGB_SCALE:
        case GL_ALPHA_SCALE:
            if (next.f(2) == 1 || next.f(2) == 2 || next.f(2) == 4)
                (next.u(1) == GL_RGB_SCALE ? rgb : alpha).scale = next.f(2);
            break;
        case GL_TEXTURE_ENV_COLOR: color = color_operand(next); break;
        case GL_TEXTURE_LOD_BIAS: lod_bias = bias_operand(next); break;
        default: break;
    }

    for (word i = 0; i < 3; ++i) {
        if (next.u(1) == GL_SRC0_RGB + i) choose_source(rgb.sources[i], next);
        if (next.u(1) == GL_SRC0_ALPHA + i) choose_source(alpha.sources[i], next);
        if (next.u(1) == GL_OPERAND0_RGB + i)
            choose(rgb.operands[i], next,
                   {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA});
        if (next.u(1) == GL_OPERAND0_ALPHA + i)
            choose(alpha.operands[i], next, {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA});
    }
}

texture_level& texture_object::get_level(word face, word level) {
    texture_level& found = levels[{face, level}];
    found.priority = parameters.priority;
    return found;
}

const texture_level* texture_object::find_level(word face, word level) const {
    const auto found = levels.find({face, level});
    return found != levels.end() && found->second.defined() ? &found->second : nullptr;
}

void texture_object::set_parameters(const texture_parameters& changed) {
    parameters = changed;
    for (auto& [key, level] : levels) level.priority = changed.priority;
    palette.priority = changed.priority;
}

int texture_object::count_complete_levels(word target) const {
    const word first = parameters.base_level;
    const texture_level* const base = find_level(0, first);
    if (base == nullptr) return 0;
    const std::array<int, 3> size = base->grid.get_inner_size();
    if (std::ranges::min(size) < 1 || (target == GL_TEXTURE_CUBE_MAP && size[0] != size[1])) return 0;
    const int count = !parameters.mipmapped() ? 1
                                              : std::min(std::bit_width<word>(std::ranges::max(size)),
                                                         static_cast<int>(parameters.max_level + 1 - first));
    for (word face = 0; face < get_face_count(target); ++face) {
        for (int i = face == 0 ? 1 : 0; i < count; ++i) {
            const texture_level* const level = find_level(face, first + i);
            if (level == nullptr || !(level->format == base->format) ||
                level->grid.border_x != base->grid.border_x ||
                (target == GL_TEXTURE_CUBE_MAP && !has_same_tiling(level->grid, base->grid)) ||
                level->grid.get_inner_size() != get_level_size(size, i))
                return 0;
        }
    }
    return std::max(count, 0);
}

}  // namespace rastersim
