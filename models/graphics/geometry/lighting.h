#pragma once

#include <cmath>

#include "models/graphics/geometry/geometry_state.h"

namespace rastersim {

inline float4 unit_or_zero(float4 vector) {
    const float square = dot3(vector, vector);
    return square > 0 ? vector * (1 / std::sqrt(square)) : vector;
}

/// The lighting equation, with everything that does not depend on the vertex worked out beforehand.
class lighting {
public:
    struct prepared_light {
        float4 ambient;
        float4 diffuse;
        float4 specular;
        float4 position;  ///< of an infinite light: the unit vector towards it
        float4 halfway;   ///< for an infinite light and viewer
        float4 spot_direction;
        glm::vec3 attenuation;
        float spot_exponent;
        float spot_cosine;
        bool local;
        bool spot;
    };

    /// Materials must be prepared after this.
    void prepare_lights(const geometry_state& state, bool indexed);
    void prepare_materials(const light_state& model);

    /// The colour of one side, 0 for the front. In an indexed window, channel 0 is the index.
    float4 shade(int side, float4 eye, float4 normal, float4 color) {
        return feature(!plain_) ? equation<false>(surfaces_[side], eye, normal, color)
                                : equation<true>(surfaces_[side], eye, normal, color);
    }

    /// The secondary colour that goes with the last `shade`, if the specular term is separate.
    float4 get_specular() const { return specular_; }

    const std::vector<prepared_light>& lights() const { return lights_; }
    bool local_viewer() const { return local_viewer_; }
    /// Whether two vertices with one normal and one colour may be lit differently.
    bool depends_on_position() const { return depends_on_position_; }

private:
    struct alignas(float4) surface {
        material_colors material;
        word color_property = 0;  ///< 0 if the side does not follow the colour
        bool shines = false;
    };

    template <bool Plain>
    float4 equation(surface& side, float4 eye, float4 normal, float4 color);

    std::vector<prepared_light> lights_;
    std::array<surface, 2> surfaces_;  ///< front, back
    float4 ambient_{};
    float4 specular_{};
    bool separates_specular_ = false;
    bool local_viewer_ = false;
    bool depends_on_position_ = false;
    bool indexed_ = false;
    bool plain_ = false;  ///< RGB, with the viewer and every light at infinity, no cone and one colour
};

}  // namespace rastersim
