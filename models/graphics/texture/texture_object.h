#pragma once

#include <map>
#include "models/graphics/image/image_operands.h"
#include "models/graphics/image/texture_target.h"
#include "models/graphics/texture/texture_level.h"

namespace rastersim {

struct texture_parameters {
    word min_filter = GL_NEAREST_MIPMAP_LINEAR;
    word mag_filter = GL_LINEAR;
    word wrap_s = GL_REPEAT;
    word wrap_t = GL_REPEAT;
    word wrap_r = GL_REPEAT;
    rgba border_color{};
    float priority = 1;
    float lod_bias = 0;
    float min_lod = -1000;
    float max_lod = 1000;
    word base_level = 0;
    word max_level = max_texture_levels - 1;
    float max_anisotropy = 1;
    bool generates_mipmaps = false;
    word depth_mode = GL_LUMINANCE;
    word compare_mode = GL_NONE;
    word compare_function = GL_LEQUAL;

    /// Takes tex_parameter.
    void apply(const command& next);
    bool mipmapped() const { return min_filter != GL_NEAREST && min_filter != GL_LINEAR; }
};

struct texture_environment {
    /// What GL_COMBINE does to colour or to alpha.
    struct combination {
        word function;
        std::array<word, 3> sources;
        std::array<word, 3> operands;
        float scale = 1;
    };

    word mode = GL_MODULATE;
    rgba color{};
    float lod_bias = 0;
    combination rgb{
        GL_MODULATE, {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT}, {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA}};
    combination alpha{
        GL_MODULATE, {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT}, {GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA}};

    /// Takes tex_env.
    void apply(const command& next);
};

struct texture_object {
    texture_parameters parameters;
    /// By face and level. Texture memory refers to them, so they must not move.
    std::map<std::pair<word, word>, texture_level> levels;
    texture_level palette;

    /// Makes it if it is new.
    texture_level& get_level(word face, word level);
    /// Null unless it is defined.
    const texture_level* find_level(word face, word level) const;
    void set_parameters(const texture_parameters& changed);
    /// How many levels the filters use, from the base level on; 0 if they are not all there, which turns the
    /// layer off.
    int count_complete_levels(word target) const;
};

}  // namespace rastersim
