#pragma once

#include <bit>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "models/graphics/image/image_operands.h"
#include "models/graphics/image/texture_target.h"
#include "testbench/opengl/current_attributes.h"

namespace rastersim::opengl {

/// The state of a texture object; the texels are in the model.
struct texture_object {
    struct level {
        std::array<int, 3> size{};  ///< with the border; 0 if the level is undefined
        int border = 0;
        GLenum internal_format = 1;

        bool is_defined() const { return std::ranges::min(size) > 0; }
    };

    explicit texture_object(GLenum binding_target, GLuint program_name = 0, word model_id = 0)
        : name(program_name), id(model_id), target(binding_target) {
        if (target != GL_TEXTURE_RECTANGLE) return;
        parameters[GL_TEXTURE_MIN_FILTER] = {GL_LINEAR};
        for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
            parameters[wrap] = {GL_CLAMP_TO_EDGE};
    }

    int get_integer(GLenum parameter, int initial = 0) const {
        const auto found = parameters.find(parameter);
        return found != parameters.end() ? static_cast<int>(found->second[0]) : initial;
    }

    GLuint name = 0;  ///< the program's, within its namespace
    word id = 0;      ///< the model's
    GLenum target = 0;
    bool is_deleted = false;
    word version = 0;                          ///< changes with the texels
    std::map<GLenum, four_values> parameters;  ///< those that have been set
    std::array<std::array<level, max_texture_levels>, cube_face_count> faces;
    level palette;
};

/// The textures of the contexts that share them, which may be current in different threads.
struct texture_namespace {
    std::shared_ptr<texture_object> find(GLuint name) {
        const std::lock_guard lock(mutex);
        const auto found = objects.find(name);
        return found != objects.end() ? found->second : nullptr;
    }

    /// The model has one namespace for all contexts, so each object needs an id that is unique in the run.
    std::function<word()> allocate_id = [] { return word{0}; };
    std::mutex mutex;
    std::map<GLuint, std::shared_ptr<texture_object>> objects;  ///< null for a name that was never bound
};

}  // namespace rastersim::opengl
