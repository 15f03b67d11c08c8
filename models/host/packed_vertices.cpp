#include "models/host/packed_vertices.h"

namespace rastersim {

bool packed_vertices::assign(std::span<const word> run) {
    format.clear();
    words.clear();
    indices.clear();
    count = 0;
    const bool is_indexed = !run.empty() && run.front() == get_head({op::vertex_id, 1});
    for (std::size_t offset = 0; offset < run.size(); ++count) {
        if (is_indexed) {
            if (run[offset] != run.front()) return false;
            indices.push_back(run[offset + 1]);
            offset += 2;
        }
        for (word attribute_index = 0;; ++attribute_index) {
            if (offset == run.size() || attribute_index == max_vertex_attributes) return false;
            const command attribute = unpacked(&run[offset]);
            const word constant_count = count_constant_operands(attribute);
            if (attribute.code == op::vertex_id || (constant_count > 0 && attribute.u(0) > 0xffff))
                return false;
            if (count == 0) format.push_back(encode_format_entry(attribute));
            if (format[attribute_index] != encode_format_entry(attribute)) return false;
            for (word i = constant_count; i < attribute.size; ++i) words.push_back(attribute.words[i]);
            offset += 1 + attribute.size;
            if (is_position(attribute.code)) break;
        }
    }
    vertex_words = get_vertex_words(format);
    return vertex_words > 0;
}

}  // namespace rastersim
