#include "models/raster/tile_memory.h"

#include <algorithm>

namespace rastersim {

tile_memory::buffer::buffer(const surface& location, const tile_grid& grid)
    : planes(location),
      all_bits(~word{0} >> (32 - 8 * location.pixel_bytes)),
      tile_bytes(std::size_t{location.pixel_bytes} * grid.width * grid.height *
                 (location.sample_count > 1 ? max_samples : 1)),
      tiles(tile_bytes * grid.get_tile_count() + vector_slack_bytes),
      postponed_bits(grid.get_tile_count()) {}

tile_memory::tile_memory(raster_datapath& path, memory_port& port, const tile_grid& grid,
                         const tiling_config& config, const std::string& name)
    : path_(path),
      port_(port),
      grid_(grid),
      config_(config),
      load_count_(&path.owner, name + "_tile_loads",
                  "Tiles read from memory into the on-chip buffer, once for each sample"),
      store_count_(&path.owner, name + "_tile_stores",
                   "Tiles written from the on-chip buffer to memory, once for each sample") {}

tile_memory::buffer& tile_memory::find_buffer(const surface& planes) {
    for (buffer& known : buffers_) {
        if (known.planes.base == planes.base) return known;
    }
    buffer& added = buffers_.emplace_back(planes, grid_);
    added.pixels = added.tiles.data() + tile_ * added.tile_bytes;
    added.first_row = row_;
    if (retains_tiles_ && !has_been_accessed_outside_tiles_) {
        std::ranges::fill(added.postponed_bits, added.all_bits);
        has_postponed_stores_ = true;
    }
    return *(last_located_ = &added);
}

/// The rows of a surface of samples depend on the window.
tile_memory::buffer& tile_memory::select_buffer(const surface& planes) {
    buffer& target = find_buffer(planes);
    if (feature(planes.sample_count > 1)) {
        target.planes = planes;
        target.first_row = planes.get_sample_row(row_);
    }
    return target;
}

word tile_memory::get_dirty_bits(const surface& planes) const {
    const auto found =
        std::ranges::find(buffers_, planes.base, [](const buffer& each) { return each.planes.base; });
    return found != buffers_.end() ? found->dirty_bits : 0;
}

byte* tile_memory::get_pixel(const surface& planes, int x, int row) {
    const buffer& target = find_buffer(planes);
    return target.pixels +
           std::size_t{get_offset(target, x, planes.get_sample_row(row))} * planes.pixel_bytes;
}

void tile_memory::begin_tile(word tile) {
    tile_ = tile;
    x_ = grid_.get_x(tile);
    row_ = grid_.get_row(tile);
    for (buffer& each : buffers_) {
        each.pixels = each.tiles.data() + tile * each.tile_bytes;
        each.first_row = each.planes.get_sample_row(row_);
        each.valid_bits = each.dirty_bits = 0;
    }
}

void tile_memory::require(const surface& planes, word bits) {
    buffer& target = select_buffer(planes);
    if (retains_tiles_) target.valid_bits |= target.postponed_bits[tile_];
    if ((bits & target.all_bits & ~target.valid_bits) == 0) return;
    if (target.postponed_bits[tile_] != 0) {
        queue_stores(target);
        issue_stores();
    }
    load(target);
}

void tile_memory::overwrite(const surface& planes, word bits) {
    buffer& target = select_buffer(planes);
    target.valid_bits |= bits & target.all_bits;
    target.dirty_bits |= bits & target.all_bits;
    target.postponed_bits[tile_] &= ~bits;
}

void tile_memory::end_tile(bool postpones) {
    for (buffer& each : buffers_) {
        if (each.dirty_bits == 0) continue;
        if (postpones || (feature(each.planes.sample_count > 1) && !retains_tiles_)) {
            each.postponed_bits[tile_] |= each.dirty_bits & each.all_bits;
            has_postponed_stores_ = true;
        } else {
            queue_stores(each);
        }
    }
}

void tile_memory::store_postponed() {
    has_been_accessed_outside_tiles_ = true;
    if (!std::exchange(has_postponed_stores_, false)) return;
    for (buffer& each : buffers_) {
        for (word tile = 0; tile < each.postponed_bits.size(); ++tile) {
            if (each.postponed_bits[tile] == 0) continue;
            begin_tile(tile);
            queue_stores(each);
            issue_stores();
        }
    }
}

/// The bursts that move this engine's pixels of the tile. It counts them in the heat map.
const std::vector<tile_memory::transfer>& tile_memory::list_transfers(const buffer& target) {
    const window_spec& window = path_.window.spec;
    const rectangle area = grid_.get_area(tile_, window) & window.bounds();
    const word size = target.planes.pixel_bytes;
    std::int64_t missing_bytes =
        std::int64_t{config_.min_transfer_pixels} * size * target.planes.sample_count / path_.split.engines;
    transfers_.clear();
    for (int y = area.top - 1; y >= area.bottom; --y) {
        path_.for_each_burst({area.left, y, area.width()}, path_.config.clear_burst_pixels,
                             [&](const span&, const row_part& part) {
                                 int sample = 0;
                                 do {
                                     const int row = target.planes.get_sample_row(part.row, sample);
                                     transfers_.emplace_back(target.planes.address(part.x, row),
                                                             get_offset(target, part.x, row) * size,
                                                             part.count * size);
                                     missing_bytes -= transfers_.back().bytes;
                                     path_.heat.add(part.x, part.row, part.count, 0, size);
                                 } while (feature(++sample < target.planes.sample_count));
                             });
    }
    // The unused part of a larger buffer has no pixels of its own, so some are moved twice.
    for (std::size_t i = 0; missing_bytes > 0 && i < transfers_.size(); ++i) {
        transfers_.push_back(transfers_[i]);
        missing_bytes -= transfers_.back().bytes;
    }
    return transfers_;
}

/// Keeps the bits that are newer on chip than in memory.
void tile_memory::load(buffer& target) {
    load_count_ += target.planes.sample_count;
    const word kept_bits = target.valid_bits | target.postponed_bits[tile_];
    if (kept_bits != 0) loaded_.resize(std::max(loaded_.size(), target.tile_bytes));
    byte* const destination = kept_bits != 0 ? loaded_.data() : target.pixels;
    for (const transfer& part : list_transfers(target))
        port_.read(part.address, destination + part.offset, part.bytes);
    port_.finish(port_.get_last_ticket());
    target.valid_bits = target.all_bits;
    if (kept_bits == 0) return;

    pixel_pattern kept;
    kept.repeat(kept_bits, target.planes.pixel_bytes);
    for (const transfer& part : transfers_) {
        byte* const pixels = target.pixels + part.offset;
        for (word i = 0; i < part.bytes; ++i)
            pixels[i] = (pixels[i] & kept.data()[i]) | (loaded_[part.offset + i] & ~kept.data()[i]);
    }
}

void tile_memory::queue_stores(buffer& target) {
    store_count_ += target.planes.sample_count;
    const byte* kept_bits = nullptr;
    const word valid_bits = target.valid_bits | target.postponed_bits[tile_];
    if (valid_bits != target.all_bits && port_.masks_writes()) {
        // Queued stores may use the pattern.
        issue_stores();
        port_.get_completion_time(port_.get_last_ticket());
        target.kept.repeat(~valid_bits, target.planes.pixel_bytes);
        kept_bits = target.kept.data();
    } else if (valid_bits != target.all_bits) {
        const word valid_before = target.valid_bits;
        load(target);
        target.valid_bits = valid_before;
    }
    target.postponed_bits[tile_] = 0;
    if (!has_queued_stores()) stores_.resize(next_store_ = 0);
    for (const transfer& part : list_transfers(target))
        stores_.emplace_back(part.address, target.pixels + part.offset, part.bytes, kept_bits);
}

void tile_memory::issue_store() {
    const queued_store& next = stores_[next_store_++];
    port_.write(next.address, next.data, next.bytes, {access_hint::plain, true, next.kept_bits});
}

void tile_memory::advance_stores() {
    while (has_queued_stores() && port_.get_completion_time(port_.get_last_ticket()) < path_.owner.work_end())
        issue_store();
}

void tile_memory::issue_stores() {
    while (has_queued_stores()) issue_store();
}

}  // namespace rastersim
