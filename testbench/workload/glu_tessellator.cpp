#include "testbench/workload/glu_tessellator.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "models/core/error.h"
#include "testbench/workload/isolated.h"
#include "testbench/workload/trace/host_commands.h"

namespace rastersim {
namespace {

// GLU's error callback takes no data.
GLenum first_glu_error = 0;

template <op Code, word Size>
void take_attribute(GLfloat* values, void* sink) {
    word words[Size];
    std::memcpy(words, values, sizeof words);
    static_cast<command_sink*>(sink)->write({Code, Size, words});
}

GLUnurbs* make_tessellator(command_sink* out, const std::array<float, 2>& steps) {
    GLUnurbs* glu = gluNewNurbsRenderer();
    const auto on = [&](GLenum event, auto* callback) {
        gluNurbsCallback(glu, event, reinterpret_cast<_GLUfuncptr>(callback));
    };
    on(
        GLU_NURBS_ERROR,
        +[](GLenum error) { first_glu_error = first_glu_error != 0 ? first_glu_error : error; });
    gluNurbsProperty(glu, GLU_NURBS_MODE, GLU_NURBS_TESSELLATOR);
    gluNurbsProperty(glu, GLU_AUTO_LOAD_MATRIX, GL_FALSE);
    gluNurbsProperty(glu, GLU_SAMPLING_METHOD, GLU_DOMAIN_DISTANCE);
    gluNurbsProperty(glu, GLU_U_STEP, steps[0]);
    gluNurbsProperty(glu, GLU_V_STEP, steps[1]);
    gluNurbsCallbackData(glu, out);
    on(
        GLU_NURBS_BEGIN_DATA,
        +[](GLenum mode, void* sink) { static_cast<command_sink*>(sink)->put(op::begin, mode); });
    on(GLU_NURBS_END_DATA, +[](void* sink) { static_cast<command_sink*>(sink)->put(op::end); });
    on(GLU_NURBS_VERTEX_DATA, take_attribute<op::vertex, 3>);
    on(GLU_NURBS_NORMAL_DATA, take_attribute<op::normal, 3>);
    on(GLU_NURBS_COLOR_DATA, take_attribute<op::color, 4>);
    on(GLU_NURBS_TEXTURE_COORD_DATA, take_attribute<op::tex_coord, 2>);
    return glu;
}

/// GLU puts no vertices along a straight piece of a trim, however the surface bends under it.
std::vector<float> divided_pieces(const command& curve, const std::array<float, 2>& steps) {
    std::vector<float> points{curve.f(0), curve.f(1)};
    for (word at = 2; at < curve.size; at += 2) {
        const float u = curve.f(at - 2) - curve.f(at);
        const float v = curve.f(at - 1) - curve.f(at + 1);
        const float requested = std::ceil(std::max(std::abs(u) * steps[0], std::abs(v) * steps[1]));
        const int parts = requested > 1 ? static_cast<int>(std::min(requested, 1e4F)) : 1;
        for (int left = parts - 1; left >= 0; --left) {
            const float share = static_cast<float>(left) / static_cast<float>(parts);
            points.insert(points.end(), {curve.f(at) + u * share, curve.f(at + 1) + v * share});
        }
    }
    return points;
}

/// GLU keeps pointers into `values` until the object ends.
void describe_to_glu(GLUnurbs* glu, const command& next, std::vector<float>& kept) {
    float* const values = kept.data();
    switch (get_host_op(next)) {
        case host_op::begin_surface: return gluBeginSurface(glu);
        case host_op::end_surface: return gluEndSurface(glu);
        case host_op::begin_trim: return gluBeginTrim(glu);
        case host_op::end_trim: return gluEndTrim(glu);
        case host_op::pwl_curve:
            return gluPwlCurve(glu, static_cast<int>(kept.size() / 2), values, 2, GLU_MAP1_TRIM_2);
        case host_op::nurbs_curve: {
            const auto [type, dimensions] = curve_types[next.u(0)];
            const int knots = next.i(1) + next.i(2);
            const bool drawn = type == GL_MAP1_VERTEX_3 || type == GL_MAP1_VERTEX_4;
            // GLU divides a surface's vertices by w, but not a curve's.
            if (type == GL_MAP1_VERTEX_4)
                gluNurbsCallback(glu, GLU_NURBS_VERTEX_DATA,
                                 reinterpret_cast<_GLUfuncptr>(take_attribute<op::vertex, 4>));
            if (drawn) gluBeginCurve(glu);
            gluNurbsCurve(glu, knots, values + 3, static_cast<int>(dimensions), values + 3 + knots, next.i(1),
                          type);
            if (drawn) gluEndCurve(glu);
            return;
        }
        default: {
            const int u_knots = next.i(1) + next.i(3);
            const int v_knots = next.i(2) + next.i(4);
            const auto dimensions = static_cast<int>(surface_dimensions(next.u(0)));
            float* const knots = values + 5;
            return gluNurbsSurface(glu, u_knots, knots, v_knots, knots + u_knots, dimensions * next.i(4),
                                   dimensions, knots + u_knots + v_knots, next.i(1), next.i(2), next.u(0));
        }
    }
}

}  // namespace

std::vector<word> tessellate(const flat_commands& description, const std::array<float, 2>& steps) {
    parcel result = run_isolated("GLU's tessellator", 10, 1 << 30, [&](parcel& out) {
        std::vector<word> words;
        flat_commands sink(words);
        GLUnurbs* glu = make_tessellator(&sink, steps);
        std::deque<std::vector<float>> values;
        description.for_each([&](const command& next) {
            std::vector<float>& kept = values.emplace_back();
            for (word i = 0; i < next.size; ++i) kept.push_back(next.f(i));
            if (get_host_op(next) == host_op::pwl_curve) kept = divided_pieces(next, steps);
            describe_to_glu(glu, next, kept);
        });
        if (first_glu_error != 0)
            throw input_error("NURBS", reinterpret_cast<const char*>(gluErrorString(first_glu_error)));
        out.add(words);
    });
    std::vector<word> words;
    result.take(words);
    return words;
}

}  // namespace rastersim
