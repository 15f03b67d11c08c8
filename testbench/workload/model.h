#pragma once

#include <GL/gl.h>

#include <cmath>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <string>

#include "models/core/diagnostic.h"
#include "models/protocol/command.h"
#include "testbench/workload/trace/image_file.h"

namespace rastersim {

struct model_vertex {
    glm::vec3 position{0};
    glm::vec3 normal{0};
    glm::vec2 tex_coord{0};
    word color = 0;
};

struct model_sampler {
    word wrap_s = GL_REPEAT;
    word wrap_t = GL_REPEAT;
    word min_filter = GL_LINEAR_MIPMAP_LINEAR;
    word mag_filter = GL_LINEAR;

    auto operator<=>(const model_sampler&) const = default;
};

struct model_texture {
    byte_image image;
    model_sampler sampler;
};

struct model_material {
    glm::vec4 diffuse{0.6F, 0.6F, 0.6F, 1};
    glm::vec3 specular{0};
    glm::vec3 emission{0};
    float shininess = 0;
    int texture = -1;

    bool operator==(const model_material&) const = default;
};

/// `inherited` is for formats that have no rule.
enum class cull_mode { inherited, none, back_faces };

/// One draw: the points, lines or triangles of one instance of a mesh.
struct model_part {
    glm::dmat4 transform{1};
    glm::dvec3 center{0};  ///< of the bounding box, before `transform`
    model_material material;
    word mode = GL_POINTS;
    std::size_t first_vertex = 0;
    std::size_t first_index = 0;
    std::size_t index_count = 0;
    bool is_lit = false;
    bool has_colors = false;
    cull_mode culling = cull_mode::inherited;
    word alpha_function = GL_ALWAYS;
    float alpha_reference = 0;
    bool is_translucent = false;
    /// Adds emitted light to the part before it, since texture modulation would darken GL_EMISSION.
    bool is_emission_pass = false;
};

/// A model file, transformed to fit a sphere of radius 1 about the origin.
struct model {
    std::vector<model_vertex> vertices;
    std::vector<word> indices;
    std::vector<model_part> parts;
    std::vector<model_texture> textures;
    std::vector<std::string> files;  ///< that were read, or looked for and missing
    diagnostic_list diagnostics;
    word first_texture = 1;     ///< the texture object of textures[0]
    word layer_count = 0;       ///< that every part has; 0 for only its own texture, if any
    bool uses_buffers = false;  ///< whether draws name vertex buffers

    /// Throws input_error, starting with the path.
    static model load(const std::string& path);
    /// Gives every part `count` layers: its own texture, then a detail texture, which is the last of
    /// `textures`.
    void add_layers(word count);
    bool is_detail_texture(int texture) const {
        return layer_count > 0 && texture + 1 == std::ssize(textures);
    }
    /// `compression` is an S3TC format, or 0.
    void put_textures(command_sink& out, word compression = 0) const;
    void put_diagnostics(command_sink& out) const;

    std::span<const word> get_indices(const model_part& part) const {
        return std::span(indices).subspan(part.first_index, part.index_count);
    }
    /// Visits every finite vertex of every primitive, after its part's transform.
    void for_each_position(auto visit) const {
        for (const model_part& part : parts) {
            for (const word index : get_indices(part)) {
                const glm::dvec3 position =
                    part.transform * glm::dvec4(vertices[part.first_vertex + index].position, 1);
                if (std::isfinite(position.x + position.y + position.z)) visit(position);
            }
        }
    }
};

}  // namespace rastersim
