#pragma once

#include <array>
#include <bit>

#include "models/protocol/command.h"
#include "testbench/opengl/typed_array.h"

// Turns a vertex or an attribute of any type into a command. `Sink` is a template parameter so that the
// driver's immediate mode needs no virtual call.
namespace rastersim::opengl {

template <class Sink, class GetValue>
void put_values(Sink& sink, op code, int count, GetValue get_value) {
    word words[4];
    for (int i = 0; i < count; ++i) words[i] = to_word(get_value(i));
    sink.write({code, static_cast<word>(count), words});
}

/// The type is kept, because it determines how many words cross the bus.
template <class Sink>
void put_vertex(Sink& sink, typed_array position) {
    if (position.type == GL_DOUBLE) {
        std::array<double, 4> values{};
        for (int i = 0; i < position.size; ++i) values[i] = position[i];
        const auto words = std::bit_cast<std::array<word, 8>>(values);
        return sink.write({op::vertex_double, 2 * static_cast<word>(position.size), words.data()});
    }
    bool is_integer = position.type != GL_FLOAT && position.size < 4;
    for (int i = 0; is_integer && i < position.size; ++i) is_integer = std::abs(position[i]) < (1 << 23);
    if (!is_integer) return put_values(sink, op::vertex, position.size, [&](int i) { return position[i]; });
    put_values(sink, position.type == GL_SHORT ? op::vertex_short : op::vertex_int, position.size,
               [&](int i) { return static_cast<int>(position[i]); });
}

/// Layer 0 takes the shorter command.
template <class Sink>
void put_coordinates(Sink& sink, word layer, typed_array values) {
    if (layer == 0) return put_values(sink, op::tex_coord, values.size, [&](int i) { return values[i]; });
    word words[5] = {GL_TEXTURE0 + layer};
    for (int i = 0; i < values.size; ++i) words[1 + i] = to_word(values[i]);
    sink.write({op::multi_tex_coord, 1 + static_cast<word>(values.size), words});
}

/// `array` names the attribute: GL_VERTEX_ARRAY, GL_COLOR_ARRAY and so on.
template <class Sink>
void put_attribute(Sink& sink, GLenum array, typed_array values, word layer = 0) {
    const auto get_value = [&](int i) { return values[i]; };
    const auto get_normalized = [&](int i) { return values.get_normalized(i); };
    switch (array) {
        case GL_VERTEX_ARRAY: return put_vertex(sink, values);
        case GL_NORMAL_ARRAY: return put_values(sink, op::normal, 3, get_normalized);
        case GL_INDEX_ARRAY: return put_values(sink, op::index, 1, get_value);
        case GL_TEXTURE_COORD_ARRAY: return put_coordinates(sink, layer, values);
        case GL_SECONDARY_COLOR_ARRAY: return put_values(sink, op::secondary_color, 3, get_normalized);
        case GL_FOG_COORD_ARRAY: return put_values(sink, op::fog_coord, 1, get_value);
        case GL_EDGE_FLAG_ARRAY: return sink.put(op::edge_flag, values[0] != 0);
        default:
            if (values.type != GL_UNSIGNED_BYTE)
                return put_values(sink, op::color, values.size, get_normalized);
            word packed = values.size == 3 ? 0xff000000 : 0;
            for (int i = 0; i < values.size; ++i) packed |= static_cast<word>(values[i]) << (8 * i);
            sink.put(op::color_packed, packed);
    }
}

}  // namespace rastersim::opengl
