#pragma once

#include "models/graphics/framebuffer/layout.h"
#include "models/graphics/setup/span.h"

namespace rastersim {

/// What the words of an image stand for.
enum class pixel_kind {
    color,         ///< 8-bit RGBA with red in the low byte, or an index where the planes hold indices
    depth,         ///< 0 for near to 2^32 - 1 for far
    stencil,       ///< written through the stencil write mask only, as OpenGL does
    depth_stencil  ///< as GL_UNSIGNED_INT_24_8; the pixel unit makes it of the two before
};

/// A row of fragments that does not come from iterating a primitive. What is not given comes from
/// `attributes`.
struct pixel_row {
    int x = 0;
    int y = 0;
    int count = 0;  ///< any length and place: the engine clips it, and skips what another engine owns
    const word* colors = nullptr;
    const word* depths = nullptr;
    const word* stencils = nullptr;  ///< if given, nothing else is written
    const byte* covered = nullptr;   ///< if given, pixels with 0 are left alone
    /// Skips texture, fog, tests, blending and raster ops. Masks, the scissor box and dithering still apply.
    bool direct = false;
    bool is_depth_only = false;  ///< like `direct`, and no colour is written
};

/// What a raster engine offers to the units that move images. Every engine sees every command, so with
/// several engines each makes the same calls in the same order.
class pixel_path {
public:
    virtual ~pixel_path() = default;

    virtual const window_spec& window() const = 0;
    /// Makes an open window current.
    virtual void select_window(word id) = 0;
    /// The part of the window that the scissor box leaves.
    virtual rectangle drawable() const = 0;
    virtual bool draws_indices() const = 0;
    virtual bool reads_indices() const = 0;

    /// Sends a row through the fragment pipeline, at its cost in time and bandwidth.
    virtual void draw(const window_vertex& attributes, const pixel_row& row) = 0;
    /// Reads a rectangle inside the window, bottom row first, once all engines have stored what came before.
    virtual void read(pixel_kind kind, const rectangle& area, word* pixels) = 0;
    /// Keeps the engine busy for that many of its clocks.
    virtual void spend_clocks(std::uint64_t clocks) = 0;
    /// Answers a command with the `reply` flag. A long answer goes in pieces.
    virtual void reply(const word* words, std::size_t size, bool last) = 0;
};

}  // namespace rastersim
