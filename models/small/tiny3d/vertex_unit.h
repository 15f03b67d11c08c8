#pragma once

#include "models/small/tiny3d/tiny3d_config.h"
#include "models/small/tiny3d/vertex_math.h"

namespace rastersim {

/// The state machine that takes the eight vertices through the one rotation engine in vertical blanking.
class vertex_unit {
public:
    enum class state {
        idle,
        fetch,
        rotate_y,
        wait_y,
        rotate_x,
        wait_x,
        rotate_z,
        wait_z,
        divide,
        store,
        done
    };
    static constexpr const char* state_names =
        "idle fetch rotate_y wait_y rotate_x wait_x rotate_z wait_z divide store done";

    struct registers {
        state step = state::idle;
        int index = 0;
        int divide_cycles = 0;
        byte angle = 0;  ///< at the input of the sine table
        cube_vertex vertex{};
        cube_angles angles_read{};
        std::array<dot_position, vertex_math::vertices> dots{};
    };

    explicit vertex_unit(const tiny3d_config& config);

    void reset() { now_ = {}; }
    /// One clock edge.
    void clock(bool vblank, const cube_angles& angles);
    /// Whether further edges change nothing until `vblank` does.
    bool rests() const { return now_.step == state::idle || now_.step == state::done; }

    const registers& now() const { return now_; }
    const vertex_math& math() const { return math_; }

private:
    const vertex_math math_;
    const int divide_cycles_;
    registers now_;
};

}  // namespace rastersim
