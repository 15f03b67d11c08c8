#pragma once

#include <span>

#include "models/protocol/vertex_run.h"

// How vertices lie in card memory. A format has a word for each attribute, and the position comes last.
// A vertex is the operands of those commands.
namespace rastersim {

constexpr word max_vertex_attributes = 16;
constexpr word max_vertex_words = max_vertex_attributes * longest_attribute;

constexpr bool is_position(op code) {
    return code >= op::vertex && code <= op::vertex_double;
}

/// The layer of an op::multi_tex_coord is the same in all vertices, so the format holds it.
constexpr word count_constant_operands(const command& attribute) {
    return attribute.code == op::multi_tex_coord && attribute.size > 0 ? 1 : 0;
}

/// The attribute's head, with any layer in the high 16 bits.
inline word encode_format_entry(const command& attribute) {
    return get_head(attribute) | (count_constant_operands(attribute) > 0 ? attribute.u(0) << 16 : 0);
}

/// Only the code and size are valid.
constexpr command decode_format_entry(word entry) {
    return {static_cast<op>(entry & 0xff), entry >> 8 & 0xff};
}

constexpr word count_stored_words(const command& attribute) {
    return attribute.size - count_constant_operands(attribute);
}

constexpr word get_vertex_words(std::span<const word> format) {
    word count = 0;
    for (const word entry : format) count += count_stored_words(decode_format_entry(entry));
    return count;
}

/// Writes the commands of one stored vertex as a vertex run, and returns its end.
inline word* unpack_vertex(std::span<const word> format, const word* stored, word* run) {
    for (const word entry : format) {
        const command attribute = decode_format_entry(entry);
        *run++ = get_head(attribute);
        if (count_constant_operands(attribute) > 0) *run++ = entry >> 16;
        for (word i = count_stored_words(attribute); i > 0; --i) *run++ = *stored++;
    }
    return run;
}

}  // namespace rastersim
