#pragma once

#include <memory>
#include <unordered_map>

#include "models/graphics/texture/combiner.h"
#include "models/graphics/texture/sampler.h"
#include "models/protocol/attribute_stack.h"
#include "models/raster/texture/palette_buffer.h"
#include "models/raster/texture/texture_images.h"
#include "models/raster/texture/texture_state.h"
#include "models/raster/texture/tile_buffer.h"

namespace rastersim {

/// The texture objects and texture state of one raster engine, and the fragment stage that applies them.
class texture_unit : texel_source {
public:
    texture_unit(const texture_owner& owner, const texture_config& config,
                 const texture_instance_config& instance);

    /// Whether a layer with a complete texture is on, or the colour sum.
    bool enabled() const { return !selected_.layers.empty() || selected_.has_color_sum; }

    /// What draws need of the texture state. It stays valid until a texture that it names is changed or
    /// deleted.
    struct snapshot {
        struct layer {
            word number;
            word target;
            texture_object* texture;
            texture_level* palette;
            int level_count;
            texture_parameters parameters;
            texture_environment environment;
        };

        std::vector<layer> layers;  ///< those that are on
        bool has_color_sum = false;
        std::uint64_t bind_count = 0;  ///< tells a texture that was bound anew from one that stayed bound
    };
    const snapshot& capture() const { return current_; }
    /// Draws use `selected` until the next call or change of state.
    void select(const snapshot& selected);
    /// Fetches the texels of the pixels in `mask`, and returns when they had arrived. It combines them into
    /// the colours of `colored_pixels`; other colours are undefined afterwards.
    ps shade(const extended_primitive& shape, const span& where, pixel_mask mask, pixel_mask colored_pixels,
             span_colors& colors);
    /// How long the last span took. The layers pass through the units in loops, and a loop takes at least
    /// `pixel_time`, the iterator's time for the span.
    ps get_filter_time(ps pixel_time, int pixels_per_clock) const {
        ps total = 0;
        for (const word texel_count : loop_texels_) {
            const ps filtering = divide_up<word>(texel_count, config_.texels_per_clock) * clock_period_;
            total += std::max(pixel_time, divide_up<ps>(filtering, pixels_per_clock));
        }
        return total;
    }

    /// Takes every command that changes texture state without moving texels from or to the host.
    void apply(const command& next);

    /// The format of the level that the command defines or changes.
    texel_format get_upload_format(const command& next);
    /// Starts a command that texture_operands describes. The others are as in texture_images.
    void start_image(const command& next, const pixel_layout& rows);
    void store_row(const void* pixels);
    void store_blocks(const byte* blocks);
    void finish_image();
    /// The response to get_tex_image, get_compressed_tex_image or get_color_table.
    std::vector<word> read_image(const command& next);
    /// For draw_texture; empty if it is not defined.
    texture_slice read_slice(const command& next);

    void report(run_record& record) const { store_.report(record); }

private:
    /// The on-chip storage of one of `texture.units`.
    struct unit_buffers {
        std::unique_ptr<tile_buffer> tiles;
        palette_buffer palette;
    };

    /// A selected layer that is ready to be sampled.
    struct attached_layer {
        sampler filter;
        std::vector<staged_level> staged = std::vector<staged_level>(
            std::size_t{cube_face_count} * max_texture_levels);  ///< by face, then level
        unit_buffers* unit = nullptr;
        std::size_t loop = 0;
    };

    std::uint64_t get_key(const texture_state::layer& layer, std::size_t target_index) const;
    texture_object& get_object(std::uint64_t key, word target);
    texture_object& get_bound(const texture_state::layer& layer, word target);
    texture_object& get_bound(word target) { return get_bound(state_->get_active(), target); }
    texture_level& get_shared_palette();
    texture_level* find_level(word target, word level, bool is_palette);
    void push_attributes(const command& next);
    void pop_attributes(const command& next);
    void prioritize(const command& next);
    void erase(std::uint64_t key);
    void choose_textures();
    void end_upload();

    /// Readies the selected textures, when a span first needs them.
    void attach();
    void prepare_sampler(const snapshot::layer& layer, attached_layer& attached, const texel_format& stored);
    void load_palette(const snapshot::layer& layer, attached_layer& attached);
    const byte* fetch(const texel_request& request) override;

    block& owner_;
    const texture_config& config_;
    ps clock_period_;
    texture_store store_;
    tile_reader reader_;
    texture_images images_;
    std::vector<unit_buffers> units_;

    attribute_stack<texture_state> state_;
    word context_ = 0;
    /// By name. Each context's default textures have keys above all names.
    std::unordered_map<std::uint64_t, texture_object> objects_;
    /// The target whose mipmaps are generated when the current upload ends.
    std::optional<word> mipmap_target_;

    snapshot current_;
    snapshot selected_;
    bool is_attached_ = false;
    std::array<attached_layer, limits::texture_layers> attached_;
    attached_layer* sampled_ = nullptr;
    texture_combiner combiner_;
    std::vector<word> loop_texels_;  ///< for the last span: the most that one unit filtered in each loop

    counter fragments_{&owner_, "fragments_textured", "Fragments that took a texture"};
    counter layer_fragments_{&owner_, "texture_layers", "Layers applied to fragments"};
    counter loop_fragments_{&owner_, "texture_loops", "Passes of fragments through the texture units"};
    counter texels_{
        &owner_, "texels",
        "Texels filtered: 1 to 8 for each layer of a fragment, or more if it is 3D or anisotropic"};
    counter palette_loads_{&owner_, "palette_loads", "Times that a texture unit loaded a palette"};
};

}  // namespace rastersim
