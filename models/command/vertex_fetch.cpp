#include "models/command/vertex_fetch.h"

#include <algorithm>

namespace rastersim {
namespace {

constexpr word vertices_per_message = 8;
/// The current line, and the one that is read ahead.
constexpr word index_line_count = 2;

}  // namespace

vertex_fetch::vertex_fetch(const sc_core::sc_module_name& name, const vertex_fetch_config& config,
                           std::uint64_t base_address, word vertex_cache_entries)
    : stepwise_block(name, "vertex_fetch"),
      port(this, "memory", config.requests_in_flight),
      clock_(get_period(config.clock_mhz)),
      words_per_clock_(config.words_per_clock),
      burst_bytes_(config.burst_bytes),
      queue_vertices_(config.queue_vertices),
      base_address_(base_address),
      index_lines_(port, burst_bytes_, index_line_count, index_line_count),
      vertex_lines_(port, burst_bytes_, config.cache_lines,
                    (queue_vertices_ + 1) * (max_vertex_words * sizeof(word) / burst_bytes_ + 2)),
      indices_(burst_bytes_),
      cache_entries_(vertex_cache_entries),
      cached_vertices_(std::size_t{std::max(cache_entries_, 1U)} * max_vertex_words),
      output_(std::size_t{vertices_per_message} * (2 + max_vertex_attributes + max_vertex_words)) {
    // As for the DMA engine, a wait for the memory holds up the whole stream.
    add_load(key(), port.get_stall_time());
}

void vertex_fetch::end_of_elaboration() {
    block::end_of_elaboration();
    set_input(fifo.get_queue());
}

bool vertex_fetch::step() {
    const message popped = fifo.receive();
    const command received = to_command(popped);
    if (const auto mark = draws_.find_draw(received)) begin_draw(mark->number);
    if (received.code == op::upload_vertices) {
        upload_ = popped.as<vertex_upload>();
    } else if (received.code == op::data && upload_.word_count > 0) {
        write_upload(received);
    } else if (received.code == op::vertex_format) {
        format_.assign(received.words, received.words + received.size);
        vertex_words_ = get_vertex_words(format_);
        work(popped.weight * clock_);
    } else if (received.code == op::fetch_vertices) {
        ++draw_count_;
        work(popped.weight * clock_);
        format_.empty() ? fetch_run(popped.as<vertex_draw>()) : fetch_array(popped.as<vertex_draw>());
        send_output(output_words_);
    } else {
        if (received.code == op::end_of_stream) port.finish_all();
        send(to_command_engine, received, popped.weight);
    }
    if (received.code == op::swap_buffers) end_frame();
    return received.code != op::end_of_stream;
}

void vertex_fetch::move_words(word count) {
    work(std::max(divide_up(count, words_per_clock_), 1U) * clock_);
}

void vertex_fetch::write_upload(const command& data) {
    for (word offset = 0; offset < data.size;) {
        const std::uint64_t address = base_address_ + upload_.address;
        const word count =
            std::min<word>(data.size - offset, (burst_bytes_ - address % burst_bytes_) / sizeof(word));
        move_words(count);
        port.write(address, reinterpret_cast<const byte*>(data.words + offset), count * sizeof(word));
        upload_.address += count * sizeof(word);
        offset += count;
    }
    port.finish(port.get_last_ticket());
    upload_.word_count -= data.size;
    uploaded_bytes_ += data.size * sizeof(word);
    index_lines_.invalidate();
    vertex_lines_.invalidate();
}

void vertex_fetch::fetch_array(const vertex_draw& draw) {
    const bool is_indexed = draw.index_bytes > 0;
    cached_indices_.clear();
    next_cache_slot_ = 0;
    for (word position = 0; position < draw.count || !pending_.empty();) {
        if (position < draw.count && pending_.size() < queue_vertices_) {
            pending_.push_back(request_vertex(draw, is_indexed ? read_index(draw, position) : position));
            ++position;
        } else {
            deliver_vertex(pending_.front(), is_indexed);
            pending_.pop_front();
        }
    }
}

word vertex_fetch::read_index(const vertex_draw& draw, word position) {
    const std::uint64_t start = base_address_ + draw.index_address;
    const std::uint64_t address = start + std::uint64_t{position} * draw.index_bytes;
    const word offset = address & (burst_bytes_ - 1);
    if (position == 0 || offset == 0) {
        const std::uint64_t next_line = address - offset + burst_bytes_;
        const line_prefetcher::request line = index_lines_.start_read(address - offset, burst_bytes_);
        if (next_line < start + std::uint64_t{draw.count} * draw.index_bytes)
            index_lines_.start_read(next_line, burst_bytes_);
        index_lines_.finish_read(line, indices_.data());
    }
    ++index_count_;
    word index = 0;
    std::memcpy(&index, &indices_[offset], draw.index_bytes);
    return index;
}

vertex_fetch::pending_vertex vertex_fetch::request_vertex(const vertex_draw& draw, word index) {
    word slot = 0;
    if (draw.index_bytes > 0 && cache_entries_ > 0) {
        if (const auto found = std::ranges::find(cached_indices_, index); found != cached_indices_.end()) {
            ++reused_count_;
            return {index, static_cast<word>(found - cached_indices_.begin()), {}};
        }
        slot = std::exchange(next_cache_slot_, (next_cache_slot_ + 1) % cache_entries_);
        (slot < cached_indices_.size() ? cached_indices_[slot] : cached_indices_.emplace_back()) = index;
    }
    ++vertex_count_;
    const word bytes = vertex_words_ * sizeof(word);
    const word address = draw.address + index * bytes;
    return {index, slot, vertex_lines_.start_read(base_address_ + address, bytes)};
}

void vertex_fetch::deliver_vertex(const pending_vertex& vertex, bool is_indexed) {
    word* const stored = &cached_vertices_[std::size_t{vertex.cache_slot} * max_vertex_words];
    vertex_lines_.finish_read(vertex.read, stored);
    move_words(vertex.read.bytes / sizeof(word));
    if (is_indexed && cache_entries_ > 0) {
        output_[output_words_++] = get_head({op::vertex_id, 1});
        output_[output_words_++] = vertex.index;
    }
    output_words_ = unpack_vertex(format_, stored, &output_[output_words_]) - output_.data();
    if (++output_vertex_count_ == vertices_per_message) send_output(output_words_);
}

/// The words are read in sequence, like indices.
void vertex_fetch::fetch_run(const vertex_draw& draw) {
    const std::uint64_t end = base_address_ + draw.address + std::uint64_t{draw.count} * sizeof(word);
    for (std::uint64_t address = base_address_ + draw.address; address < end;) {
        const auto bytes = static_cast<word>(std::min(end - address, burst_bytes_ - address % burst_bytes_));
        const line_prefetcher::request line = index_lines_.start_read(address, bytes);
        address += bytes;
        if (address < end) index_lines_.start_read(address, burst_bytes_);
        index_lines_.finish_read(line, &output_[output_words_]);
        output_words_ += bytes / sizeof(word);
        move_words(bytes / sizeof(word));

        // The last command may continue in the next line.
        word complete_words = 0;
        for_each_command({op::vertex_run, output_words_, output_.data()}, [&](const command& complete) {
            complete_words += 1 + complete.size;
            if (is_position(complete.code)) ++output_vertex_count_;
        });
        vertex_count_ += output_vertex_count_;
        send_output(complete_words);
    }
}

void vertex_fetch::send_output(word word_count) {
    if (word_count == 0) return;
    send(to_command_engine, {op::fetched_vertices, word_count, output_.data()},
         std::max(std::exchange(output_vertex_count_, 0), 1U));
    output_words_ -= word_count;
    std::copy_n(output_.data() + word_count, output_words_, output_.data());
}

}  // namespace rastersim
