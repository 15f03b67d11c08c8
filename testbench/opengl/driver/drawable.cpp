#include "testbench/opengl/driver/drawable.h"

#include <algorithm>
#include <format>
#include <set>

#include "testbench/opengl/driver/configs.h"
#include "testbench/opengl/driver/connection.h"
#include "testbench/opengl/driver/diagnostics.h"
#include "testbench/opengl/library_commands.h"
#include "testbench/opengl/typed_array.h"

namespace rastersim::driver {
namespace {

struct drawable_registry {
    std::recursive_mutex mutex;
    std::vector<std::shared_ptr<drawable>> all;
};

drawable_registry& get_registry() {
    static auto* const registry = new drawable_registry;
    return *registry;
}

}  // namespace

std::shared_ptr<drawable> drawable::find(const x_server& server, std::uint32_t resource) {
    const std::lock_guard lock(get_registry().mutex);
    for (const auto& known : get_registry().all) {
        if (known->server_ == &server && known->resource_ == resource) return known;
    }
    return nullptr;
}

std::shared_ptr<drawable> drawable::on_screen(x_server& server, std::uint32_t resource,
                                              const config& planes) {
    const std::lock_guard lock(get_registry().mutex);
    if (auto known = find(server, resource)) {
        // A program that reconnects gets the same numbers for its new windows.
        const bool in_use = known.use_count() > 2;
        if (known->planes_ != &planes && !in_use)
            *known = drawable(&server, resource, known->program_size_, planes);
        return known;
    }
    const std::optional<x_geometry> found = server.get_geometry(resource);
    return found ? register_drawable(std::make_shared<drawable>(&server, resource, found->size, planes))
                 : nullptr;
}

std::shared_ptr<drawable> drawable::off_screen(extent size, const config& planes, bool is_preserved) {
    size = {std::max(size.width, 1), std::max(size.height, 1)};
    const auto result = std::make_shared<drawable>(nullptr, 0, size, planes);
    result->is_preserved_ = is_preserved;
    return register_drawable(result);
}

std::shared_ptr<drawable> drawable::register_drawable(std::shared_ptr<drawable> created) {
    const std::lock_guard lock(get_registry().mutex);
    return get_registry().all.emplace_back(std::move(created));
}

x_geometry drawable::geometry() const {
    const x_geometry known{program_size_, x_depth_};
    return server_ != nullptr ? server_->get_geometry(resource_).value_or(known) : known;
}

bool drawable::open(command_sink& sink) {
    const auto [now, depth] = geometry();
    x_depth_ = depth;
    if (opened_ && !(now != program_size_)) return false;
    const std::lock_guard lock(get_registry().mutex);
    size_ = program_size_ = now;
    const wire::board& board = *get_board();
    if (visible() && (now.width > board.width || now.height > board.height) && server_->is_screen_size(now)) {
        size_ = {board.display_width, board.display_height};
        send_diagnostic({"window_scaled",
                         std::format("the {}x{} window is drawn at {}x{}, the size of the machine's display",
                                     now.width, now.height, size_.width, size_.height),
                         false});
    }
    allocate_position();
    opened_ = true;
    constexpr int max_stencil_bits = 8;
    const bool has_depth = planes_->depth_bits > 0 || is_plane_denied(plane_kind::depth);
    const int stencil_bits = planes_->stencil_bits == 0 && is_plane_denied(plane_kind::stencil)
                                 ? max_stencil_bits
                                 : planes_->stencil_bits;
    std::vector<word> operands =
        opengl::to_words(size_.width, size_.height, planes_->double_buffered && !is_preserved_, false, false,
                         !has_depth, stencil_bits, id_, x_, y_);
    if (planes_->samples > 0) operands.push_back(planes_->samples);
    sink.write(opengl::make_command(op::window, operands));
    return true;
}

std::vector<const drawable*> drawable::list_open(const drawable* excluded) {
    std::erase_if(get_registry().all, [](const std::shared_ptr<drawable>& known) {
        return known.use_count() == 1 && (!known->visible() || !known->exists());
    });
    std::vector<const drawable*> result;
    for (const auto& known : get_registry().all) {
        if (known.get() != excluded && known->opened_ && known->exists()) result.push_back(known.get());
    }
    return result;
}

std::vector<std::pair<int, int>> drawable::list_corners(const std::vector<const drawable*>& others) {
    std::set<int> columns{0};
    std::set<int> rows{0};
    for (const drawable* other : others) {
        columns.insert(other->x_ + other->size_.width);
        rows.insert(other->y_ + other->size_.height);
    }
    std::vector<std::pair<int, int>> corners;
    for (const int y : rows) {
        for (const int x : columns) corners.emplace_back(x, y);
    }
    return corners;
}

bool drawable::overlaps(int x, int y, extent size) const {
    return x < x_ + size_.width && x_ < x + size.width && y < y_ + size_.height && y_ < y + size.height;
}

/// Takes the first free corner, wherever the X server shows the window, so that runs repeat. A window that
/// does not fit is put past the edge, and the simulator names the parameters to raise.
void drawable::allocate_position() {
    const std::vector<const drawable*> others = list_open(this);
    while (!opened_ && std::ranges::contains(others, id_, &drawable::id_)) ++id_;
    for (const auto& corner : list_corners(others)) {
        std::tie(x_, y_) = corner;
        const bool fits = x_ + size_.width <= get_board()->width && y_ + size_.height <= get_board()->height;
        if (fits && std::ranges::none_of(
                        others, [&](const drawable* other) { return other->overlaps(x_, y_, size_); }))
            return;
    }
    y_ = 0;
}

extent drawable::find_largest_free_size(extent requested) {
    const std::lock_guard lock(get_registry().mutex);
    const std::vector<const drawable*> others = list_open(nullptr);
    extent largest;
    for (const auto& [x, y] : list_corners(others)) {
        extent size{std::min(requested.width, get_board()->width - x),
                    std::min(requested.height, get_board()->height - y)};
        for (const drawable* other : others) {
            if (!other->overlaps(x, y, size)) continue;
            if (other->x_ > x)
                size.width = other->x_ - x;
            else
                size.height = std::max(other->y_ - y, 0);
        }
        if (size.width > 0 && size.width * size.height > largest.width * largest.height) largest = size;
    }
    return largest;
}

bool drawable::show(const std::vector<word>& reply) const {
    const std::size_t bytes = std::size_t{3} * size_.width * size_.height;
    if (reply.size() < 2 || (reply.size() - 2) * sizeof(word) < bytes) return true;
    const auto after =
        server_->show(resource_, {size_, x_depth_}, reinterpret_cast<const byte*>(reply.data() + 2));
    return after && after->size != program_size_;
}

std::vector<word> drawable::scale_box(const command& box) const {
    std::vector<word> scaled(4);
    const std::array factors{1.0 * size_.width / program_size_.width,
                             1.0 * size_.height / program_size_.height};
    for (word axis = 0; axis < 2; ++axis) {
        const double start = std::round(box.i(axis) * factors[axis]);
        scaled[axis] = opengl::round_to<int>(start);
        scaled[2 + axis] =
            opengl::round_to<int>((1.0 * box.i(axis) + box.i(2 + axis)) * factors[axis] - start);
    }
    return scaled;
}

}  // namespace rastersim::driver
