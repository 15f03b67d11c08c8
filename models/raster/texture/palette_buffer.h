#pragma once

#include "models/graphics/image/image_operands.h"
#include "models/raster/texture/tile_reader.h"

namespace rastersim {

/// The one palette that a texture unit holds on chip.
class palette_buffer {
public:
    /// Loads the first `entry_count` entries unless it holds them, and returns whether it did.
    bool load(const texture_level& palette, word entry_count, tile_reader& reader, word entry_clocks) {
        if (palette.version == version_ && entry_count <= entry_count_) return false;
        version_ = palette.version;
        entry_count_ = entry_count;
        std::array<byte, sizeof entries_> packed;
        const word entry_bytes = palette.format.bytes;
        reader.load(palette, entry_count * entry_bytes, packed.data(),
                    std::uint64_t{entry_count} * entry_clocks);
        for (word i = 0; i < entry_count; ++i)
            entries_[i] = load_pixel(&packed[std::size_t{i} * entry_bytes], entry_bytes);
        return true;
    }

    void invalidate() { entry_count_ = 0; }
    /// In the palette's format.
    const word* get_entries() const { return entries_.data(); }

private:
    std::array<word, max_palette_entries> entries_{};
    std::uint64_t version_ = 0;
    word entry_count_ = 0;
};

}  // namespace rastersim
