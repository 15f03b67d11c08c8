#pragma once

#include "models/small/vector/avg_drawer.h"
#include "models/small/vector/vector_generator.h"

namespace rastersim {

/// Atari's Analog Vector Generator, as Sprite_tm's workalike for Black Widow runs it, quirks included.
class analog_generator : public vector_generator {
public:
    analog_generator(const sc_core::sc_module_name& name, const avg_config& config);

private:
    void advance(std::uint64_t ticks) override;
    void execute(word first_word) override;
    void hold_halted() override;
    void clear_registers() override;
    void end_stroke() override;
    void sample(executed_instruction& row) const override;

    void run_drawer(std::uint64_t edge, std::uint64_t clocks);
    void draw(const vector_instruction& vector);
    void await_drawer();
    void set_beam(int z_field, int intensity, int rgb);
    void show_outputs(std::uint64_t edge);
    int z_output() const { return z_field_ == 1 ? 16 * intensity_ : 32 * z_field_; }

    avg_drawer drawer_;
    avg_drawer::inputs inputs_;
    bool saw_done_ = false;  ///< the drawer's `done` just before the latest tick
    int z_field_ = 0;
    int intensity_ = 0;
    int rgb_ = 0;
    bool stroke_open_ = false;
    std::array<std::int64_t, 2> stroke_start_{};
    std::array<std::int64_t, 2> stroke_end_{};

    counter dropped_{this, "dropped_vectors",
                     "Vectors lost to the centring wait that follows go; starting with CNTR avoids it"};
    counter unscaled_{this, "unscaled_vectors",
                      "Vectors that do not move, because no SCAL has followed reset"};
    counter repeated_{this, "repeated_vectors", "Vectors drawn twice, because they take less than a tick"};

    std::array<signal, 2> outputs_{signal(this, "x", 10), signal(this, "y", 10)};
    signal z_{this, "z", 8};
    signal rgb_signal_{this, "rgb", 3};
    std::array<signal, 2> accumulators_;
    std::array<signal, 2> rates_{signal(this, "rate_x", 13), signal(this, "rate_y", 13)};
    signal steps_{this, "steps", 15};
    signal scale_{this, "scale", 13};
    signal draw_{this, "draw_vector", 1};
    signal zero_{this, "zero", 1};
    signal done_{this, "done", 1};
};

}  // namespace rastersim
