#include "models/zbuffer/depth_segments.h"

#include "models/graphics/framebuffer/planes_config.h"
#include "models/graphics/image/pixel_layout.h"
#include "models/zbuffer/depth_codec.h"

namespace rastersim {

/// Moves parts of some segments, and joins adjacent parts into one access.
class depth_segments::transfer {
public:
    transfer(memory_port& port, bool is_write, std::uint64_t address, byte* data, access_hint hint)
        : port_(port), is_write_(is_write), address_(address), data_(data), hint_(hint) {}

    void add(word offset, word bytes, word useful) {
        if (offset != start_ + bytes_) {
            issue();
            start_ = offset;
        }
        bytes_ += bytes;
        useful_ += std::min(useful, bytes);
    }

    /// Returns the completion time, or 0 if nothing was moved.
    ps finish() {
        issue();
        return port_.get_completion_time(last_ticket_);
    }

private:
    void issue() {
        if (bytes_ == 0) return;
        last_ticket_ = is_write_ ? port_.write(address_ + start_, data_ + start_, bytes_, hint_, useful_)
                                 : port_.read(address_ + start_, data_ + start_, bytes_, hint_, useful_);
        bytes_ = useful_ = 0;
    }

    memory_port& port_;
    bool is_write_;
    std::uint64_t address_;
    byte* data_;
    access_hint hint_;
    memory_port::ticket last_ticket_ = 0;
    word start_ = 0;
    word bytes_ = 0;
    word useful_ = 0;
};

depth_segments::depth_segments(const sc_core::sc_module_name& name, const segment_config& config)
    : component(name, "raster", frame_cut::by_stream),
      memory(config.is_enabled ? std::make_unique<memory_port>(this, "memory") : nullptr),
      keeps_bounds_(config.keeps_bounds),
      compresses_(config.compresses),
      segments_per_row_(divide_up(config.width, segment_pixels)),
      segments_(config.is_enabled ? sizeof(segment) * segments_per_row_ * config.height * (1 + max_samples)
                                  : 0) {
    input.register_b_transport(this, &depth_segments::b_transport);
    input.register_transport_dbg(this, &depth_segments::transport_dbg);
}

void depth_segments::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    using operation = depth_request::operation;
    depth_request* const request = payload.get_extension<depth_request>();
    const bool is_flush = request == nullptr && payload.get_command() == tlm::TLM_IGNORE_COMMAND;
    payload.set_response_status(request != nullptr || is_flush ? tlm::TLM_OK_RESPONSE
                                                               : tlm::TLM_GENERIC_ERROR_RESPONSE);
    ps completion_time = 0;
    if (request == nullptr) {
        memory->flush();
    } else if (request->kind == operation::access) {
        completion_time = payload.is_read() ? read(*request, payload.get_address(), payload.get_data_ptr())
                                            : write(*request, payload.get_address(), payload.get_data_ptr());
    } else if (request->kind == operation::end_frame) {
        end_frame();
    } else {
        const row_part widened = request->pixels.widen_to_segments();
        const std::span covered(&at(widened.x, widened.row), widened.count / segment_pixels);
        if (request->kind == operation::get_bounds) {
            std::ranges::transform(covered, request->farthest.begin(), &segment::farthest);
        } else {
            std::ranges::fill(covered, segment{request->value, storage_form::cleared, 0});
            cleared_count_ += covered.size();
        }
    }
    delay = kernel_.delay_until(std::max(completion_time, memory->now()));
}

unsigned depth_segments::transport_dbg(tlm::tlm_generic_payload& payload) {
    if (handshake* const connection = payload.get_extension<handshake>()) memory->forward(*connection);
    return 0;
}

ps depth_segments::read(const depth_request& request, std::uint64_t address, byte* pixels) {
    const row_part needed = request.pixels;
    const row_part widened = needed.widen_to_segments();
    const word size = request.pixel_bytes;
    transfer reads(*memory, false, address, pixels, compresses_ ? access_hint::plain : request.hint);
    for (int x = widened.x; x < widened.x + widened.count; x += segment_pixels) {
        const int first = std::max(x, needed.x);
        const word useful = (std::min(x + segment_pixels, needed.x + needed.count) - first) * size;
        const storage_form form = at(x, widened.row).form;
        if (form == storage_form::cleared) {
            ++saved_read_count_;
        } else if (form == storage_form::compressed) {
            reads.add((x - widened.x) * size, compressed_bytes(size), useful);
        } else if (keeps_bounds_ || compresses_) {
            reads.add((x - widened.x) * size, segment_pixels * size, useful);
        } else {
            reads.add((first - widened.x) * size, useful, useful);
        }
    }
    const ps completion_time = reads.finish();
    for (int x = widened.x; x < widened.x + widened.count;
         x += segment_pixels, pixels += std::size_t{segment_pixels} * size) {
        const segment& state = at(x, widened.row);
        if (state.form == storage_form::compressed) expand_segment(pixels, size, state.depth_shift);
        for (word i = 0; state.form == storage_form::cleared && i < segment_pixels; ++i)
            store_pixel(pixels + std::size_t{i} * size, size, state.farthest);
    }
    return completion_time;
}

ps depth_segments::write(const depth_request& request, std::uint64_t address, const byte* pixels) {
    const row_part changed = request.pixels;
    const row_part widened = changed.widen_to_segments();
    const word size = request.pixel_bytes;
    packed_.assign(pixels, pixels + std::size_t{size} * widened.count);
    transfer writes(*memory, true, address, packed_.data(), compresses_ ? access_hint::plain : request.hint);
    for (int x = widened.x; x < widened.x + widened.count; x += segment_pixels) {
        const int first = std::max(x, changed.x);
        const word useful = (std::min(x + segment_pixels, changed.x + changed.count) - first) * size;
        const word offset = (x - widened.x) * size;
        byte* const data = &packed_[offset];
        segment& state = at(x, widened.row);
        const bool is_memory_current = state.form == storage_form::plain;
        state = {keeps_bounds_ ? ~word{0} : 0, storage_form::plain, static_cast<byte>(request.depth_shift)};
        for (word i = 0; keeps_bounds_ && i < segment_pixels; ++i)
            state.farthest = std::min(state.farthest, load_pixel(data + std::size_t{i} * size, size));
        if (compresses_ && compress_segment(data, size, request.depth_shift)) {
            state.form = storage_form::compressed;
            ++compressed_count_;
            writes.add(offset, compressed_bytes(size), useful);
            continue;
        }
        uncompressed_count_ += compresses_;
        if (is_memory_current) {
            writes.add((first - widened.x) * size, useful, useful);
        } else {
            writes.add(offset, segment_pixels * size, useful);
        }
    }
    return writes.finish();
}

}  // namespace rastersim
