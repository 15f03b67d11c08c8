#include "models/binning/list_writer.h"

#include <algorithm>

namespace rastersim {

list_writer::list_writer(memory_port& port, std::uint64_t base, const tiling_config& config, word tile_count)
    : port_(port),
      base_(base),
      buffer_words_(config.get_list_buffer_words()),
      buffer_count_(config.get_list_buffer_count()),
      tiles_(tile_count),
      written_bytes_(&port.get_owner(), "list_bytes", "Bytes written to the list buffers") {
    start_buffer();
}

void list_writer::start_buffer() {
    commands_.restart(first_command_ = 0);
    records_.restart(get_first_record_address(buffer_words_));
    first_block_ = buffer_words_;
}

void list_writer::write(word address, const void* words, std::size_t count) {
    const auto bytes = static_cast<word>(count * sizeof(word));
    written_bytes_ += bytes;
    const std::uint64_t offset = (std::uint64_t{buffer_index_} * buffer_words_ + address) * sizeof(word);
    // The words are the memory's until it has responded.
    port_.get_completion_time(port_.write(base_ + offset, static_cast<const byte*>(words), bytes));
}

void list_writer::word_stream::append(std::span<const word> words) {
    while (!words.empty()) {
        const std::size_t taken =
            std::min<std::size_t>(words.size(), list_burst_words - get_end() % list_burst_words);
        std::copy_n(words.begin(), taken, words_.begin() + count_);
        words = words.subspan(taken);
        count_ += taken;
        if (get_end() % list_burst_words == 0) flush();
    }
}

void list_writer::word_stream::flush() {
    if (count_ > 0) writer_.write(address_, words_.data(), count_);
    address_ += std::exchange(count_, 0);
}

bool list_writer::can_hold(word command_words, word record_words) const {
    const std::size_t header_words = (used_tiles_.size() + 1) * word_count<tile_header>;
    return commands_.get_end() + command_words <= get_first_record_address(buffer_words_) &&
           records_.get_end() + record_words + header_words + word_count<list_block> <= first_block_;
}

void list_writer::add_command(const command& next, word weight) {
    commands_.append(command_header{tag_of(next.code) & 0x3ff, next.size & 0x3ff, weight & 0xfff});
    commands_.append(std::span(next.words, next.size));
}

list_entry list_writer::add_record(record_header header, std::span<const word> words) {
    while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
    const list_entry entry{records_.get_end() & 0xff'ffff, static_cast<byte>(1 + words.size())};
    records_.append(header);
    records_.append(words);
    return entry;
}

void list_writer::add_tile(word tile) {
    tile_list& list = tiles_[tile];
    if (list.open_address != 0) return;
    list.first_address = list.open_address = allocate_block();
    list.entry_count = 0;
    used_tiles_.push_back(tile);
}

void list_writer::add_entry(word tile, list_entry entry) {
    add_tile(tile);
    tile_list& list = tiles_[tile];
    const word index = list.entry_count++ % list_block::capacity;
    if (index == 0 && list.entry_count > 1) {
        list.open_block.next = allocate_block();
        write(std::exchange(list.open_address, list.open_block.next), &list.open_block,
              word_count<list_block>);
    }
    list.open_block.entries[index] = entry;
}

list_update list_writer::flush_commands() {
    commands_.flush();
    port_.finish_all();
    port_.flush();
    const word first = std::exchange(first_command_, commands_.get_end());
    return {buffer_index_ * buffer_words_, first, first_command_, 0, 0, 0, 0};
}

list_update list_writer::end_pass() {
    const word header_address = records_.get_end();
    std::ranges::sort(used_tiles_);
    for (const word tile : used_tiles_) {
        tile_list& list = tiles_[tile];
        const word address = std::exchange(list.open_address, 0);
        if (list.entry_count > 0)
            write(address, &list.open_block, (list.entry_count - 1) % list_block::capacity + 1);
        records_.append(tile_header{tile, list.first_address, list.entry_count});
    }
    records_.flush();
    list_update update = flush_commands();
    update.tile_headers = header_address;
    update.tile_count = static_cast<word>(used_tiles_.size());
    update.ends_pass = 1;

    used_tiles_.clear();
    buffer_index_ = (buffer_index_ + 1) % buffer_count_;
    start_buffer();
    return update;
}

}  // namespace rastersim
