#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include <vector>

#include "models/core/memory_port.h"
#include "models/memory/storage.h"
#include "models/protocol/depth_request.h"
#include "models/zbuffer/segment_config.h"

namespace rastersim {

/// The on-chip state of each 16-pixel segment of the depth buffer: its farthest depth, and whether memory
/// holds it plain, compressed or not at all. It serves blocking transactions with a depth_request, in the
/// initiator's thread.
class depth_segments : public component {
public:
    depth_segments(const sc_core::sc_module_name& name, const segment_config& config);

    tlm_utils::passthrough_target_socket_optional<depth_segments> input{"input"};
    /// Null if no saving is enabled.
    std::unique_ptr<memory_port> memory;

private:
    enum class storage_form : byte { plain, cleared, compressed };
    struct segment {
        word farthest = 0;  ///< of a cleared segment, its value
        storage_form form = storage_form::plain;
        byte depth_shift = 0;
    };
    class transfer;

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    unsigned transport_dbg(tlm::tlm_generic_payload& payload);
    ps read(const depth_request& request, std::uint64_t address, byte* pixels);
    ps write(const depth_request& request, std::uint64_t address, const byte* pixels);
    segment& at(int x, int row) {
        return reinterpret_cast<segment*>(
            segments_.data())[std::size_t{segments_per_row_} * row + x / segment_pixels];
    }

    kernel_clock kernel_;
    bool keeps_bounds_;
    bool compresses_;
    word segments_per_row_;
    storage segments_;  ///< all zeros is a plain segment, so rows that no window uses take no host memory
    std::vector<byte> packed_;

    counter cleared_count_{this, "segments_fast_cleared", "Depth segments cleared by a mark on chip"};
    counter saved_read_count_{this, "segments_read_cleared",
                              "Depth segments that needed no read, being marked as cleared"};
    counter compressed_count_{this, "segments_compressed", "Depth segments written in compressed form"};
    counter uncompressed_count_{this, "segments_uncompressed",
                                "Depth segments that did not fit the compressed form"};
};

}  // namespace rastersim
