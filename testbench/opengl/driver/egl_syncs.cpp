// Fences. Simulated time passes only while the host waits, so a poll or a timeout waits for the fence too.
#include "testbench/opengl/driver/egl_objects.h"

namespace rastersim::driver::egl {
namespace {

/// The commands before the fence have been sent, and the pipeline executes commands in order.
void wait_until_signaled(egl_sync& sync) {
    if (sync.is_signaled) return;
    command_buffer commands;
    commands.put(op::finish);
    std::vector<word> reply;
    connection::get().send(commands, std::nullopt, std::nullopt, &reply);
    sync.is_signaled = true;
}

}  // namespace

EGLSync create_sync(EGLDisplay display, EGLenum type, const EGLAttrib* attribute_list) {
    egl_display& owner = get_display(display);
    // There is no OpenCL, so no event handle is valid.
    require_egl(type != EGL_SYNC_CL_EVENT, EGL_BAD_ATTRIBUTE);
    require_egl(type == EGL_SYNC_FENCE, EGL_BAD_PARAMETER);
    require_egl(parse_attributes(attribute_list).empty(), EGL_BAD_ATTRIBUTE);
    require_egl(find_current_display() == &owner, EGL_BAD_MATCH);
    context::current->flush(op::flush);
    return owner.syncs.add(std::make_shared<egl_sync>());
}

EGLint client_wait_sync(EGLDisplay display, EGLSync handle, EGLint /*flags*/, EGLTime /*timeout*/) {
    wait_until_signaled(*get_display(display).syncs.get(handle));
    return EGL_CONDITION_SATISFIED;
}

/// Later commands cannot overtake the fence, so there is nothing to wait for.
EGLBoolean wait_sync(EGLDisplay display, EGLSync handle, EGLint flags) {
    egl_display& owner = get_display(display);
    owner.syncs.get(handle);
    require_egl(find_current_display() == &owner, EGL_BAD_MATCH);
    require_egl(flags == 0, EGL_BAD_PARAMETER);
    return EGL_TRUE;
}

EGLBoolean get_sync_attrib(EGLDisplay display, EGLSync handle, EGLint attribute, EGLAttrib* value) {
    const auto sync = get_display(display).syncs.get(handle);
    require_egl(value != nullptr, EGL_BAD_PARAMETER);
    switch (attribute) {
        case EGL_SYNC_TYPE: *value = EGL_SYNC_FENCE; return EGL_TRUE;
        case EGL_SYNC_CONDITION: *value = EGL_SYNC_PRIOR_COMMANDS_COMPLETE; return EGL_TRUE;
        case EGL_SYNC_STATUS:
            wait_until_signaled(*sync);
            *value = EGL_SIGNALED;
            return EGL_TRUE;
        default: throw egl_error{EGL_BAD_ATTRIBUTE};
    }
}

}  // namespace rastersim::driver::egl
