#include "models/graphics/image/image_format.h"

#include <algorithm>
#include <numeric>

namespace rastersim {
namespace {

constexpr int luminance = 4;

/// The channel that each component of a pixel stands for.
struct component_order {
    int count;
    std::array<int, 4> channels;
};

component_order get_order(word format) {
    switch (format) {
        case GL_COLOR_INDEX:
        case GL_STENCIL_INDEX:
        case GL_DEPTH_COMPONENT:
        case GL_RED: return {1, {0}};
        case GL_GREEN: return {1, {1}};
        case GL_BLUE: return {1, {2}};
        case GL_ALPHA: return {1, {3}};
        case GL_RGB: return {3, {0, 1, 2}};
        case GL_BGR: return {3, {2, 1, 0}};
        case GL_RGBA: return {4, {0, 1, 2, 3}};
        case GL_BGRA: return {4, {2, 1, 0, 3}};
        case GL_LUMINANCE: return {1, {luminance}};
        case GL_LUMINANCE_ALPHA: return {2, {luminance, 3}};
        default: return {0, {}};
    }
}

/// A type whose components are bit fields of one number, the first in the top bits unless they are reversed.
struct packed_type {
    word name;
    word reversed_name;
    int components;
    std::array<int, 4> widths;

    int bits() const { return std::accumulate(widths.begin(), widths.end(), 0); }
};

const packed_type* find_packed(word type) {
    static constexpr packed_type types[] = {
        {GL_UNSIGNED_BYTE_3_3_2, GL_UNSIGNED_BYTE_2_3_3_REV, 3, {3, 3, 2}},
        {GL_UNSIGNED_SHORT_5_6_5, GL_UNSIGNED_SHORT_5_6_5_REV, 3, {5, 6, 5}},
        {GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_SHORT_4_4_4_4_REV, 4, {4, 4, 4, 4}},
        {GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_SHORT_1_5_5_5_REV, 4, {5, 5, 5, 1}},
        {GL_UNSIGNED_INT_8_8_8_8, GL_UNSIGNED_INT_8_8_8_8_REV, 4, {8, 8, 8, 8}},
        {GL_UNSIGNED_INT_10_10_10_2, GL_UNSIGNED_INT_2_10_10_10_REV, 4, {10, 10, 10, 2}}};
    const auto found = std::find_if(std::begin(types), std::end(types), [type](const packed_type& each) {
        return each.name == type || each.reversed_name == type;
    });
    return found == std::end(types) ? nullptr : found;
}

}  // namespace

int image_format::pixel_bits() const {
    if (format == GL_DEPTH_STENCIL) return type == GL_UNSIGNED_INT_24_8 ? 32 : 0;
    const int components = get_order(format).count;
    switch (type) {
        case GL_BITMAP: return holds_indices() ? 1 : 0;
        case GL_UNSIGNED_BYTE:
        case GL_BYTE: return 8 * components;
        case GL_UNSIGNED_SHORT:
        case GL_SHORT: return 16 * components;
        case GL_UNSIGNED_INT:
        case GL_INT:
        case GL_FLOAT: return 32 * components;
        default: break;
    }
    const packed_type* const packed = find_packed(type);
    return packed != nullptr && packed->components == components && format != GL_BGR ? packed->bits() : 0;
}

pixel_layout image_format::layout() const {
    const component_order order = get_order(format);
    const packed_type* const packed = find_packed(type);
    const int bits = packed != nullptr ? packed->bits() : 8 * order.count;
    pixel_layout result{static_cast<word>(bits / 8), {}};
    for (int i = 0, earlier = 0; i < order.count; ++i) {
        const int width = packed != nullptr ? packed->widths[i] : 8;
        const bit_field field{packed != nullptr && type == packed->name ? bits - earlier - width : earlier,
                              width};
        if (order.channels[i] == luminance)
            std::fill_n(result.channels.begin(), 3, field);
        else
            result.channels[order.channels[i]] = field;
        earlier += width;
    }
    return result;
}

}  // namespace rastersim
