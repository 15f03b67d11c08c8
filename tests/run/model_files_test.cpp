#include <numbers>

#include "tests/run/model_test.h"

namespace rastersim {
namespace {

class model_files : public model_test {
protected:
    model_files() {
        write_png("image.png", red, green);
        write("m.obj",
              "mtllib m.mtl\nusemtl a b\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
              "vt 0.1 0\nvt 0.9 0\nvt 0.9 1\nvt 0.1 1\nf 1/1 2/2 3/3 4/4\n");
    }
    void draw_material(const std::string& statements) {
        write("m.mtl", "newmtl a b\n" + statements);
        draw_model("m.obj");
    }

    /// A sphere of radius 2 as independent triangles, in the format that `extension` names.
    static std::string format_sphere(const std::string& extension, double x, double y) {
        constexpr int steps = 12;
        std::vector<std::string> corners;
        for (int cell = 0; cell < steps * steps; ++cell) {
            for (const auto& [column, row] : {std::pair(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
                const int slice = cell % steps + column;
                const int stack = cell / steps + row;
                const double longitude = 2 * std::numbers::pi * slice / steps;
                const double polar = std::numbers::pi * stack / steps;
                corners.push_back(
                    std::format("{:.6f} {:.6f} {:.6f}\n", x + 2 * std::sin(polar) * std::cos(longitude),
                                y + 2 * std::cos(polar), 2 * std::sin(polar) * std::sin(longitude)));
            }
        }
        std::string obj;
        std::string stl;
        std::string faces;
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            obj += std::format("v {}v {}v {}f -3 -2 -1\n", corners[i], corners[i + 1], corners[i + 2]);
            stl +=
                std::format("facet normal 0 0 0\nouter loop\nvertex {}vertex {}vertex {}endloop\nendfacet\n",
                            corners[i], corners[i + 1], corners[i + 2]);
            faces += std::format("3 {} {} {}\n", i, i + 1, i + 2);
        }
        if (extension == "obj") return obj;
        if (extension == "stl") return "solid s\n" + stl + "endsolid s\n";
        const std::string header =
            extension == "off" ? std::format("OFF\n{} {} 0\n", corners.size(), corners.size() / 3)
                               : std::format(
                                     "ply\nformat ascii 1.0\nelement vertex {}\nproperty double x\nproperty "
                                     "double y\nproperty double z\n"
                                     "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                                     corners.size(), corners.size() / 3);
        return header + join(corners, "") + faces;
    }
};

TEST_F(model_files, take_the_options_layers_and_buffers) {
    const auto run_model = [](const std::string& options) {
        shell("rastersim run m.obj,window=160x120,frames=2" + options +
              " --machine generic --set vertex_fetch.memory_kib=16 --out o");
        return record_in("o");
    };
    for (const char* material : {"Kd 1 1 1\n", "map_Kd image.png\n"}) {
        write("m.mtl", std::string("newmtl a b\n") + material);
        const run_record layered = run_model(",layers=3");
        EXPECT_EQ(layered.counters.at("raster.texture_loops").total,
                  3 * layered.counters.at("raster.fragments_shaded").total);
        EXPECT_EQ(layered.counters.at("vertex_fetch.draws").total, 0U);
        const run_record buffered = run_model(",layers=3,buffers");
        // 4 vertices with a position, a normal and 3 pairs of coordinates, and 6 indices.
        EXPECT_THAT(buffered.counters.at("vertex_fetch.uploaded_bytes").frames.unpacked(),
                    testing::ElementsAre(4 * 48 + 12, 0));
        EXPECT_EQ(buffered.frames[0].crc32, layered.frames[0].crc32);
    }
}

TEST_F(model_files, mtl_colors_multiply_textures_and_black_stays_black) {
    draw_material("map_Kd image.png");
    const int full = get_pixel(left)[0];
    EXPECT_GT(full, 180);
    EXPECT_EQ(read_diagnostics(), "");
    draw_material("map_Kd image.png\nKd 0.5 1 1");
    EXPECT_NEAR(get_pixel(left)[0], full * 0.5, 2);
    draw_material("Kd 0 0 0");
    EXPECT_EQ(get_pixel(left), color{});
    draw_material("Kd 1 0 1\nillum 0");
    EXPECT_EQ(get_pixel(left), (color{255, 0, 255}));
    draw_material("Kd 0 0 0\nKs 1 1 1\nNs 2\nillum 1");
    EXPECT_EQ(get_pixel(left), color{});
    draw_material("Kd 0 0 0\nKs 1 1 1\nNs 2");
    EXPECT_EQ(classify_pixel(left), "rgb");
    draw_material("Kd 0 0 0\nmap_Ke image.png");
    EXPECT_EQ(classify_row(), "r g");
}

TEST_F(model_files, mtl_opacity_comes_from_d_tr_and_map_d) {
    for (const char* statement : {"d 0.5", "Tr 0.5", "d 0.5\nTr 1"}) {
        draw_material(std::string("Kd 0 0 0\n") + statement);
        EXPECT_NEAR(get_pixel(left)[2], background[2] * 0.5, 1) << statement;
    }
    draw_material("d 0");
    EXPECT_EQ(get_pixel(left), background);
    write_png("mask.png", black, white);
    draw_material("map_Kd image.png\nmap_d mask.png");
    EXPECT_EQ(classify_pixel(left) + " " + classify_pixel(right), "background g");
}

TEST_F(model_files, mtl_map_options_scale_offset_and_clamp) {
    draw_material("map_Kd -s 2 2 image.png");
    EXPECT_EQ(classify_row(), "r g r g");
    draw_material("map_Kd -clamp on -s 2 2 1 image.png");
    EXPECT_EQ(classify_row(), "r g");
    draw_material("map_Kd -o 0.5 -blendu off C:\\art\\image.png\r\n");
    EXPECT_EQ(classify_row(), "g r");
    write("m.mtl", "newmtl a b\nKd red\n");
    EXPECT_THAT(shell("rastersim run m.obj", 2), HasSubstr("m.mtl:2: Kd must be a number, got `red`"));
}

TEST_F(model_files, a_missing_texture_is_reported_costs_time_and_is_recorded) {
    draw_material("Kd 1 1 1");
    const ps untextured_time = record_in("o").simulated;
    draw_material("map_Kd none.png");
    EXPECT_GT(record_in("o").simulated, untextured_time);
    EXPECT_EQ(classify_pixel(left), "rgb");
    EXPECT_THAT(read_diagnostics(),
                testing::StartsWith("missing_texture: m.obj: texture 'none.png' was not found"));
    write("outer.cmds", "rastersim-trace 1\nwindow 8 8\nmodel m.obj\n");
    shell("rastersim convert outer.cmds r.cmdz && rastersim run r.cmdz --out replay");
    EXPECT_EQ(read_diagnostics("replay"), read_diagnostics());

    draw_material("map_Kd m.obj");
    EXPECT_THAT(read_diagnostics(), testing::StartsWith("unreadable_texture: "));
    shell("rm m.mtl");
    draw_model("m.obj");
    EXPECT_THAT(read_diagnostics(), testing::StartsWith("missing_material: m.obj: mtllib 'm.mtl'"));
}

TEST_F(model_files, a_sweep_reruns_when_a_missing_file_appears_on_any_search_path) {
    const auto is_reused = [](const std::string& change) {
        return shell(change + "; rastersim sweep m.obj,window=64x48 --out s").contains("1 finished earlier");
    };
    EXPECT_FALSE(is_reused("true"));
    for (const char* change : {"printf 'newmtl a b\\nmap_Kd art/t.png\\n' >m.mtl", "cp image.png t.png",
                               "mkdir art; cp image.png art/t.png", "rm art/t.png"}) {
        EXPECT_FALSE(is_reused(change)) << change;
        EXPECT_TRUE(is_reused("touch unrelated.png")) << change;
    }
}

TEST_F(model_files, stl_facets_with_zero_or_reversed_normals_are_lit_like_the_others) {
    for (const char* normal : {"0 0 0", "0 0 -1"}) {
        write("m.stl", std::format("solid s\nfacet normal 0 0 1\nouter loop\nvertex -1 -1 0\nvertex 1 -1 "
                                   "0\nvertex 1 1 0\nendloop\nendfacet\n"
                                   "facet normal {}\nouter loop\nvertex -1 -1 0\nvertex 1 1 0\nvertex -1 1 "
                                   "0\nendloop\nendfacet\nendsolid s\n",
                                   normal));
        draw_model("m.stl");
        EXPECT_EQ(classify_pixel(left), "rgb");
        EXPECT_EQ(get_pixel(left), get_pixel(right)) << normal;
    }
}

TEST_F(model_files, ply_vertex_colors_have_alpha_and_zero_normals_are_replaced) {
    const auto draw_ply = [this](const std::string& normal_and_color) {
        std::string text = "ply\nformat ascii 1.0\nelement vertex 4\n";
        for (const char* name : {"x", "y", "z", "nx", "ny", "nz"})
            text += std::format("property float {}\n", name);
        for (const char* name : {"red", "green", "blue", "alpha"})
            text += std::format("property uchar {}\n", name);
        text += "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
        for (const char* position : {"-1 -1 0", "1 -1 0", "1 1 0", "-1 1 0"})
            text += std::format("{} {}\n", position, normal_and_color);
        write("m.ply", text + "4 0 1 2 3\n");
        draw_model("m.ply");
        return get_pixel(left);
    };
    EXPECT_EQ(draw_ply("0 0 0 255 0 0 255"), draw_ply("0 0 1 255 0 0 255"));
    EXPECT_EQ(draw_ply("0 0 1 0 0 0 255"), color{});
    EXPECT_NEAR(draw_ply("0 0 1 0 0 0 128")[2], background[2] * 0.5, 1);
}

TEST_F(model_files, a_model_far_from_the_origin_looks_the_same_or_is_refused) {
    for (const std::string extension : {"obj", "stl", "ply"}) {
        write("near." + extension, format_sphere(extension, 0, 0));
        write("far." + extension, format_sphere(extension, 500000, 5400000));
        draw_model("near." + extension);
        const std::vector<byte> expected = frame;
        EXPECT_EQ(classify_pixel(left), "rgb");
        draw_model("far." + extension);
        EXPECT_LE(count_differences(expected), 6) << extension;
    }
    write("far.off", format_sphere("off", 500000, 5400000));
    EXPECT_THAT(shell("rastersim run far.off", 2),
                HasSubstr("float precision is too coarse: coordinates near 5400000 have steps of 0.5"));
}

TEST_F(model_files, unsupported_formats_are_named) {
    const std::string models = "/usr/share/assimp/models/";
    write("old.gltf", R"({"asset": {"version": "1.0"}, "scenes": {}})");
    for (const auto& [file, name] : std::map<std::string, std::string>{
             {models + "WRL/Wuson.wrl", "VRML"},
             {models + "OBJ/box_UTF16BE.obj", "UTF-16"},
             {models + "glTF/BoxTextured-glTF-Binary/BoxTextured.glb", "binary glTF 1"},
             {models + "JT/conrod.jt", ".jt"},
             {"old.gltf", "glTF 1"}})
        EXPECT_THAT(shell("rastersim run " + file, 2),
                    testing::StartsWith(file + ": unsupported format: " + name));
}

}  // namespace
}  // namespace rastersim
