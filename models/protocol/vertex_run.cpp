#include "models/protocol/vertex_run.h"

#include "models/protocol/command_table.h"

namespace rastersim {

const vertex_heads& vertex_heads::all() {
    static const vertex_heads heads;
    return heads;
}

vertex_heads::vertex_heads() {
    for (const command_spec& spec : command_table()) {
        if (!belongs_to_vertex(spec.code)) continue;
        for (word size = spec.min_words; size <= spec.max_words; ++size)
            known_.at(get_head({spec.code, size})) = true;
    }
}

}  // namespace rastersim
