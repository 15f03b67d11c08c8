#pragma once

#include <GL/glu.h>

#include <array>

#include "models/protocol/command.h"

namespace rastersim {

/// The types of `nurbs_curve`, in the order that the command lists them.
constexpr std::pair<GLenum, word> curve_types[] = {
    {GLU_MAP1_TRIM_2, 2}, {GLU_MAP1_TRIM_3, 3}, {GL_MAP1_VERTEX_3, 3}, {GL_MAP1_VERTEX_4, 4}};

inline word surface_dimensions(word type) {
    return type == GL_MAP2_VERTEX_3 ? 3 : type == GL_MAP2_TEXTURE_COORD_2 ? 2 : 4;
}

/// Commands stored as code, size and operands.
class flat_commands : public command_sink {
public:
    explicit flat_commands(std::vector<word>& words) : words_(words) {}

    void write(const command& next) override {
        words_.insert(words_.end(), {tag_of(next.code), next.size});
        words_.insert(words_.end(), next.words, next.words + next.size);
    }
    template <class Visit>
    void for_each(Visit visit) const {
        for (std::size_t at = 0; at < words_.size(); at += 2 + words_[at + 1]) {
            visit(command{static_cast<op>(words_[at]), words_[at + 1], words_.data() + at + 2});
        }
    }

private:
    std::vector<word>& words_;
};

/// Turns the checked commands of one curve or surface into flat_commands that draw it.
std::vector<word> tessellate(const flat_commands& description, const std::array<float, 2>& steps);

}  // namespace rastersim
