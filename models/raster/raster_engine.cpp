#include "models/raster/raster_engine.h"

#include <cmath>

#include "models/protocol/command_stream.h"

namespace rastersim {
namespace {

using purpose = fragment_plan::purpose;

/// Whether spans in flight must be finished first.
bool affects_fragments(const command& next) {
    if (next.code != op::enable && next.code != op::disable) {
        return next.code != op::data && next.code != op::raster_position && next.code != op::flush;
    }
    return texture_state::has_capability(next.u(0)) || fragment_state().apply(next);
}

}  // namespace

raster_engine::raster_engine(const sc_core::sc_module_name& name, const raster_config& config,
                             const texture_config& textures, const tiling_config& tiling,
                             const frame_layout& layout, raster_instance_config instance)
    : stepwise_block(name, "raster"),
      packets(this, "packets",
              {to_word(config.setup_queue_entries > 0 ? config.setup_queue_entries.get()
                                                      : config.queue_entries.get()),
               get_message_rules(links::to_raster)}),
      instance_(instance),
      path_(*this, config, layout, instance_.number),
      textures_({*this, path_.texture_port, path_.clock, path_.transfer_time}, textures, instance_.textures),
      primitives_(path_, spans_, textures, traversal) {
    if (config.is_tiled()) tiles_.emplace(path_, tiling, spans_, primitives_, areas_, resolver_, textures_);
    set_input(&packets);
    if (instance.has_external_traversal) traversal.emplace(this);
    releases.on_debug_transport = [this](auto& payload) {
        return path_.color_port.socket->transport_dbg(payload);
    };
}

bool raster_engine::step() {
    const message packet = receive_packet();
    const command next = to_command(packet);
    if (next.code == op::primitive) {
        if (prepared_for_ != purpose::primitives) [[unlikely]]
            prepare(purpose::primitives);
        primitives_.draw(packet);
    } else if (next.code == op::draw_mark) {
        if (feature(tiles_.has_value())) tiles_->begin_draw(packet.as<draw_mark>());
        follow_draw_mark(*this, packet);
    } else if (next.code == op::resume_stipple) {
        primitives_.set_stipple_position(packet.as<stipple_position>().position);
    } else if (feature(tiles_.has_value()) && tiles_->execute(next, *state_)) {
        prepared_for_.reset();
    } else if (!is_display_command(next.code)) {
        execute_command(next);
    } else if (instance_.number == 0) {
        to_sequencer.send(packet.tag, next.words, next.size);
    }
    just_swapped_ = next.code == op::swap_buffers;
    return next.code != op::end_of_stream;
}

message raster_engine::receive_packet() {
    if (!spans_.empty()) {
        const ps idle = work_end() + path_.clock;
        if (!packets.arrives_before(idle)) {
            stall_until(idle, stage_state::starved);
            spans_.retire_all();
        }
    }
    return packets.receive();
}

void raster_engine::prepare(purpose use) {
    spans_.retire_all();
    prepared_for_ = use;
    if (tiles_ && tiles_->is_in_tile()) return tiles_->prepare();
    const draw_plan plan = spans_.make_plan(*state_, use);
    if (plan.fragments.depth.active || state_->color.draw_planes == plane_set::depth) store_tiled_depth();
    if (tiles_ && plan.fragments.sample_count > 1 && !plan.fragments.colors.empty())
        tiles_->store_color_samples();
    spans_.select(*state_, plan);
    primitives_.prepare(*state_, window().bounds(), path_.config.pixels_per_clock);
}

void raster_engine::store_tiled_depth() {
    if (tiles_) tiles_->store_depth();
}

void raster_engine::execute_command(const command& next) {
    if (affects_fragments(next)) {
        spans_.drain();
        prepared_for_.reset();
    }
    if (state_.apply(next) || state_->apply(next)) path_.spend(path_.setup_time, path_.clock);
    switch (next.code) {
        case op::window: open(next); break;
        case op::select_window: select_window(next.u(0)); break;
        case op::clear: areas_.clear(*state_, next.u(0)); break;
        case op::swap_buffers: swap(); break;
        case op::begin_query: spans_.reset_query(state_->query); break;
        case op::get_query_result: send_query_result(next.u(0)); break;
        case op::present:
            resolver_.resolve_displayed();
            join_engines(to_command(
                op::present_request,
                frame_source{window().get_operands(), to_word(path_.window.front), just_swapped_}));
            break;
        case op::finish:
        case op::wait_retrace:
        case op::end_of_stream:
            resolver_.resolve_displayed();
            join_engines({next.code});
            break;
        default: break;
    }
    images_.apply(next);
}

void raster_engine::open(const command& next) {
    const window_spec spec(next);
    spec.check(path_.layout.planes());
    const bool first = windows_.empty();
    if (!first) leave_window();
    path_.set_window(windows_[spec.id] = {spec, 0});
    max_sample_count_ = std::max(max_sample_count_, spec.sample_count);
    path_.heat.cover(spec);
    state_->masks.scissor = spec.bounds();
    if (!first) areas_.clear_window();
    if (instance_.number == 0) to_sequencer.send(tag_of(op::window), next.words, next.size);
}

/// The display goes on showing the window, and its tiles make way for another's.
void raster_engine::leave_window() {
    store_tiled_depth();
    if (!window().is_multisampled()) return;
    if (tiles_) tiles_->store_color_samples();
    resolver_.resolve_displayed();
    windows_[window().id] = path_.window;
}

void raster_engine::select_window(word id) {
    const auto found = windows_.find(id);
    if (found == windows_.end() || id == window().id) return;
    leave_window();
    path_.set_window(found->second);
}

void raster_engine::swap() {
    open_window& current = path_.window;
    current.front = (current.front + 1) % path_.layout.buffers(current.spec);
    resolver_.resolve_displayed();
    if (!windows_.empty()) windows_[current.spec.id] = current;
    join_engines(
        to_command(op::swap_request, frame_source{current.spec.get_operands(), to_word(current.front), 0}));
    if (path_.depth.is_segmented()) path_.segments.end_frame();
    end_frame();
}

/// Waits until all that came before is stored, and then for the other engines and the sequencer.
message raster_engine::join_engines(const command& request) {
    for (memory_port* port : {&path_.color_port, &path_.depth_port, &path_.texture_port}) port->finish_all();
    for (memory_port* port : {&path_.color_port, &path_.depth_port}) port->flush();
    stall_until(work_end(), stage_state::busy);
    if (request.code == op::swap_request) end_draw();
    send(to_sequencer, request);
    return releases.receive(stage_state::blocked);
}

rectangle raster_engine::drawable() const {
    return state_->enabled.scissor_test ? window().bounds() & state_->masks.scissor : window().bounds();
}

bool raster_engine::draws_indices() const {
    return holds_indices(state_->color.draw_planes, window());
}

bool raster_engine::reads_indices() const {
    return holds_indices(state_->read.planes, window());
}

void raster_engine::draw(const window_vertex& attributes, const pixel_row& row) {
    const purpose use = row.stencils != nullptr ? purpose::stencil_values
                        : row.is_depth_only     ? purpose::depth_values
                        : !row.direct           ? purpose::images
                        : row.depths != nullptr ? purpose::direct_depth
                                                : purpose::direct_color;
    if (prepared_for_ != use) prepare(use);
    images_.set_up_image(attributes, spans_.begin_primitive());
    spans_.draw(row);
}

void raster_engine::read(pixel_kind kind, const rectangle& area, word* pixels) {
    spans_.drain();
    if (kind != pixel_kind::color || state_->read.planes == plane_set::depth) store_tiled_depth();
    if (kind == pixel_kind::color && window().is_multisampled())
        resolver_.resolve_area(read_source(*state_, path_.window, path_.layout).buffer, area);
    areas_.read(*state_, kind, area, pixels);
    stall_until(work_end(), stage_state::busy);
    if (path_.split.engines == 1) return;
    const message all = join_engines({op::gather, to_word(area.width() * area.height()), pixels});
    std::copy_n(all.words, all.size, pixels);
}

void raster_engine::reply(const word* words, std::size_t size, bool last) {
    stall_until(work_end(), stage_state::busy);
    if (instance_.number == 0) to_sequencer.send(tag_of(last ? op::reply : op::data), words, size);
}

void raster_engine::send_query_result(word id) {
    constexpr std::uint64_t max_count = ~word{0};
    std::vector<word> counts(path_.split.engines);
    counts[instance_.number] = std::min(spans_.get_query_result(id), max_count);
    if (counts.size() > 1) {
        const message all = join_engines({op::gather, to_word(counts.size()), counts.data()});
        counts.assign(all.words, all.words + all.size);
    }
    const word total = std::min(std::ranges::fold_left(counts, std::uint64_t{0}, std::plus()), max_count);
    reply(&total, 1, true);
}

void raster_engine::reset_statistics() {
    block::reset_statistics();
    path_.heat.clear();
}

void raster_engine::report(run_record& record) const {
    block::report(record);
    path_.heat.report(record);
    textures_.report(record);
    const auto report_stalls = [&](const std::string& name, const memory_port& port) {
        counter_record& sum = record.counters["raster." + name + "_stall_ps"];
        sum.help = "Time that the engines waited for the " + name + " port";
        sum += port.get_stall_time().series(record.frames.size());
    };
    report_stalls("color", path_.color_port);
    report_stalls("depth", path_.depth_port);
    report_stalls("texture", path_.texture_port);
    record.ratings["raster.tile_bytes"] +=
        tiles_ ? static_cast<double>(tiles_->get_storage_bytes(max_sample_count_)) : 0;
    record.ratings["raster.samples_per_pixel"] = max_sample_count_;
    record.ratings["raster.extra_sample_units"] +=
        path_.config.pixels_per_clock *
        (std::min<int>(max_sample_count_, path_.config.samples_per_clock) - 1);
    record.ratings["raster.request_slots"] += path_.config.requests_in_flight;
    record.ratings["raster.peak_pixels_per_second"] +=
        path_.config.pixels_per_clock / to_seconds(path_.config.step_time());
}

}  // namespace rastersim
