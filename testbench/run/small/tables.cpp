#include "testbench/run/small/tables.h"

#include <format>

#include "testbench/run/small/csv_table.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

constexpr csv_column frame_column{"frame", "frame"};

template <class Shape, class Reader>
shapes_by_frame<Shape> read_frames(csv_table& table, int frame_index, const Reader& read_shape) {
    constexpr std::int64_t last_frame = 1'000'000'000;
    constexpr std::size_t max_frames = 100'000;
    shapes_by_frame<Shape> frames(1);
    std::int64_t frame = 0;
    while (table.read_row()) {
        if (table.has_value(frame_index)) {
            const std::int64_t next = table.get_integer(frame_index, 0, last_frame);
            if (next < frame)
                table.throw_error(std::format("frame {} follows {}: sort the rows by frame", next, frame));
            if (next != frame && !frames.back().empty()) frames.emplace_back();
            if (frames.size() > max_frames)
                table.throw_error(std::format("frame count exceeds the limit of {}", max_frames));
            frame = next;
        }
        frames.back().push_back(read_shape());
    }
    if (frames[0].empty()) table.throw_error("the table has no rows");
    return frames;
}

}  // namespace

shapes_by_frame<fill_registers> read_fill_shapes(const std::string& name, std::string_view text,
                                                 fill_circuit circuit) {
    enum { left, top, right, bottom, color, third_x, third_y, width, height, frame };
    csv_table table(name, text,
                    {{"left x0 x"},
                     {"top y0 y"},
                     {"right x1"},
                     {"bottom y1"},
                     {"color colour"},
                     {"x2", "x2 x3"},
                     {"y2", "y2 y3"},
                     {"width w"},
                     {"height h"},
                     frame_column},
                    5);
    const auto value = [&](int column) { return static_cast<int>(table.get_integer(column, 0, 255)); };
    const auto far_side = [&](int near, int bound, int size) {
        if (!table.has_value(size)) return value(bound);
        const int last = static_cast<int>(near + table.get_integer(size, 1, 256) - 1) % 256;
        if (table.has_value(bound) && value(bound) != last)
            table.throw_error(std::format("{} {} gives {} {} (bounds are inclusive), got {}",
                                          table.get_name(size), table.get_cell(size), table.get_name(bound),
                                          last, value(bound)));
        return last;
    };
    return read_frames<fill_registers>(table, frame, [&] {
        const fill_point first{value(left), value(top)};
        const fill_point second{far_side(first.x, right, width), far_side(first.y, bottom, height)};
        const auto shade = static_cast<byte>(value(color));
        if (!table.has_value(third_x) && !table.has_value(third_y))
            return rectangle_registers(circuit, first, second, shade);
        if (circuit != fill_circuit::triangle)
            table.throw_error(
                std::format("x2 and y2 ({}, {}) make a triangle, which needs --set fillrect.circuit=triangle",
                            quote_token(table.get_cell(third_x)), quote_token(table.get_cell(third_y))));
        return triangle_registers({first, second, {value(third_x), value(third_y)}}, shade);
    });
}

shapes_by_frame<shaded_triangle> read_triangles(const std::string& name, std::string_view text,
                                                int plane_pixels) {
    enum { grey = 9, frame };
    csv_table table(name, text,
                    {{"x0"},
                     {"y0"},
                     {"z0"},
                     {"x1"},
                     {"y1"},
                     {"z1"},
                     {"x2"},
                     {"y2"},
                     {"z2"},
                     {"grey gray color colour"},
                     frame_column},
                    10);
    const auto value = [&](int column, int maximum) {
        return static_cast<int>(table.get_integer(column, 0, maximum));
    };
    const auto coordinate = [&](int column) {
        const int pixel = value(column, 1024);
        if (pixel > plane_pixels)
            table.throw_error(std::format("{} must be at most zchip.plane_pixels ({}), got {}",
                                          table.get_name(column), plane_pixels, pixel));
        return pixel;
    };
    return read_frames<shaded_triangle>(table, frame, [&] {
        shaded_triangle triangle{};
        for (int i = 0; i < 3; ++i)
            triangle.corners[i] = {coordinate(3 * i), coordinate(3 * i + 1), value(3 * i + 2, 255)};
        triangle.grey = value(grey, 255);
        return triangle;
    });
}

std::vector<input_change> read_buttons(const std::string& name, std::string_view text) {
    constexpr std::int64_t last_cycle = 100'000'000'000;
    enum { cycle, ui_in, rst_n };
    csv_table table(name, text, {{"cycle"}, {"ui_in"}, {"rst_n", "rst reset"}}, 3);
    std::vector<input_change> changes;
    while (table.read_row()) {
        const std::uint64_t when = table.get_integer(cycle, 0, last_cycle);
        if (!changes.empty() && when < changes.back().cycle)
            table.throw_error(
                std::format("cycle {} follows {}: sort the rows by cycle", when, changes.back().cycle));
        if (!changes.empty() && when == changes.back().cycle) changes.pop_back();
        changes.push_back(
            {when,
             {static_cast<byte>(table.get_integer(ui_in, 0, 255)),
              static_cast<byte>(table.has_column(rst_n) ? table.get_integer(rst_n, 0, 1) : 1)}});
    }
    return changes;
}

}  // namespace rastersim
