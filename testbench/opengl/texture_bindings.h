#pragma once

#include "testbench/opengl/state_variables.h"
#include "testbench/opengl/texture_objects.h"

namespace rastersim::opengl {

/// The target that a proxy stands for; 0 if `target` is no proxy.
GLenum find_proxied_target(GLenum target);

/// The name that the command table has for the way in which `internal_format` is stored.
GLenum get_stream_format(GLenum internal_format);

/// A context's view of the texture objects. It validates texture commands, throwing gl_error, and writes
/// them with the model's ids.
class texture_bindings {
public:
    using per_target = std::array<std::shared_ptr<texture_object>, texture_targets.size()>;
    using per_layer = std::array<per_target, limits::texture_layers>;
    /// What GL_TEXTURE_BIT saves.
    struct snapshot {
        per_layer bound;
        std::map<texture_object*, std::map<GLenum, four_values>> parameters;
    };

    /// `values` give the active layer.
    texture_bindings(texture_namespace& textures, const state_values& values, command_sink& out);

    /// Gives the default textures ids of their own, for a context that is not the first of the run.
    void allocate_default_ids();
    /// Writes the deletion of those, and of the shared textures if this is their last context.
    void write_deletions(bool is_last_context, command_sink& sink) const;

    void bind(GLenum target, GLuint name);
    void remove(GLuint name);
    void set_parameter(const command& cmd);
    void set_priority(GLuint name, float priority);
    /// For a command that texture_operands describes.
    void execute_image_command(const command& cmd);
    void generate_mipmaps(GLenum target);

    texture_object& get_bound(GLenum target) const;
    /// Of an image target or a proxy.
    texture_object::level& get_level(GLenum target, int level);
    texture_object::level& get_palette(GLenum target);

    snapshot save() const;
    /// Follows a pop_attrib.
    void restore(const snapshot& saved);

private:
    void bind(const std::shared_ptr<texture_object>& object);
    void bind_to_layer(word layer, const std::shared_ptr<texture_object>& object);
    void define_level(const command& cmd, const texture_operands& texture);
    void update_level(const command& cmd, const texture_operands& texture);
    void set_palette(const command& cmd, const texture_operands& texture);

    texture_namespace& textures_;
    const state_values& values_;
    command_sink& out_;
    per_target defaults_;
    per_target proxies_;
    per_layer bound_;
    texture_object::level shared_palette_;
};

}  // namespace rastersim::opengl
