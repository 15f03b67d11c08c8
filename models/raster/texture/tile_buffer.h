#pragma once

#include <memory>
#include <span>

#include "models/graphics/texture/sampler.h"
#include "models/raster/texture/staged_level.h"
#include "models/raster/texture/tile_reader.h"

namespace rastersim {

/// The on-chip texels of one texture unit. Each `texture.buffer_policy` is a class derived from this one.
class tile_buffer {
public:
    static std::unique_ptr<tile_buffer> create(tile_reader& reader, const texture_config& config);
    virtual ~tile_buffer() = default;

    /// These levels have just been attached, and are all that the unit samples until the next call.
    virtual void select(std::span<staged_level* const> levels) = 0;
    /// Makes the requested texels valid in `level`, reading those that the buffer does not hold.
    virtual void fetch(staged_level& level, const texel_request& request) = 0;
    /// A texture has been bound since the last `select`, even if the same one is bound again.
    virtual void rebind() {}
    /// Drops all texels.
    virtual void invalidate() {}
};

/// Keeps the tiles that were fetched last, until texture state changes.
class fifo_buffer : public tile_buffer {
public:
    fifo_buffer(tile_reader& reader, const texture_config& config)
        : reader_(reader),
          capacity_(config.buffer_tiles * entry_parts),
          line_bytes_(config.get_line_bytes()) {}

    void select(std::span<staged_level* const> levels) override;
    void fetch(staged_level& level, const texel_request& request) override;

protected:
    tile_reader& reader_;

private:
    /// A tile of indices or of compressed texels takes only a part of an entry.
    static constexpr std::uint64_t entry_parts = 8;

    void read_tiles(staged_level& level, std::span<const word> tiles);

    std::uint64_t capacity_;
    word line_bytes_;
    std::uint64_t fetch_number_ = 0;  ///< in parts of an entry, as is the capacity
    std::uint64_t useful_bits_ = 0;   ///< filtered, but not yet reported to the memory as useful
};

/// Each tile has one line, which the low bits of its column and row index. The tag is its memory address.
class direct_mapped_buffer final : public tile_buffer {
public:
    direct_mapped_buffer(tile_reader& reader, const texture_config& config)
        : reader_(reader),
          line_bytes_(std::max(config.get_line_bytes(), max_block_bytes)),
          line_switch_clocks_(config.line_switch_clocks),
          tags_(config.buffer_tiles),
          lines_(tags_.size() * line_bytes_) {}

    void select(std::span<staged_level* const>) override {}
    void fetch(staged_level& level, const texel_request& request) override;
    void invalidate() override { ++generation_; }

private:
    /// A line holds at least one compressed block.
    static constexpr word max_block_bytes = 16;

    struct tag {
        std::uint64_t address = 0;
        std::uint64_t version = 0;  ///< of the level, since an upload can reuse the address
        std::uint64_t generation = 0;
        bool operator==(const tag&) const = default;
    };

    void fetch_tile(staged_level& level, word tile);

    tile_reader& reader_;
    word line_bytes_;
    std::uint64_t line_switch_clocks_;
    std::vector<tag> tags_;
    std::vector<byte> lines_;
    std::uint64_t generation_ = 0;
};

/// Loads the bound textures whole, at a word a clock. If they do not fit, it is a fifo_buffer.
class preloaded_buffer final : public fifo_buffer {
public:
    preloaded_buffer(tile_reader& reader, const texture_config& config)
        : fifo_buffer(reader, config),
          capacity_bytes_(std::uint64_t{config.get_line_bytes()} * config.buffer_tiles) {}

    void select(std::span<staged_level* const> levels) override;
    void fetch(staged_level& level, const texel_request& request) override {
        if (loaded_.empty()) fifo_buffer::fetch(level, request);
    }
    void rebind() override { invalidate(); }
    void invalidate() override { loaded_.clear(); }

private:
    using loaded_level = std::pair<const staged_level*, std::uint64_t>;  ///< with its version

    std::uint64_t capacity_bytes_;
    std::vector<loaded_level> loaded_;
};

}  // namespace rastersim
