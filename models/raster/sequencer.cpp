#include "models/raster/sequencer.h"

#include "models/core/memory_port.h"
#include "models/core/simulation.h"
#include "models/graphics/convert/rgb_decoder.h"
#include "models/protocol/command_stream.h"

namespace rastersim {
namespace {

window_spec get_window(const frame_source& source) {
    return window_spec(to_command(op::window, source.window));
}

}  // namespace

sequencer::sequencer(const sc_core::sc_module_name& name, const frame_layout& layout, raster_split split)
    : block(name, "raster"), layout_(layout), split_(split) {
    for (int i = 0; i < split.engines; ++i) {
        const std::string index = std::to_string(i);
        requests.emplace_back(this, ("requests_" + index).c_str(),
                              queue_spec{4, get_message_rules(links::to_sequencer)});
        releases.emplace_back(this, ("releases_" + index).c_str());
    }
    add_load("display", retrace_wait_);
}

void sequencer::run() {
    for (;;) {
        const message request = requests[0].receive();
        const command received = to_command(request);
        if (awaits_release(received.code)) {
            join(request);
            if (received.code == op::end_of_stream) return simulation::current().end_board_stream();
        } else if (received.code == op::reply || received.code == op::data) {
            send(replies, received);
        } else {
            if (received.code == op::color_map) load_table(color_map_, received);
            send(display, received);
        }
    }
}

void sequencer::join(const message& first) {
    const auto code = static_cast<op>(first.tag);
    std::vector<word> gathered;
    if (code == op::gather) gathered.assign(first.words, first.words + first.size);
    for (std::size_t i = 1; i < requests.size(); ++i) {
        const command share = to_command(requests[i].receive());
        for (word pixel = 0; pixel < gathered.size(); ++pixel) gathered[pixel] |= share.u(pixel);
    }
    switch (code) {
        case op::swap_request: swap(first.as<frame_source>()); break;
        case op::present_request: present(first.as<frame_source>()); break;
        case op::finish: replies.send(tag_of(op::reply)); break;
        case op::wait_retrace: call_display(op::await_retrace); break;
        case op::end_of_stream: call_display(code); break;
        default: break;
    }
    for (link_out& release : releases) release.send(tag_of(op::release), gathered.data(), gathered.size());
}

void sequencer::swap(const frame_source& drawn) {
    const window_spec window = get_window(drawn);
    if (window.double_buffered) {
        await_display();
        send(display, to_command(op::show_buffer, show_buffer{window.id, drawn.buffer}));
        is_display_response_due_ = true;
        // With a third buffer to draw in, the engines need not wait for the retrace.
        if (layout_.buffers(window) < 3) await_display();
    }
    display.send(tag_of(op::frame_ended));
    const bool is_counted = get_recorder().get_frame_count() >= get_recorder().skipped_frames;
    const rgb_image& frame = presents_pixels || (computes_checksums && is_counted) ? capture(drawn) : image_;
    get_recorder().end_frame(*this, extend_crc32(0, frame.rgb.data(), frame.rgb.size()),
                             [&] { return frame; });
}

void sequencer::present(const frame_source& visible) {
    if (!presents_pixels) return replies.send(tag_of(op::reply));
    const rgb_image& shown = visible.is_unchanged != 0 ? image_ : capture(visible);
    presented_.resize(2 + divide_up(shown.rgb.size(), sizeof(word)));
    presented_.back() = 0;
    presented_[0] = shown.width;
    presented_[1] = shown.height;
    std::ranges::copy(shown.rgb, reinterpret_cast<byte*>(presented_.data() + 2));
    replies.send(tag_of(op::reply), presented_.data(), presented_.size());
}

void sequencer::call_display(op code) {
    await_display();
    display.send(tag_of(code));
    is_display_response_due_ = true;
    await_display();
}

void sequencer::await_display() {
    if (!std::exchange(is_display_response_due_, false)) return;
    const ps start = now();
    display_responses.receive(stage_state::blocked);
    retrace_wait_ += now() - start;
}

const rgb_image& sequencer::capture(const frame_source& source) {
    const window_spec window = get_window(source);
    if (image_.width != window.width || image_.height != window.height)
        image_ = rgb_image(window.width, window.height);
    const color_planes planes = layout_.color(window, static_cast<int>(source.buffer % 3));
    const word size = planes.buffer.pixel_bytes;

    const pixel_converter decode = rgb_decoder(planes);
    std::vector<byte> undecoded(window.width * size);
    for (int y = 0; y < window.height; ++y) {
        byte* const stored = decode.copies() ? image_.at(0, y) : undecoded.data();
        const int row = window.y + y;
        for (int done = 0, count = 0; done < window.width; done += count) {
            const int x = window.x + done;
            count = std::min({window.width - done, planes.buffer.run_from(x), split_.run_from(x)});
            peek(releases[split_.owner(x, row)].socket, planes.buffer.address(x, row), &stored[done * size],
                 count * size);
        }
        if (!decode.copies()) decode(stored, window.width, image_.at(0, y));
        for (int x = 0; planes.indexed && x < window.width; ++x) {
            byte* const rgb = image_.at(x, y);
            std::copy_n(color_map_[rgb[0] | rgb[1] << 8].data(), 3, rgb);
        }
    }
    return image_;
}

}  // namespace rastersim
