#include "testbench/workload/shapes.h"

#include <format>
#include <functional>
#include <glm/geometric.hpp>

#include "models/core/error.h"
#include "testbench/workload/emit.h"
#include "testbench/workload/trace/host_commands.h"

namespace rastersim {
namespace {

using glm::dvec2;
using glm::dvec3;

constexpr word max_divisions = 1024;
constexpr word max_edge_divisions = 256;
/// With sines and cosines tabled once for each ring: two products each for the position and the normal.
constexpr word revolved_vertex_operations = 4;
/// A weighted sum of three corners, its normalising, and its scaling.
constexpr word geodesic_vertex_operations = 15 + 10 + 3;

void check_divisions(word count, word minimum, word maximum, const char* what) {
    if (count < minimum || count > maximum)
        throw input_error(std::format("expected {} to {} {}, got {}", minimum, maximum, what, count));
}

/// A point of the curve that is turned round the z axis, as (radius, z), with its normal.
struct profile_point {
    dvec2 position;
    dvec2 normal;
};

class shape_writer {
public:
    shape_writer(bool textured, command_sink& out, command_sink& at_once)
        : textured_(textured), out_(out), at_once_(at_once) {}

    /// The profile's parameter runs from 0 to 1, with the outside on its right.
    void revolve(word slices, word stacks, const std::function<profile_point(double)>& profile,
                 double disk_radius = 0) {
        check_divisions(slices, 3, max_divisions, "slices");
        check_divisions(stacks, 1, max_divisions, "stacks");
        std::vector<dvec2> ring;
        for (word i = 0; i < slices; ++i)
            ring.emplace_back(std::cos(full_turn * i / slices), std::sin(full_turn * i / slices));
        for (word stack = 0; stack < stacks; ++stack) {
            const double along[] = {(stack + 1.0) / stacks, 1.0 * stack / stacks};
            const profile_point edges[] = {profile(along[0]), profile(along[1])};
            out_.put(op::begin, GL_QUAD_STRIP);
            for (word i = 0; i < 2 * (slices + 1); ++i) {
                const word slice = i / 2;
                const auto& [position, normal] = edges[i % 2];
                const dvec2 way = ring[slice % slices];
                const dvec2 texel = disk_radius != 0 ? way * position.x / (2 * disk_radius) + 0.5
                                                     : dvec2(1.0 * slice / slices, along[i % 2]);
                put({way * position.x, position.y}, {way * normal.x, normal.y}, texel);
            }
            out_.put(op::end);
        }
        at_once_.put(op::host_work, revolved_vertex_operations * 2 * (slices + 1) * stacks);
    }

    void cube(double size) {
        out_.put(op::begin, GL_QUADS);
        for (int face = 0; face < 6; ++face) {
            for (const dvec2 corner : {dvec2(0, 0), dvec2(1, 0), dvec2(1, 1), dvec2(0, 1)}) {
                put(on_cube(face, corner) * size / 2.0, on_cube(face, dvec2(0.5)), corner);
            }
        }
        out_.put(op::end);
    }

    void geodesic(double radius, word base, word divisions) {
        check_divisions(divisions, 1, max_edge_divisions, "divisions");
        word vertices = 0;
        for (const auto& [a, b, c] : get_faces(base)) {
            for (word row = 0; row < divisions; ++row) {
                out_.put(op::begin, GL_TRIANGLE_STRIP);
                for (word i = 0; i <= 2 * (divisions - row); ++i, ++vertices) {
                    const word toward_b = row + i % 2;
                    const word toward_c = i / 2;
                    const dvec3 way = glm::normalize(a * double(divisions - toward_b - toward_c) +
                                                     b * double(toward_b) + c * double(toward_c));
                    // Longitudes are taken near the face's own, so that no facet spans the seam.
                    const double middle = std::atan2(a.y + b.y + c.y, a.x + b.x + c.x);
                    const double longitude =
                        middle + std::remainder(std::atan2(way.y, way.x) - middle, full_turn);
                    put(way * radius, way, {longitude / full_turn, 0.5 + 2 * std::asin(way.z) / full_turn});
                }
                out_.put(op::end);
            }
        }
        at_once_.put(op::host_work, geodesic_vertex_operations * vertices);
    }

private:
    using facet = std::array<dvec3, 3>;

    static dvec3 on_cube(int face, dvec2 at) {
        const double side = face < 3 ? 1 : -1;
        dvec3 point;
        point[face % 3] = side;
        point[(face + 1) % 3] = side * (2 * at.x - 1);
        point[(face + 2) % 3] = 2 * at.y - 1;
        return point;
    }

    /// Anticlockwise from outside. The bases are numbered as the command lists them.
    static std::vector<facet> get_faces(word base) {
        std::vector<facet> faces;
        if (base == 2) {
            for (int face = 0; face < 6; ++face) {
                faces.push_back({on_cube(face, {0, 0}), on_cube(face, {1, 0}), on_cube(face, {1, 1})});
                faces.push_back({on_cube(face, {0, 0}), on_cube(face, {1, 1}), on_cube(face, {0, 1})});
            }
            return faces;
        }
        const double golden = (1 + std::sqrt(5.0)) / 2;
        for (int octant = 0; octant < 8; ++octant) {
            const dvec3 sign((octant & 1) != 0 ? -1 : 1, (octant & 2) != 0 ? -1 : 1,
                             (octant & 4) != 0 ? -1 : 1);
            const dvec3 corner = base == 0 ? dvec3(0, 0, 1) : dvec3(0, 1, golden);
            faces.push_back({sign * corner, sign * turned(corner), sign * turned(turned(corner))});
            if (base == 0 || sign.y < 0) continue;
            facet across{sign * corner, sign * dvec3(0, -1, golden), sign * dvec3(golden, 0, 1)};
            for (int turn = 0; turn < 3; ++turn) {
                faces.push_back(across);
                for (dvec3& each : across) each = turned(each);
            }
        }
        for (auto& [a, b, c] : faces) {
            if (glm::dot(glm::cross(b - a, c - a), a) < 0) std::swap(b, c);
        }
        return faces;
    }

    static dvec3 turned(const dvec3& point) { return {point.y, point.z, point.x}; }

    void put(const dvec3& position, const dvec3& normal, const dvec2& texel) {
        if (textured_) out_.put(op::tex_coord, texel.x, texel.y);
        put_vector(out_, op::normal, normal);
        put_vector(out_, op::vertex, position);
    }

    bool textured_;
    command_sink& out_;
    command_sink& at_once_;
};

}  // namespace

void draw_shape(const command& next, bool textured, command_sink& out, command_sink& at_once) {
    shape_writer writer(textured, out, at_once);
    const double first = next.f(0);
    const double second = next.f(1);
    switch (get_host_op(next)) {
        case host_op::sphere:
            check_divisions(next.u(2), 2, max_divisions, "stacks");
            return writer.revolve(next.u(1), next.u(2), [&](double t) {
                const dvec2 way(t < 1 ? std::sin(t * full_turn / 2) : 0, -std::cos(t * full_turn / 2));
                return profile_point{way * first, way};
            });
        case host_op::cylinder:
            return writer.revolve(next.u(3), next.u(4), [&](double t) {
                return profile_point{{first + (second - first) * t, next.f(2) * t},
                                     glm::normalize(dvec2(next.f(2), first - second))};
            });
        case host_op::disk:
            return writer.revolve(
                next.u(2), next.u(3),
                [&](double t) { return profile_point{{second + (first - second) * t, 0}, {0, 1}}; }, second);
        case host_op::torus:
            return writer.revolve(next.u(3), next.u(2), [&](double t) {
                const double angle = t < 1 ? t * full_turn : 0;
                const dvec2 way(std::cos(angle), std::sin(angle));
                return profile_point{dvec2(second, 0) + way * first, way};
            });
        case host_op::cube: return writer.cube(first);
        case host_op::geodesic_sphere: return writer.geodesic(first, next.u(1), next.u(2));
        default: return;
    }
}

}  // namespace rastersim
