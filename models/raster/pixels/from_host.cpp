// The part of the pixel unit that takes images from the host.
#include <algorithm>
#include <cmath>
#include <utility>

#include "models/raster/pixels/pixel_unit.h"

namespace rastersim {

void pixel_unit::receive(const command& bulk) {
    const image_operands image(bulk);
    incoming_ = {};
    if (!image.usable() || bulk.size == 0) return;
    incoming_.words_left = bulk.u(bulk.size - 1);
    incoming_.row_bytes = image.format.row_bytes(image.width);
    incoming_.rows = image.width == 0 ? 0 : static_cast<int>(image.height * image.depth);
    words_.resize(image.width);
    covered_.resize(image.width);
    switch (bulk.code) {
        case op::draw_pixels: incoming_.take_row = pixel_rows(image); break;
        case op::bitmap:
        case op::draw_glyph: incoming_.take_row = bit_rows(bulk, image); break;
        case op::draw_depth_image: incoming_.take_row = depth_image_rows(bulk, image); break;
        case op::accum_write: incoming_.take_row = accumulated_rows(bulk, image); break;
        default: incoming_.take_row = texture_rows(bulk, image);
    }
    if (incoming_.words_left == 0) textures_.finish_image();
}

void pixel_unit::take_data(const command& data) {
    add_to(words_in_, data.size);
    const byte* const bytes = reinterpret_cast<const byte*>(data.words);
    if (incoming_.take_row)
        take_rows(bytes, bytes + sizeof(word) * data.size);
    else
        path_.spend_clocks(data.size);
    incoming_.words_left -= std::min(incoming_.words_left, data.size);
    if (incoming_.words_left == 0) textures_.finish_image();
}

void pixel_unit::take_rows(const byte* next, const byte* end) {
    std::vector<byte>& waiting = incoming_.waiting;
    while (next != end && incoming_.next_row < incoming_.rows) {
        const std::size_t bytes = std::min<std::size_t>(end - next, incoming_.row_bytes - waiting.size());
        const byte* row = std::exchange(next, next + bytes);
        if (bytes < incoming_.row_bytes) {
            waiting.insert(waiting.end(), row, next);
            if (waiting.size() < incoming_.row_bytes) return;
            row = waiting.data();
        }
        // Words arrive while fragments are drawn, so only the longer of the two takes time.
        const std::uint64_t row_words = divide_up(incoming_.row_bytes, sizeof(word));
        const std::uint64_t fragments = incoming_.take_row(row, incoming_.next_row++);
        if (row_words > fragments) path_.spend_clocks(row_words - fragments);
        waiting.clear();
    }
}

pixel_unit::row_handler pixel_unit::texture_rows(const command& next, const image_operands& image) {
    const image_format& format = image.format;
    if (texture_operands(next).is_compressed) {
        textures_.start_image(next, rgba8_layout);
        return [this](const byte* blocks, int) {
            textures_.store_blocks(blocks);
            return 0;
        };
    }
    if (const texel_format stored = textures_.get_upload_format(next);
        stored.is_indexed() || stored.is_depth()) {
        if (stored.is_depth() ? !format.holds_depths() : format.format != stored.base) return nullptr;
        textures_.start_image(next, rgba8_layout);
        if (format.format == GL_DEPTH_STENCIL) {
            return [this, has_stencil = stored.has_stencil()](const byte* row, int) {
                std::memcpy(words_.data(), row, incoming_.row_bytes);
                transfer_depth_stencil(words_.data(), static_cast<int>(words_.size()));
                if (!has_stencil) std::ranges::transform(words_, words_.begin(), unpack_depth);
                textures_.store_row(words_.data());
                return 0;
            };
        }
        codec_ = image_codec(format);
        values_.resize(image.width);
        return [this, has_stencil = stored.has_stencil()](const byte* row, int) {
            const auto width = static_cast<int>(values_.size());
            codec_.unpack(row, width, values_.data());
            if (codec_.format().holds_indices()) {
                state_->transfer.transfer_indices(GL_COLOR_INDEX, values_.data(), width);
                std::ranges::transform(values_, words_.begin(), integer_index);
            } else {
                transfer_values(GL_DEPTH_COMPONENT);
                for (word& depth : words_) depth = has_stencil ? pack_depth_stencil(depth, 0) : depth;
            }
            textures_.store_row(words_.data());
            return 0;
        };
    }
    const bool as_sent = format.holds_colors() && !format.is_wide() && !state_->transfer.changes_colors();
    textures_.start_image(next, as_sent ? format.layout() : rgba8_layout);
    if (!as_sent) unpacker_.start(format, state_->transfer, static_cast<int>(image.width));
    return [this, as_sent](const void* row, int) {
        textures_.store_row(as_sent ? row : unpacker_(row));
        return 0;
    };
}

pixel_unit::row_handler pixel_unit::pixel_rows(const image_operands& image) {
    if (!position_.valid || (image.format.holds_colors() && path_.draws_indices())) return nullptr;
    const int width = static_cast<int>(image.width);
    zoomed_ = zoomed_image(image_origin(), state_->zoom_x, state_->zoom_y, width, state_->right_to_left,
                           path_.drawable());
    if (image.format.format == GL_DEPTH_STENCIL) return depth_stencil_rows(width);
    const bool gives_colors =
        image.format.holds_colors() || (image.format.format == GL_COLOR_INDEX && !path_.draws_indices());
    if (gives_colors)
        unpacker_.start(image.format, state_->transfer, width);
    else
        codec_ = image_codec(image.format);
    return [this, width, gives_colors](const byte* source, int y) -> std::uint64_t {
        if (state_->top_to_bottom) y = incoming_.rows - 1 - y;
        if (zoomed_.get_row_area(y).empty()) return 0;
        pixel_row row;
        if (gives_colors) {
            row.colors = unpacker_(source);
        } else {
            values_.resize(width);
            codec_.unpack(source, width, values_.data());
            row = transfer_values(codec_.format().format);
        }
        row.y = y;
        return zoomed_.draw(path_, row);
    };
}

pixel_unit::row_handler pixel_unit::depth_stencil_rows(int width) {
    depths_.resize(width);
    return [this, width](const byte* source, int y) {
        if (state_->top_to_bottom) y = incoming_.rows - 1 - y;
        std::memcpy(words_.data(), source, incoming_.row_bytes);
        transfer_depth_stencil(words_.data(), width);
        std::ranges::transform(words_, depths_.begin(), unpack_depth);
        for (word& pixel : words_) pixel &= 255;
        const std::uint64_t count = zoomed_.draw(path_, {.y = y, .stencils = words_.data()});
        return count + zoomed_.draw(path_, {.y = y, .depths = depths_.data(), .is_depth_only = true});
    };
}

pixel_unit::row_handler pixel_unit::bit_rows(const command& next, const image_operands& image) {
    const bool glyph = next.code == op::draw_glyph;
    // A raster position that should be whole may come out of the transformation a hair low.
    constexpr float slack = 1e-4F;
    const float x =
        glyph ? static_cast<float>(next.i(0)) : std::floor(position_.vertex.x - next.f(2) + slack);
    const float y =
        glyph ? static_cast<float>(next.i(1)) : std::floor(position_.vertex.y - next.f(3) + slack);
    if (!(std::abs(x) + std::abs(y) < 1 << 24) || !(glyph || position_.valid)) return nullptr;
    if (glyph) add_to(primitives_2d_, 1);
    const rectangle destination =
        rectangle::sized(static_cast<int>(x), static_cast<int>(y), image.width, image.height);
    return [this, destination, glyph, opaque = next.u(4) != 0](const byte* bits, int row) {
        const int count = destination.width();
        for (int i = 0; i < count; ++i) covered_[i] = bits[i / 8] >> (7 - i % 8) & 1;
        if (glyph)
            painter(path_, state_->pen)
                .draw_glyph_row(destination.left, destination.bottom + row, count, covered_.data(), opaque);
        else
            path_.draw(position_.vertex, {destination.left, destination.bottom + row, count, nullptr, nullptr,
                                          nullptr, covered_.data()});
        return count;
    };
}

pixel_unit::row_handler pixel_unit::depth_image_rows(const command& next, const image_operands& image) {
    if (!position_.valid) return nullptr;
    window_vertex corner = image_origin();
    corner.x -= next.f(2) * state_->zoom_x;
    corner.y -= next.f(3) * state_->zoom_y;
    zoomed_ = zoomed_image(corner, state_->zoom_x, state_->zoom_y, static_cast<int>(image.width), false,
                           path_.drawable());
    depths_.resize(image.width);
    return [this](const byte* pixels, int y) {
        for (std::size_t x = 0; x < depths_.size(); ++x, pixels += 2 * sizeof(word)) {
            float offset = 0;
            std::memcpy(&words_[x], pixels, sizeof(word));
            std::memcpy(&offset, pixels + sizeof(word), sizeof offset);
            depths_[x] = quantised(double{position_.vertex.z} + offset, ~word{0});
            covered_[x] = words_[x] >> 24 != 0;
        }
        return zoomed_.draw(path_, {0, y, 0, words_.data(), depths_.data(), nullptr, covered_.data()});
    };
}

pixel_unit::row_handler pixel_unit::accumulated_rows(const command& next, const image_operands& image) {
    const rectangle destination = rectangle::sized(next.i(0), next.i(1), image.width, image.height);
    return [this, destination](const byte* colors, int y) {
        pixel_row row{destination.left, destination.bottom + y, destination.width(),
                      reinterpret_cast<const word*>(colors)};
        row.direct = true;
        path_.draw({}, row);
        return row.count;
    };
}

}  // namespace rastersim
