#include "models/graphics/convert/image_codec.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace rastersim {
namespace {

/// Components that are whole numbers of type T, or floats.
template <class T>
struct get_components {
    static constexpr bool real = std::is_floating_point_v<T>;
    static constexpr word maximum =
        static_cast<word>(std::numeric_limits<std::conditional_t<real, bool, T>>::max());

    static T load(const byte* row, int index) {
        T value;
        std::memcpy(&value, row + sizeof(T) * index, sizeof value);
        return value;
    }
    static void store(byte* row, int index, T value) {
        std::memcpy(row + sizeof(T) * index, &value, sizeof value);
    }

    static double fraction(T value) { return value * (1.0 / maximum); }
    static T from_fraction(double value) {
        return real ? static_cast<T>(saturated(value)) : static_cast<T>(quantised(value, maximum));
    }
    static byte to_byte(T value) { return rastersim::to_byte(static_cast<float>(fraction(value))); }
    static T from_byte(byte value) {
        if constexpr (real) return value * (T{1} / 255);
        // In two parts, so that nothing overflows a word.
        const word nearest = value * (maximum / 255) + (value * (maximum % 255) + 127) / 255;
        return static_cast<T>(nearest);
    }
    static T from_index(word index) { return static_cast<T>(real ? index : index & maximum); }
    static T from_depth(word depth) {
        if constexpr (real) return static_cast<T>(depth * (1.0 / ~word{0}));
        return maximum == ~word{0} ? static_cast<T>(depth) : from_fraction(depth * (1.0 / ~word{0}));
    }
    static T from_index(double index) {
        return real ? static_cast<T>(index) : static_cast<T>(integer_index(index) & maximum);
    }
};

template <class Use>
void with_components(word type, Use use) {
    switch (type) {
        case GL_UNSIGNED_BYTE: return use(get_components<std::uint8_t>());
        case GL_BYTE: return use(get_components<std::int8_t>());
        case GL_UNSIGNED_SHORT: return use(get_components<std::uint16_t>());
        case GL_SHORT: return use(get_components<std::int16_t>());
        case GL_UNSIGNED_INT: return use(get_components<std::uint32_t>());
        case GL_INT: return use(get_components<std::int32_t>());
        case GL_FLOAT: return use(get_components<float>());
        default: return;
    }
}

// These take their operands by value, so that the compiler need not fear that a row overlaps them.
template <class Type, class Value, class Convert>
void load_all(Type, const byte* row, int count, Value* values, Convert convert) {
    for (int i = 0; i < count; ++i) values[i] = convert(Type::load(row, i));
}

template <class Type, class Value, class Convert>
void store_all(Type, const Value* values, int count, byte* row, Convert convert) {
    for (int i = 0; i < count; ++i) Type::store(row, i, convert(values[i]));
}

}  // namespace

image_codec::image_codec(const image_format& format)
    : format_(format),
      layout_(format.holds_colors() ? format.layout() : rgba8_layout),
      to_rgba8_(layout_, rgba8_layout),
      from_rgba8_(rgba8_layout, layout_) {}

void image_codec::unpack(const byte* row, int count, rgba* colors) const {
    const int size = static_cast<int>(layout_.bytes);
    std::fill_n(colors, count, rgba{0, 0, 0, 1});
    for (int c = 0; c < 4; ++c) {
        const bit_field field = layout_.channels[c];
        if (field.bits == 0) continue;
        if (format_.is_wide()) {
            with_components(format_.type, [&](auto type) {
                for (int x = 0; x < count; ++x)
                    colors[x][c] =
                        static_cast<float>(type.fraction(type.load(row, x * size + field.shift / 8)));
            });
            continue;
        }
        const auto maximum = static_cast<float>(field.maximum());
        for (std::ptrdiff_t x = 0; x < count; ++x)
            colors[x][c] = static_cast<float>(field.of(load_pixel(row + x * size, size))) / maximum;
    }
}

void image_codec::pack(const rgba* colors, int count, byte* row) const {
    const pixel_layout layout = layout_.distinct();
    const int size = static_cast<int>(layout.bytes);
    const auto channel = [colors, sums = format_.holds_luminance()](int x, int c) {
        return sums && c == 0 ? colors[x][0] + colors[x][1] + colors[x][2] : colors[x][c];
    };
    if (format_.is_wide()) {
        return with_components(format_.type, [&](auto type) {
            for (int c = 0; c < 4; ++c) {
                for (int x = 0; layout.channels[c].bits != 0 && x < count; ++x)
                    type.store(row, x * size + layout.channels[c].shift / 8,
                               type.from_fraction(channel(x, c)));
            }
        });
    }
    for (int x = 0; x < count; ++x, row += size) {
        word pixel = 0;
        for (int c = 0; c < 4; ++c)
            pixel |= quantised(channel(x, c), layout.channels[c].maximum()) << layout.channels[c].shift;
        store_pixel(row, size, pixel);
    }
}

void image_codec::unpack(const byte* row, int count, word* colors) {
    if (!format_.is_wide()) return to_rgba8_(row, count, colors);
    const int components = count * static_cast<int>(layout_.bytes);
    narrowed_.resize(components);
    with_components(format_.type, [&](auto type) {
        load_all(type, row, components, narrowed_.data(),
                 [](auto value) { return decltype(type)::to_byte(value); });
    });
    to_rgba8_(narrowed_.data(), count, colors);
}

void image_codec::pack(const word* colors, int count, byte* row) {
    if (format_.holds_luminance()) {
        luminances_.resize(count);
        std::transform(colors, colors + count, luminances_.begin(), [](word color) {
            const int sum = static_cast<int>((color & 255) + (color >> 8 & 255) + (color >> 16 & 255));
            return (color & 0xff000000) | static_cast<word>(std::min(sum, 255));
        });
        colors = luminances_.data();
    }
    if (!format_.is_wide()) return from_rgba8_(colors, count, row);
    const int components = count * static_cast<int>(layout_.bytes);
    narrowed_.resize(components);
    from_rgba8_(colors, count, narrowed_.data());
    with_components(format_.type, [&](auto type) {
        store_all(type, narrowed_.data(), components, row,
                  [](byte value) { return decltype(type)::from_byte(value); });
    });
}

void image_codec::unpack(const byte* row, int count, double* values) const {
    if (format_.type == GL_BITMAP) {
        for (int x = 0; x < count; ++x) values[x] = row[x / 8] >> (7 - x % 8) & 1;
    }
    with_components(format_.type, [&](auto type) {
        const double unit = format_.holds_indices() ? 1 : type.fraction(1);
        load_all(type, row, count, values, [unit](auto value) { return value * unit; });
    });
}

void image_codec::pack(const double* values, int count, byte* row) const {
    if (format_.type == GL_BITMAP) {
        std::fill_n(row, format_.row_bytes(count), 0);
        for (int x = 0; x < count; ++x) row[x / 8] |= (integer_index(values[x]) & 1) << (7 - x % 8);
    }
    with_components(format_.type, [&](auto type) {
        if (format_.holds_indices())
            store_all(type, values, count, row,
                      [](double index) { return decltype(type)::from_index(index); });
        else
            store_all(type, values, count, row,
                      [](double depth) { return decltype(type)::from_fraction(depth); });
    });
}

void image_codec::pack_stored(const word* values, int count, byte* row) const {
    with_components(format_.type, [&](auto type) {
        if (format_.holds_indices())
            store_all(type, values, count, row, [](word index) { return decltype(type)::from_index(index); });
        else
            store_all(type, values, count, row, [](word depth) { return decltype(type)::from_depth(depth); });
    });
}

}  // namespace rastersim
