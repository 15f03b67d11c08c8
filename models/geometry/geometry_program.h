#pragma once

#include <map>

#include "models/geometry/primitive_stage.h"
#include "models/graphics/framebuffer/planes_config.h"
#include "models/protocol/attribute_stack.h"
#include "models/protocol/command_stream.h"

namespace rastersim {

/// What runs the geometry program and owns its time: the engines on the card, or the host's CPU.
class geometry_processor {
public:
    virtual ~geometry_processor() = default;
    virtual void spend(microcode::cost work) = 0;
    virtual void mark_draw() = 0;
    /// To the raster engines.
    virtual void forward(const command& next) = 0;
    /// To the host.
    virtual void send_reply(const std::vector<word>& words) = 0;
};

/// Everything that geometry does to the stream, with its cost but without time.
class geometry_program {
public:
    geometry_program(const geometry_config& config, const planes_config& planes,
                     geometry_processor& processor);

    void run_batch(const command& batch, batch_result& result);
    /// Any message but a batch.
    void apply(const command& next);

    const geometry_counts& counts() const { return counts_; }

private:
    void prepare(bool everything);
    void follow(const command& next);
    /// The planes of the window that are drawn to.
    drawable target() const;
    void set_raster_position(const command& next);
    void set_window_position(const command& next);
    void start_pixel_command(const command& next, word token);
    void send_raster_position();
    void send_color_sum();

    const planes_config& planes_;
    geometry_processor& processor_;
    attribute_stack<geometry_state> state_;
    std::map<word, feedback> captures_;  ///< by context
    feedback* capture_ = &captures_[0];
    std::map<word, drawable> windows_;
    drawable window_;
    word changes_ = changed::all;  ///< since the last `prepare`
    bool dropping_data_ = false;
    bool has_color_sum_ = false;  ///< as the raster engines were last told

    geometry_counts counts_;
    microcode costs_;
    bool is_pipelined_;
    vertex_stage vertices_;
    primitive_stage primitives_{vertices_, costs_, counts_};
    std::array<clip_vertex, vertex_slots> slots_;
};

}  // namespace rastersim
