// Framebuffer objects and renderbuffers.
#include "testbench/opengl/driver/api.h"
#include "testbench/opengl/image_validation.h"

namespace rastersim::driver::api {
namespace {

std::shared_ptr<framebuffer>& get_framebuffer_binding(context& gl, GLenum target) {
    gl.require_outside_primitive();
    require_enumerant(is_one_of(target, {GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER}), "target",
                      target);
    return target == GL_READ_FRAMEBUFFER ? gl.read_framebuffer : gl.draw_framebuffer;
}

framebuffer& get_bound_framebuffer(context& gl, GLenum target) {
    const auto& bound = get_framebuffer_binding(gl, target);
    require(bound != nullptr, GL_INVALID_OPERATION, "no framebuffer object is bound to {}", named{target});
    return *bound;
}

renderbuffer& get_bound_renderbuffer(context& gl, GLenum target) {
    gl.require_outside_primitive();
    require_enumerant(target == GL_RENDERBUFFER, "target", target);
    require(gl.bound_renderbuffer != nullptr, GL_INVALID_OPERATION, "no renderbuffer is bound");
    return *gl.bound_renderbuffer;
}

framebuffer::point get_point(GLenum name) {
    if (name == GL_COLOR_ATTACHMENT0) return framebuffer::color;
    require(name < GL_COLOR_ATTACHMENT1 || name > GL_COLOR_ATTACHMENT15, GL_INVALID_VALUE,
            "there is 1 colour attachment, got {}", named{name});
    require_enumerant(
        is_one_of(name, {GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT, GL_DEPTH_STENCIL_ATTACHMENT}),
        "attachment", name);
    return name == GL_STENCIL_ATTACHMENT ? framebuffer::stencil : framebuffer::depth;
}

void attach_image(context& gl, GLenum target, GLenum name, const attachment& image) {
    framebuffer& bound = get_bound_framebuffer(gl, target);
    gl.leave_framebuffer();
    bound.attach(get_point(name), image);
    if (name == GL_DEPTH_STENCIL_ATTACHMENT) bound.attach(framebuffer::stencil, image);
}

void attach_texture(context& gl, GLenum target, GLenum name, int dimension_count, GLuint texture,
                    attachment image) {
    if (texture == 0) return attach_image(gl, target, name, {});
    image.object = gl.shared->textures.find(texture);
    require(image.object && image.object->target == get_binding_target(image.target) &&
                image.target != GL_TEXTURE_CUBE_MAP && get_dimension_count(image.target) == dimension_count,
            GL_INVALID_OPERATION, "texture {} has no {}D image {}", texture, dimension_count,
            named{image.target});
    validate_texture_level(image.level);
    require_range("zoffset", image.slice, 0, max_3d_texture_texels - 1);
    attach_image(gl, target, name, image);
}

template <class Objects>
typename Objects::mapped_type find_object(context& gl, const Objects& objects, GLuint name) {
    gl.require_outside_primitive();
    const std::lock_guard lock(gl.shared->buffer_mutex);
    const auto found = objects.find(name);
    return found != objects.end() ? found->second : nullptr;
}

/// Calls `release` for each object that the names stood for.
template <class Objects, class Release>
void erase_names(context& gl, Objects& objects, int count, const GLuint* names, Release release) {
    gl.require_outside_primitive();
    require_at_least("n", count, 0);
    gl.leave_framebuffer();
    const std::lock_guard lock(gl.shared->buffer_mutex);
    for (const GLuint name : std::span(names, count)) {
        if (const auto node = objects.extract(name); node && node.mapped()) release(node.mapped());
    }
}

bool is_stencil_format(GLenum format) {
    return format == GL_STENCIL_INDEX || (format >= GL_STENCIL_INDEX1 && format <= GL_STENCIL_INDEX16);
}

}  // namespace

void detach_from_bound(context& gl, const texture_object& object) {
    for (const auto& bound : {gl.draw_framebuffer, gl.read_framebuffer}) {
        if (!bound) continue;
        gl.leave_framebuffer();
        bound->detach(object);
    }
}

void gen_framebuffers(context& gl, int count, GLuint* names) {
    gl.require_outside_primitive();
    const std::lock_guard lock(gl.shared->buffer_mutex);
    reserve_names(gl.shared->framebuffers, count, names);
}

void delete_framebuffers(context& gl, int count, const GLuint* names) {
    erase_names(gl, gl.shared->framebuffers, count, names, [&](const std::shared_ptr<framebuffer>& deleted) {
        deleted->store_all();
        if (gl.draw_framebuffer == deleted) gl.draw_framebuffer.reset();
        if (gl.read_framebuffer == deleted) gl.read_framebuffer.reset();
    });
}

bool is_framebuffer(context& gl, GLuint name) {
    return find_object(gl, gl.shared->framebuffers, name) != nullptr;
}

void bind_framebuffer(context& gl, GLenum target, GLuint name) {
    std::shared_ptr<framebuffer>& binding = get_framebuffer_binding(gl, target);
    std::shared_ptr<framebuffer> chosen = find_object(gl, gl.shared->framebuffers, name);
    if (!chosen && name != 0) {
        const std::lock_guard lock(gl.shared->buffer_mutex);
        chosen = gl.shared->framebuffers[name] = std::make_shared<framebuffer>(name);
    }
    if (binding != chosen) gl.leave_framebuffer();
    binding = chosen;
    if (target == GL_FRAMEBUFFER) gl.read_framebuffer = chosen;
}

GLenum check_framebuffer_status(context& gl, GLenum target) {
    const auto& bound = get_framebuffer_binding(gl, target);
    return bound ? bound->get_status() : GL_FRAMEBUFFER_COMPLETE;
}

void framebuffer_texture_1d(context& gl, GLenum target, GLenum attachment, GLenum image_target,
                            GLuint texture, int level) {
    attach_texture(gl, target, attachment, 1, texture, {nullptr, nullptr, image_target, level});
}

void framebuffer_texture_2d(context& gl, GLenum target, GLenum attachment, GLenum image_target,
                            GLuint texture, int level) {
    attach_texture(gl, target, attachment, 2, texture, {nullptr, nullptr, image_target, level});
}

void framebuffer_texture_3d(context& gl, GLenum target, GLenum attachment, GLenum image_target,
                            GLuint texture, int level, int slice) {
    attach_texture(gl, target, attachment, 3, texture, {nullptr, nullptr, image_target, level, slice});
}

void framebuffer_renderbuffer(context& gl, GLenum target, GLenum attachment, GLenum renderbuffer_target,
                              GLuint name) {
    require_enumerant(renderbuffer_target == GL_RENDERBUFFER, "renderbuffertarget", renderbuffer_target);
    const std::shared_ptr<renderbuffer> storage = find_object(gl, gl.shared->renderbuffers, name);
    require(storage || name == 0, GL_INVALID_OPERATION, "{} is no renderbuffer", name);
    attach_image(gl, target, attachment, {storage, storage.get()});
}

void get_framebuffer_attachment_parameteriv(context& gl, GLenum target, GLenum attachment, GLenum name,
                                            query_output out) {
    const auto& image = get_bound_framebuffer(gl, target).get_attachment(get_point(attachment));
    const GLenum type = !image.object ? GL_NONE : image.storage != nullptr ? GL_RENDERBUFFER : GL_TEXTURE;
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return out.set(0, type);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && image.object) return out.set(0, image.object->name);
    require(type == GL_TEXTURE, GL_INVALID_ENUM, "pname {} needs an attached texture", named{name});
    switch (name) {
        case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL: return out.set(0, image.level);
        case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE:
            return out.set(0, is_cube_face(image.target) ? image.target : 0);
        case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER: return out.set(0, image.slice);
        default: throw_enumerant_error("pname", name);
    }
}

void blit_framebuffer(context& gl, int x0, int y0, int x1, int y1, int to_x0, int to_y0, int to_x1, int to_y1,
                      GLbitfield buffers, GLenum filter) {
    gl.require_outside_primitive();
    constexpr GLbitfield all_buffers = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    require((buffers & ~all_buffers) == 0, GL_INVALID_VALUE, "mask must be a subset of {:#x}, got {:#x}",
            all_buffers, buffers);
    require_enumerant(filter == GL_NEAREST || filter == GL_LINEAR, "filter", filter);
    require(filter == GL_NEAREST || (buffers & ~GL_COLOR_BUFFER_BIT) == 0, GL_INVALID_OPERATION,
            "filter must be GL_NEAREST for depth and stencil values, got {}", named{filter});
    const config source = gl.get_planes(gl.read_framebuffer);
    const config destination = gl.get_planes(gl.draw_framebuffer);
    const auto copy = [&](GLbitfield buffer, GLenum planes, int source_bits, int destination_bits) {
        if ((buffers & buffer) != 0 && source_bits > 0 && destination_bits > 0)
            gl.blit({x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1}, planes, filter);
    };
    copy(GL_COLOR_BUFFER_BIT, GL_COLOR, source.get_buffer_bits(), destination.get_buffer_bits());
    copy(GL_DEPTH_BUFFER_BIT, GL_DEPTH, source.depth_bits, destination.depth_bits);
    copy(GL_STENCIL_BUFFER_BIT, GL_STENCIL, source.stencil_bits, destination.stencil_bits);
}

void gen_renderbuffers(context& gl, int count, GLuint* names) {
    gl.require_outside_primitive();
    const std::lock_guard lock(gl.shared->buffer_mutex);
    reserve_names(gl.shared->renderbuffers, count, names);
}

void delete_renderbuffers(context& gl, int count, const GLuint* names) {
    erase_names(gl, gl.shared->renderbuffers, count, names,
                [&](const std::shared_ptr<renderbuffer>& deleted) {
                    // A framebuffer that is not bound keeps it, but only in its window.
                    deleted->is_deleted = true;
                    detach_from_bound(gl, *deleted);
                    if (gl.bound_renderbuffer == deleted) gl.bound_renderbuffer.reset();
                    gl.outbox.put(op::delete_textures, deleted->id);
                });
}

bool is_renderbuffer(context& gl, GLuint name) {
    return find_object(gl, gl.shared->renderbuffers, name) != nullptr;
}

void bind_renderbuffer(context& gl, GLenum target, GLuint name) {
    require_enumerant(target == GL_RENDERBUFFER, "target", target);
    gl.bound_renderbuffer = find_object(gl, gl.shared->renderbuffers, name);
    if (gl.bound_renderbuffer || name == 0) return;
    const std::lock_guard lock(gl.shared->buffer_mutex);
    gl.bound_renderbuffer = gl.shared->renderbuffers[name] =
        std::make_shared<renderbuffer>(GL_TEXTURE_2D, name, connection::get().allocate_id());
}

void renderbuffer_storage(context& gl, GLenum target, GLenum internal_format, int width, int height) {
    renderbuffer& storage = get_bound_renderbuffer(gl, target);
    const GLenum stored = is_stencil_format(internal_format) ? GL_DEPTH24_STENCIL8 : internal_format;
    const texel_format texels(stored);
    require_enumerant(stored > 4 && (texels.is_depth() || is_one_of(texels.base, {GL_RGB, GL_RGBA})) &&
                          !texels.is_compressed(),
                      "internalformat", internal_format);
    require_range("width", width, 0, max_texture_texels);
    require_range("height", height, 0, max_texture_texels);
    gl.leave_framebuffer();
    storage.requested_format = internal_format;
    storage.faces[0][0] = {{width, height, 1}, 0, stored};
    ++storage.version;
    command_buffer commands;
    commands.put(op::bind_texture, GL_TEXTURE_2D, storage.id);
    commands.put(op::tex_image_2d, GL_TEXTURE_2D, 0, get_stream_format(stored), width, height, 0,
                 texels.is_depth() ? GL_DEPTH_COMPONENT : GL_RGBA, GL_UNSIGNED_BYTE);
    send_in_spare_context(commands, std::nullopt);
}

void get_renderbuffer_parameteriv(context& gl, GLenum target, GLenum name, query_output out) {
    const renderbuffer& storage = get_bound_renderbuffer(gl, target);
    const texture_object::level& level = storage.faces[0][0];
    const texel_format texels = get_stored_format(level);
    switch (name) {
        case GL_RENDERBUFFER_WIDTH: return out.set(0, level.size[0]);
        case GL_RENDERBUFFER_HEIGHT: return out.set(0, level.size[1]);
        case GL_RENDERBUFFER_INTERNAL_FORMAT: return out.set(0, storage.requested_format);
        case GL_RENDERBUFFER_DEPTH_SIZE:
            return out.set(0, texels.is_depth() && !is_stencil_format(storage.requested_format)
                                  ? texels.channels[0].bits
                                  : 0);
        case GL_RENDERBUFFER_STENCIL_SIZE:
            return out.set(0, texels.has_stencil() ? get_board()->stencil_bits : 0);
        default:
            require_enumerant(name >= GL_RENDERBUFFER_RED_SIZE && name <= GL_RENDERBUFFER_ALPHA_SIZE, "pname",
                              name);
    }
    out.set(0, get_component_bits(texels, name - GL_RENDERBUFFER_RED_SIZE));
}

}  // namespace rastersim::driver::api
