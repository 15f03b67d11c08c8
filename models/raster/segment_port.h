#pragma once

#include "models/raster/burst.h"

namespace rastersim {

/// A raster engine's transactions with a z-buffer that keeps segments.
class segment_port : public pixel_store {
public:
    explicit segment_port(memory_port& port) : port_(port) { payload_.set_extension(&request_); }
    ~segment_port() override { payload_.clear_extension(&request_); }

    /// Where the depth field starts in the pixels that are stored from now on.
    void set_depth_shift(int shift) { request_.depth_shift = shift; }
    /// The z-buffer keeps the segments of samples after those of the frame buffer's own rows.
    void set_first_row(int row) { first_row_ = row; }

    /// Reads the segments around the burst into `fetched`.
    void fetch(burst& pixels, access_hint hint) override {
        pixels.arrival_time = access(tlm::TLM_READ_COMMAND, pixels, pixels.pixels, hint);
    }
    /// Waits for them, and returns the burst's first pixel.
    const byte* await(burst& pixels) override {
        port_.stall_until(pixels.arrival_time);
        return &pixels.fetched[get_offset(pixels, pixels.pixels.x)];
    }
    /// Unless the pixels are whole segments, the burst must have been fetched.
    void store(burst& pixels, const byte* merged, int first, int count, access_hint hint) override {
        const row_part changed{pixels.pixels.x + first, pixels.pixels.row, count};
        const std::size_t size = pixels.pixel_bytes;
        std::copy_n(merged + first * size, count * size, &pixels.fetched[get_offset(pixels, changed.x)]);
        access(tlm::TLM_WRITE_COMMAND, pixels, changed, hint);
    }

    void clear(const row_part& segments, word value) {
        request_.value = value;
        control(depth_request::operation::clear, segments);
    }
    /// For each segment that the pixels touch: no stored pixel is less than this.
    std::array<word, 5> get_bounds(const row_part& pixels) {
        control(depth_request::operation::get_bounds, pixels);
        return request_.farthest;
    }
    void end_frame() { control(depth_request::operation::end_frame, {}); }

private:
    static word get_offset(const burst& pixels, int x) {
        return (x - (pixels.pixels.x & -segment_pixels)) * pixels.pixel_bytes;
    }

    ps access(tlm::tlm_command command, burst& pixels, const row_part& part, access_hint hint) {
        const row_part widened = part.widen_to_segments();
        request_.kind = depth_request::operation::access;
        request_.pixels = {part.x, first_row_ + part.row, part.count};
        request_.pixel_bytes = pixels.pixel_bytes;
        request_.hint = hint;
        payload_.set_address(pixels.address + std::int64_t{widened.x - pixels.pixels.x} * pixels.pixel_bytes);
        return transact(command, &pixels.fetched[get_offset(pixels, widened.x)],
                        widened.count * pixels.pixel_bytes);
    }

    void control(depth_request::operation kind, const row_part& part) {
        byte unused = 0;
        request_.kind = kind;
        request_.pixels = {part.x, first_row_ + part.row, part.count};
        transact(tlm::TLM_IGNORE_COMMAND, &unused, 1);
    }

    ps transact(tlm::tlm_command command, byte* data, word bytes) {
        payload_.set_command(command);
        payload_.set_data_ptr(data);
        payload_.set_data_length(bytes);
        payload_.set_streaming_width(bytes);
        return port_.transact(payload_);
    }

    memory_port& port_;
    tlm::tlm_generic_payload payload_;
    depth_request request_;
    int first_row_ = 0;
};

}  // namespace rastersim
