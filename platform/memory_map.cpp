#include "platform/memory_map.h"

#include <format>
#include <utility>

#include "models/core/error.h"

namespace rastersim {
namespace {

constexpr std::uint64_t max_cache_line_bytes = 4096;
constexpr std::uint64_t kibibyte = 1024;

std::uint64_t round_to_cache_lines(std::uint64_t bytes) {
    return divide_up(bytes, max_cache_line_bytes) * max_cache_line_bytes;
}

}  // namespace

bool is_shared(const memories_config& config, memory_role role) {
    using sharing = memory_organization_config::sharing;
    return config.memory.organization == sharing::shared ||
           (config.memory.organization == sharing::shared_frame_buffer && role != memory_role::texture);
}

const memory_config& get_memory_config(const memories_config& config, memory_role role) {
    if (is_shared(config, role)) return config.shared_memory;
    return role == memory_role::color   ? config.color_memory
           : role == memory_role::depth ? config.depth_memory
                                        : config.texture_memory;
}

bank_geometry get_bank_geometry(const memory_config& memory) {
    const memory_device device = memory.get_device();
    return {device.get_page_bytes(), device.bank_count, device.pages_in_sequence * device.get_page_bytes()};
}

memory_map::memory_map(const memories_config& config, const frame_layout& layout, int channel_count,
                       std::uint64_t list_bytes, std::uint64_t system_bytes, std::uint64_t vertex_bytes)
    : config_(config),
      channel_count_(channel_count),
      frame_buffer_end_(layout.end()),
      bank_bytes_{layout.get_banks(plane_set::color).bank_bytes,
                  layout.get_banks(plane_set::depth).bank_bytes,
                  is_shared(memory_role::texture) ? layout.get_banks(plane_set::color).bank_bytes : 0},
      texture_base_(layout.end()),
      texture_bytes_(std::min(kibibyte * config.memory.texture_kib, get_capacity(memory_role::texture))) {
    address_allocator allocations = layout.get_allocations();
    address_allocator with_textures = allocations;
    if (const int address = layout.planes().texture.address; is_shared(memory_role::texture) && address >= 0)
        with_textures.reserve("planes.texture_address", {static_cast<std::uint64_t>(address), 1});
    const auto allocate = [&](const char* name, std::uint64_t bytes) {
        if (bytes == 0) return address_range{};
        const address_range range{with_textures.find(bytes, std::nullopt, {}).start, bytes};
        allocations.reserve(name, range);
        with_textures.reserve(name, range);
        return range;
    };
    lists_ = allocate("the list buffers", list_bytes);
    system_ = allocate("the CPU's working set", system_bytes);
    vertices_ = allocate("the vertex memory", vertex_bytes);

    std::string contents = "the frame buffer";
    if (list_bytes > 0) contents += " and tiling.list_buffer_kib";
    if (system_bytes > 0) contents += " and cpu.working_set_kib";
    if (vertex_bytes > 0) contents += " and vertex_fetch.memory_kib";
    if (is_shared(memory_role::color)) {
        require_capacity(memory_role::color, allocations.get_end(), contents);
    } else {
        require_capacity(memory_role::color,
                         layout.get_bytes(plane_set::color) / channel_count + list_bytes + vertex_bytes,
                         contents);
        require_capacity(memory_role::depth, layout.get_bytes(plane_set::depth) / channel_count,
                         "the depth buffer");
    }
    if (is_shared(memory_role::texture)) allocate_textures(layout, allocations);
    place_samples(layout);
}

/// The samples take what all else leaves, so they move nothing in a run that has none.
void memory_map::place_samples(const frame_layout& layout) {
    const planes_config& planes = layout.planes();
    const std::uint64_t base =
        divide_up(get_size_without_samples(memory_role::color), address_allocator::alignment) *
        address_allocator::alignment;
    const std::uint64_t color_row_bytes = layout.get_sample_row_bytes(plane_set::color);
    const std::uint64_t depth_row_bytes = layout.get_sample_row_bytes(plane_set::depth);
    const std::uint64_t row_bytes = color_row_bytes + depth_row_bytes;
    const int multiple = layout.get_sample_tile_height();
    sample_storage_ = {base, divide_up(max_samples * planes.height, multiple) * multiple, {}};

    const auto limit = [&](std::uint64_t row_count, std::string remedy) {
        if (std::cmp_greater_equal(row_count, sample_storage_.row_count)) return;
        sample_storage_ = {base, static_cast<int>(row_count) / multiple * multiple, std::move(remedy)};
    };
    const auto limit_to_capacity = [&](memory_role role, std::uint64_t used_bytes,
                                       std::uint64_t bytes_per_row) {
        const std::uint64_t capacity = get_capacity(role);
        if (capacity == address_allocator::unlimited || bytes_per_row == 0) return;
        const parameter<int>& rows = get_config(role).rows;
        std::string remedy = std::format("raise {} ({}; 0 for no limit)", rows.key(), rows.get());
        if (is_shared(memory_role::texture)) {
            remedy += std::format(", or reduce {} ({})", config_.memory.texture_kib.key(),
                                  config_.memory.texture_kib.get());
        }
        limit((capacity - std::min(capacity, used_bytes)) * (is_shared(role) ? 1 : channel_count_) /
                  bytes_per_row,
              remedy);
    };
    limit(kibibyte * planes.sample_kib / row_bytes,
          std::format("raise {} ({})", planes.sample_kib.key(), planes.sample_kib.get()));
    if (is_shared(memory_role::color)) {
        limit_to_capacity(memory_role::color, base, row_bytes);
    } else {
        limit_to_capacity(
            memory_role::color,
            layout.get_bytes(plane_set::color) / channel_count_ + lists_.bytes + vertices_.bytes,
            color_row_bytes);
        limit_to_capacity(memory_role::depth, layout.get_bytes(plane_set::depth) / channel_count_,
                          depth_row_bytes);
    }
    if (sample_storage_.row_count > 0) sample_end_ = base + row_bytes * sample_storage_.row_count;
}

void memory_map::allocate_textures(const frame_layout& layout, const address_allocator& allocations) {
    const parameter<int>& address = layout.planes().texture.address;
    const std::uint64_t capacity = get_capacity(memory_role::texture);
    const std::uint64_t bytes = texture_bytes_ * channel_count_;
    address.require(std::cmp_less(address.get(), capacity),
                    std::format("less than the capacity of {} bytes", capacity));
    const address_range range = address >= 0 ? allocations.get_free_range(address, bytes, capacity)
                                             : allocations.find(bytes, layout.get_texture_bank(),
                                                                layout.get_banks(plane_set::color), capacity);
    texture_base_ = range.start;
    texture_bytes_ = range.bytes / channel_count_ / kibibyte * kibibyte;
}

std::uint64_t memory_map::get_capacity(memory_role role) const {
    const std::uint64_t capacity = get_config(role).get_device().get_capacity();
    return capacity > 0 ? capacity : address_allocator::unlimited;
}

void memory_map::require_capacity(memory_role role, std::uint64_t bytes, const std::string& contents) const {
    if (bytes <= get_capacity(role)) return;
    const memory_config& memory = get_config(role);
    throw input_error(std::format(
        "{} holds {} bytes, but {} bytes are required for {}; reduce planes.width_pixels and "
        "planes.height_pixels, or raise {} ({}; 0 for no limit)",
        memory.name(), get_capacity(role), bytes, contents, memory.rows.key(), memory.rows.get()));
}

std::uint64_t memory_map::get_texture_base(int channel) const {
    return texture_base_ + (is_shared(memory_role::texture) ? channel * texture_bytes_ : 0);
}

std::uint64_t memory_map::get_size_without_samples(memory_role role) const {
    std::uint64_t end =
        std::max({frame_buffer_end_, lists_.get_end(), system_.get_end(), vertices_.get_end()});
    if (role == memory_role::texture || is_shared(memory_role::texture))
        end = std::max(end, get_texture_base(channel_count_ - 1) + texture_bytes_);
    return round_to_cache_lines(end);
}

std::uint64_t memory_map::get_size(memory_role role) const {
    const bool has_samples = role != memory_role::texture || is_shared(role);
    return std::max(get_size_without_samples(role), has_samples ? round_to_cache_lines(sample_end_) : 0);
}

}  // namespace rastersim
