#pragma once

#include <vector>

#include "models/graphics/texture/texture_object.h"
#include "models/protocol/gl_limits.h"

namespace rastersim {

/// The texture state of one OpenGL context, without that of the texture objects.
struct texture_state {
    struct layer {
        target_set enabled;
        std::array<word, texture_targets.size()> bound{};
        texture_environment environment;
    };

    static bool has_capability(word name) {
        return find_target_index(name) || name == GL_SHARED_TEXTURE_PALETTE_EXT;
    }

    layer& get_active() { return layers[active_layer]; }

    void restore(const texture_state& saved, word groups) {
        if (groups & GL_ENABLE_BIT) {
            for (std::size_t i = 0; i < layers.size(); ++i) layers[i].enabled = saved.layers[i].enabled;
            shares_palette = saved.shares_palette;
        }
        if (groups & GL_TEXTURE_BIT) *this = saved;
    }

    std::array<layer, limits::texture_layers> layers;
    word active_layer = 0;
    bool shares_palette = false;
    word shared_palette = 0;
    /// Of the bound objects, by key. It is filled only while the state is on the attribute stack.
    std::vector<std::pair<std::uint64_t, texture_parameters>> pushed_parameters;
};

}  // namespace rastersim
