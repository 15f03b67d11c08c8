#include "models/host/host.h"

#include <utility>

#include "models/host/host_geometry.h"
#include "models/host/vertex_buffer_driver.h"
#include "models/protocol/command_table.h"

namespace rastersim {
namespace {

constexpr word data_message_words = 1024;
/// A per-vertex DMA is started by a load and a store.
constexpr word vertex_dma_accesses = 2;

}  // namespace

host::host(const sc_core::sc_module_name& name, const host_config& config, const geometry_config& geometry,
           const planes_config& planes, word fifo_depth, command_source& source, word vertex_memory_bytes)
    : stepwise_block(name, "host"),
      buffer_driver_(vertex_memory_bytes > 0
                         ? std::make_unique<vertex_buffer_driver>(*this, source, vertex_memory_bytes)
                         : nullptr),
      source_(buffer_driver_ ? *buffer_driver_ : source),
      call_time_(config.call_clocks * get_period(config.clock_mhz)),
      store_time_(config.store_clocks * get_period(config.clock_mhz)),
      memory_write_time_(get_period(config.clock_mhz)),
      operation_time_(config.operation_clocks * static_cast<double>(get_period(config.clock_mhz))),
      mode_(config.transfer),
      max_packet_words_(std::min<word>(config.queued_stores, fifo_depth / 4)),
      packet_store_(3 * (max_packet_words_ + longest_attribute)),
      packet_{&packet_store_[1]} {
    for (word head = 0; head < vertex_heads::limit; ++head) {
        const command next = unpacked(&head);
        if (next.code != op::vertex_id || geometry.vertex_cache > 0)
            fifo_words_by_head_[head] = get_fifo_words(next);
    }
    if (geometry.is_on_host()) {
        geometry_ = std::make_unique<host_geometry>(*this, geometry, planes);
    } else {
        geometry_replies =
            std::make_unique<link_in>(this, "answers", queue_spec{1, get_message_rules(links::to_host)});
    }
}

host::~host() = default;

void host::start_of_simulation() {
    block::start_of_simulation();
    source_.allow_vertex_runs();
}

/// A step ends when something has been sent, which the other blocks can then take at once.
bool host::step() {
    for (has_sent_ = false; !has_sent_;) {
        if (unsent_.size == 0 && !call_next()) {
            if (frame_open_) call({op::swap_buffers});
            route({op::end_of_stream});
            return false;
        }
        if (unsent_.size > 0) unsent_.code == op::vertex_run ? call_for_vertices() : send_data();
    }
    return true;
}

inline bool host::call_next() {
    command next;
    if (!source_.next(next)) return false;
    if (next.code == op::vertex_run) {
        unsent_ = next;
    } else if (belongs_to_vertex(next.code)) {
        next.size = std::min(next.size, longest_attribute);
        lone_attribute_[0] = get_head(next);
        std::copy_n(next.words, next.size, &lone_attribute_[1]);
        unsent_ = {op::vertex_run, 1 + next.size, lone_attribute_.data()};
    } else if (next.code < op::diagnostic) {
        call(next);
    } else if (feature(buffer_driver_ != nullptr) && next.code >= op::first_internal) {
        call_for_buffer(next);
    }
    return true;
}

inline void host::call_for_vertices() {
    const word* head = unsent_.words;
    const word* const end = head + unsent_.size;
    open_packet packet = packet_;
    for (bool sent = false; head < end && !sent; head += 1 + unpacked(head).size) {
        const word words = fifo_words_by_head_[*head];
        if (words == 0) continue;
        if (feature(geometry_ != nullptr)) {
            ++commands_;
            unspent_ += call_time_;
            geometry_->take(unpacked(head));
            sent = has_sent_;
            continue;
        }
        sent = packet.fifo_words + words > max_packet_words_;
        if (sent) packet = send_packet(packet);
        std::memcpy(packet.end, head, (1 + longest_attribute) * sizeof(word));
        packet = {packet.end + 1 + unpacked(head).size, packet.fifo_words + words, packet.commands + 1};
    }
    packet_ = packet;
    unsent_ = {op::vertex_run, static_cast<word>(end - std::min(head, end)), head};
}

void host::call(const command& next) {
    packet_ = send_packet(packet_);
    if (next.code == op::host_work) {
        work(operation_time(next.u(0)));
        return synchronize_if_due();  // or it would read so far ahead that an interrupt came too late
    }
    ++commands_;
    const word flags = get_flags(next.code);
    if ((flags & command_flags::draw) != 0) begin_draw(next_draw_++);
    frame_open_ =
        (frame_open_ || ((flags & command_flags::draw) != 0 && (flags & command_flags::reply) == 0)) &&
        next.code != op::swap_buffers;
    unspent_ += call_time_;
    (flags & command_flags::bulk) != 0 ? call_with_data(next) : route(next);
    if (next.code == op::host_transfer) mode_ = get_transfer_mode(next);
    if ((flags & command_flags::reply) != 0) await_reply(next.code);
    if (next.code == op::swap_buffers) end_frame();
}

void host::call_with_data(const command& next) {
    const auto fixed = static_cast<word>(find_command(next.code)->operands.size() - 1);
    std::vector<word> operands;
    for (word i = 0; i < fixed; ++i) operands.push_back(next.u(i));
    operands.push_back(next.size - std::min(fixed, next.size));
    route({next.code, fixed + 1, operands.data()});
    unsent_ = {op::data, operands.back(), next.words + next.size - operands.back()};
}

void host::call_for_buffer(const command& next) {
    packet_ = send_packet(packet_);
    if (next.code == op::data) {
        unsent_ = next;
        return;
    }
    ++commands_;
    unspent_ += call_time_;
    send(next, get_fifo_words(next));
}

void host::send_data() {
    const word size = std::min(data_message_words, unsent_.size);
    route({op::data, size, unsent_.words});
    unsent_ = {op::data, unsent_.size - size, unsent_.words + size};
}

void host::route(const command& next) {
    if (feature(geometry_ != nullptr) && next.code != op::host_transfer) return geometry_->take(next);
    send(next, get_fifo_words(next));
}

host::open_packet host::send_packet(open_packet packet) {
    if (packet.commands == 0) return packet;
    word* const start = packet_store_.data();
    *start = packet.commands;
    commands_ += packet.commands;
    const ps each = call_time_ + (mode_ == transfer_mode::vertex_dma ? vertex_dma_accesses * store_time_ : 0);
    unspent_ += packet.commands * each;
    send({op::vertex_packet, static_cast<word>(packet.end - start), start}, packet.fifo_words);
    return {start + 1};
}

void host::send(const command& next, word words) {
    // Opening the first window is no part of the workload.
    if (next.code == op::window && !std::exchange(window_open_, true)) unspent_ = words = 0;
    const bool fetched_by_dma =
        next.code == op::data || (mode_ == transfer_mode::vertex_dma && next.code == op::vertex_packet);
    if (!fetched_by_dma)
        unspent_ += words * (mode_ == transfer_mode::burst_dma ? memory_write_time_ : store_time_);
    // A frame cannot end, nor a reply come, before the CPU has done its part.
    const bool waits = next.code == op::swap_buffers || (get_flags(next.code) & command_flags::reply) != 0;
    waits ? work(unspent_) : start_work(unspent_);
    unspent_ = 0;
    has_sent_ = true;
    to_bus.send(tag_of(next.code), next.words, next.size, words);
}

void host::await_reply(op request) {
    const bool from_geometry = is_geometry_command(request);
    if (from_geometry && geometry_) return;
    ++round_trips_;
    // A long reply comes in pieces, and each crosses the bus while the board makes the next.
    reply_.clear();
    for (bool last = false; !last;) {
        const message piece = (from_geometry ? *geometry_replies : replies).receive(stage_state::blocked);
        const host_dma dma{request == op::present ? 1 : std::max(piece.size, 1U), !reply_.empty()};
        to_bus.send(tag_of(op::host_dma), &dma, word_count<host_dma>, 0);
        last = piece.tag != tag_of(op::data);
        if (last && reply_.empty()) return source_.take_reply(piece.words, piece.size);
        reply_.insert(reply_.end(), piece.words, piece.words + piece.size);
    }
    source_.take_reply(reply_.data(), reply_.size());
}

ps host::operation_time(std::uint64_t operations) {
    operations_ += operations;
    return static_cast<ps>(static_cast<double>(operations) * operation_time_);
}

void host::end_frame() {
    if (geometry_) geometry_->end_frame();
    block::end_frame();
}

}  // namespace rastersim
