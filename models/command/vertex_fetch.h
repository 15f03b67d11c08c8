#pragma once

#include <deque>

#include "models/command/line_prefetcher.h"
#include "models/command/vertex_fetch_config.h"
#include "models/core/message_reader.h"
#include "models/core/stepwise_block.h"
#include "models/protocol/command_links.h"
#include "models/protocol/command_stream.h"
#include "models/protocol/vertex_format.h"

namespace rastersim {

/// Stands between the command FIFO and the command engine. It writes uploads to the card's vertex memory,
/// and replaces each op::fetch_vertices by the vertices that it reads there. All else passes through.
class vertex_fetch : public stepwise_block {
public:
    /// The vertex memory starts at `base_address`.
    vertex_fetch(const sc_core::sc_module_name& name, const vertex_fetch_config& config,
                 std::uint64_t base_address, word vertex_cache_entries);

    const char* kind() const override { return "vertex_fetch"; }

    message_reader fifo{this, "fifo"};
    link_out to_command_engine{this, "command"};
    memory_port port;

private:
    struct pending_vertex {
        word index;
        word cache_slot;
        line_prefetcher::request read;  ///< of 0 bytes if the vertex cache has the vertex
    };

    void end_of_elaboration() override;
    bool step() override;
    void write_upload(const command& data);
    void fetch_array(const vertex_draw& draw);
    void fetch_run(const vertex_draw& draw);
    word read_index(const vertex_draw& draw, word position);
    pending_vertex request_vertex(const vertex_draw& draw, word index);
    void deliver_vertex(const pending_vertex& vertex, bool is_indexed);
    void move_words(word count);
    /// Sends the first `word_count` words of `output_`.
    void send_output(word word_count);

    ps clock_;
    word words_per_clock_;
    word burst_bytes_;
    word queue_vertices_;
    std::uint64_t base_address_;
    draw_counter draws_{false};
    line_prefetcher index_lines_;
    line_prefetcher vertex_lines_;

    vertex_upload upload_{};  ///< what has yet to arrive
    std::vector<word> format_;
    word vertex_words_ = 0;
    std::vector<byte> indices_;  ///< the current line
    std::deque<pending_vertex> pending_;

    // The tags of the vertex cache. The geometry engines recompute a hit at no cost, from these copies.
    word cache_entries_;
    std::vector<word> cached_indices_;
    std::vector<word> cached_vertices_;
    word next_cache_slot_ = 0;

    std::vector<word> output_;
    word output_words_ = 0;
    word output_vertex_count_ = 0;

    counter draw_count_{this, "draws", "Draws whose vertices came from card memory"};
    counter index_count_{this, "indices", "Indices read"};
    counter vertex_count_{this, "vertices", "Vertices read"};
    counter reused_count_{this, "reused_vertices",
                          "Indices whose vertex was in the vertex cache, and not read"};
    counter uploaded_bytes_{this, "uploaded_bytes", "Bytes of vertices and indices written to card memory"};
};

}  // namespace rastersim
