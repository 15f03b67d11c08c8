#include "testbench/study/doubling.h"

#include <format>

#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "models/memory/memory_config.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/results.h"

namespace rastersim {
namespace {

std::vector<std::string> halved_times(const memory_config& memory) {
    std::vector<std::string> overrides;
    for (const auto& [setting, nanoseconds] : memory.get_times())
        overrides.push_back(std::format("{}={}", setting->key(), format_number(nanoseconds / 2)));
    return overrides;
}

/// Nothing if the machine has no such setting, or it is 0.
std::vector<std::string> twice(const setting_map& settings, const std::string& key) {
    const auto found = settings.find(key);
    const double value = found == settings.end() ? 0 : try_parse<double>(found->second.text).value_or(0);
    if (value == 0) return {};
    return {std::format("{}={}", key, format_number(2 * value))};
}

/// For a stage that shares its clock with another.
std::vector<std::string> halve_clocks(const setting_map& settings, std::initializer_list<const char*> keys) {
    std::vector<std::string> overrides;
    for (const char* key : keys) {
        const int clocks = try_parse<int>(settings.at(key).text).value_or(0);
        if (clocks > 0) overrides.push_back(std::format("{}={}", key, clocks / 2));
    }
    return overrides;
}

std::vector<std::string> doubled_speed(const machine_config& config, const setting_map& settings,
                                       const std::string& resource) {
    for (const parameter_group* group : config.groups()) {
        const auto* memory = dynamic_cast<const memory_config*>(group);
        if (memory != nullptr && memory->name() == resource) return halved_times(*memory);
    }
    if (resource == "dma") return twice(settings, "cpu.dma_burst_bytes");
    if (resource == "binner")
        return halve_clocks(settings, {"tiling.primitive_clocks", "tiling.entry_clocks"});
    if (resource == "setup") {
        return halve_clocks(settings,
                            {"raster.setup_clocks", "raster.gouraud_setup_clocks", "raster.subpixel_clocks",
                             "raster.line_setup_clocks", "texture.setup_clocks"});
    }
    return twice(settings, resource + ".clock_mhz");
}

}  // namespace

std::vector<doubling> doublings(const machine_config& config, const run_record& record) {
    const setting_map settings = settings_of(config);
    std::vector<doubling> found;
    for (const resource_load& load : run_ranking(record)) {
        std::vector<std::string> overrides = doubled_speed(config, settings, load.resource);
        if (load.time > 0 && !overrides.empty()) found.push_back({load.resource, std::move(overrides)});
    }
    for (const char* key :
         {"command.fifo_words", "geometry.engines", "raster.engines", "raster.pixels_per_clock",
          "raster.requests_in_flight", "color_cache.size_bytes", "depth_cache.size_bytes",
          "texture_cache.size_bytes", "raster.setup_queue_entries", "tiling.width_pixels",
          "vertex_fetch.memory_kib", "vertex_fetch.requests_in_flight", "tiling.list_buffer_kib",
          "tiling.visibility_pixels_per_clock"}) {
        std::vector<std::string> overrides = twice(settings, key);
        if (!overrides.empty()) found.push_back({key, std::move(overrides), false});
    }
    const inactive_parameters inactive = config.find_inactive();
    for (doubling& change : found) {
        std::erase_if(change.overrides, [&](const std::string& text) {
            return inactive.find_condition(config.at(text.substr(0, text.find('=')))).has_value();
        });
    }
    std::erase_if(found, [](const doubling& change) { return change.overrides.empty(); });
    return found;
}

}  // namespace rastersim
