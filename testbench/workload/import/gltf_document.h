#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace rastersim {

/// A .gltf or .glb file whose JSON can be changed before Assimp reads it.
class gltf_document {
public:
    /// `content` must outlive `serialize`. Throws input_error.
    explicit gltf_document(std::string_view content);

    bool is_version_2() const;
    /// Names each node and mesh by its index, so that Assimp's objects lead back to the JSON. Gives each node
    /// with a skin or morph weights its own mesh, and drops primitives that have no positions. Assimp crashes
    /// on a skin without inverse bind matrices, so such a skin gets zero matrices.
    void prepare_for_assimp();
    std::string serialize() const;

    nlohmann::json root;

private:
    /// Returns the accessor's index.
    std::size_t add_zero_matrices(std::size_t count);

    bool is_binary_;
    std::string_view binary_chunks_;
};

/// The value at a JSON pointer such as "/asset/version", or an empty object.
const nlohmann::json& get_member(const nlohmann::json& object, std::string_view pointer);

}  // namespace rastersim
