#pragma once

#include "testbench/opengl/driver/configs.h"
#include "testbench/opengl/driver/connection.h"
#include "testbench/opengl/driver/drawable.h"
#include "testbench/opengl/texture_objects.h"

namespace rastersim::driver {

/// Keeps the default state, for the driver's own commands. It is also current while another context is
/// deleted, which the model requires.
constexpr word spare_context = ~word{1};

/// Sends commands that run in `window` under the default state, and leave that as it is.
void send_in_spare_context(const command_buffer& commands, std::optional<word> window);

class framebuffer;

/// In the model it is a texture that the program cannot name.
struct renderbuffer : opengl::texture_object {
    using texture_object::texture_object;

    GLenum requested_format = GL_RGBA;
    /// The framebuffer whose window has newer pixels than the texture, if any.
    std::weak_ptr<framebuffer> holder;
};

/// One image of a texture or renderbuffer.
struct attachment {
    std::shared_ptr<opengl::texture_object> object;
    renderbuffer* storage = nullptr;  ///< the object, if it is a renderbuffer
    GLenum target = GL_TEXTURE_2D;
    int level = 0;
    int slice = 0;

    const opengl::texture_object::level& get_level() const { return object->faces[get_face(target)][level]; }
    extent get_size() const;
};

/// A framebuffer object. It is drawn in an off-screen window, which is loaded from the attached images and
/// copied back to them. The context's queued commands must be sent before any function that does so.
class framebuffer : public std::enable_shared_from_this<framebuffer> {
public:
    enum point : std::size_t { color, depth, stencil, point_count };

    explicit framebuffer(GLuint program_name) : name(program_name) {}

    const attachment& get_attachment(point index) const { return attachments_[index]; }
    void attach(point index, attachment image);
    void detach(const opengl::texture_object& object);
    GLenum get_status() const;
    /// The planes of the window that the attachments use.
    config get_planes() const;

    /// Makes the window hold the attached images, and returns it. The framebuffer must be complete.
    drawable& load();
    /// Follows `load`, for a draw.
    void mark_drawn();
    /// Copies what was drawn to the attached textures. Renderbuffers wait until another framebuffer needs
    /// them.
    void store_textures();
    void store_all();

    const GLuint name;
    GLenum draw_buffer = GL_COLOR_ATTACHMENT0;
    GLenum read_buffer = GL_COLOR_ATTACHMENT0;

private:
    void store(point index);

    std::array<attachment, point_count> attachments_;
    config planes_;
    std::shared_ptr<drawable> window_;
    /// Of each image, when the window had the same pixels; none if it has never had them.
    std::array<std::optional<word>, point_count> loaded_versions_;
    std::array<bool, point_count> is_drawn_{};
};

}  // namespace rastersim::driver
