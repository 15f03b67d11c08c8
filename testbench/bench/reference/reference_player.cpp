#include "testbench/bench/reference/reference_player.h"

#include <GL/osmesa.h>

#include <cstdlib>
#include <stdexcept>

#include "testbench/bench/reference/framebuffer_calls.h"
#include "testbench/bench/reference/gl_calls.h"

namespace rastersim {

reference_player::reference_player(const std::string& driver, bool alpha_planes)
    : alpha_planes_(alpha_planes) {
    setenv("GALLIUM_DRIVER", driver.c_str(), 1);
    setenv("LP_NUM_THREADS", "0", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

reference_player::~reference_player() {
    OSMesaMakeCurrent(nullptr, nullptr, GL_UNSIGNED_BYTE, 0, 0);
    for (const auto& [id, context] : contexts_) OSMesaDestroyContext(context);
}

void reference_player::play(command_source& source) {
    for (command next; source.next(next);) write(next);
}

void reference_player::write(const command& next) {
    if (next.code == op::window) return open_window(window_spec(next));
    if (pixels_.empty()) return before_window_.write(next);
    switch (next.code) {
        case op::context: context_ = next.u(0); return make_current();
        case op::select_window: return select_window(next.u(0));
        case op::swap_buffers: swapped_framebuffer_ = framebuffer_; return call_gl(next);
        case op::color_mask:
            return glColorMask(next.u(0), next.u(1), next.u(2), alpha_planes_ && next.u(3) != 0);
        default: return call_gl(next);
    }
}

void reference_player::open_window(const window_spec& window) {
    if (window.indexed || window.stereo || window.is_multisampled())
        throw std::runtime_error("OSMesa has no colour-index, stereo or multisampled windows");
    if (pixels_.empty() || window.id == window_.id) {
        window_ = window;
        framebuffer_ = 0;
        pixels_.assign(std::size_t{1} * window.width * window.height, 0);
        make_current();
        play(before_window_);
    } else {
        select_window(window.id);
        create_framebuffer(framebuffer_, window);
        other_windows_[framebuffer_] = window;
    }
    glViewport(0, 0, window.width, window.height);
    glScissor(0, 0, window.width, window.height);
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glClearColor(0, 0, 0, alpha_planes_ ? 0 : 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_ACCUM_BUFFER_BIT);
    glPopAttrib();
}

void reference_player::select_window(word id) {
    framebuffer_ = id == window_.id ? 0 : id + 1;
    bind_framebuffer(framebuffer_);
}

void reference_player::make_current() {
    OSMesaContext shared = contexts_.empty() ? nullptr : contexts_.begin()->second;
    OSMesaContext& context = contexts_[context_];
    const bool is_new = context == nullptr;
    if (is_new)
        context = OSMesaCreateContextExt(OSMESA_RGBA, window_.has_depth ? 24 : 0,
                                         window_.stencil_bits > 0 ? 8 : 0, 16, shared);
    if (context == nullptr ||
        OSMesaMakeCurrent(context, pixels_.data(), GL_UNSIGNED_BYTE, window_.width, window_.height) == 0) {
        throw std::runtime_error("OSMesa cannot make a context");
    }
    bind_framebuffer(framebuffer_);
    if (!is_new) return;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, alpha_planes_);
}

rgb_image reference_player::frame() const {
    const window_spec& window = swapped_framebuffer_ != 0 ? other_windows_.at(swapped_framebuffer_) : window_;
    rgb_image image(window.width, window.height);
    std::vector<word> read_pixels;
    if (swapped_framebuffer_ != 0) {
        read_pixels.resize(std::size_t{1} * window.width * window.height);
        bind_framebuffer(swapped_framebuffer_);
        glReadPixels(0, 0, window.width, window.height, GL_RGBA, GL_UNSIGNED_BYTE, read_pixels.data());
        bind_framebuffer(framebuffer_);
    }
    const word* pixel = (swapped_framebuffer_ != 0 ? read_pixels : pixels_).data();
    for (int row = image.height - 1; row >= 0; --row) {
        for (int x = 0; x < image.width; ++x) std::memcpy(image.at(x, row), pixel++, 3);
    }
    return image;
}

std::string reference_player::renderer() const {
    return pixels_.empty() ? "" : reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

}  // namespace rastersim
