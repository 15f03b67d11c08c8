#include "models/graphics/geometry/lighting.h"

#include <algorithm>
#include <bit>
#include <glm/trigonometric.hpp>

namespace rastersim {
namespace {

constexpr float4 towards_viewer{0, 0, 1, 0};

/// How much of a light that lies in the direction `to_light` its cone lets through.
float spot_share(const lighting::prepared_light& light, float4 to_light) {
    const float cosine = -dot3(to_light, light.spot_direction);
    return cosine >= light.spot_cosine ? std::pow(std::max(cosine, 0.0F), light.spot_exponent) : 0;
}

float4 lit_index(const glm::vec3& indexes, float4 diffuse, float4 specular) {
    constexpr float4 luminance{0.30F, 0.59F, 0.11F, 0};
    const float shine = std::min(dot3(specular, luminance), 1.0F);
    const float index = indexes.x + dot3(diffuse, luminance) * (1 - shine) * (indexes.y - indexes.x) +
                        shine * (indexes.z - indexes.x);
    return float4{std::min(index, indexes.z), 0, 0, 1};
}

lighting::prepared_light prepared(const light_source& light) {
    const float4 stated_position = as_four(light.position);
    // A light so far away that its distance would overflow is as good as at infinity.
    const bool local =
        std::abs(stated_position[3]) * 1e18F > std::sqrt(dot3(stated_position, stated_position));
    const bool spot = light.spot_cutoff != 180;
    const float4 position = local ? stated_position / stated_position[3] : unit_or_zero(stated_position);
    return {as_four(light.ambient),
            as_four(light.diffuse),
            as_four(light.specular),
            position,
            unit_or_zero(position + towards_viewer),
            unit_or_zero(as_four(glm::vec4(light.spot_direction, 0))),
            light.attenuation,
            light.spot_exponent,
            spot ? std::cos(glm::radians(light.spot_cutoff)) : 0,
            local,
            spot};
}

}  // namespace

void lighting::prepare_lights(const geometry_state& state, bool indexed) {
    const light_state& model = state.lighting;
    const bool follows = state.enabled[GL_COLOR_MATERIAL];
    surfaces_[0].color_property = follows && model.color_face != GL_BACK ? model.color_property : 0;
    surfaces_[1].color_property = follows && model.color_face != GL_FRONT ? model.color_property : 0;
    ambient_ = as_four(model.ambient);
    depends_on_position_ = local_viewer_ = model.local_viewer;
    indexed_ = indexed;
    separates_specular_ = model.separates_specular;
    plain_ = !indexed && !local_viewer_ && !separates_specular_;
    lights_.clear();
    for (word on = state.enabled.range(GL_LIGHT0, max_lights); on != 0; on &= on - 1) {
        const prepared_light& light =
            lights_.emplace_back(prepared(model.lights[std::countr_zero<unsigned>(on)]));
        depends_on_position_ |= light.local;
        plain_ &= !light.local && !light.spot;
    }
}

void lighting::prepare_materials(const light_state& model) {
    for (int i = 0; i < 2; ++i) {
        surface& side = surfaces_[i];
        side.material = model.materials[i];
        side.shines = indexed_ || side.color_property == GL_SPECULAR ||
                      glm::vec3(side.material.specular) != glm::vec3(0);
    }
}

template <bool Plain>
float4 lighting::equation(surface& side, float4 eye, float4 normal, float4 color) {
    material_colors& material = side.material;
    if (feature(side.color_property != 0)) material.set(side.color_property, to_vec4(color));
    const bool local_viewer = !Plain && local_viewer_;
    const float4 point = !Plain && depends_on_position_ && eye[3] != 1 && eye[3] != 0 ? eye / eye[3] : eye;
    const float4 to_viewer = local_viewer ? -unit_or_zero(point) : towards_viewer;

    float4 ambient = ambient_;
    float4 diffuse{};
    float4 specular{};
    for (const prepared_light& light : lights_) {
        const bool local = !Plain && light.local;
        float4 to_light = light.position;
        float share = 1;
        if (local) {
            to_light -= point;
            const float square = dot3(to_light, to_light);
            const float distance = std::sqrt(square);
            if (distance > 0) to_light *= 1 / distance;
            share = 1 / (light.attenuation.x + light.attenuation.y * distance + light.attenuation.z * square);
        }
        if (!Plain && light.spot) share *= spot_share(light, to_light);
        ambient += share * light.ambient;
        const float facing = dot3(normal, to_light);
        if (!(facing > 0)) continue;
        diffuse += share * facing * light.diffuse;
        if (!side.shines) continue;
        const float4 halfway = local || local_viewer ? unit_or_zero(to_light + to_viewer) : light.halfway;
        specular +=
            share * std::pow(std::max(dot3(normal, halfway), 0.0F), material.shininess) * light.specular;
    }
    if (!Plain && indexed_) return lit_index(material.indexes, diffuse, specular);
    if (!Plain && separates_specular_) {
        specular_ = saturated(specular * as_four(material.specular));
        specular = float4{};
    }
    float4 sum = as_four(material.emission) + ambient * as_four(material.ambient) +
                 diffuse * as_four(material.diffuse) + specular * as_four(material.specular);
    sum[3] = material.diffuse.a;
    return saturated(sum);
}

template float4 lighting::equation<true>(surface&, float4, float4, float4);
template float4 lighting::equation<false>(surface&, float4, float4, float4);

}  // namespace rastersim
