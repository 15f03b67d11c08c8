#include <nlohmann/json.hpp>

#include "tests/run/model_test.h"

namespace rastersim {
namespace {

/// A square that faces +z, with texture coordinates from 0 to 1 and an image that is red, then green.
class gltf : public model_test {
protected:
    using json = nlohmann::json;

    gltf() {
        write_png("image.png", red, green);
        set_attribute<float>("POSITION", 3, {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0});
        set_attribute<float>("TEXCOORD_0", 2, {0, 1, 1, 1, 1, 0, 0, 0});
        get_primitive()["indices"] = add_accessor<std::uint16_t>(1, {0, 1, 2, 0, 2, 3});
    }

    template <class Component>
    std::size_t add_accessor(int length, const std::vector<Component>& values) {
        const std::size_t bytes = values.size() * sizeof(Component);
        root["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes}});
        buffer.append(reinterpret_cast<const char*>(values.data()), bytes).append(-bytes % 4, '\0');
        root["accessors"].push_back({{"bufferView", root["bufferViews"].size() - 1},
                                     {"componentType", sizeof(Component) == 4   ? 5126
                                                       : sizeof(Component) == 2 ? 5123
                                                                                : 5121},
                                     {"count", values.size() / length},
                                     {"type", length == 1    ? "SCALAR"
                                              : length == 16 ? "MAT4"
                                                             : std::format("VEC{}", length)}});
        return root["accessors"].size() - 1;
    }
    template <class Component>
    void set_attribute(const char* semantic, int length, const std::vector<Component>& values) {
        const std::size_t accessor = add_accessor(length, values);
        get_primitive()["attributes"][semantic] = accessor;
    }
    json& get_primitive() { return root["meshes"][0]["primitives"][0]; }

    /// `patch` is merged into the document.
    void write_gltf(const std::string& material = "{}", const std::string& patch = "{}") {
        json document = root;
        document["materials"][0] = json::parse(material);
        document["buffers"][0] = {{"uri", "m.bin"}, {"byteLength", buffer.size()}};
        document.merge_patch(json::parse(patch));
        write("m.bin", buffer);
        write("m.gltf", document.dump());
    }
    void draw_gltf(const std::string& material = "{}", const std::string& patch = "{}") {
        write_gltf(material, patch);
        draw_model("m.gltf");
    }
    static std::string make_textured(const std::string& members = "", const std::string& texture_info = "") {
        return std::format(R"({{{} "pbrMetallicRoughness": {{"baseColorTexture": {{{} "index": 0}}}}}})",
                           members, texture_info);
    }
    static std::string make_colored(const std::string& factor, const std::string& members = "") {
        return std::format(R"({{{} "pbrMetallicRoughness": {{"baseColorFactor": [{}]}}}})", members, factor);
    }

    json root =
        json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"material": 0}]}], "textures": [{"source": 0, "sampler": 0}], "samplers": [{}],
        "images": [{"uri": "image.png"}, {"uri": "second.png"}]})");
    std::string buffer;
};

TEST_F(gltf, opaque_ignores_every_alpha) {
    write_png("image.png", {255, 0, 0, 0}, green);
    set_attribute<float>("COLOR_0", 4, std::vector<float>{1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0});
    draw_gltf(
        R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2], "baseColorTexture": {"index": 0}}})");
    EXPECT_THAT(get_pixel(left), testing::ElementsAre(testing::Gt(180), 0, 0));
    EXPECT_EQ(read_diagnostics(), "");
}

TEST_F(gltf, mask_compares_the_product_of_alphas_with_the_cutoff) {
    write_png("image.png", {255, 0, 0, 102}, {0, 255, 0, 179});
    for (const auto& [cutoff, expected] :
         std::map<std::string, std::string>{{"", "background g"},
                                            {R"("alphaCutoff": 0.3,)", "r g"},
                                            {R"("alphaCutoff": 0.9,)", "background background"}}) {
        draw_gltf(make_textured(R"("alphaMode": "MASK",)" + cutoff));
        EXPECT_EQ(classify_pixel(left) + " " + classify_pixel(right), expected) << cutoff;
    }
    draw_gltf(make_colored("1, 0, 0, 0.5", R"("alphaMode": "MASK",)"));
    EXPECT_THAT(get_pixel(left), testing::ElementsAre(testing::Gt(180), 0, 0));
    draw_gltf(make_colored("1, 0, 0, 0.4", R"("alphaMode": "MASK",)"));
    EXPECT_EQ(get_pixel(left), background);
    draw_gltf(R"({"alphaMode": "MASK", "alphaCutoff": 1.5})");
    EXPECT_EQ(get_pixel(left), background);
}

TEST_F(gltf, blend_uses_texture_alpha_and_draws_back_to_front) {
    write_png("image.png", {0, 0, 0, 136}, {0, 255, 0, 0});
    draw_gltf(make_textured(R"("alphaMode": "BLEND",)"));
    EXPECT_NEAR(get_pixel(left)[2], background[2] * (1 - 136 / 255.0), 2);
    EXPECT_EQ(get_pixel(right), background);

    root["meshes"][1] = root["meshes"][0];
    root["meshes"][1]["primitives"][0]["material"] = 1;
    root["materials"][1] = json::parse(make_colored("0, 1, 0, 0.8", R"("alphaMode": "BLEND",)"));
    draw_gltf(
        make_colored("1, 0, 0, 0.8", R"("alphaMode": "BLEND",)"),
        R"({"nodes": [{"mesh": 0}, {"mesh": 1, "translation": [0, 0, -0.1]}], "scenes": [{"nodes": [0, 1]}]})");
    EXPECT_EQ(classify_pixel(left), "r");
    EXPECT_GT(get_pixel(left)[1], 30);
}

TEST_F(gltf, back_faces_are_culled_unless_double_sided_and_mirroring_keeps_the_front) {
    const std::string turned = R"({"nodes": [{"mesh": 0, "rotation": [0, 1, 0, 0]}]})";
    draw_gltf();
    const color front = get_pixel(left);
    EXPECT_EQ(classify_pixel(left), "rgb");
    draw_gltf("{}", turned);
    EXPECT_EQ(get_pixel(left), background);
    draw_gltf(R"({"doubleSided": true})", turned);
    EXPECT_EQ(get_pixel(left), front);
    draw_gltf("{}", R"({"nodes": [{"mesh": 0, "scale": [-1, 1, 1]}]})");
    EXPECT_EQ(get_pixel(left), front);
}

TEST_F(gltf, samplers_wrap_and_filter) {
    set_attribute<float>("TEXCOORD_0", 2, {-0.9F, 1, 1.9F, 1, 1.9F, 0, -0.9F, 0});
    for (const auto& [mode, expected] :
         std::map<int, std::string>{{10497, "r g r g r g"}, {33071, "r g"}, {33648, "g r g r"}}) {
        draw_gltf(make_textured(), std::format(R"({{"samplers": [{{"wrapS": {}}}]}})", mode));
        EXPECT_EQ(classify_row(), expected) << mode;
    }
    set_attribute<float>("TEXCOORD_0", 2, {0.45F, 1, 0.55F, 1, 0.55F, 0, 0.45F, 0});
    draw_gltf(make_textured());
    EXPECT_EQ(classify_pixel({80, 60}), "rg");
    draw_gltf(make_textured(), R"({"samplers": [{"magFilter": 9728, "minFilter": 9728}]})");
    EXPECT_THAT(classify_pixel({80, 60}), testing::AnyOf("r", "g"));
    EXPECT_EQ(shell("rastersim convert m.gltf t.cmds && grep -c tex_image_2d t.cmds"), "1\n");
}

TEST_F(gltf, base_color_is_factor_times_texture_times_vertex_color) {
    write_png("image.png", {255, 255, 0, 255}, white);
    set_attribute<byte>("COLOR_0", 4,
                        {255, 128, 255, 255, 255, 128, 255, 255, 255, 128, 255, 255, 255, 128, 255, 255});
    draw_gltf();
    const int full = get_pixel(left)[0];
    draw_gltf(
        R"({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 1, 1], "baseColorTexture": {"index": 0}}})");
    EXPECT_NEAR(get_pixel(left)[0], full * 0.5, 2);
    EXPECT_NEAR(get_pixel(left)[1], full * 0.25, 2);
    EXPECT_EQ(get_pixel(left)[2], 0);
    EXPECT_NEAR(get_pixel(right)[2], full, 2);
}

TEST_F(gltf, black_stays_black_and_rgb_vertex_colors_are_opaque) {
    draw_gltf(make_colored("0, 0, 0, 1"));
    EXPECT_EQ(get_pixel(left), color{});
    set_attribute("COLOR_0", 3, std::vector<float>(12, 0));
    draw_gltf(R"({"alphaMode": "BLEND"})");
    EXPECT_EQ(get_pixel(left), color{});
}

TEST_F(gltf, texture_coordinates_come_from_the_named_set_in_any_component_type) {
    set_attribute<std::uint16_t>("TEXCOORD_1", 2, {60000, 65535, 5000, 65535, 5000, 0, 60000, 0});
    draw_gltf(make_textured("", R"("texCoord": 1,)"));
    EXPECT_EQ(classify_row(), "g r");
    set_attribute<byte>("TEXCOORD_1", 2, {20, 255, 230, 255, 230, 0, 20, 0});
    draw_gltf(make_textured("", R"("texCoord": 1,)"));
    EXPECT_EQ(classify_row(), "r g");
    draw_gltf(make_textured("", R"("texCoord": 2,)"));
    EXPECT_THAT(read_diagnostics(), HasSubstr("missing_texture_coordinates: m.gltf: texture 'image.png'"));
}

TEST_F(gltf, texture_transform_applies) {
    // u' = v + 0.05, so the image's left half is at the top.
    draw_gltf(
        make_textured(
            "", R"("extensions": {"KHR_texture_transform": {"rotation": 1.5708, "offset": [0.05, 0]}},)"),
        R"({"extensionsUsed": ["KHR_texture_transform"]})");
    EXPECT_EQ(classify_pixel({95, 40}), "r");
    EXPECT_EQ(classify_pixel({64, 75}), "g");
}

TEST_F(gltf, emission_is_added_after_texturing) {
    draw_gltf(make_colored("0, 0, 0, 1", R"("emissiveFactor": [0, 0, 1],)"));
    EXPECT_EQ(get_pixel(left), (color{0, 0, 255}));
    write_png("image.png", red, {0, 0, 0, 0});
    draw_gltf(make_textured(R"("emissiveFactor": [0, 0, 1],)"));
    EXPECT_EQ(classify_pixel(left) + " " + classify_pixel(right), "rb b");
    for (const char* mode : {"MASK", "BLEND"}) {
        draw_gltf(make_textured(std::format(R"("emissiveFactor": [0, 0, 1], "alphaMode": "{}",)", mode)));
        EXPECT_EQ(classify_pixel(left) + " " + classify_pixel(right), "rb background") << mode;
    }
    write_png("second.png", black, white);
    draw_gltf(make_textured(R"("emissiveFactor": [0, 1, 0], "emissiveTexture": {"index": 1},)"),
              R"({"textures": [{"source": 0}, {"source": 1}]})");
    EXPECT_EQ(classify_pixel(left) + " " + classify_pixel(right), "r g");
}

TEST_F(gltf, missing_normals_are_flat) {
    set_attribute<float>("POSITION", 3, {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, -0.5F});
    draw_gltf();
    EXPECT_EQ(get_pixel({68, 45}), get_pixel({68, 60}));
    EXPECT_EQ(get_pixel({95, 80}), get_pixel({88, 68}));
    EXPECT_NE(get_pixel({68, 45}), get_pixel({95, 80}));
}

TEST_F(gltf, unlit_materials_and_primitives_without_normals_show_their_color) {
    draw_gltf(make_colored("1, 0, 1, 1", R"("extensions": {"KHR_materials_unlit": {}},)"),
              R"({"extensionsUsed": ["KHR_materials_unlit"]})");
    EXPECT_EQ(get_pixel(left), (color{255, 0, 255}));
    get_primitive().erase("indices");
    for (const auto& [mode, begin, vertex_count] : {std::tuple(0, "points", 4),
                                                    {1, "lines", 4},
                                                    {2, "lines", 8},
                                                    {3, "lines", 6},
                                                    {5, "triangles", 6},
                                                    {6, "triangles", 6}}) {
        get_primitive()["mode"] = mode;
        write_gltf();
        EXPECT_THAT(shell("rastersim convert m.gltf t.cmds && cat t.cmds"),
                    HasSubstr(std::format("begin {}\n", begin)));
        EXPECT_EQ(shell("grep -c '^ *vertex ' t.cmds"), std::format("{}\n", vertex_count)) << mode;
        EXPECT_THAT(read("t.cmds"), HasSubstr(mode < 4 ? "disable lighting" : "enable lighting"));
    }
}

TEST_F(gltf, fans_and_strips_cover_the_square_with_front_faces) {
    draw_gltf();
    const std::vector<byte> expected = frame;
    for (const auto& [mode, indices] :
         std::map<int, std::vector<std::uint16_t>>{{5, {0, 1, 3, 2}}, {6, {0, 1, 2, 3}}}) {
        get_primitive()["mode"] = mode;
        get_primitive()["indices"] = add_accessor(1, indices);
        draw_gltf();
        EXPECT_EQ(count_differences(expected), 0) << mode;
    }
}

TEST_F(gltf, only_the_default_scene_is_drawn_and_far_nodes_keep_their_precision) {
    draw_gltf(
        "{}",
        R"({"nodes": [{"mesh": 0}, {"mesh": 0, "translation": [2.3, 0, 0]}], "scenes": [{"nodes": [0, 1]}]})");
    const std::vector<byte> expected = frame;
    root["meshes"][0]["primitives"].push_back({{"attributes", {{"TEXCOORD_0", 1}}}});
    draw_gltf("{}", R"({"scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [0, 1]}], "nodes": [
        {"mesh": 0, "translation": [54000000.1, 0, 0]}, {"mesh": 0, "translation": [54000002.4, 0, 0]}, {"mesh": 0}]})");
    EXPECT_EQ(count_differences(expected), 0);
}

TEST_F(gltf, morph_weights_and_skins_give_the_rest_pose) {
    draw_gltf("{}", R"({"nodes": [{"mesh": 0, "scale": [1, 2, 1]}]})");
    const std::vector<byte> expected = frame;
    const std::size_t target = add_accessor<float>(3, {0, -2, 0, 0, -2, 0, 0, 2, 0, 0, 2, 0});
    get_primitive()["targets"][0]["POSITION"] = target;
    root["meshes"][0]["weights"] = {0.5};
    draw_gltf();
    EXPECT_EQ(count_differences(expected), 0);
    root["meshes"][0]["weights"] = {0.0};
    draw_gltf("{}", R"({"nodes": [{"mesh": 0, "weights": [0.5]}]})");
    EXPECT_EQ(count_differences(expected), 0);

    set_attribute("JOINTS_0", 4, std::vector<byte>(16, 0));
    set_attribute<float>("WEIGHTS_0", 4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    const std::size_t inverse_bind =
        add_accessor<float>(16, {1, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    root["skins"][0] = {{"joints", {1}}, {"inverseBindMatrices", inverse_bind}};
    const std::string skinned =
        R"({"nodes": [{"mesh": 0, "skin": 0, "scale": [5, 1, 1]}, {"scale": [1, 4, 1]}], "scenes": [{"nodes": [0, 1]}]})";
    draw_gltf("{}", skinned);
    EXPECT_EQ(count_differences(expected), 0);
    set_attribute<byte>("WEIGHTS_0", 4, {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0});
    draw_gltf("{}", skinned);
    EXPECT_EQ(count_differences(expected), 0);
    root["skins"][0].erase("inverseBindMatrices");
    draw_gltf("{}",
              R"({"nodes": [{"mesh": 0, "skin": 0}, {"scale": [1, 2, 1]}], "scenes": [{"nodes": [0, 1]}]})");
    EXPECT_EQ(count_differences(expected), 0);
}

TEST_F(gltf, uris_are_decoded_and_what_is_not_drawn_is_reported_or_refused) {
    shell("cp image.png 'my image.png'");
    draw_gltf(make_textured(R"("normalTexture": {"index": 0},)"),
              R"({"images": [{"uri": "my%20image.png"}]})");
    EXPECT_EQ(classify_pixel(left), "r");
    EXPECT_EQ(read_diagnostics(), "ignored_feature: m.gltf: not drawn: normal textures\n");
    get_primitive()["indices"] = add_accessor<std::uint16_t>(1, {0, 1, 2, 0, 2, 9});
    draw_gltf();
    EXPECT_THAT(read_diagnostics(), HasSubstr("invalid dropped_primitives: m.gltf: 1 of the 2 triangles"));
    write_gltf("{}", R"({"extensionsRequired": ["KHR_mesh_quantization"]})");
    EXPECT_THAT(shell("rastersim run m.gltf", 2),
                HasSubstr("unsupported glTF extension \"KHR_mesh_quantization\""));
}

}  // namespace
}  // namespace rastersim
