// The records that messages carry. generate_layouts.cmake reads this file, so each member stands on one line
// with its comment. It asserts that no record has padding, and makes the tables of docs/packets.md.
#pragma once

#include <array>
#include <cstring>
#include <utility>

#include "models/core/float4.h"
#include "models/protocol/command.h"

namespace rastersim {

template <class T>
constexpr word word_count = sizeof(T) / sizeof(word);

constexpr int subpixel_bits = 8;

/// Four slots hold the latest vertices, and one the first vertex of a fan, loop or polygon.
constexpr byte anchor_slot = 4;
constexpr int vertex_slots = 5;

enum class job_kind : byte { new_draw, current, vertices_only, point, line, triangle, polygon_part, quad };
enum class primitive_kind : byte { point, line, triangle };

/// The start of a vertex packet.
struct vertex_packet {
    word command_count;  ///< How many commands follow
};

/// A DMA from the board to the host.
struct host_dma {
    word word_count;  ///< Its length
    word continues;   ///< 1 if it continues the reply's previous piece
};

/// The destination of an upload to the vertex memory.
struct vertex_upload {
    word address;     ///< In bytes from the start of that memory
    word word_count;  ///< Its length
};

/// A draw from the vertex memory. Addresses count bytes from its start, modulo 2^32.
struct vertex_draw {
    word address;        ///< Of vertex 0
    word count;          ///< Of vertices to draw, or of words if the format has no attributes
    word index_address;  ///< Of the first index
    word index_bytes;    ///< 2 or 4; 0 to draw the vertices in order
};

/// The current values, before any transformation.
struct vertex_attributes {
    std::array<float, 4> color{1, 1, 1, 1};    ///< Red, green, blue, alpha
    std::array<float, 4> normal{0, 0, 1, 0};   ///< x, y, z, unused
    std::array<float, 4> texture{0, 0, 0, 1};  ///< s, t, r, q
    float index = 1;                           ///< The colour index
};

/// The current values that only some vertices have, in 8 slots of 4 floats.
struct extra_attributes {
    std::array<float, 32> values{};  ///< Secondary colour and fog coordinate; s, t, r, q of layers 1 to 7

    extra_attributes() {
        for (std::size_t q = 7; q < values.size(); q += 4) values[q] = 1;
    }
    float4 get(std::size_t slot) const {
        float4 result;
        std::memcpy(&result, &values[4 * slot], sizeof result);
        return result;
    }
    void set(std::size_t slot, float4 value) { std::memcpy(&values[4 * slot], &value, sizeof value); }
};

/// A vertex as the command engine completes it.
struct input_vertex {
    enum flag : byte { new_color = 1, new_normal = 2, cached = 4 };

    std::array<float, 4> position;  ///< In object coordinates
    vertex_attributes attributes;   ///< In force at the vertex
    byte slot;                      ///< 0 to 4: where its result is kept for the primitives that share it
    byte coordinates;               ///< How many the program gave
    byte flags;                     ///< 1: a new colour, 2: a new normal, 4: found in the vertex cache
    byte changed_extras;            ///< Bit i: the 4 floats of slot i of `extra_attributes` follow

    bool is_cached() const { return feature((flags & cached) != 0); }
};

/// The work of one geometry engine: some new vertices, and the primitive that they complete.
struct job {
    job_kind kind = job_kind::vertices_only;  ///< Jobs of kind `new_draw` and `current` take no engine
    byte new_vertices = 0;                    ///< How many `input_vertex` records follow
    bool restart_stipple = true;              ///< The line stipple pattern starts again
    bool color_varies = false;                ///< A colour has been given since `begin`
    std::array<byte, 4> corners{};            ///< Slots. The last fills the rest, and gives the flat colour
    word boundary_edges = 0b1111;             ///< Bit i: the edge that starts at corner i is a boundary
};

/// The start of a draw.
struct draw_mark {
    std::uint64_t number;      ///< Counted from 0 in stream order
    std::uint64_t is_partial;  ///< 1 if only the draw's primitives in one tile follow
};

/// A value that is linear over the screen.
struct plane {
    float at_origin;  ///< At the centre of the primitive's origin pixel
    float per_x;      ///< Change for each pixel to the right
    float per_y;      ///< Change for each pixel up
};

/// A set-up point, line or triangle, in window coordinates.
struct primitive {
    primitive_kind kind;   ///< Which of the three
    bool smooth;           ///< The colour planes are divided by w; otherwise they are constant
    bool restart_stipple;  ///< A line that starts the stipple pattern again
    bool textured;         ///< The texture planes are in use
    int origin_x;          ///< The pixel from which the planes are measured
    int origin_y;          ///< Its row
    std::array<int, 3> x;  ///< Of the corners, with 8 bits of fraction. A point has its size second, or 0
    std::array<int, 3> y;  ///< Likewise; a triangle's are sorted. A point sprite has 1 second
    plane z;               ///< 0 for near to 1 for far
    plane inverse_w;       ///< 1 / w
    std::array<plane, 4> color;    ///< Red, green, blue, alpha; a colour index is the first
    std::array<plane, 3> texture;  ///< s, t and q, divided by w
    plane eye_distance;            ///< For fog, divided by w
    float depth_offset;            ///< The polygon offset, which is added after z is made an integer
};

/// An attribute that only some primitives have, divided by w.
struct extra_planes {
    word slot;                    ///< 0 to 7: s, t, r, q of that layer. 8: the secondary colour
    std::array<plane, 4> planes;  ///< Layer 0 takes only r from here; without these, its r is 0
};

/// The state of the colour sum.
struct color_sum {
    word is_enabled;  ///< 0 or 1
};

/// A vertex after the divide by w.
struct window_vertex {
    enum class part { position, color, texture_and_distance };

    float x = 0;                     ///< In window coordinates
    float y = 0;                     ///< Likewise
    float z = 0;                     ///< 0 for near to 1 for far
    float inverse_w = 1;             ///< 1 / w
    std::array<float, 4> color{};    ///< 0 to 1; a colour index is the first
    std::array<float, 3> texture{};  ///< s, t, q
    float eye_distance = 0;          ///< For fog

    float4 get(part which) const {
        float4 values;
        std::memcpy(&values, reinterpret_cast<const byte*>(this) + std::to_underlying(which) * sizeof values,
                    sizeof values);
        return values;
    }
    void set(part which, float4 values) {
        std::memcpy(reinterpret_cast<byte*>(this) + std::to_underlying(which) * sizeof values, &values,
                    sizeof values);
    }
};

/// OpenGL's raster position.
struct raster_position {
    window_vertex vertex;  ///< With its colour and texture coordinates
    word valid = 1;        ///< 0 if it was clipped
};

/// A colour buffer of a window.
struct frame_source {
    std::array<word, 10> window;  ///< The operands of its `window` command
    word buffer;                  ///< 0 to 2: the buffer that is now the front
    word is_unchanged;            ///< 1 if no command has come since the last swap
};

/// A buffer swap.
struct show_buffer {
    word window_id;  ///< The window
    word buffer;     ///< 0 to 2: the buffer to show
};

/// A triangle. It covers the pixels whose centres are inside it, or on a left or bottom edge.
struct traversal_request {
    std::array<int, 3> x;  ///< Of the corners, with 8 bits of fraction
    std::array<int, 3> y;  ///< Likewise, in rising order
    int left;              ///< The first column of the window and scissor box
    int bottom;            ///< Their first row
    int right;             ///< One past their last column
    int top;               ///< One past their last row
    int row_step;          ///< The engine owns every `row_step`th row, and discards spans on other rows
    int row_phase;         ///< If `row_step` is above 1: one of its rows, not below `top` - 1
};

/// Adjacent pixels of one row, in window coordinates.
struct span {
    int x;      ///< The first column
    int y;      ///< The row
    int count;  ///< How many pixels
};

/// New contents of a list buffer. Addresses count words.
struct list_update {
    word base;           ///< Of the list buffer; the other addresses count from it
    word first_command;  ///< The first state command that no earlier update has named
    word command_end;    ///< One past the last
    word tile_headers;   ///< Of three words for each tile: its number, first block and entry count
    word tile_count;     ///< How many tiles to render
    word ends_pass;      ///< 0 if only the state commands are needed yet
    word ends_frame;     ///< 1 if a `swap_buffers` follows
};

/// The start of a tile's primitives.
struct tile_start {
    word tile;        ///< Numbered in rows from the frame buffer's top left
    word ends_frame;  ///< 1 if a `swap_buffers` follows this pass
};

/// A change of state within a tile.
struct state_selection {
    word index;       ///< Counts the `capture_state` messages of this pass
    word load_count;  ///< How many state blocks or state commands the engine loads
};

/// How far the line stipple pattern has advanced.
struct stipple_position {
    word position;  ///< In pixels, before the next line
};

template <class T>
command to_command(op code, const T& record) {
    return {code, word_count<T>, reinterpret_cast<const word*>(&record)};
}

template <class T>
T from_command(const command& received) {
    T record;
    std::memcpy(static_cast<void*>(&record), received.words, sizeof record);
    return record;
}

}  // namespace rastersim
