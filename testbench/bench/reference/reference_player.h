#pragma once

#include <map>
#include <string>

#include "models/core/rgb_image.h"
#include "models/graphics/framebuffer/window.h"

struct osmesa_context;

namespace rastersim {

/// Plays commands on Mesa's OSMesa: an independent renderer for images, and a yardstick for speed. Its
/// windows are never double-buffered; those after the first are framebuffer objects. A command that would
/// draw and has no match in OpenGL throws.
class reference_player : public command_sink {
public:
    /// `driver` is softpipe or llvmpipe, on one thread; Mesa keeps the first choice for the whole process.
    /// Without `alpha_planes`, stored alpha stays 1.
    explicit reference_player(const std::string& driver = "softpipe", bool alpha_planes = true);
    reference_player(const reference_player&) = delete;
    reference_player& operator=(const reference_player&) = delete;
    ~reference_player() override;

    void write(const command& next) override;
    void play(command_source& source);

    /// The colour buffer as of the last `swap_buffers`.
    rgb_image frame() const;
    /// What Mesa calls the renderer in use.
    std::string renderer() const;

private:
    void open_window(const window_spec& window);
    void select_window(word id);
    void make_current();

    bool alpha_planes_;
    window_spec window_;
    std::vector<word> pixels_;
    std::map<word, osmesa_context*> contexts_;
    word context_ = 0;
    std::map<word, window_spec> other_windows_;  ///< by framebuffer
    word swapped_framebuffer_ = 0;
    word framebuffer_ = 0;  ///< of the selected window
    command_list before_window_;
};

}  // namespace rastersim
