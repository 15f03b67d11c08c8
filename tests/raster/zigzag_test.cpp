#include "models/graphics/traversal/zigzag.h"

#include <gtest/gtest.h>

#include <random>

#include "models/graphics/traversal/edge_functions.h"

namespace rastersim {
namespace {

/// The walker's state machine, one clock at a time.
std::uint64_t simulate_zigzag(const primitive& triangle, const rectangle& box) {
    enum class state { first, seek, draw, look, exit } current = state::first;
    const edge_functions edges(triangle);
    int x = box.left;
    int direction = 1;
    bool has_met_side = false;
    std::uint64_t clocks = 0;
    for (int y = box.bottom; y < box.top; ++clocks) {
        const bool is_inside = x >= box.left && x < box.right && !edges.excludes({x, y, x + 1, y + 1});
        int move = direction;
        switch (current) {
            case state::first: current = is_inside ? state::draw : state::seek; break;
            case state::seek:
                if (const bool is_left = x == box.left; is_inside) {
                    has_met_side = false;
                    current = state::draw;
                } else if (is_left || x == box.right) {
                    const int inward = is_left ? 1 : -1;
                    if (std::exchange(has_met_side, true) && direction != inward) {
                        has_met_side = false;
                        current = state::draw;
                    } else {
                        direction = inward;
                    }
                }
                break;
            case state::draw:
                if (is_inside) break;
                ++y;
                move = 0;
                current = state::look;
                break;
            case state::look:
                move = 0;
                if (!is_inside) direction = -direction;
                current = is_inside ? state::exit : state::seek;
                break;
            case state::exit:
                if (is_inside && x != box.left) break;
                direction = -direction;
                current = state::seek;
                break;
        }
        x += move;
    }
    return clocks;
}

TEST(zigzag, takes_as_many_steps_as_its_state_machine) {
    std::mt19937 random(1);
    for (int i = 0; i < 5000; ++i) {
        primitive triangle{};
        triangle.kind = primitive_kind::triangle;
        const unsigned size = subpixels_per_pixel << random() % 7;
        for (int corner = 0; corner < 3; ++corner) {
            triangle.x[corner] = static_cast<int>(random() % size);
            triangle.y[corner] = static_cast<int>(random() % size);
        }
        const rectangle bounds{0, i % 3, 100, i % 2 == 0 ? 100 : 20};
        const rectangle box = get_bounding_box(triangle) & bounds;
        ASSERT_EQ(count_zigzag_steps(triangle, bounds), box.empty() ? 0 : simulate_zigzag(triangle, box))
            << i;
    }
}

}  // namespace
}  // namespace rastersim
