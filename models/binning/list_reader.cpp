#include "models/binning/list_reader.h"

#include <algorithm>
#include <bit>

#include "models/protocol/message_table.h"

namespace rastersim {
namespace {

constexpr word max_record_words = 256;
constexpr word no_record = ~word{0};

/// The last marker that applies to the record at `address`. `next_record` is where the one after it starts.
template <class Marker>
std::size_t find_marker(const std::vector<Marker>& markers, word address, word& next_record) {
    const auto next = std::ranges::upper_bound(markers, address, {}, &Marker::first_record);
    next_record = next != markers.end() ? next->first_record : no_record;
    return next - markers.begin() - 1;
}

}  // namespace

list_reader::list_reader(const sc_core::sc_module_name& name, const binning_setup& setup, int engine)
    : stepwise_block(name, "list_reader"),
      updates(this, "updates",
              {setup.tiling.is_on_host() ? 256U : 16U, get_message_rules(links::to_binning),
               setup.tiling.is_on_host() ? "words" : "entries"}),
      setup_(setup),
      engine_(engine),
      records_(list_block::capacity * max_record_words) {
    set_input(&updates);
}

bool list_reader::step() {
    const message received = updates.receive();
    const command next = to_command(received);
    if (next.code != op::read_list) {
        if (next.code == op::draw_mark) follow_draw_mark(*this, received);
        send(output, next, received.weight);
        if (next.code == op::swap_buffers) end_frame();
        return next.code != op::end_of_stream;
    }
    const auto update = received.as<list_update>();
    base_ = setup_.list_base + std::uint64_t{update.base} * sizeof(word);
    read_commands(update);
    if (update.ends_pass == 0) return true;
    read_tiles(update);
    send_own({op::end_pass}, 1);
    to_binner.send(tag_of(op::list_released));
    states_.clear();
    draws_.clear();
    last_command_ = {};
    return true;
}

/// A host sends words, and a card's queues hold entries.
void list_reader::send_own(const command& sent, word fifo_words) {
    send(output, sent, setup_.tiling.is_on_host() ? fifo_words : get_queue_entries(sent));
}

memory_port::ticket list_reader::start_read(word address, void* words, word count) {
    read_bytes_ += count * sizeof(word);
    return list_port.read(base_ + std::uint64_t{address} * sizeof(word), static_cast<byte*>(words),
                          count * sizeof(word));
}

void list_reader::read(word address, word count) {
    scratch_.resize(count);
    for (word done = 0; done < count; done += list_burst_words)
        start_read(address + done, &scratch_[done], std::min(count - done, list_burst_words));
    list_port.finish(list_port.get_last_ticket());
}

void list_reader::read_commands(const list_update& update) {
    read(update.first_command, update.command_end - update.first_command);
    for (word offset = 0; offset < scratch_.size();) {
        const auto header = std::bit_cast<command_header>(scratch_[offset]);
        const command next{static_cast<op>(header.tag), header.size, &scratch_[offset] + 1};
        offset += 1 + next.size;
        last_command_.address = update.first_command + offset;
        if (next.code == op::draw_mark) {
            draws_.emplace_back(next.u(0), std::uint64_t{next.u(2)} << 32 | next.u(1));
        } else if (next.code == op::capture_state) {
            states_.push_back(last_command_);
            states_.back().first_record = next.u(0);
            send_own({op::capture_state}, 1);
        } else {
            ++last_command_.command_count;
            last_command_.command_weight += header.weight;
            work(setup_.clock_period);
            send(output, next, header.weight);
        }
    }
}

void list_reader::read_tiles(const list_update& update) {
    read(update.tile_headers, update.tile_count * word_count<tile_header>);
    std::vector<tile_header> headers(update.tile_count);
    std::ranges::copy(std::as_bytes(std::span(scratch_)), std::as_writable_bytes(std::span(headers)).begin());
    for (const tile_header& header : headers) {
        const int x = grid_.get_x(header.tile);
        const int row = grid_.get_row(header.tile);
        const std::uint64_t owners =
            setup_.split.get_owners(x, row, x + grid_.width - 1, row + grid_.height - 1);
        if ((owners >> engine_ & 1) == 0) continue;
        send_own(to_command(op::begin_tile, tile_start{header.tile, update.ends_frame}),
                 word_count<tile_start>);
        read_tile(header);
    }
}

void list_reader::read_tile(const tile_header& header) {
    loaded_state_ = {};
    next_state_record_ = next_draw_record_ = 0;
    const auto start_block_read = [&](word address, word remaining, list_block& destination) {
        return start_read(address, &destination,
                          remaining > list_block::capacity ? word_count<list_block> : remaining);
    };
    list_block next_block{};
    memory_port::ticket block_ticket =
        header.entry_count > 0 ? start_block_read(header.first_block, header.entry_count, next_block) : 0;
    for (word remaining = header.entry_count; remaining > 0;) {
        list_port.finish(block_ticket);
        const list_block current = next_block;
        const auto entries = std::span(current.entries).first(std::min(remaining, list_block::capacity));
        remaining -= entries.size();

        // Records that follow each other in memory share a read.
        std::array<memory_port::ticket, list_block::capacity> tickets{};
        word* record = records_.data();
        for (std::size_t first = 0, end = 0; first < entries.size(); first = end) {
            word count = 0;
            do {
                count += entries[end++].size;
            } while (end < entries.size() && entries[end].address == entries[first].address + count &&
                     count + entries[end].size <= list_burst_words);
            std::fill(&tickets[first], tickets.data() + end,
                      start_read(entries[first].address, record, count));
            record += count;
        }
        if (remaining > 0) block_ticket = start_block_read(current.next, remaining, next_block);

        const word* words = records_.data();
        for (std::size_t i = 0; i < entries.size(); words += entries[i++].size) {
            list_port.finish(tickets[i]);
            send_record(entries[i], words);
        }
    }
    if (setup_.tiling.broadcast_state && last_command_.command_count > loaded_state_.command_count)
        select_state(0, last_command_);
}

void list_reader::send_record(list_entry entry, const word* words) {
    if (entry.address >= next_state_record_) {
        const std::size_t index = find_marker(states_, entry.address, next_state_record_);
        select_state(index, states_[index]);
    }
    if (entry.address >= next_draw_record_) {
        const draw_mark mark{draws_[find_marker(draws_, entry.address, next_draw_record_)].number, 1};
        begin_draw(mark.number, true);
        send_own(to_command(op::draw_mark, mark), 0);
    }
    const auto header = std::bit_cast<record_header>(words[0]);
    if (header.is_stippled != 0)
        send_own(to_command(op::resume_stipple, stipple_position{header.stipple_position}), 1);

    // The record lacks its trailing zeros.
    const word stored_words = entry.size - 1;
    const word extra_count = divide_up(std::max(stored_words, word_count<primitive>) - word_count<primitive>,
                                       word_count<extra_planes>);
    const word size = word_count<primitive> + extra_count * word_count<extra_planes>;
    std::array<word, max_record_words + word_count<extra_planes>> operands;
    std::fill(std::copy_n(words + 1, stored_words, operands.data()), operands.data() + size, 0);
    work(setup_.clock_period);
    send(output,
         header.is_clear != 0 ? command{op::clear, 1, operands.data()}
                              : command{op::primitive, size, operands.data()},
         header.weight);
}

/// Reads what takes the tile from its state to that of `marker`: the commands in between, or a state block.
void list_reader::select_state(std::size_t index, const state_marker& marker) {
    state_selection selection{static_cast<word>(index), 1};
    word first_address = marker.address - state_block_words;
    word fifo_words = state_block_words;
    if (setup_.tiling.broadcast_state) {
        selection.load_count = marker.command_count - loaded_state_.command_count;
        fifo_words = std::max(marker.command_weight - loaded_state_.command_weight, 1U);
        first_address = marker.address - std::min(selection.load_count + fifo_words, marker.address);
    }
    read(first_address, marker.address - first_address);
    loaded_state_ = marker;
    send_own(to_command(op::select_state, selection), fifo_words);
}

}  // namespace rastersim
