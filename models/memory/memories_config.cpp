#include "models/memory/memories_config.h"

#include <format>

namespace rastersim {

void cache_config::check() const {
    size_bytes.require(size_bytes == 0 || size_bytes >= ways * line_bytes,
                       std::format("0 or at least {}, one set of {} ways and {}-byte lines",
                                   ways * line_bytes, ways.get(), line_bytes.get()));
}

std::vector<const parameter_group*> memories_config::groups() const {
    return {&memory,        &color_memory, &depth_memory, &texture_memory,
            &shared_memory, &depth_cache,  &color_cache,  &texture_cache};
}

void memories_config::check() const {
    for (const memory_config* one : {&color_memory, &depth_memory, &texture_memory, &shared_memory})
        one->check();
    for (const cache_config* one : {&depth_cache, &color_cache, &texture_cache}) one->check();
}

}  // namespace rastersim
