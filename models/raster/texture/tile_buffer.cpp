#include "models/raster/texture/tile_buffer.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace rastersim {

std::unique_ptr<tile_buffer> tile_buffer::create(tile_reader& reader, const texture_config& config) {
    switch (config.buffer_policy.get()) {
        case texture_config::policy::direct_mapped:
            return std::make_unique<direct_mapped_buffer>(reader, config);
        case texture_config::policy::whole_texture: return std::make_unique<preloaded_buffer>(reader, config);
        default: return std::make_unique<fifo_buffer>(reader, config);
    }
}

void fifo_buffer::select(std::span<staged_level* const> levels) {
    useful_bits_ = 0;
    for (staged_level* level : levels) level->last_stale_fetch = fetch_number_;
}

void fifo_buffer::fetch(staged_level& level, const texel_request& request) {
    const texel_format& format = level.source->format;
    useful_bits_ =
        std::min(useful_bits_, capacity_ * level.tile_bytes) + std::uint64_t{request.texels} * format.bits;
    const std::uint64_t step = format.is_indexed() || format.is_compressed()
                                   ? divide_up<word>(entry_parts * level.tile_bytes, line_bytes_)
                                   : entry_parts;

    // What the buffer holds as the span starts stays until its end. No branch could predict a miss.
    const std::uint64_t last_dropped =
        std::max(level.last_stale_fetch + capacity_, fetch_number_) - capacity_;
    std::uint64_t* const fetch_numbers = level.fetch_numbers.data();
    const int tile_log2 = level.tile_log2;
    word missing[4 * max_span_pixels];
    std::size_t miss_count = 0;
    std::uint64_t next_number = fetch_number_ + step;
    for (int i = 0; i < request.masks; ++i) {
        const std::int32_t* const index = request.index + std::ptrdiff_t{64} * i;
        for (std::uint64_t left = request.new_tiles[i]; left != 0; left &= left - 1) {
            const word tile = missing[miss_count] =
                static_cast<word>(index[std::countr_zero(left)]) >> tile_log2;
            const std::uint64_t number = fetch_numbers[tile];
            const std::uint64_t is_absent = number <= last_dropped;
            fetch_numbers[tile] = number + ((next_number - number) & -is_absent);
            next_number += step & -is_absent;
            miss_count += is_absent;
        }
    }
    fetch_number_ = next_number - step;
    if (miss_count > 0) read_tiles(level, {missing, miss_count});
}

/// Tiles that follow each other share a burst, unless each miss blocks.
void fifo_buffer::read_tiles(staged_level& level, std::span<const word> tiles) {
    const bool merges = !reader_.is_blocking();
    for (auto tile = tiles.begin(); tile != tiles.end();) {
        const word first = *tile;
        word count = 1;
        for (++tile; tile != tiles.end() && *tile == first + count && merges; ++tile) ++count;
        const auto useful_bytes = static_cast<word>(
            std::min<std::uint64_t>(useful_bits_ / 8, std::uint64_t{count} * level.tile_bytes));
        useful_bits_ -= std::uint64_t{8} * useful_bytes;
        reader_.read_tiles(*level.source, first, count, level.get_tile(first), useful_bytes);
    }
    if (level.source->address) reader_.collect();
}

/// Texels of one span can evict each other, so they are looked up in the order of filtering.
void direct_mapped_buffer::fetch(staged_level& level, const texel_request& request) {
    word previous = level.border_tile;
    word line_count = 0;
    for (pixel_mask left = request.pixels; left != 0; left &= left - 1) {
        for (int corner = 0; corner < request.corner_count; ++corner) {
            const word tile =
                request.index[corner * request.corner_stride + std::countr_zero(left)] >> level.tile_log2;
            if (tile == previous || tile == level.border_tile) continue;
            fetch_tile(level, previous = tile);
            ++line_count;
        }
    }
    if (line_count > 1 && line_switch_clocks_ > 0) reader_.spend((line_count - 1) * line_switch_clocks_);
}

void direct_mapped_buffer::fetch_tile(staged_level& level, word tile) {
    const texture_level& source = *level.source;
    const texel_grid& grid = source.grid;

    // The lines cover a square of texels, or a rectangle twice as wide as high.
    const int line_count_log2 = std::countr_zero(tags_.size());
    const int columns_log2 =
        grid.height == 1 ? line_count_log2
                         : std::clamp((line_count_log2 + level.tile_log2 + 1) / 2 - grid.tile_width_log2, 0,
                                      line_count_log2);
    const word tiles_per_row = grid.tile_row_texels() >> level.tile_log2;
    const word column = tile % tiles_per_row & ((1U << columns_log2) - 1);
    const std::size_t index = (tile / tiles_per_row << columns_log2 | column) & (tags_.size() - 1);

    byte* const line = &lines_[index * line_bytes_];
    const tag expected{source.address.value_or(0) + std::uint64_t{tile} * level.tile_bytes, source.version,
                       generation_};
    if (tags_[index] != expected) {
        tags_[index] = expected;
        reader_.read_tiles(source, tile, 1, line, level.tile_bytes);
        reader_.collect();
    }
    std::memcpy(level.get_tile(tile), line, level.tile_bytes);
}

void preloaded_buffer::select(std::span<staged_level* const> levels) {
    const auto identify = [](const staged_level* level) {
        return loaded_level(level, level->source->version);
    };
    if (std::ranges::equal(levels, loaded_, {}, identify)) return;
    loaded_.clear();
    std::uint64_t total_bytes = 0;
    for (const staged_level* level : levels) total_bytes += level->source->host_copy.size();
    if (total_bytes > capacity_bytes_) return fifo_buffer::select(levels);

    for (staged_level* level : levels) {
        const auto byte_count = static_cast<word>(level->source->host_copy.size());
        reader_.load(*level->source, byte_count, level->get_texels(),
                     divide_up<word>(byte_count, sizeof(word)));
        loaded_.push_back(identify(level));
    }
}

}  // namespace rastersim
