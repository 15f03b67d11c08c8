#pragma once

#include <initializer_list>

#include "models/graphics/geometry/vertex_stage.h"

namespace rastersim {

/// A vertex as feedback reports it.
struct feedback_vertex {
    glm::vec4 position;  ///< window x, y and z; clip w
    glm::vec4 color;
    glm::vec4 texture;
};

/// The render mode of one context, with its feedback buffer, selection buffer and name stack.
class feedback {
public:
    /// Whether primitives come here in place of being drawn.
    bool active() const { return mode_ != GL_RENDER; }
    bool selecting() const { return mode_ == GL_SELECT; }

    void apply(const command& next);
    /// Returns the reply to `render_mode`.
    std::vector<word> change_mode(word mode);
    /// Records a hit at depth `z`, if selecting.
    void select(float z);
    /// Returns the number of words written.
    word add(word token, std::initializer_list<feedback_vertex> vertices, bool indexed);

private:
    void put(word value);
    void put(const glm::vec4& values, int count);
    void close_hit();

    word mode_ = GL_RENDER;
    word type_ = GL_2D;
    word feedback_size_ = 0;
    word select_size_ = 0;
    std::vector<word> buffer_;
    bool overflowed_ = false;
    std::vector<word> names_;
    word hits_ = 0;
    bool hit_ = false;
    float nearest_ = 1;
    float farthest_ = 0;
};

}  // namespace rastersim
