#pragma once

#include "models/core/component.h"
#include "models/host/packed_vertices.h"
#include "models/host/vertex_heap.h"
#include "models/protocol/packets.h"

namespace rastersim {

/// The part of the host's driver that keeps vertex buffers on the card. It passes a source's commands on, but
/// replaces the vertices after an op::vertex_buffer by uploads of what the card lacks, and a fetch.
///
/// It compares the vertices with its copy of the card's memory, so no operand of op::vertex_buffer can change
/// an image.
class vertex_buffer_driver final : public command_source {
public:
    vertex_buffer_driver(component& host, command_source& source, word capacity_bytes);

    bool next(command& out) override;
    void allow_vertex_runs() override { source_.allow_vertex_runs(); }
    void take_reply(const word* words, std::size_t size) override { source_.take_reply(words, size); }

private:
    enum class buffer_kind : word { vertices, indices, run };
    /// The operands of op::vertex_buffer.
    struct buffer_binding {
        word buffer;
        word version;
        word first;
        word index_buffer;
        word index_version;
    };

    void replace_draw(const buffer_binding& binding);
    /// Reads vertices into `run_`, and the command after them into `following_`.
    void read_run();
    bool put_array_draw(const buffer_binding& binding);
    bool put_run_draw(const buffer_binding& binding);
    /// False if two vertices with one index differ.
    bool update_vertices(vertex_heap::allocation& allocation, word first);
    /// Returns the byte address of a buffer that is uploaded as a whole.
    std::optional<word> store_words(buffer_kind kind, word buffer, word version, word first,
                                    std::span<const word> words);
    void put_upload(word address, word word_count);
    void put_fetch(std::span<const word> format, const vertex_draw& draw);
    /// The driver's copy of an allocation.
    word* get_copy(const vertex_heap::allocation& allocation);

    command_source& source_;
    std::size_t max_run_words_;
    vertex_heap heap_;
    std::vector<word> memory_copy_;
    std::vector<word> card_format_;
    word streamed_index_version_ = 0;
    bool is_in_primitive_ = false;

    std::vector<word> run_;
    packed_vertices vertices_;
    std::vector<word> changed_elements_;
    // What `next` gives before it reads the source again, in this order.
    command_list added_;
    std::optional<command> unbuffered_run_;
    std::optional<command> following_;
    bool has_source_ended_ = false;

    counter unbuffered_count_;
};

}  // namespace rastersim
