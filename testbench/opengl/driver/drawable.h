#pragma once

#include <memory>
#include <vector>

#include "models/protocol/command.h"
#include "testbench/opengl/driver/x_server.h"

namespace rastersim::driver {

struct config;

/// An X window or pixmap, or an off-screen buffer, with the part of the model's frame buffer that holds it.
class drawable {
public:
    /// Null for an X resource that has not been drawn in.
    static std::shared_ptr<drawable> find(const x_server& server, std::uint32_t resource);
    /// The one drawable of that X resource; null if the resource does not exist.
    static std::shared_ptr<drawable> on_screen(x_server& server, std::uint32_t resource,
                                               const config& planes);
    /// A swap leaves the contents as they are if `is_preserved`.
    static std::shared_ptr<drawable> off_screen(extent size, const config& planes, bool is_preserved = false);
    /// The largest size, up to `requested`, that the frame buffer still has space for.
    static extent find_largest_free_size(extent requested);

    drawable(x_server* server, std::uint32_t resource, extent size, const config& planes)
        : planes_(&planes), server_(server), resource_(resource), size_(size), program_size_(size) {}

    /// Writes a `window` command if the model does not have the drawable at its present size. Returns whether
    /// it did.
    bool open(command_sink& sink);
    /// Shows the reply to a `present` command. Returns whether the window has a new size.
    bool show(const std::vector<word>& reply) const;

    bool exists() const { return server_ == nullptr || server_->get_geometry(resource_); }
    bool opened() const { return opened_; }
    bool visible() const { return server_ != nullptr; }
    const config& planes() const { return *planes_; }
    word id() const { return id_; }
    /// In the model. A full-screen window that does not fit the frame buffer has the size of the machine's
    /// display.
    extent opened_size() const { return size_; }
    bool is_scaled() const { return size_ != program_size_; }
    /// Maps the operands of `viewport` or `scissor` from the program's pixels to the model's.
    std::vector<word> scale_box(const command& box) const;
    /// As the X server has it now.
    extent size() const { return geometry().size; }

    bool drawn = false;        ///< since the last frame ended
    bool front_drawn = false;  ///< since it was last shown
    bool swapped = false;      ///< the program ends its frames with swaps, so a flush ends none
    int swap_interval = 1;

private:
    static std::shared_ptr<drawable> register_drawable(std::shared_ptr<drawable> created);
    x_geometry geometry() const;
    /// The drawables that occupy a part of the frame buffer, other than `excluded`.
    static std::vector<const drawable*> list_open(const drawable* excluded);
    /// The top left corners that touch the frame buffer's edges or `others`, row by row.
    static std::vector<std::pair<int, int>> list_corners(const std::vector<const drawable*>& others);
    bool overlaps(int x, int y, extent size) const;
    void allocate_position();

    const config* planes_;
    x_server* server_;
    std::uint32_t resource_;
    extent size_;
    extent program_size_;
    int x_depth_ = 0;
    bool opened_ = false;
    bool is_preserved_ = false;
    word id_ = 0;
    int x_ = 0;
    int y_ = 0;
};

}  // namespace rastersim::driver
