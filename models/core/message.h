#pragma once

#include <algorithm>
#include <cstring>
#include <tlm>

#include "models/core/handshake.h"
#include "models/core/message_rule.h"
#include "models/core/units.h"

namespace rastersim {

/// A message as its receiver sees it, valid until the next receive. On a socket it is a write whose address
/// is the tag. TLM forbids an empty write, so a message with no words carries one byte.
struct message {
    word tag = 0;
    word size = 0;  ///< in words
    const word* words = nullptr;
    word weight = 0;  ///< how much of the queue's capacity it took

    template <class T>
    T as() const {
        T value;
        std::memcpy(static_cast<void*>(&value), words, sizeof(T));
        return value;
    }
};

/// Ignorable extension: how much of a queue's capacity a message takes. Without it, each word takes one unit.
struct queue_weight : tlm::tlm_extension<queue_weight> {
    word units = 1;

    tlm_extension_base* clone() const override { return new queue_weight(*this); }
    void copy_from(const tlm_extension_base& other) override {
        *this = static_cast<const queue_weight&>(other);
    }
};

/// What a link_out sends: a plain write, whose extension is found with no library call.
struct link_payload final : tlm::tlm_generic_payload {
    link_payload() { set_extension(&weight); }
    ~link_payload() override { clear_extension(&weight); }

    queue_weight weight;
};

inline word get_weight(const tlm::tlm_generic_payload& payload) {
    if (const auto* own = cast_payload<const link_payload>(payload)) return own->weight.units;
    const auto* stated = payload.get_extension<queue_weight>();
    return stated != nullptr ? stated->units : std::max<word>(payload.get_data_length() / sizeof(word), 1);
}

/// Sets an error response unless the payload is a plain write of a message that the rules allow.
[[gnu::always_inline]] inline bool validate_message(tlm::tlm_generic_payload& payload, message_rules rules) {
    const std::uint64_t tag = payload.get_address();
    const word bytes = payload.get_data_length();
    const word size = bytes / sizeof(word);
    const message_rule rule =
        rules.empty() ? message_rule{static_cast<word>(tag), 0, size} : rules[tag & (rules.size() - 1)];
    const bool is_word_multiple = bytes == 1 || (size > 0 && bytes % sizeof(word) == 0);
    if (!payload.is_write()) [[unlikely]] {
        payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
    } else if (payload.get_byte_enable_ptr() != nullptr) [[unlikely]] {
        payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    } else if (tag != rule.tag || tag == message_rule().tag) [[unlikely]] {
        payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    } else if (!is_word_multiple || size < rule.min_size || size > rule.max_size ||
               payload.get_streaming_width() < bytes) [[unlikely]] {
        payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    } else {
        return true;
    }
    return false;
}

}  // namespace rastersim
