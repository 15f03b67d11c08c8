#pragma once

#include <atomic>

#include "testbench/opengl/driver/connection.h"
#include "testbench/opengl/driver/framebuffer.h"
#include "testbench/opengl/gl_error.h"
#include "testbench/opengl/texture_objects.h"
#include "testbench/opengl/vertex_arrays.h"

namespace rastersim::driver {

/// The display lists, textures and buffers of the contexts that share them, which may be current in different
/// threads.
class share_group {
public:
    using display_list = std::shared_ptr<const command_buffer>;

    share_group() {
        textures.allocate_id = [] { return connection::get().allocate_id(); };
    }

    display_list find_list(GLuint name) {
        const std::lock_guard lock(list_mutex);
        const auto found = lists.find(name);
        return found != lists.end() ? found->second : nullptr;
    }
    void set_list(GLuint name, display_list commands) {
        const std::lock_guard lock(list_mutex);
        lists[name] = std::move(commands);
    }

    std::mutex list_mutex;
    std::map<GLuint, display_list> lists;
    opengl::texture_namespace textures;
    std::mutex buffer_mutex;  ///< also for framebuffers and renderbuffers
    std::map<GLuint, std::shared_ptr<framebuffer>> framebuffers;
    std::map<GLuint, std::shared_ptr<renderbuffer>> renderbuffers;
    std::map<GLuint, std::shared_ptr<opengl::buffer_object>>
        buffers;  ///< null for a name that was never bound
};

/// For a buffer object or display list.
inline word allocate_buffer_id() {
    static std::atomic<word> last_id;
    return ++last_id;
}

/// The first of `count` consecutive unused names, or 0.
template <class Objects>
GLuint find_free_names(const Objects& objects, GLuint count) {
    const GLuint last = objects.empty() ? 0 : objects.rbegin()->first;
    if (~last >= count) return last + 1;
    GLuint first = 1;
    for (const auto& [name, object] : objects) {
        if (name - first >= count) return first;
        first = name + 1;
    }
    return 0;
}

/// As the glGen functions do: each name gets a null object.
template <class Objects>
void reserve_names(Objects& objects, int count, GLuint* names) {
    opengl::require_at_least("n", count, 0);
    for (int i = 0; i < count; ++i) {
        names[i] = find_free_names(objects, 1);
        objects[names[i]] = nullptr;
    }
}

}  // namespace rastersim::driver
