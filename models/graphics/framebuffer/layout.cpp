#include "models/graphics/framebuffer/layout.h"

#include <algorithm>
#include <bit>
#include <format>
#include <utility>

namespace rastersim {
namespace {

constexpr int max_index_bits = 12;
constexpr int linear_run_log2 = 13;  // as wide as the widest frame buffer

int color_bits(const planes_config& planes) {
    return planes.red_bits + planes.green_bits + planes.blue_bits + planes.alpha_bits;
}

std::array<bit_field, 4> packed_channels(int shift, const std::array<int, 4>& widths) {
    std::array<bit_field, 4> channels;
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (widths[i] > 0) channels[i] = {shift, widths[i]};
        shift += widths[i];
    }
    return channels;
}

}  // namespace

frame_layout::frame_layout(const planes_config& planes)
    : planes_(planes),
      ancillary_(make_surface(planes.overlay_bits + planes.clip_id_bits)),
      depth_(make_surface(planes.depth_bits + (planes.stencil_from_depth ? 0 : planes.stencil_bits.get()))) {
    color_.fill(make_surface(color_bits(planes)));
    allocate_buffers();
    for (int i = count_color_surfaces(); i < 3; ++i) color_[i] = color_[0];
}

int frame_layout::count_color_surfaces() const {
    return planes_.double_buffer == planes_config::buffering::split ? 1 : planes_.triple_buffer ? 3 : 2;
}

surface frame_layout::make_surface(int bits) const {
    const bool tiled = planes_.addresses == planes_config::addressing::tiled;
    const int tile_height = tiled ? planes_.tile_height.get() : 1;
    // Rows hold whole bursts. A stride of a large power of two would put a column in one bank and one cache
    // set.
    const int multiple = std::max(64, tiled ? planes_.tile_width.get() : 0);
    int stride = divide_up(planes_.width.get(), multiple) * multiple;
    if (stride % 1024 == 0) stride += multiple;
    if (planes_.stride > 0) stride = planes_.stride;

    surface result;
    result.pixel_bytes = divide_up(bits, 8);
    result.tile_row_pixels = stride * tile_height;
    result.tile_width_log2 = tiled ? std::countr_zero<unsigned>(planes_.tile_width) : linear_run_log2;
    result.tile_height_log2 = std::countr_zero<unsigned>(tile_height);
    return result;
}

std::uint64_t frame_layout::get_bytes(const surface& buffer) const {
    const std::uint64_t tile_rows = divide_up(planes_.height.get(), 1 << buffer.tile_height_log2);
    return tile_rows * buffer.tile_row_pixels * buffer.pixel_bytes;
}

std::uint64_t frame_layout::get_bytes(plane_set planes) const {
    return planes == plane_set::depth ? get_bytes(depth_)
                                      : count_color_surfaces() * get_bytes(color_[0]) + get_bytes(ancillary_);
}

int frame_layout::get_sample_tile_width() const {
    return planes_.addresses == planes_config::addressing::tiled ? planes_.tile_width.get() : 64;
}

int frame_layout::get_sample_stride() const {
    const int stride = static_cast<int>(depth_.tile_row_pixels >> depth_.tile_height_log2);
    return divide_up(stride, get_sample_tile_width()) * get_sample_tile_width();
}

std::uint64_t frame_layout::get_sample_row_bytes(plane_set planes) const {
    return std::uint64_t{1} * get_sample_stride() *
           (planes == plane_set::depth ? depth_.pixel_bytes : count_color_surfaces() * color_[0].pixel_bytes);
}

/// A window's rows start where they would with the most samples, so windows of any sample counts that are
/// apart on the screen are apart in memory.
surface frame_layout::make_sample_surface(const window_spec& window, int preceding_color_count,
                                          word pixel_bytes) const {
    if (!sample_storage_) sample_storage_ = planes_.get_sample_storage();
    const std::uint64_t color_bytes =
        std::uint64_t{color_[0].pixel_bytes} * get_sample_stride() * sample_storage_->row_count;
    return {.base = sample_storage_->base + preceding_color_count * color_bytes,
            .pixel_bytes = pixel_bytes,
            .tile_row_pixels = to_word(get_sample_stride() * get_sample_tile_height()),
            .tile_width_log2 = std::countr_zero<unsigned>(get_sample_tile_width()),
            .tile_height_log2 = std::countr_zero<unsigned>(get_sample_tile_height()),
            .sample_count = window.sample_count,
            .sample_row_offset = (max_samples - window.sample_count) * window.y};
}

std::uint64_t frame_layout::end() const {
    return divide_up(allocations_.get_end(), address_allocator::alignment) * address_allocator::alignment;
}

bank_geometry frame_layout::get_banks(plane_set planes) const {
    bank_geometry banks = planes_.get_banks(planes);
    if (banks.bank_bytes == 0) {
        const std::uint64_t largest = std::max(get_bytes(color_[0]), get_bytes(depth_));
        banks.bank_bytes = divide_up(largest, banks.page_bytes) * banks.page_bytes;
    }
    return banks;
}

/// Buffers with an address go first, then those with a bank, then the rest.
void frame_layout::allocate_buffers() {
    struct buffer {
        std::string name;
        surface* planes;
        const buffer_placement* placement;
    };
    std::vector<buffer> buffers{{"the front buffer", &color_[0], &planes_.front},
                                {"the back buffer", &color_[1], &planes_.back},
                                {"the third buffer", &color_[2], nullptr}};
    buffers.resize(count_color_surfaces());
    if (ancillary_.pixel_bytes > 0) buffers.push_back({"the overlay buffer", &ancillary_, nullptr});
    if (depth_.pixel_bytes > 0) buffers.push_back({"the depth buffer", &depth_, &planes_.depth});

    std::uint64_t used_banks = 0;
    const auto choose_bank = [&](const buffer_placement* placement, const bank_geometry& banks) {
        std::optional<std::uint64_t> bank;
        if (placement != nullptr && placement->bank >= 0) {
            bank = placement->bank;
            placement->bank.require(*bank < banks.bank_count,
                                    std::format("less than the memory's {} open pages", banks.bank_count));
        } else if (planes_.placement == planes_config::placement_rule::bank_per_buffer) {
            if (std::cmp_greater_equal(std::countr_one(used_banks), banks.bank_count)) used_banks = 0;
            bank = std::countr_one(used_banks);
        }
        return bank;
    };
    const auto get_order = [](const buffer& one) {
        return one.placement == nullptr      ? 2
               : one.placement->address >= 0 ? 0
               : one.placement->bank >= 0    ? 1
                                             : 2;
    };
    std::ranges::stable_sort(buffers, {}, get_order);
    for (buffer& next : buffers) {
        const bank_geometry banks = get_banks(next.planes == &depth_ ? plane_set::depth : plane_set::color);
        const std::uint64_t bytes = get_bytes(*next.planes);
        if (get_order(next) == 0) {
            next.planes->base = next.placement->address;
            next.name += std::format(" ({})", next.placement->address.key());
        } else {
            next.planes->base = allocations_.find(bytes, choose_bank(next.placement, banks), banks).start;
        }
        allocations_.reserve(next.name, {next.planes->base, bytes});
        used_banks |= std::uint64_t{1} << next.planes->base / banks.bank_bytes % banks.bank_count;
    }
    texture_bank_ = choose_bank(&planes_.texture, get_banks(plane_set::color));
}

int frame_layout::buffers(const window_spec& window) const {
    return !window.double_buffered ? 1 : planes_.triple_buffer ? 3 : 2;
}

color_planes frame_layout::color(const window_spec& window, int buffer) const {
    const bool split =
        (window.double_buffered || window.stereo) && planes_.double_buffer == planes_config::buffering::split;
    const int share = split ? 2 : 1;
    const int bits = color_bits(planes_) / share;
    const int shift = split ? buffer * bits : 0;
    const std::array<int, 4> widths =
        window.indexed ? std::array<int, 4>{std::min(bits, max_index_bits)}
                       : std::array<int, 4>{planes_.red_bits / share, planes_.green_bits / share,
                                            planes_.blue_bits / share, planes_.alpha_bits / share};
    return {color_[buffer], false, window.indexed, packed_channels(shift, widths)};
}

color_planes frame_layout::get_draw_planes(const window_spec& window, int buffer) const {
    color_planes planes = color(window, buffer);
    if (window.is_multisampled())
        planes.buffer = make_sample_surface(window, get_surface_index(buffer), planes.buffer.pixel_bytes);
    return planes;
}

color_planes frame_layout::overlay() const {
    return {ancillary_, false, true, packed_channels(0, {planes_.overlay_bits})};
}

color_planes frame_layout::clip_id() const {
    return {ancillary_, false, true, packed_channels(planes_.overlay_bits, {planes_.clip_id_bits})};
}

color_planes frame_layout::depth_as_color(const window_spec& window) const {
    const int bits = std::min(planes_.depth_bits / 3, 8);
    return {depth(window).buffer, true, false, packed_channels(0, {bits, bits, bits})};
}

depth_planes frame_layout::depth(const window_spec& window) const {
    const bool taken = planes_.stencil_from_depth;
    const int granted = std::min(window.stencil_bits, planes_.stencil_bits.get());
    const int stencil = taken ? std::min(granted, planes_.depth_bits.get()) : granted;
    const int depth_bits = planes_.depth_bits - (taken ? stencil : 0);
    return {window.is_multisampled() ? make_sample_surface(window, count_color_surfaces(), depth_.pixel_bytes)
                                     : depth_,
            {taken ? stencil : planes_.stencil_bits.get(), window.has_depth ? depth_bits : 0},
            {0, stencil}};
}

}  // namespace rastersim
