#include "platform/scoreboard/traversal_checker.h"

#include <format>

namespace rastersim {
namespace {

std::string describe_corners(const traversal_request& triangle) {
    constexpr double subpixels = 1 << subpixel_bits;
    std::string text;
    for (int i = 0; i < 3; ++i)
        text += std::format(" ({:.12g}, {:.12g})", triangle.x[i] / subpixels, triangle.y[i] / subpixels);
    return text;
}

}  // namespace

void traversal_checker::add_triangle(const command& request) {
    std::memcpy(&triangles_.emplace_back(), request.words, sizeof(traversal_request));
}

std::optional<scoreboard_mismatch> traversal_checker::check_output(const command& output,
                                                                   scoreboard_mismatch::location where) {
    if (triangles_.empty()) {
        return scoreboard_mismatch(
            where, std::format("a message follows the traversal_end of all {} triangles", finished_count_));
    }
    if (output.code == op::spans) {
        for (word i = 0; i + word_count<span> <= output.size; i += word_count<span>)
            add_span({output.i(i), output.i(i + 1), output.i(i + 2)}, 1);
        return std::nullopt;
    }
    where.primitive = finished_count_++;
    const std::optional<scoreboard_mismatch> mismatch = compare_coverage(where);
    steps_.clear();
    triangles_.pop_front();
    return mismatch;
}

void traversal_checker::add_span(const span& pixels, int weight) {
    const traversal_request& triangle = triangles_.front();
    const rectangle run = rectangle::sized(pixels.x, pixels.y, std::max(pixels.count, 0), 1) &
                          rectangle{triangle.left, triangle.bottom, triangle.right, triangle.top};
    if (run.empty() || (triangle.row_phase - run.bottom) % triangle.row_step != 0) return;
    steps_.push_back({run.bottom, run.left, weight});
    steps_.push_back({run.bottom, run.right, -weight});
}

std::optional<scoreboard_mismatch> traversal_checker::compare_coverage(scoreboard_mismatch::location where) {
    const traversal_request& triangle = triangles_.front();
    primitive corners{};
    corners.x = triangle.x;
    corners.y = triangle.y;
    reference_.bounds = {triangle.left, triangle.bottom, triangle.right, triangle.top};
    reference_.triangle(corners);
    for (const span& pixels : reference_) add_span(pixels, -1);

    std::ranges::sort(steps_);
    int excess = 0;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const auto [y, x, change] = steps_[i];
        excess += change;
        if (excess == 0 || (steps_[i + 1].y == y && steps_[i + 1].x == x)) continue;
        const bool is_covered = std::ranges::any_of(
            reference_, [&](const span& run) { return run.y == y && x >= run.x && x < run.x + run.count; });
        where.pixel = {x, y};
        return scoreboard_mismatch(where, std::format("the pixel is {}. The triangle's corners are{}",
                                                      excess < 0   ? "missing"
                                                      : is_covered ? "listed more than once"
                                                                   : "outside the triangle",
                                                      describe_corners(triangle)));
    }
    return std::nullopt;
}

}  // namespace rastersim
