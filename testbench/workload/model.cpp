#include "testbench/workload/model.h"

#include "models/core/error.h"
#include "models/protocol/diagnostic_command.h"
#include "testbench/workload/emit.h"
#include "testbench/workload/import/model_import.h"
#include "testbench/workload/isolated.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {
namespace {

struct texture_header {
    glm::ivec3 size;
    model_sampler sampler;
};

void pack_model(const model& source, parcel& out) {
    out.add(source.vertices);
    out.add(source.indices);
    out.add(source.parts);
    std::vector<texture_header> headers;
    for (const auto& [image, sampler] : source.textures)
        headers.push_back({{image.width, image.height, image.components}, sampler});
    out.add(headers);
    for (const model_texture& texture : source.textures) out.add(texture.image.pixels);
    std::vector<byte> invalidates;
    for (const diagnostic& reported : source.diagnostics) invalidates.push_back(reported.invalidates);
    out.add(invalidates);
    for (const diagnostic& reported : source.diagnostics) {
        out.add(reported.code);
        out.add(reported.message);
    }
    for (const std::string& file : source.files) out.add(file);
}

model unpack_model(parcel in) {
    model result;
    in.take(result.vertices);
    in.take(result.indices);
    in.take(result.parts);
    std::vector<texture_header> headers;
    in.take(headers);
    for (const auto& [size, sampler] : headers)
        in.take(result.textures.emplace_back(byte_image{size.x, size.y, size.z, {}}, sampler).image.pixels);
    std::vector<byte> invalidates;
    in.take(invalidates);
    for (const byte flag : invalidates) {
        diagnostic reported{{}, {}, flag != 0};
        in.take(reported.code);
        in.take(reported.message);
        result.diagnostics.add(reported);
    }
    while (in.has_more()) in.take(result.files.emplace_back());
    return result;
}

}  // namespace

model model::load(const std::string& path) {
    open_input(path);
    const std::uint64_t megabytes = size_of_file(path) >> 20;
    return located_at(path, [&] {
        return unpack_model(run_isolated("Assimp", 30 + 2 * megabytes, (2048 + 100 * megabytes) << 20,
                                         [&](parcel& out) { pack_model(import_model(path), out); }));
    });
}

void model::add_layers(word count) {
    layer_count = count;
    if (count == 0) return;
    constexpr int side = 128;
    byte_image image{side, side, 3, {}};
    for (int i = 0; i < side * side; ++i)
        image.pixels.insert(image.pixels.end(), image.components,
                            (i % side / 8 + i / side / 8) % 2 == 0 ? 255 : 224);
    for (model_part& part : parts) {
        if (part.material.texture < 0) part.material.texture = static_cast<int>(textures.size());
    }
    textures.push_back({std::move(image), {}});
}

void model::put_textures(command_sink& out, word compression) const {
    for (word name = first_texture; const auto& [image, sampler] : textures) {
        const auto put_parameter = [&](word parameter, word value, word initial_value) {
            if (value != initial_value)
                out.put(op::tex_parameter, GL_TEXTURE_2D, parameter, static_cast<float>(value));
        };
        out.put(op::bind_texture, GL_TEXTURE_2D, name++);
        put_parameter(GL_TEXTURE_MIN_FILTER, sampler.min_filter, GL_NEAREST_MIPMAP_LINEAR);
        put_parameter(GL_TEXTURE_MAG_FILTER, sampler.mag_filter, GL_LINEAR);
        put_parameter(GL_TEXTURE_WRAP_S, sampler.wrap_s, GL_REPEAT);
        put_parameter(GL_TEXTURE_WRAP_T, sampler.wrap_t, GL_REPEAT);
        const word format = image.components == 4 ? GL_RGBA : GL_RGB;
        const bool has_cutout = compression == GL_COMPRESSED_RGB_S3TC_DXT1_EXT && format == GL_RGBA;
        const word stored = has_cutout ? GL_COMPRESSED_RGBA_S3TC_DXT1_EXT : compression;
        if (sampler.min_filter == GL_NEAREST || sampler.min_filter == GL_LINEAR)
            put_texture_level(out, image, 0, stored != 0 ? stored : format, format);
        else
            put_mipmaps(out, image, stored);
    }
    for (word layer = 1; layer < layer_count; ++layer) {
        out.put(op::active_texture, GL_TEXTURE0 + layer);
        out.put(op::bind_texture, GL_TEXTURE_2D, first_texture + textures.size() - 1);
        out.put(op::enable, GL_TEXTURE_2D);
    }
    if (layer_count > 1) out.put(op::active_texture, GL_TEXTURE0);
}

void model::put_diagnostics(command_sink& out) const {
    for (const diagnostic& reported : diagnostics) put_diagnostic(out, reported);
}

}  // namespace rastersim
