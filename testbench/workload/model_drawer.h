#pragma once

#include "testbench/workload/model.h"

namespace rastersim {

/// Draws a model once, a batch of vertices at a time, under the lights that are set. Translucent parts come
/// last, and they and their triangles are sorted back to front.
class model_drawer {
public:
    /// `to_eye` is the direction from the model to the camera.
    explicit model_drawer(const model& source, const glm::dvec3& to_eye = {0, 0, 1});

    /// False, with nothing drawn, once the model is done.
    bool draw_batch(command_sink& out);
    double get_progress() const {
        return static_cast<double>(part_index_) / static_cast<double>(order_.size());
    }

private:
    void begin_part(const model_part& part, command_sink& out);
    void put_state(const model_part& part, command_sink& out) const;
    void put_coordinates(const model_part& part, const model_vertex& vertex, command_sink& out) const;
    void sort_triangles(const model_part& part);

    const model& model_;
    glm::dvec4 to_eye_;
    std::vector<const model_part*> order_;
    std::size_t part_index_ = 0;
    std::span<const word> pending_indices_;
    std::vector<word> sorted_indices_;
};

}  // namespace rastersim
