// The part of the pixel unit that reads the frame buffer: for the host, for itself and for textures.
#include <algorithm>
#include <cstring>

#include "models/raster/pixels/pixel_unit.h"

namespace rastersim {
namespace {

/// How many rows copy_area reads before it writes them.
constexpr int copy_band_rows = 4;
/// About how many pixels are read before they move on to the host or a texture.
constexpr int read_band_pixels = 4096;

pixel_kind get_kind(word format) {
    return format == GL_DEPTH_COMPONENT ? pixel_kind::depth
           : format == GL_STENCIL_INDEX ? pixel_kind::stencil
           : format == GL_DEPTH_STENCIL ? pixel_kind::depth_stencil
                                        : pixel_kind::color;
}

/// Unlike rectangle::sized, this keeps the size wherever the corner is.
rectangle area_at(int x, int y, const image_operands& image) {
    const rectangle corner = rectangle::sized(x, y, 0, 0);
    return {corner.left, corner.bottom, corner.left + static_cast<int>(image.width),
            corner.bottom + static_cast<int>(image.height)};
}

}  // namespace

word* pixel_unit::read_area(pixel_kind kind, const rectangle& area) {
    if (kind != pixel_kind::depth_stencil) return read_planes(kind, area);
    const word* const stencils = read_planes(pixel_kind::stencil, area);
    words_.assign(stencils, stencils + std::ptrdiff_t{area.width()} * area.height());
    word* const pixels = read_planes(pixel_kind::depth, area);
    std::transform(pixels, pixels + words_.size(), words_.begin(), pixels, pack_depth_stencil);
    return pixels;
}

word* pixel_unit::read_planes(pixel_kind kind, const rectangle& area) {
    const rectangle inside = area & path_.window().bounds();
    const std::size_t width = area.width();
    const std::size_t count = width * area.height();
    const std::size_t count_inside = inside.empty() ? 0 : std::size_t{1} * inside.width() * inside.height();
    const std::size_t padded = count_inside == count ? 0 : count;
    area_.resize(std::max(area_.size(), padded + count_inside));
    word* const pixels = area_.data();
    if (count_inside > 0) path_.read(kind, inside, pixels + padded);
    std::fill_n(pixels, padded, 0);
    for (std::size_t done = 0, y = inside.bottom - area.bottom; padded > 0 && done < count_inside;
         done += inside.width())
        std::copy_n(pixels + padded + done, inside.width(), pixels + y++ * width + (inside.left - area.left));
    return pixels;
}

template <class Use>
void pixel_unit::read_in_bands(pixel_kind kind, const rectangle& area, bool from_top, Use use) {
    if (area.empty()) return;
    // Four rows of any format fill whole words.
    const int max_rows = 4 * divide_up(read_band_pixels / 4, area.width());
    for (int done = 0; done < area.height(); done += max_rows) {
        const int rows = std::min(max_rows, area.height() - done);
        const int bottom = from_top ? area.top - done - rows : area.bottom + done;
        use(read_area(kind, {area.left, bottom, area.right, bottom + rows}), rows,
            done + rows == area.height());
    }
}

void pixel_unit::send(const word* words, std::size_t size, std::uint64_t clocks_spent, bool last) {
    if (size > clocks_spent) path_.spend_clocks(size - clocks_spent);
    add_to(words_out_, size);
    path_.reply(words, size, last);
}

/// Each band crosses the bus while the next is read.
void pixel_unit::read_pixels(const command& next) {
    const image_operands image(next);
    if (!image.usable() || image.bytes() == 0) return send(nullptr, 0, 0, true);
    const int width = static_cast<int>(image.width);
    const std::size_t row_bytes = image.format.row_bytes(width);
    codec_ = image_codec(image.format);
    const bool as_read = next.code == op::accum_read || (codec_.holds_rgba8() && !path_.reads_indices() &&
                                                         !state_->transfer.changes_colors() &&
                                                         !state_->top_to_bottom && !state_->right_to_left);
    const bool from_top = !as_read && state_->top_to_bottom;
    if (!as_read) unpacker_.start({}, state_->transfer, width);
    const auto send_rows = [&](word* pixels, int rows, bool last) {
        const std::size_t count = std::size_t{image.width} * rows;
        if (as_read) return send(pixels, count, count, last);
        answer_.resize(divide_up(row_bytes * rows, sizeof(word)));
        answer_.back() = 0;
        for (int y = 0; y < rows; ++y) {
            pack_row(pixels + std::size_t{image.width} * (from_top ? rows - 1 - y : y), width,
                     reinterpret_cast<byte*>(answer_.data()) + y * row_bytes);
        }
        send(answer_.data(), answer_.size(), count, last);
    };
    read_in_bands(get_kind(image.format.format), area_at(next.i(0), next.i(1), image), from_top, send_rows);
}

void pixel_unit::pack_row(word* stored, int width, byte* row) {
    const image_format& format = codec_.format();
    const pixel_transfer& transfer = state_->transfer;
    if (state_->right_to_left) std::reverse(stored, stored + width);
    if (format.format == GL_DEPTH_STENCIL) {
        transfer_depth_stencil(stored, width);
        std::memcpy(row, stored, sizeof(word) * width);
        return;
    }
    if (!format.holds_colors()) {
        if (format.type != GL_BITMAP && !transfer.changes_values(format.format))
            return codec_.pack_stored(stored, width, row);
        load_values(format.format, stored, width);
        if (format.holds_indices())
            transfer.transfer_indices(format.format, values_.data(), width);
        else
            transfer.transfer_depths(values_.data(), width);
        return codec_.pack(values_.data(), width, row);
    }
    const bool bytes_suffice =
        !transfer.changes_colors() || (format.type == GL_UNSIGNED_BYTE && !format.holds_luminance());
    if (bytes_suffice && !path_.reads_indices()) return codec_.pack(unpacker_(stored), width, row);
    colors_.resize(width);
    if (path_.reads_indices()) {
        load_values(GL_COLOR_INDEX, stored, width);
        transfer.look_up_colors(values_.data(), width, colors_.data());
    } else {
        std::transform(stored, stored + width, colors_.begin(), from_rgba8);
        transfer.transfer_colors(colors_.data(), width);
    }
    codec_.pack(colors_.data(), width, row);
}

/// The whole source is read first, so that any overlap and zoom give what OpenGL asks for.
void pixel_unit::copy_pixels(const command& next) {
    const rectangle asked = rectangle::sized(next.i(0), next.i(1), next.u(2), next.u(3));
    if (!position_.valid) return;
    const word target_window = path_.window().id;
    path_.select_window(next.u(5, target_window));
    const rectangle source = asked & path_.window().bounds();
    const word format = next.u(4) == GL_DEPTH     ? GL_DEPTH_COMPONENT
                        : next.u(4) == GL_STENCIL ? GL_STENCIL_INDEX
                        : path_.reads_indices()   ? GL_COLOR_INDEX
                                                  : GL_RGBA;
    const word* const pixels = source.empty() ? nullptr : read_area(get_kind(format), source);
    path_.select_window(target_window);
    if (pixels == nullptr) return;
    add_to(pixels_copied_, std::uint64_t{1} * source.width() * source.height());

    window_vertex corner = image_origin();
    corner.x += static_cast<float>(source.left - asked.left) * state_->zoom_x;
    corner.y += static_cast<float>(source.bottom - asked.bottom) * state_->zoom_y;
    const int width = source.width();
    zoomed_ = zoomed_image(corner, state_->zoom_x, state_->zoom_y, width, false, path_.drawable());
    if (format == GL_RGBA) unpacker_.start({}, state_->transfer, width);
    for (int y = source.height() - 1; y >= 0; --y) {
        const word* const stored = &pixels[std::size_t{1} * y * width];
        pixel_row row;
        if (format == GL_RGBA) {
            row.colors = unpacker_(stored);
        } else {
            load_values(format, stored, width);
            row = transfer_values(format);
        }
        row.y = y;
        zoomed_.draw(path_, row);
    }
}

/// A few rows at a time, so that a copy begun at retrace follows the beam down the screen.
void pixel_unit::copy_area(const command& next) {
    const rectangle asked = rectangle::sized(next.i(0), next.i(1), next.u(2), next.u(3));
    const rectangle target = rectangle::sized(next.i(4), next.i(5), 0, 0);
    const rectangle source = asked & path_.window().bounds();
    if (source.empty()) return;
    const int right_by = target.left - asked.left;
    const int up_by = target.bottom - asked.bottom;
    const bool from_bottom = up_by < 0 && -up_by < source.height() && std::abs(right_by) < source.width();
    for (int done = 0; done < source.height(); done += copy_band_rows) {
        const int bottom = from_bottom ? source.bottom + done : source.top - done - copy_band_rows;
        const rectangle band = source & rectangle{source.left, bottom, source.right, bottom + copy_band_rows};
        word* const pixels = read_area(pixel_kind::color, band);
        const std::size_t count = std::size_t{1} * band.width() * band.height();
        add_to(pixels_copied_, count);
        for (std::size_t i = 0; next.code == op::copy_plane && i < count; ++i)
            pixels[i] = (pixels[i] & next.u(6)) != 0 ? state_->pen.foreground : state_->pen.background;
        for (int y = band.height() - 1; y >= 0; --y) {
            path_.draw({}, {band.left + right_by, band.bottom + y + up_by, band.width(),
                            &pixels[std::size_t{1} * y * band.width()]});
        }
    }
}

void pixel_unit::copy_to_texture(const command& next) {
    const image_operands image(next);
    if (std::max(image.width, image.height) > max_texture_texels + 2) return;
    const auto [x, y] = texture_operands(next).source;
    const texel_format stored = textures_.get_upload_format(next);
    const bool is_depth = stored.base == GL_DEPTH_COMPONENT;
    add_to(pixels_copied_, std::uint64_t{image.width} * image.height);
    unpacker_.start(path_.reads_indices() ? image_format{GL_COLOR_INDEX, GL_UNSIGNED_INT} : image_format{},
                    state_->transfer, static_cast<int>(image.width));
    textures_.start_image(next, rgba8_layout);
    const auto store_band = [&](word* pixels, int rows, bool) {
        for (; rows > 0; --rows, pixels += image.width) {
            if (stored.has_stencil()) transfer_depth_stencil(pixels, static_cast<int>(image.width));
            if (is_depth) load_values(GL_DEPTH_COMPONENT, pixels, static_cast<int>(image.width));
            textures_.store_row(is_depth               ? transfer_values(GL_DEPTH_COMPONENT).depths
                                : stored.has_stencil() ? pixels
                                                       : unpacker_(pixels));
        }
    };
    read_in_bands(get_kind(stored.base), area_at(x, y, image), false, store_band);
}

}  // namespace rastersim
