#include "testbench/workload/import/gltf_document.h"

#include <GL/gl.h>

#include <array>
#include <bit>
#include <format>

#include "models/core/error.h"
#include "models/core/units.h"

namespace rastersim {
namespace {

/// The file header, and the header of the JSON chunk that follows it.
struct glb_header {
    std::array<char, 4> magic{'g', 'l', 'T', 'F'};
    word version = 2;
    word file_bytes = 0;
    word json_bytes = 0;
    std::array<char, 4> chunk_type{'J', 'S', 'O', 'N'};
};
using glb_header_bytes = std::array<char, sizeof(glb_header)>;

}  // namespace

const nlohmann::json& get_member(const nlohmann::json& object, std::string_view pointer) {
    static const nlohmann::json absent = nlohmann::json::object();
    const nlohmann::json::json_pointer path{std::string(pointer)};
    return object.contains(path) ? object.at(path) : absent;
}

gltf_document::gltf_document(std::string_view content) : is_binary_(content.starts_with("glTF")) {
    if (is_binary_) {
        glb_header_bytes bytes{};
        content.remove_prefix(content.copy(bytes.data(), bytes.size()));
        const auto header = std::bit_cast<glb_header>(bytes);
        if (header.version == 1) return;
        if (header.version != 2)
            throw input_error(std::format("GLB version must be 2, got {}", header.version));
        if (header.json_bytes > content.size())
            throw input_error(std::format("truncated GLB file: the JSON chunk needs {} bytes, got {}",
                                          header.json_bytes, content.size()));
        binary_chunks_ =
            content.substr(std::min(divide_up<std::size_t>(header.json_bytes, 4) * 4, content.size()));
        content = content.substr(0, header.json_bytes);
    }
    try {
        root = nlohmann::json::parse(content);
    } catch (const nlohmann::json::exception& cause) {
        throw input_error(std::format("invalid JSON in glTF: {:.200}", cause.what()));
    }
}

bool gltf_document::is_version_2() const {
    const nlohmann::json& version = get_member(root, "/asset/version");
    return version.is_string() && version.get<std::string>().starts_with('2');
}

void gltf_document::prepare_for_assimp() {
    // Values of the wrong type are left for Assimp, whose messages name them.
    if (!get_member(root, "/nodes").is_array() || !get_member(root, "/meshes").is_array()) return;
    nlohmann::json& meshes = root["meshes"];
    const std::size_t mesh_count = meshes.size();
    for (nlohmann::json& node : root["nodes"]) {
        const nlohmann::json& mesh_index = get_member(node, "/mesh");
        const bool is_deformed = node.contains("skin") || node.contains("weights");
        if (!is_deformed || !mesh_index.is_number_unsigned() || mesh_index.get<std::size_t>() >= mesh_count)
            continue;
        nlohmann::json mesh = meshes[mesh_index.get<std::size_t>()];
        if (node.contains("weights")) mesh["weights"] = node["weights"];
        node["mesh"] = meshes.size();
        meshes.push_back(std::move(mesh));
    }
    for (nlohmann::json& mesh : meshes) {
        if (!get_member(mesh, "/primitives").is_array()) continue;
        std::erase_if(mesh["primitives"].get_ref<nlohmann::json::array_t&>(),
                      [](const nlohmann::json& primitive) {
                          return !get_member(primitive, "/attributes").contains("POSITION");
                      });
    }
    if (get_member(root, "/skins").is_array()) {
        for (nlohmann::json& skin : root["skins"]) {
            if (!skin.contains("inverseBindMatrices"))
                skin["inverseBindMatrices"] = add_zero_matrices(skin["joints"].size());
        }
    }
    for (const char* key : {"nodes", "meshes"}) {
        for (std::size_t index = 0; nlohmann::json& object : root[key])
            object["name"] = std::to_string(index++);
    }
}

std::size_t gltf_document::add_zero_matrices(std::size_t count) {
    const std::size_t bytes = count * 64 * 3;  // a multiple of 3 needs no padding in base64
    root["buffers"].push_back(
        {{"byteLength", bytes},
         {"uri", "data:application/octet-stream;base64," + std::string(bytes / 3 * 4, 'A')}});
    root["bufferViews"].push_back({{"buffer", root["buffers"].size() - 1}, {"byteLength", bytes}});
    root["accessors"].push_back({{"bufferView", root["bufferViews"].size() - 1},
                                 {"componentType", GL_FLOAT},
                                 {"count", count},
                                 {"type", "MAT4"}});
    return root["accessors"].size() - 1;
}

std::string gltf_document::serialize() const {
    std::string json = root.dump();
    if (!is_binary_) return json;
    json.resize(divide_up<std::size_t>(json.size(), 4) * 4, ' ');
    glb_header header;
    header.json_bytes = static_cast<word>(json.size());
    header.file_bytes = static_cast<word>(sizeof header + json.size() + binary_chunks_.size());
    return std::string(std::from_range, std::bit_cast<glb_header_bytes>(header))
        .append(json)
        .append(binary_chunks_);
}

}  // namespace rastersim
