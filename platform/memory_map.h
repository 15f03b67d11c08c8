#pragma once

#include "models/core/wiring.h"
#include "models/graphics/framebuffer/layout.h"
#include "models/memory/memories_config.h"

namespace rastersim {

bool is_shared(const memories_config& config, memory_role role);
const memory_config& get_memory_config(const memories_config& config, memory_role role);
/// The banks of a memory, for placing buffers in them.
bank_geometry get_bank_geometry(const memory_config& memory);

/// Which memory serves each role, and where the textures, lists, samples and CPU's data lie beside the frame
/// buffer.
class memory_map {
public:
    /// `list_bytes` of the first colour memory hold a binner's lists, and `vertex_bytes` of it vertex
    /// buffers. `system_bytes` of the shared memory are for the CPU and its DMA. Textures get no more than
    /// the capacity leaves. Throws input_error if anything else does not fit.
    memory_map(const memories_config& config, const frame_layout& layout, int channel_count,
               std::uint64_t list_bytes = 0, std::uint64_t system_bytes = 0, std::uint64_t vertex_bytes = 0);

    const memories_config& get_memories() const { return config_; }
    const memory_config& get_config(memory_role role) const { return get_memory_config(config_, role); }
    bool is_shared(memory_role role) const { return rastersim::is_shared(config_, role); }
    int get_channel_count() const { return channel_count_; }

    /// The addresses that the memory in this role serves, from 0.
    std::uint64_t get_size(memory_role role) const;
    /// The part of them that a run with no multisampled window uses.
    std::uint64_t get_size_without_samples(memory_role role) const;
    /// The size of its banks if it leaves that to its contents, or 0 for an equal share of `get_size`.
    std::uint64_t get_bank_bytes(memory_role role) const { return bank_bytes_[static_cast<int>(role)]; }
    std::uint64_t get_frame_buffer_end() const { return frame_buffer_end_; }
    /// Each raster engine keeps its own copy of the textures, from this address on.
    std::uint64_t get_texture_base(int channel) const;
    std::uint64_t get_texture_bytes() const { return texture_bytes_; }
    std::uint64_t get_list_base() const { return lists_.start; }
    std::uint64_t get_vertex_base() const { return vertices_.start; }
    std::uint64_t get_system_base() const { return system_.start; }
    const sample_storage& get_sample_storage() const { return sample_storage_; }

private:
    std::uint64_t get_capacity(memory_role role) const;
    void require_capacity(memory_role role, std::uint64_t bytes, const std::string& contents) const;
    void allocate_textures(const frame_layout& layout, const address_allocator& allocations);
    void place_samples(const frame_layout& layout);

    const memories_config& config_;
    int channel_count_;
    std::uint64_t frame_buffer_end_;
    std::array<std::uint64_t, 3> bank_bytes_;
    address_range lists_;
    address_range system_;
    address_range vertices_;
    std::uint64_t texture_base_;
    std::uint64_t texture_bytes_;
    sample_storage sample_storage_;
    std::uint64_t sample_end_ = 0;
};

}  // namespace rastersim
