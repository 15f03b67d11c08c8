#pragma once

#include <tlm>

#include "models/core/component.h"
#include "models/core/handshake.h"

namespace rastersim {

/// How an access will be used. A memory that ignores this is still right, only slower.
enum class access_hint {
    plain,
    read_modify_write,    ///< on both the read and the write of the same bytes
    block_write,          ///< every pixel is the same
    scan_out,             ///< a display read, which a VRAM serves from its serial port after a transfer cycle
    uncaptured_scan_out,  ///< the same in a refresh that nothing captures, so the bytes need not be copied
    no_data               ///< synthetic traffic, whose bytes need not be copied in either direction
};

constexpr std::size_t access_hints = static_cast<std::size_t>(access_hint::no_data) + 1;

/// What a client says of an access, beside its address and data.
struct access_attributes {
    /// A padded buffer has this many spare bytes after its last, which a read may overwrite.
    static constexpr word padding_bytes = 32;

    access_attributes(access_hint use = access_hint::plain, bool has_padding = false,
                      const byte* kept = nullptr)
        : hint(use), padded(has_padding), kept_bits(kept) {}

    access_hint hint;
    bool padded;
    /// The client does not wait for this read, so a memory that queues it may respond at once.
    bool is_posted = false;
    /// The bits of each byte that a padded write leaves as they are, if the port `masks_writes`.
    const byte* kept_bits;
};

/// Ignorable extension on every access through a memory_port. Times are absolute.
struct memory_access : tlm::tlm_extension<memory_access>, access_attributes {
    // From the initiator
    ps requested = 0;       ///< when the client first asked, before arbitration
    word useful_bytes = 0;  ///< the part of the burst that the client needed

    // From the target. The port presets them to the time of the call, and 0.
    ps accepted = 0;  ///< when the memory took the request, not before the call
    ps service = 0;   ///< how long the access occupied it
    ps free = 0;      ///< when it can take the next

    tlm_extension_base* clone() const override { return new memory_access(*this); }
    void copy_from(const tlm_extension_base& other) override {
        *this = static_cast<const memory_access&>(other);
    }
};

/// What a memory_port sends: a plain read or write, whose extension can be had without a library call.
struct memory_request final : tlm::tlm_generic_payload {
    memory_request() { set_extension(&access); }
    ~memory_request() override { clear_extension(&access); }

    memory_access access;
};

/// The payload as a memory_port's own, or null.
inline memory_request* find_request(tlm::tlm_generic_payload& payload) {
    return cast_payload<memory_request>(payload);
}

/// The extension of any payload, or null.
inline memory_access* get_access(tlm::tlm_generic_payload& payload) {
    memory_request* const request = find_request(payload);
    return request != nullptr ? &request->access : payload.get_extension<memory_access>();
}

}  // namespace rastersim
