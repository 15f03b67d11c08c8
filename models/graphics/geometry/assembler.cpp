#include "models/graphics/geometry/assembler.h"

#include <bit>
#include <new>
#include <utility>

#include "models/graphics/geometry/assembly_steps.h"
#include "models/protocol/vertex_run.h"

namespace rastersim {
namespace {

constexpr word max_job_words =
    word_count<job> + 4 * (word_count<input_vertex> + word_count<extra_attributes>);
constexpr word max_marks_in_batch = 64;
constexpr byte all_new = input_vertex::new_color | input_vertex::new_normal;

constexpr assembly_step before_first_vertex{};

}  // namespace

void assembler::current_state::restore(const current_state& saved, word groups) {
    if ((groups & GL_CURRENT_BIT) != 0) *this = saved;
}

assembler::assembler(word lane_count, word cache_entries, message_sink& output)
    : output_(output),
      lanes_(lane_count),
      cache_(cache_entries),
      batch_((lanes_ + 1) * max_job_words + max_marks_in_batch * word_count<job>) {}

inline void assembler::set_color(float4 color) {
    current_->attributes.color = as_four<std::array<float, 4>>(color);
    flags_ |= input_vertex::new_color;
    color_varies_ = true;
    engines_know_current_ = false;
}

inline void assembler::add_job(const job& work, word boundary_edges) {
    job& added = *new (&batch_[closed_words_]) job(work);
    added.new_vertices = waiting_vertices_;
    added.color_varies = color_varies_;
    added.boundary_edges = boundary_edges;
    closed_words_ += word_count<job> + waiting_words_;
    waiting_vertices_ = waiting_extras_ = 0;
    waiting_words_ = 0;
}

inline void assembler::add_primitive(const assembly_step& step, word more_edges) {
    const job& work = step.completed;
    word edges = work.boundary_edges | more_edges;
    if (feature(hidden_edges_ != 0) && step.obeys_edge_flags) {
        for (word i = 0; i < work.corners.size(); ++i)
            edges &= ~((hidden_edges_ >> work.corners[i] & 1) << i);
    }
    // The engines share one program counter, so a batch holds one kind of primitive.
    if (work.kind != batch_kind_ && lanes_used_ > 0) [[unlikely]]
        close_batch();
    batch_kind_ = work.kind;
    add_job(work, edges);
    if (++lanes_used_ == lanes_) close_batch();
}

inline void assembler::append_extras() {
    waiting_extras_ |= changed_extras_;
    for (word slots = std::exchange(changed_extras_, 0); slots != 0; slots &= slots - 1) {
        const float4 value = current_->extras.get(std::countr_zero(slots));
        std::memcpy(&batch_[closed_words_ + word_count<job> + waiting_words_], &value, sizeof value);
        waiting_words_ += word_count<float4>;
    }
}

void assembler::take_extra(const command& next) {
    const word slot =
        next.code == op::multi_tex_coord ? (next.u(0) - GL_TEXTURE0) % limits::texture_layers : 0;
    float4 value = current_->extras.get(0);
    if (next.code == op::multi_tex_coord) value = float4{next.f(1), next.f(2), next.f(3), next.f(4, 1)};
    if (next.code == op::secondary_color) value = float4{next.f(0), next.f(1), next.f(2), value[3]};
    if (next.code == op::fog_coord) value[3] = next.f(0);
    if (next.code == op::multi_tex_coord && slot == 0) {
        current_->attributes.texture = as_four<std::array<float, 4>>(value);
        engines_know_current_ = false;
    } else {
        current_->extras.set(slot, value);
        changed_extras_ |= 1U << slot;
    }
}

inline void assembler::add_vertex(float4 position, word coordinates) {
    if (steps_ == nullptr) return;
    // Only the next vertex or `end` tells whether a polygon's triangle holds the closing edge.
    if (last_step_->completed.kind == job_kind::polygon_part) add_primitive(*last_step_);
    const assembly_step& step = steps_[last_step_->next];
    last_step_ = &step;
    if (feature(vertex_id_.has_value()) && cache_.look_up(*std::exchange(vertex_id_, std::nullopt)))
        flags_ |= input_vertex::cached;
    if (feature(hidden_edges_ != 0 || !current_->edge_flag))
        hidden_edges_ = (hidden_edges_ & ~(1U << step.slot)) | word{!current_->edge_flag} << step.slot;
    word* const record = &batch_[closed_words_ + word_count<job> + waiting_words_];
    ++waiting_vertices_;
    waiting_words_ += word_count<input_vertex>;
    new (record) input_vertex{as_four<std::array<float, 4>>(position),
                              current_->attributes,
                              step.slot,
                              static_cast<byte>(std::clamp<word>(coordinates, 2, 4)),
                              std::exchange(flags_, 0),
                              changed_extras_};
    if (feature(changed_extras_ != 0)) append_extras();
    const job_kind kind = step.completed.kind;
    if (kind != job_kind::vertices_only && kind != job_kind::polygon_part) add_primitive(step);
}

[[gnu::always_inline]] inline void assembler::take_attribute(command next) {
    vertex_attributes& attributes = current_->attributes;
    const auto floats = [&] {
        const auto all = [](const command& of) { return float4{of.f(0), of.f(1), of.f(2), of.f(3, 1)}; };
        if (next.size != 3) [[unlikely]]
            return all(next);
        return all({next.code, 3, next.words});
    };
    float4 position;
    switch (next.code) {
        case op::vertex: position = floats(); break;
        case op::vertex_short:
        case op::vertex_int: position = to_floats(int4{next.i(0), next.i(1), next.i(2), 1}); break;
        case op::vertex_double:
            position = float4{static_cast<float>(next.d(0)), static_cast<float>(next.d(2)),
                              static_cast<float>(next.d(4)), static_cast<float>(next.d(6, 1))};
            next.size /= 2;
            break;
        case op::color: return set_color(floats());
        case op::color_packed: {
            const int abgr = next.i(0);
            return set_color(to_floats(int4{abgr, abgr >> 8, abgr >> 16, abgr >> 24} & 255) / 255);
        }
        case op::index: attributes.index = next.f(0); return set_color(as_four(attributes.color));
        case op::normal:
            attributes.normal = as_four<std::array<float, 4>>(floats());
            flags_ |= input_vertex::new_normal;
            engines_know_current_ = false;
            return;
        case op::tex_coord:
            attributes.texture = as_four<std::array<float, 4>>(floats());
            engines_know_current_ = false;
            return;
        case op::edge_flag: current_->edge_flag = next.u(0) != 0; return;
        case op::vertex_id: vertex_id_ = next.u(0); return;
        default: return feature(belongs_to_vertex(next.code)) ? take_extra(next) : void();
    }
    add_vertex(position, next.size);
}

[[gnu::flatten]] void assembler::take_run(const command& run) {
    for_each_command(run, [this](const command& next) { take_attribute(next); });
}

void assembler::take(const command& next) {
    switch (next.code) {
        case op::begin: return begin(next.u(0));
        case op::end: return end();
        case op::host_transfer:
        case op::host_work: return;
        default: return belongs_to_vertex(next.code) ? take_attribute(next) : pass_on(next);
    }
}

void assembler::begin(word mode) {
    end();
    if (mark_count_ == max_marks_in_batch) close_batch();
    ++mark_count_;
    add_job({job_kind::new_draw}, 0);
    cache_.clear();
    steps_ = mode <= GL_POLYGON ? assembly_table[mode].data() : nullptr;
    last_step_ = &before_first_vertex;
    mode_ = mode;
    color_varies_ = false;
    hidden_edges_ = 0;
}

void assembler::end() {
    if (std::exchange(steps_, nullptr) == nullptr) return;
    const job_kind last = last_step_->completed.kind;
    if (last == job_kind::polygon_part) add_primitive(*last_step_, 0b010);
    if (last == job_kind::line && mode_ == GL_LINE_LOOP)
        add_primitive({{last, 0, false, false, {last_step_->slot, anchor_slot, anchor_slot, anchor_slot}}});
    changed_extras_ |= waiting_extras_;
    waiting_vertices_ = waiting_extras_ = 0;
    waiting_words_ = 0;
}

[[gnu::noinline]] void assembler::close_batch() {
    if (closed_words_ == 0) return;
    output_.deliver({op::batch, closed_words_, batch_.data()});
    if (waiting_vertices_ > 0) {
        std::memmove(&batch_[word_count<job>], &batch_[closed_words_ + word_count<job>],
                     waiting_words_ * sizeof(word));
    }
    closed_words_ = lanes_used_ = mark_count_ = 0;
}

void assembler::pass_on(const command& next) {
    // A material between two vertices must not reach the earlier one.
    if (waiting_vertices_ > 0) add_primitive({});
    if (!engines_know_current_ && lanes_used_ > 0) {
        add_job({job_kind::current}, 0);
        new (&batch_[closed_words_]) vertex_attributes(current_->attributes);
        closed_words_ += word_count<vertex_attributes>;
        engines_know_current_ = true;
    }
    close_batch();
    if (!engines_know_current_) {
        output_.deliver({op::current_attributes, word_count<vertex_attributes>,
                         reinterpret_cast<const word*>(&current_->attributes)});
    }
    engines_know_current_ = true;
    if (feature(std::exchange(changed_extras_, 0) != 0))
        output_.deliver(to_command(op::current_extras, current_->extras));
    current_.apply(next);
    flags_ = all_new;
    output_.deliver(next);
}

}  // namespace rastersim
