#include "tests/pictures/random_scene.h"

#include <random>

#include "models/core/text.h"

namespace rastersim {
namespace {

/// Writes lines from patterns, in which `a|b` is one of its words, `%A:B` a number from A to B, `$A:B` a
/// whole one, and `%rgba` a colour.
class scene_writer {
public:
    explicit scene_writer(unsigned seed) : random_(seed) {}

    bool chance(unsigned percent) { return random_() % 100 < percent; }
    std::string pick(const std::string& choices) {
        const std::vector<std::string> words = split(choices, '|');
        return words[random_() % words.size()];
    }
    void add(const std::string& patterns) {
        for (const std::string& line : split(patterns, ';')) {
            for (const std::string& word : split(trimmed(line), ' ')) text += expand(word) + " ";
            text += "\n";
        }
    }
    bool maybe(unsigned percent, const std::string& patterns) {
        const bool chosen = chance(percent);
        if (chosen) add(patterns);
        return chosen;
    }

    bool has(const std::string& word) const { return text.find(word) != std::string::npos; }
    std::string expand(const std::string& word) {
        if (word == "%rgba")
            return expand("%0:1") + " " + expand("%0:1") + " " + expand("%0:1") + " " + expand("%0.2:1");
        if (word[0] != '%' && word[0] != '$') return pick(word);
        const double low = std::stod(word.substr(1));
        const double high = std::stod(word.substr(word.find(':') + 1));
        const double share = static_cast<double>(random_()) / 4294967296.0;
        return word[0] == '%' ? std::to_string(low + (high - low) * share)
                              : std::to_string(static_cast<long>(low + (high - low + 1) * share));
    }

    std::string text;

private:
    std::mt19937 random_;
};

const std::string any_comparison = "less|lequal|greater|gequal|notequal|always";
const std::string any_stencil_op = " keep|zero|replace|incr|decr|invert";

void choose_lighting(scene_writer& scene) {
    if (!scene.maybe(55,
                     "enable lighting; enable normalize|normalize|rescale_normal|lighting; light_model "
                     "light_model_ambient %0:0.4 %0:0.4 %0:0.4 1"))
        return;
    scene.add("light_model light_model_two_side 0|1; light_model light_model_local_viewer 0|1");
    for (const std::string face : {"material front ", "material back "}) {
        scene.add(face + "ambient_and_diffuse %rgba;" + face + "specular %rgba;" + face + "shininess %1:60");
        scene.maybe(30, face + "emission %0:0.3 %0:0.3 %0:0.3 1");
    }
    // Not `back` alone, which Mesa gets wrong: see the test of back materials.
    scene.maybe(40,
                "color_material front|front_and_back emission|ambient|diffuse|specular|ambient_and_diffuse; "
                "enable color_material");
    for (int i = 0; i < 8; ++i) {
        const std::string name = "light" + std::to_string(i);
        const std::string light = "light " + name + " ";
        if (!scene.maybe(i == 0 ? 100 : 20,
                         "enable " + name + ";" + light + "diffuse %rgba;" + light + "specular %rgba"))
            continue;
        scene.maybe(30, light + "ambient %0:0.3 %0:0.3 %0:0.3 1");
        if (scene.maybe(50, light + "position %-3:3 %-3:3 %0:4 0")) continue;
        scene.add(light + "position %-3:3 %-3:3 %2:4 1|1|0.8");
        scene.maybe(50, light + "constant_attenuation %0.5:1.5;" + light + "linear_attenuation %0:0.2;" +
                            light + "quadratic_attenuation %0:0.05");
        scene.maybe(40, light + "spot_direction %-0.4:0.4 %-0.4:0.4 -1;" + light + "spot_cutoff %30:90;" +
                            light + "spot_exponent %0:8");
    }
}

void choose_texture(scene_writer& scene) {
    if (!scene.chance(40)) return;
    const std::string environment = scene.pick("modulate|decal|blend|replace|add");
    // OpenGL leaves the level of detail approximate, so that mipmapped textures are smooth ones here.
    const bool mipmapped = scene.chance(30);
    const bool flat = !mipmapped && scene.chance(25);
    const std::string target = flat ? " texture_1d " : " texture_2d ";
    std::string image = flat ? "tex_image_1d texture_1d 0 " : "build_2d_mipmaps texture_2d ";
    image += environment == "decal" ? "rgb|rgba" : "alpha|luminance|luminance_alpha|intensity|rgb|rgba";
    image += flat ? " 4 0 rgba unsigned_byte" : " 4 4 rgba unsigned_byte";
    for (int i = 0; i < (flat ? 16 : 64); ++i)
        image += !mipmapped ? " $0:255" : i % 4 == 1 ? " $60:80" : " $180:200";
    scene.add(image + "; enable" + target +
              "; tex_env texture_env texture_env_color %rgba; tex_env texture_env texture_env_mode " +
              environment);
    const std::string parameter = "tex_parameter" + target;
    const std::string filter = scene.pick("nearest|linear");
    scene.add(parameter + "texture_mag_filter " + filter + ";" + parameter + "texture_min_filter " + filter +
              (mipmapped ? scene.pick("_mipmap_nearest|_mipmap_linear") : ""));
    const std::string wraps = mipmapped ? " repeat|clamp_to_edge" : " repeat|clamp|clamp_to_edge";
    scene.add(parameter + "texture_wrap_s" + wraps + ";" + parameter + "texture_wrap_t" + wraps + ";" +
              parameter + "texture_border_color %rgba");
    for (const std::string coordinate : {"s", "t"}) {
        const std::string generate = "tex_gen " + coordinate + " ";
        scene.maybe(25, "enable texture_gen_" + coordinate + ";" + generate +
                            "texture_gen_mode object_linear|eye_linear|sphere_map;" + generate +
                            "object_plane %-1:1 %-1:1 %-1:1 0;" + generate + "eye_plane %-1:1 %-1:1 %-1:1 0");
    }
    scene.maybe(15, "enable texture_gen_r; tex_gen r eye_plane %-1:1 %-1:1 %-1:1 0");
    scene.maybe(15,
                "enable texture_gen_q; tex_gen q texture_gen_mode object_linear; tex_gen q object_plane "
                "%-0.2:0.2 %-0.2:0.2 0 1");
    scene.maybe(30, "matrix_mode texture; rotate %0:90 %-1:1 %-1:1 1; matrix_mode modelview");
}

void choose_fragment_state(scene_writer& scene) {
    scene.maybe(65,
                "enable depth_test; depth_func less|lequal|less|greater|gequal|notequal|always; "
                "depth_mask 1|1|1|0");
    scene.maybe(30,
                "enable fog; fog fog_mode linear|exp|exp2; fog fog_color %rgba; fog fog_density %0:0.3; fog "
                "fog_start %0:3; fog fog_end %5:9");
    scene.maybe(20, "enable alpha_test; alpha_func " + any_comparison + " %0.3:0.7");
    scene.maybe(25, "enable stencil_test; stencil_mask 255|3; stencil_func equal|" + any_comparison +
                        " $0:3 255|1; stencil_op" + any_stencil_op + any_stencil_op + any_stencil_op);
    const std::string factors =
        "zero|one|src_alpha|one_minus_src_alpha|dst_alpha|one_minus_dst_alpha|constant_color|"
        "one_minus_constant_alpha|";
    if (scene.maybe(35, "enable blend; blend_color %rgba; blend_func " + factors +
                            "dst_color|one_minus_dst_color|src_alpha_saturate " + factors +
                            "src_color|one_minus_src_color"))
        scene.maybe(25, "blend_equation func_subtract|func_reverse_subtract|min|max");
    scene.maybe(15, "color_mask 0|1 1 0|1 0|1");
    scene.maybe(15, "enable scissor_test; scissor $-10:40 $-10:40 $60:250 $60:190");
    std::string stipple = "enable polygon_stipple; polygon_stipple";
    for (int row = 0; row < 32; ++row) stipple += " $0:4294967295";
    if (!scene.has("polygon_mode")) scene.maybe(10, stipple);
}

void choose_geometry_state(scene_writer& scene) {
    scene.maybe(25, "shade_model flat");
    scene.maybe(25, "enable cull_face; cull_face front|back|front|back|front_and_back");
    scene.maybe(30, "front_face cw");
    for (const std::string plane : {"clip_plane0", "clip_plane3", "clip_plane5"}) {
        scene.maybe(15, "enable " + plane + "; clip_plane " + plane + " %-1:1 %-1:1 %-1:1 %0.3:1");
    }
    scene.maybe(15, "viewport $-20:20 $-20:20 $90:280 $70:210");
    scene.add("line_width 1|1|1|2|3|5; point_size 1|2|3|4");
    // OpenGL does not say where a stipple starts on a polygon's outline. Mesa 22.3 gives outlines the polygon
    // stipple, and crashes on smooth ones.
    if (scene.chance(20) && !scene.has("enable polygon_stipple") && !scene.has("enable line_s"))
        scene.add("polygon_mode front|back|front_and_back line|point");
    if (!scene.has("polygon_mode")) {
        scene.maybe(20, "enable line_smooth; line_width %1:4");
        scene.maybe(20, "enable line_stipple; line_stipple $1:4 $1:65535");
    }
    scene.maybe(15, scene.chance(75) ? "depth_range %0:0.3 %0.6:1" : "depth_range %0.6:1 %0:0.3");
    scene.maybe(15,
                "enable polygon_offset_fill|polygon_offset_line|polygon_offset_point; "
                "polygon_offset %-2:2 %-9:9");
}

void choose_state(scene_writer& scene) {
    choose_lighting(scene);
    choose_texture(scene);
    choose_fragment_state(scene);
    choose_geometry_state(scene);
}

/// Changes the state at random, and takes back some groups of it. Mesa 22.3 would not take back all lighting.
void restore_some_state(scene_writer& scene) {
    std::string push = "push_attrib texture_bit line_bit polygon_bit";
    for (const char* group : {"color_buffer", "depth_buffer", "enable", "fog", "point", "polygon_stipple",
                              "scissor", "stencil_buffer", "transform", "viewport"}) {
        if (scene.chance(60)) push += std::string(" ") + group + "_bit";
    }
    scene.add(push);
    choose_fragment_state(scene);
    choose_geometry_state(scene);
    scene.add("pop_attrib");
}

/// Quads and polygons are flat and convex, as OpenGL asks.
void draw_primitives(scene_writer& scene) {
    bool edge_flags = false;
    const bool materials = scene.chance(25) && !scene.has("color_material");
    const auto vertex = [&](const std::string& position) {
        if (edge_flags) scene.add("edge_flag 0|1|1");
        if (materials) scene.add("material front_and_back diffuse %rgba");
        scene.add("color %rgba; normal %-1:1 %-1:1 %0.2:1; tex_coord %-0.5:1.5 %-0.5:1.5; vertex " +
                  position);
    };
    for (int draw = 0; draw < 6; ++draw) {
        const std::string mode = scene.pick("triangles|triangle_strip|triangle_fan|quads|quad_strip|polygon");
        // OpenGL has no edge flags in strips and fans, but Mesa 22.3 obeys them there.
        edge_flags = (mode == "triangles" || mode == "quads" || mode == "polygon") && scene.chance(50);
        const std::string size = scene.expand("%0.6:1.5") + " ";
        // OpenGL rescales normals rightly only under a uniform scale.
        scene.add("push_matrix; translate %-1.5:1.5 %-1:1 %-1:2; rotate %0:360 %-1:1 %-1:1 %0.1:1; scale " +
                  (scene.has("rescale_normal") ? size + size + size : size + "%0.6:1.5 1") + "; begin " +
                  mode);
        if (mode.starts_with("triangle")) {
            for (int i = 0; i < 6; ++i) vertex("%-1.5:1.5 %-1.5:1.5 %-1.5:1.5");
        } else {
            const char* const places = mode == "quad_strip" ? "-1.2 1,-1 -1,0 0.8,0.1 -1,1 1,1.3 -0.9"
                                                            : "-1 -1,1 -1.2,1.3 0.5,0 1.2,-1.2 0.4";
            for (const std::string& position : split(places, ',')) vertex(position);
        }
        scene.add("end; pop_matrix; edge_flag 1");
        edge_flags = false;
        scene.maybe(2, "clear_color %rgba; clear color_buffer_bit|depth_buffer_bit|stencil_buffer_bit");
    }
    scene.add("begin points");
    for (int i = 0; i < 8; ++i) vertex("%-1:1 %-1:1 %-1:1");
    // OpenGL lets a line be a fragment longer or shorter, which shifts the stipple of the next in a strip.
    scene.add(scene.has("line_stipple") ? "end; begin lines" : "end; begin lines|line_strip|line_loop");
    for (int i = 0; i < 4; ++i) vertex("%-1:1 %-1:1 %-1:1");
    scene.add("end");
}

/// Images pass the same tests as primitives. Mesa 22.3 does not fog, texture or light a raster position as it
/// does a vertex.
void draw_images(scene_writer& scene) {
    std::string bitmap = "bitmap 16 12 20 2 0 0";
    for (int i = 0; i < 24; ++i) bitmap += " $0:255";
    std::string image = "pixel_zoom 6 5; draw_pixels 3 3 rgba unsigned_byte";
    for (int i = 0; i < 36; ++i) image += " $0:255";
    scene.add("disable fog; disable lighting; disable texture_1d; disable texture_2d");
    scene.add("color %rgba; raster_pos %-1:1 %-1:1 %-1:1;" + image + ";" + bitmap);
}

/// Shows what was left in the depth, stencil or alpha planes.
void show_hidden_planes(scene_writer& scene) {
    const char* const ways[] = {"enable depth_test", "enable stencil_test; stencil_func less $0:3 255|3",
                                "enable blend; blend_func dst_alpha one_minus_dst_alpha"};
    scene.add("push_attrib all_attrib_bits; load_identity; matrix_mode projection; load_identity");
    scene.add(ways[std::stoi(scene.pick("0|1|2"))]);
    scene.add(
        "color %rgba; begin triangles; vertex -1 -0.9 -0.5; vertex 1 -1 0.5; vertex 0 1 1; end; pop_attrib");
}

}  // namespace

std::string random_scene(unsigned seed) {
    scene_writer scene(seed);
    // Mesa 22.3 forgets at an inner pop what the outer one has to restore, so such a scene has its own
    // context.
    const bool nested = scene.chance(15);
    scene.add("context " + std::to_string(nested ? seed + 1 : 0));
    scene.add(
        "push_attrib all_attrib_bits; matrix_mode texture; load_identity; matrix_mode projection; "
        "load_identity");
    scene.add(scene.chance(80) ? "frustum -1 1 -0.75 0.75 2 %5:12" : "ortho -2.4 2.4 -1.8 1.8 %1:3 9");
    scene.add(
        "matrix_mode modelview; load_identity; translate 0 0 -4.5; clear_color %rgba; clear_depth 1|1|0.7; "
        "clear_stencil $0:3");
    scene.add("clear color_buffer_bit depth_buffer_bit stencil_buffer_bit");
    choose_state(scene);
    if (nested) restore_some_state(scene);
    // A raster op turns a difference in the last bit into any difference, so it takes exact colours.
    scene.maybe(8,
                "disable lighting; disable fog; disable texture_2d; shade_model flat; enable color_logic_op; "
                "logic_op $5376:5391");
    draw_primitives(scene);
    if (scene.chance(30)) draw_images(scene);
    scene.add("pop_attrib");
    if (scene.chance(30) && !nested) show_hidden_planes(scene);
    scene.add("swap_buffers");
    return scene.text;
}

}  // namespace rastersim
