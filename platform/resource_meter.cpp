#include "platform/resource_meter.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rastersim {
namespace {

// The model keeps these entries as objects, so their sizes in hardware are assumed.
constexpr double stored_vertex_bytes = 64;
constexpr double stored_primitive_bytes = 128;

struct energy_term {
    std::string counter;
    double picojoules;  ///< for each count
};

/// Adds the counter BLOCK.energy_pj. A term whose counter the machine lacks is 0.
void add_block_energy(run_record& record, const std::string& block, const char* help,
                      const std::vector<energy_term>& terms, double watts = 0) {
    std::vector<std::pair<const count_list*, double>> sources;
    for (const energy_term& term : terms) {
        const auto found = record.counters.find(term.counter);
        if (found != record.counters.end() && found->second.total > 0)
            sources.emplace_back(&found->second.frames, term.picojoules);
    }
    counter_record& energy = record.counters[block + ".energy_pj"];
    energy.help = help;
    for (std::size_t frame = 0; frame < record.frames.size(); ++frame) {
        // A watt is a picojoule in a picosecond.
        double picojoules = watts * static_cast<double>(record.frames.times()[frame]);
        for (const auto& [counts, each] : sources) picojoules += each * static_cast<double>((*counts)[frame]);
        const auto rounded = static_cast<std::uint64_t>(std::llround(std::max(picojoules, 0.0)));
        energy.frames.push_back(rounded);
        energy.total += rounded;
    }
}

auto list_caches(const memories_config& memories) {
    return std::array{&memories.color_cache, &memories.depth_cache, &memories.texture_cache};
}

}  // namespace

void resource_meter::add_storage_ratings(run_record& record) const {
    const auto add = [&](const std::string& block, double bytes) {
        record.ratings[block + ".storage_bytes"] = bytes;
    };
    const geometry_config& geometry = config_.geometry;
    const raster_config& raster = config_.raster;
    const texture_config& texture = config_.texture;
    const double engine_count = raster.engines;

    add("command", 1.0 * config_.command.fifo_words * sizeof(word));
    if (const vertex_fetch_config& fetch = config_.vertex_fetch; config_.get_vertex_memory_bytes() > 0) {
        constexpr int index_line_count = 2;
        add("vertex_fetch", (fetch.cache_lines + index_line_count) * fetch.burst_bytes +
                                fetch.queue_vertices * stored_vertex_bytes);
        record.ratings["vertex_fetch.peak_words_per_second"] = fetch.clock_mhz * 1e6 * fetch.words_per_clock;
        record.ratings["vertex_fetch.request_slots"] = fetch.requests_in_flight;
    }
    add("geometry", geometry.is_on_host()
                        ? 0
                        : geometry.vertex_cache * stored_vertex_bytes +
                              geometry.queue_entries * geometry.get_lane_count() * stored_primitive_bytes);
    // A segment has its farthest depth for hierarchical Z, and two bits of state for the other savings.
    const double segment_bits = (raster.hierarchical_z ? config_.planes.depth_bits.get() : 0) +
                                (raster.fast_clear || raster.depth_compression ? 2 : 0);
    const double segment_count = divide_up<int>(config_.planes.width, segment_pixels) *
                                 config_.planes.height *
                                 std::max(record.ratings["raster.samples_per_pixel"], 1.0);
    add("raster",
        engine_count * (raster.queue_entries + raster.setup_queue_entries) * stored_primitive_bytes +
            std::ceil(segment_count * segment_bits / 8) + record.ratings["raster.tile_bytes"]);
    add("texture", engine_count * texture.units * texture.buffer_tiles * texture.tile_width *
                       texture.tile_height * texture.texel_bits / 8);
    add("display", 1.0 * config_.display.fifo_pixels * sizeof(word));
    for (const cache_config* cache : list_caches(config_.memories)) {
        if (record.counters.contains(cache->name() + ".hits"))
            add(cache->name(), engine_count * cache->size_bytes);
    }

    double total = 0;
    for (const auto& [name, bytes] : record.ratings) {
        if (name.ends_with(".storage_bytes") || name.ends_with(".queue_bytes")) total += bytes;
    }
    record.ratings["on_chip_bytes"] = total;
}

void resource_meter::add_energy_counters(run_record& record) const {
    const energy_config& energy = config_.energy;
    const auto get_clock_watts = [&](int engine_count, double clock_mhz) {
        return energy.clock_pj * engine_count * clock_mhz * 1e-6;
    };
    add_block_energy(record, "host", "Energy of the host's arithmetic for graphics",
                     {{"host.operations", energy.host_operation_pj}});
    add_block_energy(record, "bus", "Energy of the bytes moved", {{"bus.bytes", energy.bus_byte_pj}});
    add_block_energy(record, "command", "Energy of writing and reading the FIFO",
                     {{"command.words", 2 * energy.sram_word_pj}});
    if (config_.get_vertex_memory_bytes() > 0) {
        const std::string memory = get_memory_config(config_.memories, memory_role::color).name();
        const double byte_pj = 2 * energy.sram_word_pj / sizeof(word);
        add_block_energy(
            record, "vertex_fetch", "Energy of writing and reading its lines, and of the FIFO for uploads",
            {{memory + ".vertex.bytes_read", byte_pj}, {"vertex_fetch.uploaded_bytes", byte_pj}});
    }
    if (const geometry_config& geometry = config_.geometry; !geometry.is_on_host()) {
        add_block_energy(record, "geometry", "Energy of instructions and clocks",
                         {{"geometry.instructions", energy.instruction_pj}},
                         get_clock_watts(geometry.engines, geometry.clock_mhz));
    }
    add_block_energy(record, "raster", "Energy of set-up, fragments and clocks",
                     {{"raster.points", energy.setup_pj},
                      {"raster.lines", energy.setup_pj},
                      {"raster.triangles", energy.setup_pj},
                      {"raster.fragments", energy.fragment_pj},
                      {"raster.fragments_shaded", energy.shade_pj},
                      {"raster.fragments_blended", energy.blend_pj},
                      {"raster.samples", energy.sram_word_pj},
                      {"raster.resolved_pixels", energy.blend_pj}},
                     get_clock_watts(config_.raster.engines, config_.raster.clock_mhz));
    add_block_energy(record, "texture", "Energy of filtering texels", {{"raster.texels", energy.texel_pj}});
    add_block_energy(record, "display", "Energy of the pixels shown",
                     {{"display.pixels", energy.display_pixel_pj}});

    if (config_.raster.is_tiled()) {
        add_block_energy(record, "binner", "Energy of binning", {{"binner.entries", energy.list_entry_pj}});
        const double access_pj = energy.sram_word_pj;
        const double tile_pj = access_pj * std::min(config_.tiling.width.get(), config_.planes.width.get()) *
                               std::min(config_.tiling.height.get(), config_.planes.height.get());
        add_block_energy(record, "tile_buffer", "Energy of accesses to the on-chip tiles",
                         {{"raster.fragments", access_pj},
                          {"raster.fragments_written", 2 * access_pj},
                          {"raster.fragments_blended", access_pj},
                          {"raster.samples_written", 2 * access_pj},
                          {"raster.resolved_pixels", access_pj * record.ratings["raster.samples_per_pixel"]},
                          {"raster.cleared_pixels", access_pj},
                          {"raster.color_tile_loads", tile_pj},
                          {"raster.color_tile_stores", tile_pj},
                          {"raster.depth_tile_loads", tile_pj},
                          {"raster.depth_tile_stores", tile_pj}});
    }
    for (const cache_config* cache : list_caches(config_.memories)) {
        const std::string& name = cache->name();
        const double line_pj = energy.sram_word_pj * cache->line_bytes / sizeof(word);
        if (record.counters.contains(name + ".hits"))
            add_block_energy(record, name, "Energy of accesses to its lines",
                             {{name + ".hits", line_pj},
                              {name + ".misses", line_pj},
                              {name + ".fills", line_pj},
                              {name + ".write_backs", line_pj}});
    }
    std::vector<energy_term> pin_terms;
    for (const parameter_group* group : config_.memories.groups()) {
        pin_terms.push_back({group->name() + ".bytes_read", energy.memory_io_byte_pj});
        pin_terms.push_back({group->name() + ".bytes_written", energy.memory_io_byte_pj});
        pin_terms.push_back({group->name() + ".block_bytes", -energy.memory_io_byte_pj});
    }
    add_block_energy(record, "memory_io", "Energy of the memories' controllers and pins", pin_terms);
    add_block_energy(
        record, "static", "Energy of the constant power of logic and on-chip storage", {},
        energy.static_watts + energy.static_watts_per_mib * record.ratings["on_chip_bytes"] / (1 << 20));
}

}  // namespace rastersim
