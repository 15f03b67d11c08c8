#include "models/graphics/traversal/zigzag.h"

#include "models/graphics/traversal/edge_functions.h"

namespace rastersim {
namespace {

std::int64_t divide_down(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/// The walker's state machine. A run of steps that changes nothing but x is taken at once.
class zigzag_walker {
public:
    zigzag_walker(const primitive& triangle, const rectangle& box)
        : edges_(triangle), box_(box), x_(box.left) {}

    std::uint64_t walk() {
        find_row(box_.bottom);
        const bool starts_inside = is_inside();
        step();
        if (!starts_inside) seek();
        for (int y = box_.bottom + 1;; ++y) {
            // Draws to the end of the row; a further step moves up.
            skip_inside();
            ++step_count_;
            if (y == box_.top) return step_count_;
            find_row(y);
            ++step_count_;
            if (is_inside()) {
                leave_triangle();
            } else {
                direction_ = -direction_;
            }
            seek();
        }
    }

private:
    /// Sets `first_` and `last_` to the samples of the row that are inside the triangle and the box.
    void find_row(int y) {
        std::int64_t first = box_.left;
        std::int64_t last = box_.right - 1;
        for (const edge_function& edge : edges_) {
            const std::int64_t value = edge.evaluate(0, y);
            if (edge.per_x > 0) first = std::max(first, -divide_down(value, edge.per_x));
            if (edge.per_x < 0) last = std::min(last, divide_down(value, -edge.per_x));
            if (edge.per_x == 0 && value < 0) last = box_.left - 1;
        }
        first_ = first <= last ? static_cast<int>(first) : box_.right;
        last_ = first <= last ? static_cast<int>(last) : box_.left - 1;
    }
    bool is_inside() const { return x_ >= first_ && x_ <= last_; }
    void step() { move_to(x_ + direction_); }
    void move_to(int x) { step_count_ += std::abs(x - std::exchange(x_, x)); }
    void skip_inside() {
        if (is_inside()) move_to(direction_ > 0 ? last_ + 1 : first_ - 1);
    }
    void leave_triangle() {
        if (x_ != box_.left) move_to(direction_ > 0 ? last_ + 1 : std::max(first_ - 1, box_.left));
        step();
        direction_ = -direction_;
    }
    /// Ends after the first sample inside, or after the second side of the box if the row has none.
    void seek() {
        for (bool has_met_side = false;; has_met_side = true) {
            const int near_side = direction_ > 0 ? box_.left : box_.right;
            if ((near_side - x_) * direction_ >= 0) {
                move_to(near_side);
                has_met_side = true;
            }
            const int entry = direction_ > 0 ? std::max(x_, first_) : std::min(x_, last_);
            if (entry >= first_ && entry <= last_) return move_to(entry + direction_);
            move_to(direction_ > 0 ? std::max(x_, box_.right) : std::min(x_, box_.left));
            step();
            if (has_met_side) return;
            direction_ = -direction_;
        }
    }

    edge_functions edges_;
    rectangle box_;
    int x_;
    int direction_ = 1;
    int first_ = 0;
    int last_ = 0;
    std::uint64_t step_count_ = 0;
};

}  // namespace

std::uint64_t count_zigzag_steps(const primitive& triangle, const rectangle& bounds) {
    const rectangle box = get_bounding_box(triangle) & bounds;
    return box.empty() ? 0 : zigzag_walker(triangle, box).walk();
}

}  // namespace rastersim
