#pragma once

#include "models/core/memory_port.h"
#include "models/memory/bit_row.h"
#include "models/memory/memories_config.h"
#include "models/memory/storage.h"

namespace rastersim {

/// A set-associative write-back cache behind one port. It has no thread, and runs in the initiator's. An
/// ignore command makes it write back every dirty line. Each byte has a dirty bit. So a write needs no fill,
/// and raster engines whose pixels share a line write back only their own.
class cache : public component, tlm::tlm_fw_transport_if<> {
public:
    /// Block writes go round the cache to memory, and so do all writes unless it `keeps_writes`.
    cache(const sc_core::sc_module_name& name, const cache_config& config, bool keeps_writes);

    tlm::tlm_target_socket<> socket{"socket"};
    memory_port memory{this, "memory"};

private:
    struct line {
        std::uint64_t number = never;
        std::uint64_t last_use = 0;
        ps ready = 0;
        bool filled = false;
        bool dirty = false;
    };

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload&, tlm::tlm_phase&,
                                       sc_core::sc_time&) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload&, tlm::tlm_dmi&) override { return false; }

    /// Calls visit(line number, offset in the line, offset in the payload, bytes) for each line touched.
    template <class Visit>
    void for_each_line(const tlm::tlm_generic_payload& payload, Visit visit) const;
    line* get_set(std::uint64_t number) { return &lines_[(number & set_mask_) * ways_]; }
    line* find(std::uint64_t number);
    line& replace(std::uint64_t number);
    ps read(std::uint64_t number, word offset, byte* to, word bytes, bool padded);
    void write(std::uint64_t number, word offset, const byte* from, word bytes, bool padded);
    ps write_around(const tlm::tlm_generic_payload& payload, const memory_access& access);
    void update_held_lines(const tlm::tlm_generic_payload& payload);
    void write_back(line& held);
    void flush();
    std::uint64_t get_offset(const line& held) const { return (&held - lines_.data()) << line_log2_; }
    byte* get_data(const line& held) { return data_.data() + get_offset(held); }
    bit_row get_dirty_bits(const line& held) {
        return {&dirty_bits_[(&held - lines_.data()) * bit_row::words_for(line_bytes_)], line_bytes_};
    }

    kernel_clock kernel_;
    bool keeps_writes_;
    word line_bytes_;
    int line_log2_;
    word ways_;
    std::uint64_t set_mask_;
    ps hit_time_;
    std::vector<line> lines_;
    storage data_;
    std::vector<std::uint64_t> dirty_bits_;
    std::size_t dirty_lines_ = 0;
    std::uint64_t uses_ = 0;

    counter hits_{this, "hits", "Lines that an access found in the cache"};
    counter misses_{this, "misses", "Lines that an access did not find"};
    counter fills_{this, "fills", "Lines read from memory; a write miss needs none"};
    counter write_backs_{this, "write_backs", "Dirty lines written to memory"};
    probe missed_{this, "misses", 32};
};

}  // namespace rastersim
