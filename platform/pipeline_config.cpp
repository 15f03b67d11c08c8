#include "platform/pipeline_config.h"

namespace rastersim {

pipeline_config::pipeline_config() {
    planes.get_banks = [this](plane_set set) {
        return get_bank_geometry(
            get_memory_config(memories, set == plane_set::depth ? memory_role::depth : memory_role::color));
    };
    planes.get_sample_storage = [this] { return get_memory_map().get_sample_storage(); };
}

memory_map pipeline_config::get_memory_map() const {
    const std::uint64_t system_bytes =
        (has_cpu_traffic() || has_shared_dma() ? cpu.get_working_set_bytes() : 0) +
        (has_shared_dma() ? cpu_config::dma_region_bytes : 0);
    return {memories,     frame_layout(planes),     raster.engines, get_card_list_bytes(),
            system_bytes, get_vertex_memory_bytes()};
}

std::vector<const parameter_group*> pipeline_config::groups() const {
    std::vector<const parameter_group*> all{&host,     &cpu,    &bus,    &command, &vertex_fetch,
                                            &geometry, &raster, &tiling, &texture, &planes};
    for (const parameter_group* group : memories.groups()) all.push_back(group);
    all.push_back(&display);
    all.push_back(&energy);
    return all;
}

void pipeline_config::check() const {
    cpu.check();
    command.check();
    raster.check();
    tiling.location.require(!raster.is_tiled() || !tiling.is_on_host() || geometry.is_on_host(),
                            "card unless geometry.location=host");
    texture.check();
    memories.check();
    planes.check();
    get_memory_map();
    display.check();
}

void pipeline_config::apply_override(std::string_view key, std::string_view value) {
    set(key, value);
    if (&at(key) == &display.swap_interval) display.force_swap_interval.set("true");
}

inactive_parameters pipeline_config::find_inactive() const {
    using sharing = memory_organization_config::sharing;
    inactive_parameters inactive = machine_config::find_inactive();
    const sharing organization = memories.memory.organization;
    for (const memory_config* memory : {&memories.color_memory, &memories.depth_memory})
        inactive.require(organization == sharing::separate, "memory.organization=separate", *memory);
    inactive.require(organization != sharing::shared, "memory.organization=separate or shared_frame_buffer",
                     memories.texture_memory);
    inactive.require(organization != sharing::separate, "memory.organization=shared or shared_frame_buffer",
                     memories.shared_memory);
    inactive.require(organization != sharing::separate, "memory.organization=shared or shared_frame_buffer",
                     cpu);
    inactive.require(organization == sharing::shared, "memory.organization=shared",
                     {&planes.texture.address, &planes.texture.bank});

    inactive.require(raster.architecture == raster_config::back_end::deferred, "raster.architecture=deferred",
                     {&tiling.visibility_pixels_per_clock});
    inactive.require(raster.is_tiled(), "raster.architecture=tiled or deferred", tiling);
    inactive.require(raster.is_tiled(), "raster.architecture=tiled or deferred", {&energy.list_entry_pj});
    inactive.require(!geometry.is_on_host(), "geometry.location=card", {&energy.instruction_pj});
    inactive.require(!geometry.is_on_host(), "geometry.location=card", vertex_fetch);

    const std::string depth_condition = "planes.depth_bits above 0";
    const bool has_depth_planes = planes.has_depth_planes();
    inactive.require(has_depth_planes, depth_condition, memories.depth_memory);
    inactive.require(has_depth_planes, depth_condition, memories.depth_cache);
    inactive.require(
        has_depth_planes, depth_condition,
        {&raster.early_z, &raster.hierarchical_z, &raster.fast_clear, &raster.depth_compression});
    return inactive;
}

}  // namespace rastersim
