// An EGLImage can be made from a 2D texture. No advertised extension takes one, so it is only a handle.
#include "testbench/opengl/driver/egl_objects.h"

namespace rastersim::driver::egl {

EGLImage create_image(EGLDisplay display, EGLContext context_handle, EGLenum target, EGLClientBuffer buffer,
                      const EGLAttrib* attribute_list) {
    egl_display& owner = get_display(display);
    require_egl(target == EGL_GL_TEXTURE_2D, EGL_BAD_PARAMETER);
    const auto source = owner.contexts.get(context_handle);
    int level = 0;
    for (const auto& [attribute, value] : parse_attributes(attribute_list)) {
        require_egl(is_one_of(attribute, {EGL_GL_TEXTURE_LEVEL, EGL_GL_TEXTURE_ZOFFSET, EGL_IMAGE_PRESERVED}),
                    EGL_BAD_PARAMETER);
        if (attribute == EGL_GL_TEXTURE_LEVEL) level = value;
    }
    const auto texture =
        source->gl->shared->textures.find(static_cast<GLuint>(reinterpret_cast<std::uintptr_t>(buffer)));
    require_egl(texture && texture->target == GL_TEXTURE_2D && texture->faces[0][0].size[0] > 0,
                EGL_BAD_PARAMETER);
    require_egl(static_cast<word>(level) < max_texture_levels && texture->faces[0][level].size[0] > 0,
                EGL_BAD_MATCH);
    require_egl(!owner.images.contains_if(
                    [&](const egl_image& image) { return image.texture == texture && image.level == level; }),
                EGL_BAD_ACCESS);
    return owner.images.add(std::make_shared<egl_image>(texture, level));
}

}  // namespace rastersim::driver::egl
