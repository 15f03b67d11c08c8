#pragma once

#include "testbench/workload/import/model_format.h"

namespace rastersim {

/// Where a texture's channels come from. An empty image name gives white, or opaque.
struct texture_request {
    std::string color_image;
    std::string alpha_image;
    bool alpha_may_be_grey = false;  ///< an opaque `alpha_image` holds the alpha as its brightness
    bool is_emissive = false;        ///< a missing image is black instead of white
    model_sampler sampler;

    auto operator<=>(const texture_request&) const = default;
};

/// Turns a model's images into textures that OpenGL 1.1 can sample. An image that cannot be read is reported
/// and replaced by a uniform one, so that texturing still costs time.
class texture_loader {
public:
    texture_loader(const aiScene& scene, import_context& context, std::vector<model_texture>& textures)
        : scene_(scene), context_(context), textures_(textures) {}

    /// Returns an index into the textures. A texture has an alpha channel only if some texel needs one.
    int load_texture(const texture_request& request);
    bool is_readable(const std::string& image) { return get_image(image).has_value(); }

private:
    const std::optional<byte_image>& get_image(const std::string& name);
    std::optional<byte_image> read_image(const std::string& name);

    const aiScene& scene_;
    import_context& context_;
    std::vector<model_texture>& textures_;
    std::map<texture_request, int> texture_indices_;
    std::map<std::string, std::optional<byte_image>> images_;  ///< RGBA
};

/// The factors for texture coordinates that the texture of `sampler` needs: a mirrored axis is stored twice.
glm::vec2 get_coordinate_scale(const model_sampler& sampler);

}  // namespace rastersim
