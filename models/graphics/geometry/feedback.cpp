#include "models/graphics/geometry/feedback.h"

#include <algorithm>

#include "models/protocol/gl_limits.h"

namespace rastersim {
namespace {

word selection_depth(float z) {
    return static_cast<word>(std::clamp(double{z}, 0.0, 1.0) * ~word{0});
}

}  // namespace

void feedback::apply(const command& next) {
    if (next.code == op::feedback_buffer && mode_ != GL_FEEDBACK) {
        feedback_size_ = next.u(0);
        type_ = next.u(1);
    }
    if (next.code == op::select_buffer && mode_ != GL_SELECT) select_size_ = next.u(0);
    if (next.code == op::pass_through && mode_ == GL_FEEDBACK)
        put({GL_PASS_THROUGH_TOKEN, next.f(0), 0, 0}, 2);
    if (mode_ != GL_SELECT || next.code < op::init_names || next.code > op::load_name) return;
    close_hit();
    if (next.code == op::init_names) names_.clear();
    if (next.code == op::push_name && names_.size() < limits::name_stack) names_.push_back(next.u(0));
    if (next.code == op::pop_name && !names_.empty()) names_.pop_back();
    if (next.code == op::load_name && !names_.empty()) names_.back() = next.u(0);
}

std::vector<word> feedback::change_mode(word mode) {
    close_hit();
    const word count = mode_ == GL_SELECT ? hits_ : static_cast<word>(buffer_.size());
    std::vector<word> reply = std::move(buffer_);
    reply.insert(reply.begin(), overflowed_ ? to_word(-1) : count);
    mode_ = mode == GL_SELECT || mode == GL_FEEDBACK ? mode : GL_RENDER;
    buffer_.clear();
    names_.clear();
    overflowed_ = false;
    hits_ = 0;
    return reply;
}

void feedback::select(float z) {
    if (!selecting()) return;
    hit_ = true;
    nearest_ = std::min(nearest_, z);
    farthest_ = std::max(farthest_, z);
}

word feedback::add(word token, std::initializer_list<feedback_vertex> vertices, bool indexed) {
    if (selecting()) {
        for (const feedback_vertex& vertex : vertices) select(vertex.position.z);
        return 0;
    }
    const std::size_t before = buffer_.size();
    put({token, vertices.size(), 0, 0}, token == GL_POLYGON_TOKEN ? 2 : 1);
    for (const feedback_vertex& vertex : vertices) {
        put(vertex.position, type_ == GL_2D ? 2 : type_ == GL_4D_COLOR_TEXTURE ? 4 : 3);
        if (type_ >= GL_3D_COLOR) put(vertex.color, indexed ? 1 : 4);
        if (type_ >= GL_3D_COLOR_TEXTURE) put(vertex.texture, 4);
    }
    return static_cast<word>(buffer_.size() - before);
}

void feedback::put(word value) {
    overflowed_ |= buffer_.size() >= (mode_ == GL_SELECT ? select_size_ : feedback_size_);
    if (!overflowed_) buffer_.push_back(value);
}

void feedback::put(const glm::vec4& values, int count) {
    for (int i = 0; i < count; ++i) put(to_word(values[i]));
}

void feedback::close_hit() {
    if (!hit_) return;
    put(static_cast<word>(names_.size()));
    put(selection_depth(nearest_));
    put(selection_depth(farthest_));
    for (const word name : names_) put(name);
    ++hits_;
    hit_ = false;
    nearest_ = 1;
    farthest_ = 0;
}

}  // namespace rastersim
