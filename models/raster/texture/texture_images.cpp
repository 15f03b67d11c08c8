#include "models/raster/texture/texture_images.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <format>

#include "models/core/error.h"
#include "models/graphics/convert/image_codec.h"

namespace rastersim {
namespace {

using s3tc::block_side;

constexpr std::uint64_t max_defined_bytes = std::uint64_t{2} << 30;

/// Calls `copy(level_offset, row_offset, bytes)` for the part of a row in each tile.
template <class Copy>
void for_each_tile(const texture_level& level, int left, int right, int y, Copy copy) {
    const texel_grid grid = level.grid;
    const std::size_t size = level.format.bytes;
    const int tile_width = 1 << grid.tile_width_log2;
    const int first = std::min(right, (left + tile_width - 1) & -tile_width);
    const int last = std::max(first, right & -tile_width);
    if (first > left) copy(size * grid.index(left, y), 0, size * (first - left));
    const auto copy_full_tiles = [=](auto bytes) {
        const std::size_t tile_bytes = size << grid.tile_log2();
        std::size_t offset = size * grid.index(first, y);
        for (std::size_t at = size * (first - left); at < size * (last - left);
             at += bytes, offset += tile_bytes)
            copy(offset, at, bytes);
    };
    // With a constant length, a copy is an instruction or two.
    switch (size * tile_width) {
        case 4: copy_full_tiles(std::integral_constant<std::size_t, 4>()); break;
        case 8: copy_full_tiles(std::integral_constant<std::size_t, 8>()); break;
        case 12: copy_full_tiles(std::integral_constant<std::size_t, 12>()); break;
        case 16: copy_full_tiles(std::integral_constant<std::size_t, 16>()); break;
        default: copy_full_tiles(size * tile_width);
    }
    if (right > last) copy(size * grid.index(last, y), size * (last - left), size * (right - last));
}

/// Where the block that holds a texel starts in a compressed level.
std::size_t get_block_offset(const texture_level& level, int x, int y) {
    const int blocks_per_row = level.grid.tile_row_texels() / (block_side * block_side);
    return std::size_t{level.format.get_block_bytes()} * (y / block_side * blocks_per_row + x / block_side);
}

bool is_valid_definition(const texture_operands& operands, const texel_format& format) {
    const auto is_valid_side = [&](int side) { return side >= 0 && side <= operands.get_max_size(); };
    return (operands.border == 0 || operands.border == 1) &&
           std::ranges::all_of(operands.size, is_valid_side) &&
           (!operands.is_palette ||
            (std::has_single_bit<word>(operands.size[0]) && !format.is_indexed() && !format.is_depth())) &&
           (!format.is_compressed() || (operands.dimension_count == 2 && operands.border == 0));
}

}  // namespace

void texture_images::start(texture_level& level, const texture_operands& operands, const pixel_layout& rows) {
    finish();
    const texel_format format(operands.internal_format, config_.texel_bits);
    if (operands.is_definition) {
        if (!is_valid_definition(operands, format)) return;
        define(level, format, operands);
    }
    if (!operands.is_compressed || (format.is_compressed() && format == level.format))
        begin_upload(level, operands, rows);
}

void texture_images::begin_upload(texture_level& level, const texture_operands& operands,
                                  const pixel_layout& rows) {
    const texel_grid& grid = level.grid;
    const std::array level_size{grid.width, grid.height, grid.depth};
    const std::array borders{grid.border_x, grid.border_y, grid.border_z};
    std::array<int, 3> first{};
    for (int i = 0; i < 3; ++i) {
        const std::int64_t start = operands.is_definition ? 0 : std::int64_t{operands.offset[i]} + borders[i];
        const std::int64_t end = start + operands.size[i];
        if (start < 0 || end <= start || end > level_size[i]) return;
        if (level.format.is_compressed() && i < 2 &&
            (start % block_side != 0 || (end % block_side != 0 && end != level_size[i])))
            return;
        first[i] = static_cast<int>(start);
    }
    if (!level.defined()) return;
    const rectangle area = rectangle::sized(first[0], first[2] * grid.get_slice_rows() + first[1],
                                            operands.size[0], operands.size[1]);
    upload_ = {&level, area, operands.size[2] - 1, area.bottom, area.bottom, operands.is_definition};
    level.version = ++version_;
    if (!level.format.is_indexed() && !level.format.is_depth())
        encode_ = pixel_converter(rows, level.format.is_compressed() ? rgba8_layout : level.format);
    encoded_row_.resize(std::size_t{level.format.bytes} * area.width());
}

void texture_images::define(texture_level& level, const texel_format& format,
                            const texture_operands& operands) {
    store_.release(level);
    defined_bytes_ -= level.host_copy.size();
    level.format = format;
    const int dimension_count = operands.dimension_count;
    texel_grid& grid =
        level.grid = {operands.size[0],
                      operands.size[1],
                      operands.border,
                      dimension_count > 1 ? operands.border : 0,
                      std::countr_zero<unsigned>(config_.tile_width),
                      dimension_count > 1 ? std::countr_zero<unsigned>(config_.tile_height) : 0,
                      operands.size[2],
                      dimension_count > 2 ? operands.border : 0};
    if (format.is_compressed()) {
        // A tile is a row of blocks, with as many texels as any other tile.
        constexpr int block_log2 = std::countr_zero<unsigned>(block_side);
        grid.tile_width_log2 = std::max(grid.tile_log2() - block_log2, block_log2);
        grid.tile_height_log2 = block_log2;
    }
    // A tile fills at least a byte, and a direct-mapped line as far as it can.
    const word min_tile_bits =
        config_.buffer_policy == texture_config::policy::direct_mapped ? 4 * config_.get_line_bytes() + 1 : 8;
    while (format.bits != 0 && format.bits << grid.tile_log2() < min_tile_bits) ++grid.tile_width_log2;
    const std::size_t bytes = std::size_t{format.bits} * grid.stored_texels() / 8;
    if (format.bits < 8 * format.bytes || format.is_indexed() || dimension_count > 2) level.host_copy.clear();
    if ((defined_bytes_ += bytes) > max_defined_bytes) {
        throw input_error(std::format("the textures add up to more than {} GiB", max_defined_bytes >> 30));
    }
    level.host_copy.resize(bytes);  // `finish` clears the rows that do not come
    level.host_copy.shrink_to_fit();
    if (level.defined()) store_.admit(level);
}

texture_slice texture_images::read_slice(const texture_level& level, word slice) {
    const texel_grid& grid = level.grid;
    const auto [width, height, depth] = grid.get_inner_size();
    if (!level.defined() || level.format.is_indexed() || std::cmp_greater_equal(slice, depth) || width < 1 ||
        height < 1)
        return {};
    const std::vector<byte> stored = store_.read(level);
    std::vector<word> texels;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x)
            texels.push_back(level.load_texel(stored.data(), x + grid.border_x, y + grid.border_y,
                                              static_cast<int>(slice) + grid.border_z));
    }
    texture_slice result{level.format, width, height, texels};
    if (!level.format.is_depth())
        pixel_converter({sizeof(word), level.format.channels}, rgba8_layout)(texels.data(), width * height,
                                                                             result.texels.data());
    return result;
}

void texture_images::erase(texture_level& level) {
    if (upload_.level == &level) upload_ = {};
    store_.release(level);
    defined_bytes_ -= level.host_copy.size();
}

void texture_images::store_row(const void* pixels) {
    if (upload_.level == nullptr) return;
    texture_level& level = *upload_.level;
    const int width = upload_.area.width();
    const byte* row = encoded_row_.data();
    if (level.format.base == GL_DEPTH_COMPONENT) {
        for (int x = 0; x < width; ++x) {
            const word depth = quantised(static_cast<const word*>(pixels)[x] * (1.0 / ~word{0}),
                                         level.format.channels[0].maximum());
            store_pixel(&encoded_row_[std::size_t{level.format.bytes} * x], level.format.bytes, depth);
        }
    } else if (level.format.is_indexed() || level.format.has_stencil() ||
               (encode_.copies() && !level.format.is_compressed())) {
        row = static_cast<const byte*>(pixels);
    } else {
        encode_(pixels, width, encoded_row_.data());
    }

    if (level.format.is_indexed()) {
        store_indices(static_cast<const word*>(pixels));
    } else if (level.format.is_compressed()) {
        compress_row(reinterpret_cast<const word*>(row));
    } else {
        for_each_tile(level, upload_.area.left, upload_.area.right, upload_.next_row,
                      [row, texels = level.host_copy.data()](std::size_t level_offset, std::size_t row_offset,
                                                             std::size_t bytes) {
                          std::memcpy(texels + level_offset, row + row_offset, bytes);
                      });
    }
    advance_rows(1);
}

void texture_images::store_blocks(const byte* blocks) {
    if (upload_.level == nullptr || !upload_.level->format.is_compressed()) return;
    texture_level& level = *upload_.level;
    std::memcpy(&level.host_copy[get_block_offset(level, upload_.area.left, upload_.next_row)], blocks,
                std::size_t{level.format.get_block_bytes()} * divide_up(upload_.area.width(), block_side));
    advance_rows(std::min(block_side, upload_.area.top - upload_.next_row));
}

void texture_images::store_indices(const word* indices) {
    texture_level& level = *upload_.level;
    const word mask = (1U << level.format.bits) - 1;
    for (int x = upload_.area.left; x < upload_.area.right; ++x) {
        const std::size_t bit = std::size_t{level.format.bits} * level.grid.index(x, upload_.next_row);
        byte& packed = level.host_copy[bit / 8];
        packed = static_cast<byte>((packed & ~(mask << bit % 8)) | (*indices++ & mask) << bit % 8);
    }
}

/// A block at the level's edge repeats its last column and row.
void texture_images::compress_row(const word* colors) {
    texture_level& level = *upload_.level;
    const rectangle& area = upload_.area;
    const int y = upload_.next_row;
    block_row_.resize(divide_up(area.width(), block_side));
    for (int left = 0; s3tc::texel_block& block : block_row_) {
        for (int i = y % block_side * block_side; i < std::ssize(block); ++i)
            block[i] = colors[std::min(left + i % block_side, area.width() - 1)];
        if ((y + 1) % block_side == 0 || y + 1 == area.top)
            s3tc::encode_block(level.format.compression, block,
                               &level.host_copy[get_block_offset(level, area.left + left, y)]);
        left += block_side;
    }
}

void texture_images::advance_rows(int row_count) {
    const texel_grid& grid = upload_.level->grid;
    rectangle& area = upload_.area;
    upload_.next_row += row_count;
    uploaded_texels_ += std::uint64_t{1} * row_count * area.width();
    if (upload_.next_row < area.top) {
        if ((upload_.next_row & ((1 << grid.tile_height_log2) - 1)) == 0) write_rows(upload_.next_row);
        return;
    }
    write_rows(area.top);
    if (upload_.later_slice_count-- == 0) {
        upload_ = {};
        return;
    }
    area.top += grid.get_slice_rows();
    upload_.next_row = upload_.first_unwritten_row = area.bottom += grid.get_slice_rows();
}

void texture_images::finish() {
    if (upload_.level == nullptr) return;
    texture_level& level = *upload_.level;
    const bool holds_stale_rows =
        upload_.is_new && !level.format.is_indexed() && !level.format.is_compressed();
    for (int y = upload_.next_row; holds_stale_rows && y < upload_.area.top; ++y) {
        for_each_tile(level, 0, level.grid.width, y,
                      [&](std::size_t level_offset, std::size_t, std::size_t bytes) {
                          std::memset(&level.host_copy[level_offset], 0, bytes);
                      });
    }
    write_rows(upload_.area.top + upload_.later_slice_count * level.grid.get_slice_rows());
    upload_ = {};
}

/// Writes the full tiles that hold the changed texels.
void texture_images::write_rows(int end) {
    const texture_level& level = *upload_.level;
    const texel_grid& grid = level.grid;
    const std::size_t tile_bytes = level.get_tile_bytes();
    const int tile_height = 1 << grid.tile_height_log2;
    for (int y = upload_.first_unwritten_row & -tile_height; y < end; y += tile_height) {
        const int first = grid.index(upload_.area.left, y) >> grid.tile_log2();
        const int last = grid.index(upload_.area.right - 1, y) >> grid.tile_log2();
        store_.write(level, first * tile_bytes, (last + 1 - first) * tile_bytes);
    }
    upload_.first_unwritten_row = end;
}

std::vector<word> texture_images::read(const texture_level& level, const image_format& format) {
    if (!level.defined() || !format.valid() || format.type == GL_BITMAP) return {};
    const bool holds_values = level.format.is_indexed() || level.format.is_depth();
    if (!level.format.is_compatible(format)) return {};
    const texel_grid& grid = level.grid;
    const std::vector<byte> stored = store_.read(level);
    const std::uint64_t row_bytes = format.row_bytes(grid.width);
    std::vector<word> response(divide_up<std::uint64_t>(row_bytes * grid.height * grid.depth, 4));

    // Luminance and intensity come back as red, and luminance is red alone, not the sum that packing takes.
    pixel_layout texels{sizeof(word), level.format.distinct().channels};
    if (format.holds_luminance()) texels.channels[1] = texels.channels[2] = {};
    const pixel_converter decode(holds_values ? rgba8_layout : texels, rgba8_layout);
    const double unit = level.format.is_depth() ? 1.0 / texels.channels[0].maximum() : 1;
    image_codec codec(format);
    std::vector<word> row(grid.width);
    std::vector<word> colors(grid.width);
    std::vector<double> values(grid.width);
    for (int i = 0; i < grid.height * grid.depth; ++i) {
        for (int x = 0; x < grid.width; ++x)
            row[x] = level.load_texel(stored.data(), x, i % grid.height, i / grid.height);
        byte* const packed = reinterpret_cast<byte*>(response.data()) + i * row_bytes;
        if (format.format == GL_DEPTH_STENCIL) {
            std::memcpy(packed, row.data(), row_bytes);
        } else if (holds_values) {
            std::ranges::transform(row, values.begin(),
                                   [&](word value) { return texels.channels[0].of(value) * unit; });
            codec.pack(values.data(), grid.width, packed);
        } else {
            decode(row.data(), grid.width, colors.data());
            codec.pack(colors.data(), grid.width, packed);
        }
    }
    return response;
}

std::vector<word> texture_images::read_blocks(const texture_level& level) {
    if (!level.defined() || !level.format.is_compressed()) return {};
    const std::vector<byte> stored = store_.read(level);
    const std::size_t row_words =
        level.format.get_block_bytes() / sizeof(word) * divide_up(level.grid.width, block_side);
    std::vector<word> response(row_words * divide_up(level.grid.height, block_side));
    for (int y = 0; y < level.grid.height; y += block_side)
        std::memcpy(&response[y / block_side * row_words], &stored[get_block_offset(level, 0, y)],
                    row_words * sizeof(word));
    return response;
}

}  // namespace rastersim
