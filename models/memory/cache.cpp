#include "models/memory/cache.h"

#include <bit>
#include <cstring>
#include <stdexcept>

namespace rastersim {

cache::cache(const sc_core::sc_module_name& name, const cache_config& config, bool keeps_writes)
    : component(name, config.name()),
      keeps_writes_(keeps_writes),
      line_bytes_(config.line_bytes),
      line_log2_(std::countr_zero<unsigned>(line_bytes_)),
      ways_(config.ways),
      set_mask_(config.size_bytes / (line_bytes_ * ways_) - 1),
      hit_time_(from_ns(config.hit_ns)),
      lines_(config.size_bytes / line_bytes_),
      data_(config.size_bytes),
      dirty_bits_(lines_.size() * bit_row::words_for(line_bytes_)) {
    socket.bind(*this);
}

template <class Visit>
void cache::for_each_line(const tlm::tlm_generic_payload& payload, Visit visit) const {
    for (word done = 0; done < payload.get_data_length();) {
        const std::uint64_t address = payload.get_address() + done;
        const word offset = address & (line_bytes_ - 1);
        const word bytes = std::min(line_bytes_ - offset, payload.get_data_length() - done);
        visit(address >> line_log2_, offset, done, bytes);
        done += bytes;
    }
}

/// Returns when the bytes are in the cache.
[[gnu::always_inline]] inline ps cache::read(std::uint64_t number, word offset, byte* to, word bytes,
                                             bool padded) {
    line* held = find(number);
    if (held != nullptr && (held->filled || get_dirty_bits(*held).find(offset, false) >= offset + bytes)) {
        ++hits_;
    } else {
        ++misses_;
        ++fills_;
        if (held == nullptr) held = &replace(number);
        write_back(*held);
        held->ready = memory.get_completion_time(
            memory.read(number << line_log2_, get_data(*held), line_bytes_, access_hint::plain, bytes));
        held->filled = true;
    }
    held->last_use = ++uses_;
    if (padded && bytes <= storage::block_bytes) {
        data_.read_block(get_offset(*held) + offset, to);
    } else {
        std::memcpy(to, get_data(*held) + offset, bytes);
    }
    return held->ready;
}

[[gnu::always_inline]] inline void cache::write(std::uint64_t number, word offset, const byte* from,
                                                word bytes, bool padded) {
    line* held = find(number);
    ++(held != nullptr ? hits_ : misses_);
    if (held == nullptr) held = &replace(number);
    held->last_use = ++uses_;
    dirty_lines_ += !held->dirty;
    held->dirty = true;
    if (padded && bytes <= storage::block_bytes) {
        data_.write_block(get_offset(*held) + offset, from, bytes);
    } else {
        std::memcpy(get_data(*held) + offset, from, bytes);
    }
    get_dirty_bits(*held).set(offset, bytes);
}

void cache::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) {
        flush();
        delay = kernel_.delay_until(memory.now());
        return;
    }
    memory_access& access = *get_access(payload);
    memory.stall_until(access.accepted);  // the owner may have called ahead of its time
    ps done = 0;
    if (payload.is_write() && (!keeps_writes_ || access.hint == access_hint::block_write)) {
        done = write_around(payload, access);
        access.accepted = std::max(access.accepted, memory.now());
    } else {
        byte* data = payload.get_data_ptr();
        for_each_line(payload, [&](std::uint64_t number, word offset, word position, word bytes) {
            if (payload.is_write()) {
                write(number, offset, data + position, bytes, access.padded);
            } else {
                done = std::max(done, read(number, offset, data + position, bytes, access.padded));
            }
            access.accepted = std::max(access.accepted, memory.now()) + hit_time_;
        });
        missed_.set(access.accepted, misses_.value());
    }
    delay = kernel_.delay_until(std::max(done, access.accepted));
}

ps cache::write_around(const tlm::tlm_generic_payload& payload, const memory_access& access) {
    update_held_lines(payload);
    return memory.get_completion_time(memory.write(payload.get_address(), payload.get_data_ptr(),
                                                   payload.get_data_length(), access, access.useful_bytes));
}

void cache::update_held_lines(const tlm::tlm_generic_payload& payload) {
    for_each_line(payload, [&](std::uint64_t number, word offset, word position, word bytes) {
        if (const line* held = find(number))
            std::memcpy(get_data(*held) + offset, payload.get_data_ptr() + position, bytes);
    });
}

tlm::tlm_sync_enum cache::nb_transport_fw(tlm::tlm_generic_payload&, tlm::tlm_phase&, sc_core::sc_time&) {
    throw std::logic_error("a cache may wait for its memory, so it takes only blocking transport");
}

unsigned cache::transport_dbg(tlm::tlm_generic_payload& payload) {
    if (handshake* const connection = payload.get_extension<handshake>()) {
        memory.forward(*connection);
        return 0;
    }
    if (memory.socket->transport_dbg(payload) != payload.get_data_length()) return 0;
    if (payload.is_write()) update_held_lines(payload);
    if (!payload.is_read() || dirty_lines_ == 0) return payload.get_data_length();
    for_each_line(payload, [&](std::uint64_t number, word offset, word position, word bytes) {
        const line* held = find(number);
        for (word i = 0; held != nullptr && held->dirty && i < bytes; ++i) {
            if (get_dirty_bits(*held).test(offset + i))
                payload.get_data_ptr()[position + i] = get_data(*held)[offset + i];
        }
    });
    return payload.get_data_length();
}

cache::line* cache::find(std::uint64_t number) {
    line* const set = get_set(number);
    line* found = nullptr;
    // Without an early exit, whose way would be mispredicted.
    for (line* way = set; way != set + ways_; ++way) found = way->number == number ? way : found;
    return found;
}

cache::line& cache::replace(std::uint64_t number) {
    line* const set = get_set(number);
    line& oldest = *std::min_element(set, set + ways_,
                                     [](const line& a, const line& b) { return a.last_use < b.last_use; });
    write_back(oldest);
    return oldest = line{number};
}

void cache::write_back(line& held) {
    if (!held.dirty) return;
    bit_row bits = get_dirty_bits(held);
    memory_port::ticket last = 0;
    word dirty_bytes = 0;
    for (word first = bits.find(0, true); first < line_bytes_;) {
        const word end = bits.find(first, false);
        last = memory.write((held.number << line_log2_) + first, get_data(held) + first, end - first,
                            {access_hint::plain, true});
        dirty_bytes += end - first;
        first = bits.find(end, true);
    }
    memory.get_completion_time(last);  // the line's bytes are the memory's until then
    bits.clear();
    held.filled |= dirty_bytes == line_bytes_;
    held.dirty = false;
    --dirty_lines_;
    ++write_backs_;
}

void cache::flush() {
    for (auto next = lines_.begin(); dirty_lines_ > 0; ++next) write_back(*next);
    memory.finish_all();
}

}  // namespace rastersim
