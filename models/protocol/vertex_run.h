#pragma once

#include <algorithm>
#include <array>

#include "models/protocol/command.h"

// An op::vertex_run holds vertices and their attributes as a binary trace does: a head word, then the
// operands.
namespace rastersim {

constexpr word longest_attribute = 8;

constexpr bool belongs_to_vertex(op code) {
    return (code >= op::vertex && code <= op::vertex_id) ||
           (code >= op::multi_tex_coord && code <= op::fog_coord);
}

/// For a command below op::first_internal, of fewer than 2^24 words.
constexpr word get_head(const command& next) {
    return next.size << 8 | tag_of(next.code);
}
constexpr command unpacked(const word* head) {
    return {static_cast<op>(*head & 0xff), *head >> 8, head + 1};
}

template <class Visit>
void for_each_command(const command& run, Visit visit) {
    const word* head = run.words;
    for (word left = run.size; left > 0;) {
        const command next = unpacked(head);
        if (next.size >= left) [[unlikely]]
            return;
        head += 1 + next.size;
        left -= 1 + next.size;
        visit(next);
    }
}

/// Knows which heads are those of a vertex or attribute with a right number of operands.
class vertex_heads {
public:
    /// Above the head of any vertex or attribute.
    static constexpr word limit = (longest_attribute + 1) << 8;

    static const vertex_heads& all();

    bool has(word head) const { return head < limit && known_[head]; }
    /// The run, perhaps empty, with which these packed commands start. It ends longest_attribute words or
    /// more before they do, so that each of its commands can be copied as if it were that long.
    command leading_run(const word* from, const word* end) const {
        constexpr std::ptrdiff_t max_words = 2048;  // it stays in the cache until it is used
        const std::ptrdiff_t last = std::min(end - from - 2 * longest_attribute, max_words);
        std::ptrdiff_t size = 0;
        while (size < last && has(from[size])) size += 1 + unpacked(from + size).size;
        return {op::vertex_run, static_cast<word>(size), from};
    }

private:
    vertex_heads();
    std::array<bool, limit> known_{};
};

}  // namespace rastersim
