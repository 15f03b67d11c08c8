#pragma once

#include <optional>

#include "models/protocol/gl_limits.h"
#include "testbench/opengl/buffer_ids.h"
#include "testbench/opengl/client_state.h"
#include "testbench/opengl/command_validation.h"
#include "testbench/opengl/driver/configs.h"
#include "testbench/opengl/driver/diagnostics.h"
#include "testbench/opengl/driver/drawable.h"
#include "testbench/opengl/driver/share_group.h"
#include "testbench/opengl/evaluator.h"
#include "testbench/opengl/server_state.h"

namespace rastersim::driver {

using namespace opengl;

/// An OpenGL context. A call that display lists can hold becomes a command, which is written here. Executing
/// it validates it, stores its effect for later queries, and queues it for the model.
class context final : public command_sink {
public:
    context(const config& chosen_config, const context* share);

    static inline thread_local context* current __attribute__((tls_model("initial-exec"))) = nullptr;

    /// False if it is current in another thread.
    bool make_current(std::shared_ptr<drawable> draw, std::shared_ptr<drawable> read);
    static void release();
    /// A context that is current lives until it is released.
    static void destroy(context* gl);
    static void swap(const std::shared_ptr<drawable>& target);
    void copy_from(context& source, GLbitfield groups);
    /// Defines level 0 of the bound 2D texture from the colour buffer of `source`.
    void copy_to_texture(const std::shared_ptr<drawable>& source, GLenum internal_format);
    /// The colour buffer that is drawn to, as 8-bit RGB rows from the bottom, whatever the OpenGL state.
    std::vector<word> read_color_buffer();
    void follow_resize();
    void set_swap_interval(int retraces);
    /// `code` is op::flush or op::finish. Shows what was drawn in the front buffer.
    void flush(op code);
    drawable& get_target() const { return *target_; }
    drawable& get_read_target() const { return *read_target_; }
    /// The window that pixels are read from. Throws gl_error if it is that of an incomplete framebuffer
    /// object.
    drawable& load_read_window();
    /// The same for drawing. Commands go to it from now on.
    void load_draw_window();
    /// Sends the queued commands, and what was drawn in a framebuffer object to its textures.
    void leave_framebuffer();
    /// The planes of the bound framebuffer object, or else of the visual.
    config get_planes(const std::shared_ptr<framebuffer>& bound) const {
        return bound ? bound->get_planes() : planes;
    }
    /// `corners` are x0, y0, x1, y1 of the source, then of the destination.
    void blit(const std::array<int, 8>& corners, GLenum source_planes, GLenum filter);

    /// Compiles the command, executes it, or both.
    void write(const command& cmd) override;
    void execute(const command& cmd);
    /// Executes a command even while a list is compiled, and waits for its reply.
    const std::vector<word>& request_reply(const command& cmd);
    /// While a list is compiled, the error of a call that `is_listable` is raised when the list executes.
    void record_error(const gl_error& failure, bool is_listable = false);
    void require_outside_primitive() const { opengl::require_outside_primitive(state.is_in_primitive()); }
    void start_query(GLuint name);
    void stop_query();
    /// Withdraws the pending diagnostics of a texture that is being deleted.
    void forget_rejected_levels(GLuint texture);

    const config& planes;
    const std::shared_ptr<share_group> shared;
    command_buffer outbox;            ///< commands not yet sent to the model
    const char* function = "OpenGL";  ///< the entry point that is executing
    GLenum error = GL_NO_ERROR;
    server_state state{shared->textures, outbox};
    client_state client;
    evaluator maps{state.attributes, outbox};
    std::shared_ptr<command_buffer> new_list;  ///< the list that is being compiled
    list_buffers new_list_buffers;
    bool is_executing = true;
    struct occlusion_query {
        word id;  ///< the model's
        std::optional<word> result{};
    };
    std::map<GLuint, std::unique_ptr<occlusion_query>> queries;  ///< null for a name that was never begun
    GLuint active_query = 0;
    std::shared_ptr<framebuffer> draw_framebuffer;
    std::shared_ptr<framebuffer> read_framebuffer;
    std::shared_ptr<renderbuffer> bound_renderbuffer;

    void* feedback_buffer = nullptr;
    void* selection_buffer = nullptr;

private:
    void send(std::vector<word>* reply = nullptr);
    /// Executes `cmd` in the window that pixels are read from.
    void execute_in_read_target(const command& cmd, std::vector<word>* reply = nullptr);
    void open_windows(bool is_rebound);
    void retire();

    void compile(const command& cmd, command_buffer& list);
    void execute_library_command(const command& cmd);
    void execute_model_command(const command& cmd);
    void execute_list(GLuint name);
    void evaluate(const command& cmd);
    void define_texture_level(const command& cmd);
    void set_blend_factors(const command& cmd);
    void send_blend_factors();
    /// Executes a command that reads colours, with an empty outbox. Alpha planes that the visual hides read
    /// as 1.
    void execute_color_read(const command& cmd);
    void mark_drawn();
    void send_rejected_levels();

    void validate_color_buffer(GLenum buffer) const;
    void validate_pixel_planes(GLenum format, const std::shared_ptr<framebuffer>& bound) const;
    void set_color_buffer(const command& cmd);
    void copy_pixels(const command& cmd);
    void send_write_masks();
    void send_scaled_boxes();
    void require_unscaled_window() const;

    std::optional<word> id_;  ///< from when it is first current
    std::shared_ptr<drawable> target_;
    std::shared_ptr<drawable> read_target_;
    drawable* framebuffer_window_ =
        nullptr;  ///< in place of `target_`, from a draw until `leave_framebuffer`
    bool has_drawn_in_framebuffer_ = false;
    bool is_bound_ = false;
    bool is_destroyed_ = false;
    bool is_evaluator_current_ = false;
    unsigned list_depth_ = 0;
    /// By texture name and level. A program may retry with another size, so these wait for the next draw.
    std::map<std::pair<GLuint, word>, diagnostic> rejected_levels_;

    std::vector<word> reply_;
};

/// Runs the body of an entry point in the current context.
template <class Result, bool IsListable, class Body>
Result enter(const char* function, Body body) {
    context* gl = context::current;
    if (gl == nullptr) return Result();
    gl->function = function;
    try {
        return body(*gl);
    } catch (const gl_error& failure) {
        gl->record_error(failure, IsListable);
    } catch (const std::bad_alloc&) {
        gl->record_error(gl_error::make_unsupported(GL_OUT_OF_MEMORY, "out of memory"));
    }
    return Result();
}

}  // namespace rastersim::driver
