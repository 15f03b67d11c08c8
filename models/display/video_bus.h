#pragma once

#include <tlm>

#include "models/core/units.h"

namespace rastersim {

/// The extension on every transaction of the video bus. All use blocking transport, and no target waits.
/// An image starts and ends with an ignore command. In between, if a listener wants it, each line is a
/// write of 8-bit RGB at the address of its first byte in the image.
struct video_signal : tlm::tlm_extension<video_signal> {
    enum class event { image_starts, line, image_ends };

    event what = event::line;
    int width = 0;
    int height = 0;
    std::size_t frames_ended = 0;  ///< how many frames the machine had drawn when the image started
    bool last = false;             ///< no image follows
    bool is_requested = false;     ///< a listener sets it as the image starts

    tlm_extension_base* clone() const override { return new video_signal(*this); }
    void copy_from(const tlm_extension_base& other) override {
        *this = static_cast<const video_signal&>(other);
    }
};

/// A socket for blocking transport that may be bound to any number of targets, or to none.
class optional_initiator : public tlm::tlm_bw_transport_if<> {
public:
    explicit optional_initiator(const char* name) : socket(name) { socket.bind(*this); }

    tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 0, sc_core::SC_ZERO_OR_MORE_BOUND> socket;

    bool bound() const { return socket.size() > 0; }
    /// Calls each target at `time`, and returns the latest time at which one answered.
    ps transport(ps time, tlm::tlm_command command, std::uint64_t address, byte* data, word bytes,
                 video_signal* signal);

private:
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload&, tlm::tlm_phase&,
                                       sc_core::sc_time&) override {
        return tlm::TLM_COMPLETED;
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}

    tlm::tlm_generic_payload payload_;
};

/// Drives the video bus, on which the monitor and any capture card listen.
class video_out : public optional_initiator {
public:
    using optional_initiator::optional_initiator;

    /// Returns whether a listener wants this image's lines.
    bool start_image(ps time, int width, int height, std::size_t frames_ended, bool last);
    /// `rgb` holds a whole line. Rows count from the top, and may come in any order.
    void send_line(ps time, int row, const byte* rgb);
    void end_image(ps time);

private:
    video_signal signal_;
};

}  // namespace rastersim
