#include "models/geometry/geometry_program.h"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <utility>

#include "models/graphics/framebuffer/layout.h"

namespace rastersim {
namespace {

template <class T>
const T& read_record(const word*& position) {
    return *reinterpret_cast<const T*>(std::exchange(position, position + word_count<T>));
}

template <class T>
std::vector<word> record_words(const T& record) {
    std::vector<word> words(word_count<T>);
    std::memcpy(words.data(), &record, sizeof record);
    return words;
}

feedback_vertex raster_vertex(const raster_state& raster, bool indexed) {
    return {raster.position, indexed ? glm::vec4(raster.index, 0, 0, 1) : raster.color, raster.texture};
}

}  // namespace

geometry_program::geometry_program(const geometry_config& config, const planes_config& planes,
                                   geometry_processor& processor)
    : planes_(planes), processor_(processor), costs_(config), is_pipelined_(config.is_pipelined()) {}

void geometry_program::prepare(bool everything) {
    // A change between two vertices must not reach the earlier one.
    for (clip_vertex& vertex : slots_) vertices_.light_both_sides(vertex);
    const word changes = std::exchange(changes_, changed::nothing);
    vertices_.prepare(*state_, target(), everything, changes);
    if ((changes & changed::modes) == 0) return;
    costs_.prepare(*state_, target(), vertices_);
    primitives_.prepare(*state_, target(), *capture_);
}

void geometry_program::run_batch(const command& batch, batch_result& result) {
    result.outputs.clear();
    result.moved_words = result.instructions = result.jobs = 0;
    result.stages = {};
    for (const word *position = batch.words, *end = position + batch.size; position < end;) {
        const job& work = read_record<job>(position);
        if (work.kind == job_kind::new_draw) {
            result.outputs.emplace_back().words = 0;
            for (clip_vertex& vertex : slots_) vertex.unlit_sides = 0;
            continue;
        }
        if (work.kind == job_kind::current) {
            state_->set_current(read_record<vertex_attributes>(position));
            continue;
        }
        if (changes_ != changed::nothing) prepare(capture_->active());
        word instructions = 0;
        for (int left = work.new_vertices; left > 0; --left) {
            const input_vertex& vertex = read_record<input_vertex>(position);
            const microcode::cost cost = costs_.vertex(vertex);
            instructions += cost.instructions;
            result.moved_words += cost.words;
            if (feature(is_pipelined_)) costs_.add_stage_instructions(vertex, result.stages);
            counts_.vertices_lit += costs_.lights(vertex) ? 1 : 0;
            ++(vertex.is_cached() ? counts_.vertex_cache_hits : counts_.vertices);
            for (word slots = vertex.changed_extras; feature(slots != 0); slots &= slots - 1)
                state_->current_extras.set(std::countr_zero(slots),
                                           as_four(read_record<std::array<float, 4>>(position)));
            vertices_.process(vertex, slots_[vertex.slot]);
        }
        if (work.kind != job_kind::vertices_only) instructions += primitives_.process(work, slots_, result);
        counts_.instructions += instructions;
        result.instructions = std::max(result.instructions, instructions);
        ++result.jobs;
    }
    if (feature(is_pipelined_))
        result.stages[geometry_stage::setup] =
            result.instructions - std::ranges::fold_left(result.stages, 0U, std::plus());
}

void geometry_program::apply(const command& next) {
    // Pixel data take the DMA funnel, past the engines.
    if (next.code == op::data) {
        if (!dropping_data_) processor_.forward(next);
        return;
    }
    dropping_data_ = false;
    if (next.code == op::current_attributes && next.size == word_count<vertex_attributes>)
        return state_->set_current(*reinterpret_cast<const vertex_attributes*>(next.words));
    if (next.code == op::current_extras) {
        state_->current_extras = *reinterpret_cast<const extra_attributes*>(next.words);
        return;
    }
    if (next.code == op::end_of_stream) return processor_.forward(next);
    if ((get_flags(next.code) & command_flags::draw) != 0) processor_.mark_draw();
    const bool first_window = next.code == op::window && windows_.empty();
    if (!first_window) processor_.spend({costs_.state_change(next), next.size});
    follow(next);
    if (feature(state_->has_color_sum() != has_color_sum_)) send_color_sum();
    switch (next.code) {
        case op::raster_pos: return set_raster_position(next);
        case op::window_pos: return set_window_position(next);
        case op::get_raster_pos: {
            raster_state reply = state_->raster;
            if (state_->active_layer != 0)
                reply.texture = to_vec4(state_->raster_extras[state_->active_layer]);
            return processor_.send_reply(record_words(reply));
        }
        case op::render_mode: return processor_.send_reply(capture_->change_mode(next.u(0)));
        case op::draw_pixels:
        case op::draw_depth_image: return start_pixel_command(next, GL_DRAW_PIXEL_TOKEN);
        case op::copy_pixels: return start_pixel_command(next, GL_COPY_PIXEL_TOKEN);
        case op::bitmap:
            start_pixel_command(next, GL_BITMAP_TOKEN);
            if (state_->raster.valid != 0) state_->raster.position += glm::vec4(next.f(4), next.f(5), 0, 0);
            return;
        case op::clear:
            if (capture_->active()) return;
            break;
        default: break;
    }
    if (!is_geometry_command(next.code)) processor_.forward(next);
}

void geometry_program::follow(const command& next) {
    changes_ |= state_.apply(next) ? changed::all : state_->apply(next);
    const word id = next.u(0);
    switch (next.code) {
        case op::context: capture_ = &captures_[id]; break;
        case op::delete_context:
            if (capture_ != &captures_[id]) captures_.erase(id);
            break;
        case op::window: {
            const window_spec window(next);
            window_ = windows_[window.id] = {{window.width, window.height},
                                             window.indexed,
                                             frame_layout(planes_).depth(window).depth.bits};
            break;
        }
        case op::select_window:
            if (windows_.count(id) != 0) window_ = windows_[id];
            [[fallthrough]];
        case op::render_mode: changes_ |= changed::modes; break;
        default:
            if (next.code >= op::feedback_buffer) capture_->apply(next);
    }
}

drawable geometry_program::target() const {
    drawable planes = window_;
    if (state_->planes != plane_set::color) planes.indexed = state_->planes != plane_set::depth;
    return planes;
}

void geometry_program::set_raster_position(const command& next) {
    const input_vertex in{{next.f(0), next.f(1), next.f(2), next.f(3, 1)},
                          state_->current,
                          0,
                          4,
                          input_vertex::new_color | input_vertex::new_normal,
                          0};
    clip_vertex out;
    changes_ |= changed::modes;
    prepare(true);
    changes_ = changed::modes;
    vertices_.process(in, out);
    vertices_.light(out, 0);
    processor_.spend({costs_.vertex(in).instructions, 0});

    raster_state& raster = state_->raster;
    raster.valid = out.outcode == 0 && out.clip[3] > 0 ? 1 : 0;
    if (raster.valid == 0) return;
    raster.position = {out.window.x, out.window.y, out.window.z, out.clip[3]};
    raster.distance =
        state_->uses_fog_coordinate ? out.window.eye_distance : glm::length(glm::vec3(to_vec4(out.eye)));
    state_->raster_extras = out.extras;
    raster.texture = {out.window.texture[0], out.window.texture[1], out.texture_r, out.window.texture[2]};
    raster.index = target().indexed ? out.window.color[0] : in.attributes.index;
    raster.color = to_vec4(saturated(as_four(target().indexed ? in.attributes.color : out.window.color)));
    capture_->select(raster.position.z);
}

void geometry_program::set_window_position(const command& next) {
    const viewport_state& viewport = state_->viewport;
    const float z = viewport.near + std::clamp(next.f(2), 0.0F, 1.0F) * (viewport.far - viewport.near);
    const vertex_attributes& current = state_->current;
    state_->raster = {1,
                      {next.f(0), next.f(1), z, 1},
                      state_->uses_fog_coordinate ? state_->current_extras.get(0)[3] : 0,
                      to_vec4(saturated(as_four(current.color))),
                      current.index,
                      to_vec4(current.texture)};
    for (word layer = 1; layer < limits::texture_layers; ++layer)
        state_->raster_extras[layer] = state_->current_extras.get(layer);
    state_->raster_extras[secondary_color_slot] = saturated(state_->current_extras.get(0));
    capture_->select(z);
}

void geometry_program::start_pixel_command(const command& next, word token) {
    feedback& capture = *capture_;
    dropping_data_ = capture.active();
    if (!capture.active()) {
        send_raster_position();
        processor_.forward(next);
    } else if (state_->raster.valid != 0 && !capture.selecting()) {
        processor_.spend(
            {0, capture.add(token, {raster_vertex(state_->raster, target().indexed)}, target().indexed)});
    }
}

void geometry_program::send_raster_position() {
    const raster_state& raster = state_->raster;
    const auto [position, color, texture] = raster_vertex(raster, target().indexed);
    const raster_position sent{{position.x,
                                position.y,
                                position.z,
                                1,
                                {color.r, color.g, color.b, color.a},
                                {texture.s, texture.t, texture.q},
                                raster.distance},
                               raster.valid != 0 ? 1U : 0U};
    std::vector<word> words = record_words(sent);
    const word slots = (state_->enabled_layers & (texture.p != 0 ? ~0U : ~1U)) | word{has_color_sum_}
                                                                                     << secondary_color_slot;
    for (word left = slots; left != 0; left &= left - 1) {
        extra_planes extra{static_cast<word>(std::countr_zero(left)), {}};
        const float4 values = extra.slot == 0 ? as_four(texture) : state_->raster_extras[extra.slot];
        for (int i = 0; i < 4; ++i) extra.planes[i].at_origin = values[i];
        words.append_range(record_words(extra));
    }
    processor_.forward({op::raster_position, static_cast<word>(words.size()), words.data()});
}

/// It follows the lighting model, of which the raster engines know nothing.
void geometry_program::send_color_sum() {
    has_color_sum_ = !has_color_sum_;
    processor_.forward(to_command(op::color_sum, color_sum{has_color_sum_}));
}

}  // namespace rastersim
