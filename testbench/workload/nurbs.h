#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <map>
#include <optional>

#include "models/protocol/command.h"

namespace rastersim {

/// NURBS curves and surfaces, trimmed too. GLU tessellates them on the host, as SGI's library did.
class nurbs_renderer {
public:
    /// Ignores commands that are not about NURBS. `at_once` takes the host's time for tessellating.
    void run(const command& next, command_sink& out, command_sink& at_once);
    void check_end() const;

private:
    enum class stage { outside, surface, trim };

    void add(const command& next, stage needed, stage after);
    void extend_loop(glm::vec2 from, glm::vec2 to);
    void draw(command_sink& out, command_sink& at_once);

    stage stage_ = stage::outside;
    std::array<float, 2> steps_{16, 16};
    /// The object's commands so far, each as its code, size and operands.
    std::vector<word> description_;
    word operations_per_vertex_ = 0;
    bool has_vertices_ = false;
    /// Where the open trimming loop starts and ends.
    std::optional<std::pair<glm::vec2, glm::vec2>> loop_;
    /// Saves simulation time only: the host is charged for every tessellation.
    std::map<std::vector<word>, std::vector<word>> tessellated_;
};

}  // namespace rastersim
