#pragma once

#include <optional>
#include <vector>

#include "models/core/float4.h"
#include "models/graphics/geometry/vertex_cache.h"
#include "models/protocol/attribute_stack.h"
#include "models/protocol/command_stream.h"

namespace rastersim {

struct assembly_step;

/// Fills vertices in with the current attributes, finds the primitives between `begin` and `end`, and deals
/// them out in batches. Every other command passes through, after the batch that was open.
class assembler {
public:
    /// A batch has a job for each of `lane_count` engines.
    assembler(word lane_count, word cache_entries, message_sink& output);

    void take(const command& next);
    void take_run(const command& run);

private:
    struct current_state {
        vertex_attributes attributes;
        bool edge_flag = true;
        extra_attributes extras;
        void restore(const current_state& saved, word groups);
    };

    void take_attribute(command next);
    void set_color(float4 color);
    void take_extra(const command& next);
    void append_extras();
    void add_vertex(float4 position, word coordinates);
    void begin(word mode);
    void end();
    void add_primitive(const assembly_step& step, word more_edges = 0);
    void add_job(const job& work, word boundary_edges);
    void close_batch();
    void pass_on(const command& next);

    message_sink& output_;
    word lanes_;
    vertex_cache cache_;
    attribute_stack<current_state> current_;
    bool engines_know_current_ = true;
    byte flags_ = 0;
    byte changed_extras_ = 0;  ///< bit i: the engines do not have the current value of slot i
    byte waiting_extras_ = 0;  ///< those that the waiting vertices carry
    std::optional<word> vertex_id_;

    const assembly_step* steps_ = nullptr;  ///< of the mode; null outside `begin` and `end`
    const assembly_step* last_step_ = nullptr;
    word mode_ = 0;
    bool color_varies_ = false;
    word hidden_edges_ = 0;  ///< bit i: the edge flag of the vertex in slot i is off

    // The vertices that wait for their primitive lie after the closed jobs, behind room for their own job.
    std::vector<word> batch_;
    word closed_words_ = 0;
    byte waiting_vertices_ = 0;
    word waiting_words_ = 0;
    word mark_count_ = 0;
    word lanes_used_ = 0;
    job_kind batch_kind_ = job_kind::point;
};

}  // namespace rastersim
