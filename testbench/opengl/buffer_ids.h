#pragma once

#include <initializer_list>

#include "models/protocol/command.h"

namespace rastersim::opengl {

/// Mixes `values` into `seed`, for an operand of op::vertex_buffer. It is never 0. A collision costs an
/// upload, and changes no image.
inline word hash_buffer_id(word seed, std::initializer_list<std::uint64_t> values) {
    std::uint64_t hash = seed;
    for (const std::uint64_t value : values) {
        hash = (hash * 0x9E3779B97F4A7C15 + value + 1) * 0xBF58476D1CE4E5B9;
        hash ^= hash >> 32;
    }
    return static_cast<word>(hash) | 1U << 31;
}

/// Gives each draw of a display list a vertex buffer of its own, in place of any that it had.
class list_buffers {
public:
    /// `list_id` differs for each list that is compiled.
    explicit list_buffers(word list_id = 0) : list_id_(list_id) {}

    /// Passes `store` the commands that the list holds for `cmd`.
    template <class Store>
    void compile(const command& cmd, Store store) {
        if (cmd.code != op::vertex_buffer) store(cmd);
        if (cmd.code != op::begin) return;
        const word buffer = hash_buffer_id(0, {list_id_, draw_count_++});
        const word operands[] = {buffer, 0, 0, buffer};
        store(command{op::vertex_buffer, std::size(operands), operands});
    }

private:
    word list_id_;
    word draw_count_ = 0;
};

}  // namespace rastersim::opengl
