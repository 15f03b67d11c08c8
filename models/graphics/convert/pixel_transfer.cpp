#include "models/graphics/convert/pixel_transfer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/graphics/image/image_operands.h"

namespace rastersim {

void pixel_transfer::apply(const command& next) {
    if (next.code == op::pixel_transfer) {
        set_mode(next.u(0), next.f(1));
    } else if (next.code == op::pixel_map) {
        const word which = next.u(0) - GL_PIXEL_MAP_I_TO_I;
        if (which >= maps_.size()) return;
        auto& entries = maps_[which];
        entries.resize(std::min(next.size - 1, max_pixel_map_entries));
        for (word i = 0; i < entries.size(); ++i) {
            entries[i] = next.u(0) < GL_PIXEL_MAP_I_TO_R ? next.f(i + 1) : saturated(next.f(i + 1));
        }
    } else if (next.code == op::pixel_lookup) {
        for (word channel = 0; channel < 4; ++channel) {
            auto& entries = maps_[GL_PIXEL_MAP_I_TO_R - GL_PIXEL_MAP_I_TO_I + channel];
            entries.resize(std::min(next.size, max_pixel_map_entries));
            for (word i = 0; i < entries.size(); ++i) entries[i] = from_rgba8(next.u(i))[channel];
        }
    }
}

void pixel_transfer::set_mode(word name, float value) {
    switch (name) {
        case GL_MAP_COLOR: modes_.map_color = value != 0; break;
        case GL_MAP_STENCIL: modes_.map_stencil = value != 0; break;
        case GL_INDEX_SHIFT: modes_.index_factor = std::exp2(std::round(double{value})); break;
        case GL_INDEX_OFFSET: modes_.index_offset = std::round(value); break;
        case GL_RED_SCALE: modes_.scale[0] = value; break;
        case GL_GREEN_SCALE: modes_.scale[1] = value; break;
        case GL_BLUE_SCALE: modes_.scale[2] = value; break;
        case GL_ALPHA_SCALE: modes_.scale[3] = value; break;
        case GL_RED_BIAS: modes_.bias[0] = value; break;
        case GL_GREEN_BIAS: modes_.bias[1] = value; break;
        case GL_BLUE_BIAS: modes_.bias[2] = value; break;
        case GL_ALPHA_BIAS: modes_.bias[3] = value; break;
        case GL_DEPTH_SCALE: modes_.depth_scale = value; break;
        case GL_DEPTH_BIAS: modes_.depth_bias = value; break;
        default: break;
    }
}

float pixel_transfer::entry(word map_name, double index) const {
    const auto& entries = map(map_name);
    return entries.empty() ? 0 : entries[integer_index(index) % static_cast<word>(entries.size())];
}

bool pixel_transfer::changes_colors() const {
    return modes_.map_color || modes_.scale != rgba{1, 1, 1, 1} || modes_.bias != rgba{};
}

bool pixel_transfer::changes_values(word format) const {
    if (format == GL_DEPTH_COMPONENT) return modes_.depth_scale != 1 || modes_.depth_bias != 0;
    return modes_.index_factor != 1 || modes_.index_offset != 0 ||
           (format == GL_STENCIL_INDEX ? modes_.map_stencil : modes_.map_color);
}

void pixel_transfer::transfer_colors(rgba* colors, int count) const {
    const rgba scale = modes_.scale;
    const rgba bias = modes_.bias;
    for (int x = 0; x < count; ++x) {
        for (int i = 0; i < 4; ++i) colors[x][i] = colors[x][i] * scale[i] + bias[i];
    }
    for (int i = 0; modes_.map_color && i < 4; ++i) {
        const auto& entries = map(GL_PIXEL_MAP_R_TO_R + i);
        const word last = static_cast<word>(entries.size()) - 1;
        for (int x = 0; x < count; ++x)
            colors[x][i] = entries.empty() ? 0 : entries[quantised(colors[x][i], last)];
    }
}

void pixel_transfer::transfer_depths(double* depths, int count) const {
    for (int x = 0; x < count; ++x) depths[x] = depths[x] * modes_.depth_scale + modes_.depth_bias;
}

void pixel_transfer::transfer_indices(word format, double* indices, int count) const {
    const bool stencil = format == GL_STENCIL_INDEX;
    const bool mapped = stencil ? modes_.map_stencil : modes_.map_color;
    const word map_name = stencil ? GL_PIXEL_MAP_S_TO_S : GL_PIXEL_MAP_I_TO_I;
    for (int x = 0; x < count; ++x)
        indices[x] = mapped ? entry(map_name, shifted(indices[x])) : shifted(indices[x]);
}

void pixel_transfer::look_up_colors(const double* indices, int count, rgba* colors) const {
    for (int x = 0; x < count; ++x) {
        for (int i = 0; i < 4; ++i) colors[x][i] = entry(GL_PIXEL_MAP_I_TO_R + i, shifted(indices[x]));
    }
}

void color_unpacker::start(const image_format& format, const pixel_transfer& transfer, int width) {
    codec_ = image_codec(format);
    colors_.resize(width);
    const bool fits_table = format.type == GL_UNSIGNED_BYTE || format.type == GL_BITMAP;
    if (format.holds_colors())
        method_ = !transfer.changes_colors() ? method::unchanged
                  : fits_table               ? method::color_table
                                             : method::exact;
    else
        method_ = fits_table ? method::index_table : method::exact;
    if (method_ == method::unchanged) return;
    if (method_ == method::exact) {
        transfer_ = transfer;
        exact_.resize(width);
        indices_.resize(width);
        return;
    }
    const int entries = format.type == GL_BITMAP ? 2 : 256;
    exact_.resize(entries);
    if (method_ == method::color_table) {
        for (word i = 0; i < exact_.size(); ++i) exact_[i] = from_rgba8(i * 0x01010101);
        transfer.transfer_colors(exact_.data(), entries);
    } else {
        indices_.resize(entries);
        std::iota(indices_.begin(), indices_.end(), 0);
        transfer.look_up_colors(indices_.data(), entries, exact_.data());
    }
    std::transform(exact_.begin(), exact_.end(), table_.begin(), to_rgba8);
}

const word* color_unpacker::operator()(const void* row) {
    const auto* const bytes = static_cast<const byte*>(row);
    const int count = static_cast<int>(colors_.size());
    word* const colors = colors_.data();
    switch (method_) {
        case method::unchanged:
            if (codec_.holds_rgba8()) return static_cast<const word*>(row);
            codec_.unpack(bytes, count, colors);
            break;
        case method::color_table:
            codec_.unpack(bytes, count, colors);
            for (word& color : colors_) {
                color = (table_[color & 255] & 0xff) | (table_[color >> 8 & 255] & 0xff00) |
                        (table_[color >> 16 & 255] & 0xff0000) | (table_[color >> 24] & 0xff000000);
            }
            break;
        case method::index_table:
            if (codec_.format().type == GL_BITMAP)
                for (int x = 0; x < count; ++x) colors[x] = table_[bytes[x / 8] >> (7 - x % 8) & 1];
            else
                for (int x = 0; x < count; ++x) colors[x] = table_[bytes[x]];
            break;
        case method::exact:
            if (codec_.format().holds_colors()) {
                codec_.unpack(bytes, count, exact_.data());
                transfer_.transfer_colors(exact_.data(), count);
            } else {
                codec_.unpack(bytes, count, indices_.data());
                transfer_.look_up_colors(indices_.data(), count, exact_.data());
            }
            std::transform(exact_.begin(), exact_.end(), colors, to_rgba8);
    }
    return colors;
}

}  // namespace rastersim
