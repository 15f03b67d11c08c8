#include "testbench/opengl/driver/framebuffer.h"

#include "models/graphics/image/texel_format.h"

namespace rastersim::driver {
namespace {

constexpr std::array<GLenum, framebuffer::point_count> planes_by_point{GL_COLOR, GL_DEPTH, GL_STENCIL};

bool is_renderable(const attachment& image, framebuffer::point index) {
    const opengl::texture_object::level& level = image.get_level();
    if (!level.is_defined() || image.slice >= level.size[2]) return false;
    const texel_format format(level.internal_format);
    if (index == framebuffer::color)
        return (format.base == GL_RGB || format.base == GL_RGBA) && !format.is_compressed();
    if (index == framebuffer::stencil) return format.has_stencil();
    const bool is_stencil_only =
        image.storage != nullptr && !texel_format(image.storage->requested_format).is_depth();
    return format.is_depth() && !is_stencil_only;
}

}  // namespace

void send_in_spare_context(const command_buffer& commands, std::optional<word> window) {
    command_buffer wrapped;
    wrapped.put(op::push_attrib, GL_TEXTURE_BIT | GL_SCISSOR_BIT);
    commands.for_each([&](const command& cmd) { wrapped.write(cmd); });
    wrapped.put(op::pop_attrib);
    connection::get().send(wrapped, spare_context, window);
}

extent attachment::get_size() const {
    const auto& [size, border, format] = get_level();
    return {size[0] - 2 * border, target == GL_TEXTURE_1D ? 1 : size[1] - 2 * border};
}

void framebuffer::attach(point index, attachment image) {
    store(index);
    attachments_[index] = std::move(image);
    loaded_versions_[index].reset();
}

void framebuffer::detach(const opengl::texture_object& object) {
    for (const point index : {color, depth, stencil}) {
        if (attachments_[index].object.get() == &object) attach(index, {});
    }
}

GLenum framebuffer::get_status() const {
    std::optional<extent> size;
    bool has_other_size = false;
    for (const point index : {color, depth, stencil}) {
        const attachment& image = attachments_[index];
        if (!image.object) continue;
        if (!is_renderable(image, index)) return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
        has_other_size |= size.value_or(image.get_size()) != image.get_size();
        size = image.get_size();
    }
    if (!size) return GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
    if (has_other_size) return GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS_EXT;
    if (!attachments_[color].object && draw_buffer != GL_NONE) return GL_FRAMEBUFFER_INCOMPLETE_DRAW_BUFFER;
    if (!attachments_[color].object && read_buffer != GL_NONE) return GL_FRAMEBUFFER_INCOMPLETE_READ_BUFFER;
    const bool fits = size->width <= get_board()->width && size->height <= get_board()->height;
    return fits ? GL_FRAMEBUFFER_COMPLETE : GL_FRAMEBUFFER_UNSUPPORTED;
}

config framebuffer::get_planes() const {
    const wire::board& board = *get_board();
    config planes;
    if (const attachment& image = attachments_[color]; image.object) {
        const texel_format format(image.get_level().internal_format, board.texel_bits);
        for (int c = 0; c < 4; ++c)
            planes.color_bits[c] = std::min(board.single_bits[c], format.channels[c].bits);
    }
    if (attachments_[stencil].object) planes.stencil_bits = board.stencil_bits;
    if (attachments_[depth].object)
        planes.depth_bits = planes.stencil_bits > 0 ? board.depth_bits_beside_stencil : board.depth_bits;
    return planes;
}

drawable& framebuffer::load() {
    const extent size = std::ranges::find_if(attachments_, [](const attachment& image) {
                            return image.object != nullptr;
                        })->get_size();
    const config planes = get_planes();
    if (!window_ || window_->opened_size() != size || planes.depth_bits != planes_.depth_bits ||
        planes.stencil_bits != planes_.stencil_bits) {
        store_all();
        planes_ = planes;
        loaded_versions_ = {};
        window_.reset();
        window_ = drawable::off_screen(size, planes_);
        command_buffer opening;
        window_->open(opening);
        connection::get().send(opening, spare_context, window_->id());
    }
    for (const point index : {color, depth, stencil}) {
        const attachment& image = attachments_[index];
        if (!image.object) continue;
        if (const auto holder = image.storage != nullptr ? image.storage->holder.lock() : nullptr;
            holder && holder.get() != this)
            holder->store_all();
        if (std::exchange(loaded_versions_[index], image.object->version) == image.object->version) continue;
        is_drawn_[index] = false;
        command_buffer commands;
        commands.put(op::bind_texture, image.object->target, image.object->id);
        commands.put(op::draw_texture, image.target, image.level, image.slice, planes_by_point[index],
                     GL_NEAREST, 0.0, 0.0, 1.0 * size.width, 1.0 * size.height);
        send_in_spare_context(commands, window_->id());
    }
    return *window_;
}

void framebuffer::mark_drawn() {
    for (const point index : {color, depth, stencil}) {
        is_drawn_[index] = attachments_[index].object != nullptr;
        if (renderbuffer* const storage = attachments_[index].storage) storage->holder = weak_from_this();
    }
}

void framebuffer::store_textures() {
    for (const point index : {color, depth, stencil}) {
        if (attachments_[index].storage == nullptr) store(index);
    }
}

void framebuffer::store_all() {
    for (const point index : {color, depth, stencil}) store(index);
}

void framebuffer::store(point index) {
    const attachment& image = attachments_[index];
    // An image that was redefined since has lost these pixels.
    if (!std::exchange(is_drawn_[index], false) || loaded_versions_[index] != image.object->version ||
        image.object->is_deleted)
        return;
    const auto [width, height] = window_->opened_size();
    command_buffer commands;
    commands.put(op::bind_texture, image.object->target, image.object->id);
    if (image.target == GL_TEXTURE_1D)
        commands.put(op::copy_tex_sub_image_1d, image.target, image.level, 0, 0, 0, width);
    else if (image.target == GL_TEXTURE_3D)
        commands.put(op::copy_tex_sub_image_3d, image.target, image.level, 0, 0, image.slice, 0, 0, width,
                     height);
    else
        commands.put(op::copy_tex_sub_image_2d, image.target, image.level, 0, 0, 0, 0, width, height);
    send_in_spare_context(commands, window_->id());

    // One image can hold both the depths and the stencil values.
    ++image.object->version;
    for (const point other : {color, depth, stencil}) {
        if (attachments_[other].object != image.object ||
            loaded_versions_[other] != image.object->version - 1)
            continue;
        loaded_versions_[other] = image.object->version;
        is_drawn_[other] = false;
    }
}

}  // namespace rastersim::driver
