#pragma once

#include "models/core/parameter.h"
#include "models/core/units.h"

namespace rastersim {

struct geometry_config : parameter_group {
    geometry_config() : parameter_group("geometry") {}

    enum class processor { card, host };
    enum class control { simd, independent, pipeline };

    choice<processor> location{this, "location", processor::card, "card host",
                               "Whether engines on the card or the host's CPU transform, light and set up"};
    parameter<int> engines{this, "engines", 4, between(1, 64), "Geometry engines on the card"};
    choice<control> sequencing{this, "sequencing", control::simd, "simd independent pipeline",
                               "Whether the engines share one sequencer, each runs the whole program on its "
                               "own, or each runs one stage of it"};
    parameter<double> clock_mhz{this, "clock_mhz", 16, between(1, 10000),
                                "Instruction rate; an instruction is one multiply and one add"};
    parameter<double> words_per_clock{this, "words_per_clock", 2, between(0.1, 256),
                                      "Speed of the path that loads and unloads one engine at a time"};
    parameter<double> input_word_cycles{
        this, "input_word_cycles", 4.34, between(1, 100),
        "Cycles of that path for a word that enters an engine; one that leaves takes 1"};
    parameter<int> lighting_words{this, "lighting_words", 6, between(0, 100),
                                  "Further words that enter an engine for each vertex that it lights"};
    parameter<int> queue_entries{this, "queue_entries", 4, between(1, 4096),
                                 "Batches and commands that wait between command engine and engines"};
    parameter<int> vertex_cache{this, "vertex_cache_entries", 0, between(0, 256),
                                "Finished vertices kept for reuse by vertex_id, first in, first out"};
    parameter<int> divide_clocks{this, "divide_clocks", 4, between(1, 100),
                                 "Instructions for a reciprocal, an inverse square root or a power"};
    parameter<int> triangle_overhead{this, "triangle_overhead_clocks", 45, between(0, 1000),
                                     "Instructions of a triangle's set-up that do no arithmetic"};
    parameter<int> polygon_overhead{this, "polygon_overhead_clocks", 0, between(0, 1000),
                                    "Instructions that split one triangle off a quad or polygon"};
    parameter<int> shading_overhead{this, "shading_overhead_clocks", 8, between(0, 1000),
                                    "Instructions that do no arithmetic, for a vertex that is lit or fogged"};
    parameter<double> shading_clocks{
        this, "shading_clocks", 1, between(0, 100),
        "Instructions for each step of lighting and fog, where a step waits for the one before"};
    parameter<int> line_words{this, "line_words", 3, between(1, 64),
                              "Words that place a set-up line, beside its iterated values"};
    parameter<int> triangle_words{this, "triangle_words", 11, between(1, 64),
                                  "Words that place a set-up triangle, beside its iterated values"};
    parameter<bool> full_packets{
        this, "full_packets", false,
        "Whether a set-up primitive carries colour and depth with their slopes even if they are unused"};

    bool is_on_host() const { return location == processor::host; }
    bool is_pipelined() const { return !is_on_host() && sequencing == control::pipeline; }
    /// How many engines compute one batch together.
    word get_lane_count() const { return !is_on_host() && sequencing == control::simd ? engines.get() : 1; }

    void find_inactive(inactive_parameters& inactive) const override {
        inactive.require(location == processor::card, "geometry.location=card",
                         {&engines, &sequencing, &clock_mhz, &words_per_clock, &input_word_cycles,
                          &lighting_words, &queue_entries});
        inactive.require(engines > 1, "geometry.engines above 1", {&sequencing});
    }
};

}  // namespace rastersim
