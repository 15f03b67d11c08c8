#include <GL/gl.h>

#include <array>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "tests/workloads/support.h"

namespace rastersim {
namespace {

using glm::dvec3;
using generated_geometry = in_scratch_directory;

constexpr double half_turn = 3.141592653589793;

/// Measures what a stream draws, before any transformation.
struct survey {
    explicit survey(const std::unique_ptr<workload>& source) {
        for (command next; source->next(next);) {
            ++counts[next.code];
            const dvec3 vector = dvec3(next.f(0), next.f(1), next.f(2)) / double{next.f(3, 1)};
            if (next.code == op::begin) mode = next.u(0), run.clear();
            if (next.code == op::normal) normal = vector;
            if (next.code == op::host_work) host_operations += next.u(0);
            if (next.code == op::vertex) add(vector);
        }
    }
    explicit survey(const std::string& lines)
        : survey(open_trace_text("rastersim-trace 1\nwindow 9 9\n" + lines, xz_planes)) {}

    void add(const dvec3& vertex) {
        run.push_back(vertex);
        reach = glm::max(reach, glm::abs(vertex));
        const std::size_t n = run.size() - 1;
        const bool strip = mode == GL_TRIANGLE_STRIP || mode == GL_QUAD_STRIP;
        if ((mode == GL_LINES && n % 2 == 1) || (mode == GL_LINE_STRIP && n > 0))
            length += glm::distance(vertex, run[n - 1]);
        if (mode == GL_TRIANGLES && n % 3 == 2) add(run[n - 2], run[n - 1], vertex);
        if (strip && n >= 2) add(run[n - 2 + n % 2], run[n - 1 - n % 2], vertex);
        if (mode == GL_QUADS && n % 4 >= 2) add(run[n - n % 4], run[n - 1], vertex);
        if ((mode == GL_TRIANGLE_FAN || mode == GL_POLYGON) && n >= 2) add(run[0], run[n - 1], vertex);
    }
    void add(const dvec3& a, const dvec3& b, const dvec3& c) {
        const dvec3 facing = glm::cross(b - a, c - a) / 2.0;
        area += glm::length(facing);
        volume += glm::dot(a, facing) / 3;
        against_normal += glm::dot(facing, normal) < -1e-9 ? 1 : 0;
    }

    std::map<op, int> counts;
    double length = 0, area = 0, volume = 0, host_operations = 0;
    int against_normal = 0;
    dvec3 reach{0};

    word mode = 0;
    dvec3 normal{0, 0, 1};
    std::vector<dvec3> run;
};

TEST_F(generated_geometry, generators_draw_the_asked_number_and_size_inside_the_window) {
    for (const std::string kind : {"triangles", "tmesh", "quads", "quad_strip", "polygons", "grid"}) {
        for (const int area : {10, 1000, 20000}) {
            const std::string spec = "synthetic:" + kind + ",count=133,lit,area=" + std::to_string(area);
            const survey drawn(open_workload(spec, xz_planes));
            EXPECT_NEAR(drawn.area / 133, area, area * 1e-3) << spec;
            EXPECT_EQ(drawn.against_normal, 0) << spec;
            EXPECT_TRUE(drawn.reach.x <= 320 && drawn.reach.y <= 240) << spec;
        }
    }
    EXPECT_NEAR(survey(open_workload("synthetic:lines,length=7,count=100", xz_planes)).length, 700, 0.1);
    EXPECT_EQ(survey(open_workload("synthetic:fill,overdraw=4,window=100x50", xz_planes)).area, 4 * 5000);
    EXPECT_NEAR(survey(open_workload("synthetic:quads,overdraw=2", xz_planes)).area, 2 * 640 * 480, 100);

    survey strips(open_workload("Synthetic:LINE_STRIP, count=120, gouraud", xz_planes, 3));
    EXPECT_NEAR(strips.length, 3 * 1200, 0.1);
    EXPECT_EQ(strips.counts[op::vertex], 3 * 2 * 61);
    EXPECT_EQ(strips.counts[op::swap_buffers], 3);
    EXPECT_EQ(strips.counts[op::clear], 2);
}

TEST_F(generated_geometry, a_generator_depends_on_its_seed_and_refuses_what_it_does_not_know) {
    const auto stream = [](const std::string& more) {
        return listing(open_workload("synthetic:quads,count=9" + more, xz_planes));
    };
    EXPECT_EQ(stream(""), stream(",seed=1"));
    EXPECT_NE(stream(""), stream(",seed=2"));
    EXPECT_EQ(get_error("synthetic:tmesh,aera=5"),
              "synthetic:tmesh,aera=5: unknown option `aera`; did you mean `area`?");
    EXPECT_THAT(get_error("synthetic:tmesh,area=-5"), testing::HasSubstr("area: must be from"));
    EXPECT_THAT(get_error("synthetic:teapot"), testing::HasSubstr("not one of points"));
    EXPECT_THAT(get_error("synthetic:fill,window=2000x2"), testing::HasSubstr("does not fit"));
}

TEST_F(generated_geometry, shapes_have_their_volume_and_face_outwards) {
    const std::pair<const char*, double> solids[] = {{"sphere 2 90 60", 32 * half_turn / 3},
                                                     {"geodesic_sphere 2 icosahedron 16", 32 * half_turn / 3},
                                                     {"geodesic_sphere 2 octahedron 24", 32 * half_turn / 3},
                                                     {"geodesic_sphere 2 cube 24", 32 * half_turn / 3},
                                                     {"cylinder 2 0 3 90 2", 4 * half_turn},
                                                     {"torus 1 3 90 90", 6 * half_turn * half_turn},
                                                     {"cube 3", 27}};
    for (const auto& [solid, volume] : solids) {
        const survey drawn(solid);
        EXPECT_NEAR(drawn.volume, volume, volume / 200) << solid;
        EXPECT_EQ(drawn.against_normal, 0) << solid;
    }
    EXPECT_NEAR(survey("disk 1 2 200 2").area, 3 * half_turn, 0.01);
    EXPECT_EQ(survey("disk 1 2 9 2").against_normal, 0);
}

TEST_F(generated_geometry, nurbs_are_trimmed_and_cost_host_time_once_in_a_list) {
    const std::string square =
        "begin_surface\nnurbs_surface map2_vertex_3 2 2 2 2  0 0 1 1  0 0 1 1  0 0 0  0 2 0  2 0 0  2 2 0\n";
    const std::string outside = "begin_trim\npwl_curve 0 0 1 0 1 1 0 1 0 0\nend_trim\n";
    const std::string hole = "begin_trim\npwl_curve .25 .25 .25 .75 .75 .75 .75 .25 .25 .25\nend_trim\n";
    const survey complete(square + "end_surface");
    EXPECT_NEAR(complete.area, 4, 1e-4);
    EXPECT_EQ(complete.against_normal, 0);
    EXPECT_GT(complete.host_operations, 0);
    EXPECT_NEAR(survey(square + outside + hole + "end_surface").area, 3, 1e-4);
    EXPECT_EQ(survey("repeat 3\n" + square + "end_surface\nend_repeat").host_operations,
              3 * complete.host_operations);
    EXPECT_EQ(
        survey("new_list 1\n" + square + "end_surface\nend_list\ncall_list 1\ncall_list 1").host_operations,
        complete.host_operations);
    EXPECT_NEAR(
        survey("nurbs_curve map1_vertex_4 3 3  0 0 0 1 1 1  1 0 0 1  .70711 .70711 0 .70711  0 1 0 1").length,
        half_turn / 2, 0.01);

    save("t.cmds", "rastersim-trace 1\nwindow 9 9\n" + square +
                       "begin_trim\npwl_curve 0 0 1 0 1 1\nend_trim\nend_surface");
    EXPECT_THAT(get_error("t.cmds"),
                testing::StartsWith("t.cmds:7: the trimming loop has a gap from 1 1 to 0 0"));
}

TEST_F(generated_geometry, evaluators_use_the_maps_that_are_set_when_a_list_runs) {
    const survey drawn(
        "new_list 1\neval_mesh2 fill 0 4 0 2\nend_list\nenable GL_MAP2_VERTEX_3\nenable "
        "auto_normal\nmap_grid2 4 0 1 4 0 1\n"
        "map2 map2_vertex_3 0 1 3 2 0 1 6 2  0 0 0  3 0 0  0 2 0  3 2 0\ncall_list 1\n"
        "begin lines\neval_coord2 0 0\neval_point2 4 0\nend");
    EXPECT_NEAR(drawn.area, 3, 1e-6);
    EXPECT_NEAR(drawn.length, 3, 1e-6);
    EXPECT_EQ(drawn.counts.at(op::host_work), 2);
}

TEST_F(generated_geometry, models_get_normals_ids_materials_and_a_turn) {
    save("a,b.obj", "mtllib m.mtl\nusemtl red\nv 10 0 0\nv 14 0 0\nv 14 3 0\nv 10 3 0\nf 1 2 3 4\n");
    save("m.mtl", "newmtl red\nKd 1 0 0\n");
    const auto model = open_workload("a,b.obj,window=80x60", xz_planes, 4);
    const std::string text = listing(model);
    for (const char* expected :
         {"window 80 60\n", "ambient_and_diffuse 1 0 0 1\n", "vertex_id 3\nnormal 0 0 1\n",
          "rotate 240 0 1 0\n", "mult_matrix 0.4 0 0 0 0 0.4 0 0 0 0 0.4 0 -4.8 -0.6 0 1\n"}) {
        EXPECT_THAT(text, testing::HasSubstr(expected));
    }
    EXPECT_EQ(model->files().size(), 2U);

    save("cloud.ply",
         "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float "
         "z\nend_header\n0 0 0\n1 1 1\n");
    EXPECT_THAT(listing(open_workload("cloud.ply", xz_planes)),
                testing::HasSubstr("begin points\nvertex 0 0 0\nvertex 1 1 1\nend\n"));
    EXPECT_EQ(get_error("none.obj"), "none.obj: No such file or directory");
}

TEST_F(generated_geometry, real_models_are_drawn_and_invalid_ones_refused) {
    const std::string models = "/usr/share/assimp/models/";
    EXPECT_GT(survey(open_workload(models + "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", xz_planes))
                  .counts[op::tex_image_2d],
              0);
    int refused = 0;
    for (const auto& file : std::filesystem::directory_iterator(models + "invalid")) {
        const std::string error = get_error(file.path());
        if (error == "no error") continue;
        EXPECT_THAT(error, testing::StartsWith(file.path().string() + ":"));
        ++refused;
    }
    EXPECT_GE(refused, 10);
    EXPECT_THAT(get_error(models + "OFF/invalid.off"), testing::HasSubstr("at one point"));
}

}  // namespace
}  // namespace rastersim
