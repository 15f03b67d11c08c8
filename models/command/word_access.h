#pragma once

#include <tlm>

#include "models/core/units.h"

namespace rastersim {

/// The response to an access by its form alone: it must read or write whole, aligned words.
inline tlm::tlm_response_status check_word_access(const tlm::tlm_generic_payload& payload) {
    const word length = payload.get_data_length();
    if (!payload.is_read() && !payload.is_write()) return tlm::TLM_COMMAND_ERROR_RESPONSE;
    if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    if (payload.get_address() % sizeof(word) != 0) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    const word width = std::min(length, payload.get_streaming_width());
    return width == 0 || (length | width) % sizeof(word) != 0 ? tlm::TLM_BURST_ERROR_RESPONSE
                                                              : tlm::TLM_OK_RESPONSE;
}

}  // namespace rastersim
