#pragma once

#include "models/small/vector/vector_generator.h"

namespace rastersim {

/// The Digital Vector Generator of Asteroids: two rate multipliers step 12-bit position counters.
class digital_generator : public vector_generator {
public:
    digital_generator(const sc_core::sc_module_name& name, const dvg_config& config)
        : vector_generator(name, config) {}

private:
    void advance(std::uint64_t ticks) override;
    void execute(word first_word) override;
    void hold_halted() override { show_outputs(tick()); }
    void clear_registers() override;
    void end_stroke() override;
    void sample(executed_instruction& row) const override;
    void start_pass() override { spend_ticks(1, fetch_time); }

    void draw(std::array<int, 2> rates, int z, int local_scale);
    void step(word ticks);
    void show_outputs(std::uint64_t edge);

    std::array<int, 2> position_{};
    int global_scale_ = 0;
    int z_field_ = 0;
    int z_output_ = 0;
    bool drawing_ = false;
    std::array<int, 2> start_{};
    std::array<int, 2> rates_{};
    word length_ = 0;  ///< the steps of the current vector
    word count_ = 0;   ///< ticks since it began

    std::array<signal, 2> outputs_{signal(this, "x", 12), signal(this, "y", 12)};
    signal z_{this, "z", 4};
    std::array<signal, 2> rate_signals_{signal(this, "rate_x", 11), signal(this, "rate_y", 11)};
    signal count_signal_{this, "steps", 11};
    signal global_scale_signal_{this, "global_scale", 4};
    signal drawing_signal_{this, "drawing", 1};
};

}  // namespace rastersim
