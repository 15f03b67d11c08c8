#include "testbench/opengl/client_state.h"

#include "models/protocol/gl_limits.h"
#include "testbench/opengl/gl_error.h"

namespace rastersim::opengl {

int* client_state::find_pixel_storage_mode(GLenum name) {
    // In the order of their enumerants.
    constexpr std::array modes{&pixel_storage::swap_bytes,  &pixel_storage::lsb_first,
                               &pixel_storage::row_length,  &pixel_storage::skip_rows,
                               &pixel_storage::skip_pixels, &pixel_storage::alignment};
    if (const GLenum index = name - GL_UNPACK_SWAP_BYTES; index < modes.size())
        return &(unpack.*modes[index]);
    if (const GLenum index = name - GL_PACK_SWAP_BYTES; index < modes.size()) return &(pack.*modes[index]);
    switch (name) {
        case GL_PACK_SKIP_IMAGES: return &pack.skip_images;
        case GL_PACK_IMAGE_HEIGHT: return &pack.image_height;
        case GL_UNPACK_SKIP_IMAGES: return &unpack.skip_images;
        case GL_UNPACK_IMAGE_HEIGHT: return &unpack.image_height;
        default: return nullptr;
    }
}

void client_state::set_pixel_storage_mode(GLenum name, double value) {
    int* const mode = find_pixel_storage_mode(name);
    require_enumerant(mode != nullptr, "pname", name);
    const bool is_boolean =
        is_one_of(name, {GL_PACK_SWAP_BYTES, GL_PACK_LSB_FIRST, GL_UNPACK_SWAP_BYTES, GL_UNPACK_LSB_FIRST});
    const int integer = is_boolean ? value != 0 : round_to<int>(value);
    require(!is_one_of(name, {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT}) || is_one_of(integer, {1, 2, 4, 8}),
            GL_INVALID_VALUE, "{} must be 1, 2, 4 or 8, got {}", named{name}, integer);
    require(integer >= 0, GL_INVALID_VALUE, "{} must be at least 0, got {}", named{name}, integer);
    *mode = integer;
}

void client_state::push_attributes(GLbitfield groups) {
    require_stack_capacity("client attribute", attribute_stack_.size(), limits::attribute_stack);
    attribute_stack_.push_back({groups, arrays, pack, unpack});
}

void client_state::pop_attributes() {
    require_stack_entry("client attribute", attribute_stack_.size());
    const saved_attributes& saved = attribute_stack_.back();
    if ((saved.groups & GL_CLIENT_VERTEX_ARRAY_BIT) != 0) arrays = saved.arrays;
    if ((saved.groups & GL_CLIENT_PIXEL_STORE_BIT) != 0) {
        pack = saved.pack;
        unpack = saved.unpack;
    }
    attribute_stack_.pop_back();
}

}  // namespace rastersim::opengl
