#include "models/raster/pixels/pixel_unit.h"

#include <algorithm>
#include <cmath>

namespace rastersim {

void pixel_unit::pixel_state::restore(const pixel_state& saved, word groups) {
    if (groups & GL_CURRENT_BIT) pen = saved.pen;
    if (!(groups & GL_PIXEL_MODE_BIT)) return;
    transfer.restore(saved.transfer);
    zoom_x = saved.zoom_x;
    zoom_y = saved.zoom_y;
    right_to_left = saved.right_to_left;
    top_to_bottom = saved.top_to_bottom;
}

void pixel_unit::apply(const command& next) {
    if (next.code == op::data) return take_data(next);
    switch (next.code) {
        case op::raster_position:
            if (next.size * sizeof(word) >= sizeof position_)
                std::memcpy(static_cast<void*>(&position_), next.words, sizeof position_);
            position_extras_.load_extras({next.words, next.size}, word_count<raster_position>);
            return;
        case op::tex_image_1d:
        case op::tex_image_2d:
        case op::tex_sub_image_1d:
        case op::tex_sub_image_2d:
        case op::tex_image_3d:
        case op::tex_sub_image_3d:
        case op::compressed_tex_image_2d:
        case op::compressed_tex_sub_image_2d:
        case op::draw_pixels:
        case op::color_table:
        case op::color_sub_table:
        case op::bitmap:
        case op::draw_glyph:
        case op::draw_depth_image:
        case op::accum_write: return receive(next);
        case op::copy_tex_image_1d:
        case op::copy_tex_image_2d:
        case op::copy_tex_sub_image_1d:
        case op::copy_tex_sub_image_3d:
        case op::copy_tex_sub_image_2d: return copy_to_texture(next);
        case op::get_compressed_tex_image:
        case op::get_color_table:
        case op::get_tex_image:
            answer_ = textures_.read_image(next);
            return send(answer_.data(), answer_.size(), 0, true);
        case op::read_pixels:
        case op::accum_read: return read_pixels(next);
        case op::draw_texture: return draw_texture(next);
        case op::copy_pixels: return copy_pixels(next);
        case op::copy_plane:
        case op::copy_area: return copy_area(next);
        case op::pixel_transfer:
        case op::pixel_map:
        case op::pixel_lookup: return state_->transfer.apply(next);
        case op::pixel_zoom:
            state_->zoom_x = next.f(0, 1);
            state_->zoom_y = next.f(1, 1);
            return;
        case op::pixel_direction:
            state_->right_to_left = next.u(0) != 0;
            state_->top_to_bottom = next.u(1) != 0;
            return;
        case op::pen:
        case op::pen_line:
        case op::pen_dashes:
        case op::pen_pattern: return state_->pen.apply(next);
        case op::fill_rectangle:
        case op::draw_rectangle:
        case op::draw_points:
        case op::draw_lines:
        case op::draw_segments:
        case op::fill_polygon:
        case op::draw_arc:
        case op::fill_arc: add_to(primitives_2d_, 1); return painter(path_, state_->pen).draw(next);
        default: state_.apply(next); textures_.apply(next);
    }
}

void pixel_unit::set_up_image(const window_vertex& attributes, extended_primitive& shape) const {
    set_up_point(attributes, shape);
    shape.set_extras(position_extras_.get_extras());
}

window_vertex pixel_unit::image_origin() const {
    window_vertex origin = position_.vertex;
    origin.x = std::round(origin.x);
    origin.y = std::round(origin.y);
    return origin;
}

void pixel_unit::load_values(word format, const word* stored, int count) {
    const double unit = format == GL_DEPTH_COMPONENT ? 1.0 / ~word{0} : 1;
    values_.resize(count);
    for (int x = 0; x < count; ++x) values_[x] = stored[x] * unit;
}

pixel_row pixel_unit::transfer_values(word format) {
    const int count = static_cast<int>(values_.size());
    words_.resize(count);
    pixel_row row;
    if (format == GL_DEPTH_COMPONENT) {
        state_->transfer.transfer_depths(values_.data(), count);
        for (int x = 0; x < count; ++x) words_[x] = quantised(values_[x], ~word{0});
        row.depths = words_.data();
        return row;
    }
    if (format == GL_COLOR_INDEX && !path_.draws_indices()) {
        colors_.resize(count);
        state_->transfer.look_up_colors(values_.data(), count, colors_.data());
        std::transform(colors_.begin(), colors_.end(), words_.begin(), to_rgba8);
    } else {
        state_->transfer.transfer_indices(format, values_.data(), count);
        std::transform(values_.begin(), values_.end(), words_.begin(), integer_index);
    }
    (format == GL_STENCIL_INDEX ? row.stencils : row.colors) = words_.data();
    return row;
}

void pixel_unit::transfer_depth_stencil(word* pixels, int count) {
    const pixel_transfer& transfer = state_->transfer;
    if (!transfer.changes_values(GL_DEPTH_COMPONENT) && !transfer.changes_values(GL_STENCIL_INDEX)) return;
    for (word& pixel : std::span(pixels, count)) {
        double depth = (pixel >> 8) / double{0xff'ffff};
        double stencil = pixel & 255;
        transfer.transfer_depths(&depth, 1);
        transfer.transfer_indices(GL_STENCIL_INDEX, &stencil, 1);
        pixel = pack_depth_stencil(quantised(depth, ~word{0}), integer_index(stencil));
    }
}

}  // namespace rastersim
