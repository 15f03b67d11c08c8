#pragma once

#include <GL/gl.h>

#include <glm/mat4x4.hpp>

#include "models/graphics/framebuffer/plane_set.h"
#include "models/graphics/geometry/capability_set.h"
#include "models/graphics/geometry/light_state.h"
#include "models/graphics/geometry/matrix_stacks.h"
#include "models/graphics/geometry/texture_coordinates.h"
#include "models/graphics/setup/primitive.h"

namespace rastersim {

struct viewport_state {
    bool set = false;  ///< otherwise it is the whole window
    glm::vec2 corner{0};
    glm::vec2 size{0};
    float near = 0;
    float far = 1;
};

struct polygon_state {
    word cull_face = GL_BACK;
    word front_face = GL_CCW;
    std::array<word, 2> mode{GL_FILL, GL_FILL};  ///< front, back
    float offset_factor = 0;
    float offset_units = 0;
};

struct point_state {
    float size = 1;
    float min_size = 0;
    float max_size = limits::point_and_line_size;
    glm::vec3 attenuation{1, 0, 0};  ///< constant, linear, quadratic
    word replaced_layers = 0;        ///< bit i: a sprite replaces the coordinates of layer i

    bool is_attenuated() const { return attenuation != glm::vec3(1, 0, 0); }
    float get_size(float eye_distance) const;
};

/// The values of a vertex by slot of `extra_planes`, and last the secondary colour of its back.
using extra_values = std::array<float4, secondary_color_slot + 2>;

/// In the order of the reply to `get_raster_pos`.
struct raster_state {
    float valid = 1;
    glm::vec4 position{0, 0, 0, 1};  ///< window x, y and z; clip w
    float distance = 0;
    glm::vec4 color{1};
    float index = 1;
    glm::vec4 texture{0, 0, 0, 1};
};

/// The geometry engines' share of one OpenGL context.
struct geometry_state {
    geometry_state() { raster_extras.fill(float4{0, 0, 0, 1}); }
    /// Returns what it `changed`.
    word apply(const command& next);
    void set_current(const vertex_attributes& attributes);
    void restore(const geometry_state& saved, word groups);

    /// Whether primitives have a secondary colour.
    bool has_color_sum() const {
        return enabled[GL_LIGHTING] ? lighting.separates_specular : enabled[GL_COLOR_SUM];
    }

    capability_set enabled;
    matrix_stacks matrices;
    word matrix_mode = GL_MODELVIEW;
    std::array<glm::vec4, user_clip_planes> clip_planes{};  ///< in eye coordinates
    viewport_state viewport;
    light_state lighting;
    polygon_state polygon;
    point_state point;
    std::array<layer_coordinates, limits::texture_layers> layers;
    word enabled_layers = 0;  ///< bit i: layer i has a target enabled
    word active_layer = 0;
    bool uses_fog_coordinate = false;
    vertex_attributes current;
    extra_attributes current_extras;
    raster_state raster;
    extra_values raster_extras;
    plane_set planes = plane_set::color;

private:
    void follow_color();
    word set(const command& next);
    word set_capability(word capability, bool is_enabled);
    void set_point_parameter(const command& next);
};

}  // namespace rastersim
