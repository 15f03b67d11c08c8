#pragma once

#include <GL/gl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "models/core/units.h"

namespace rastersim {

/// Of those that a layer has enabled, the last is applied.
constexpr std::array<word, 5> texture_targets{GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE,
                                              GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP};
constexpr word cube_face_count = 6;

/// The index in `texture_targets`.
constexpr std::optional<std::size_t> find_target_index(word target) {
    const auto* const found = std::ranges::find(texture_targets, target);
    return found != texture_targets.end() ? std::optional(found - texture_targets.begin()) : std::nullopt;
}

constexpr bool is_cube_face(word target) {
    return target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < cube_face_count;
}
/// For the target of an image command: its face, and the target that its texture is bound to.
constexpr word get_face(word target) {
    return is_cube_face(target) ? target - GL_TEXTURE_CUBE_MAP_POSITIVE_X : 0;
}
constexpr word get_binding_target(word target) {
    return is_cube_face(target) ? GL_TEXTURE_CUBE_MAP : target;
}

constexpr word get_face_count(word target) {
    return target == GL_TEXTURE_CUBE_MAP ? cube_face_count : 1;
}

/// Of the mipmap that lies `step_count` levels after one of that size, without borders.
constexpr std::array<int, 3> get_level_size(std::array<int, 3> size, int step_count) {
    for (int& side : size) side = std::max(side >> step_count, 1);
    return size;
}

constexpr int get_dimension_count(word target) {
    return target == GL_TEXTURE_1D ? 1 : target == GL_TEXTURE_3D ? 3 : 2;
}

/// The targets that one layer has enabled.
class target_set {
public:
    /// Returns whether `capability` is a target.
    bool set(word capability, bool is_enabled) {
        const auto index = find_target_index(capability);
        if (index) bits_ = (bits_ & ~(1U << *index)) | word{is_enabled} << *index;
        return index.has_value();
    }
    bool empty() const { return bits_ == 0; }
    /// Of a set that is not empty.
    word get_applied() const { return texture_targets[std::bit_width(bits_) - 1]; }

private:
    word bits_ = 0;
};

}  // namespace rastersim
