#include <cmath>
#include <random>

#include "models/core/error.h"
#include "models/graphics/image/image_operands.h"
#include "testbench/opengl/command_validation.h"
#include "testbench/workload/trace/stream_checker.h"
#include "testbench/workload/trace/trace.h"
#include "tests/run/program_test.h"

namespace rastersim {
namespace {

/// Writes random commands from the command table, with operands that no sane program would give.
class hostile_trace : command_sink {
public:
    hostile_trace(const std::string& path, word seed)
        : random_(seed), odd_one_in_(4U << seed % 4), file_(open_trace_writer(path)) {}

    /// With `malformed`, the last command is one that must be refused.
    void make(int steps, bool malformed) {
        put(op::window, 40 + below(30), 30 + below(30), below(2), below(6) == 0, 0, 0, 4 * below(2), 0, 0, 0);
        for (int step = 1; step <= steps; ++step) {
            // One NaN in a matrix would hide all that follows.
            if (step % 150 == 0) start_afresh(step);
            const word kind = below(8);
            if (kind == 0) draw();
            if (kind == 1) attempt(*find_command(pick({op::enable, op::enable, op::window_pos})));
            if (kind > 1) attempt(any_command());
        }
        while (malformed && !write_malformed()) {
        }
        file_->close();
    }

private:
    word below(std::size_t count) { return static_cast<word>(random_() % count); }
    template <class Value>
    Value pick(std::initializer_list<Value> values) {
        return values.begin()[below(values.size())];
    }
    bool odd() { return below(odd_one_in_) == 0; }

    float real() {
        if (odd()) return pick<float>({NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 3e9F, -7e4F, 1e-40F, 0});
        return below(4) == 0 ? static_cast<float>(below(40)) : static_cast<float>(below(200)) / 80 - 1;
    }
    word integer() {
        if (odd()) return pick<word>({0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0xFFFFFFF0, 0x40000000, 65536});
        return below(pick({2, 5, 50}));
    }

    void add_value(const operand_spec& operand) {
        using form = operand_spec::form;
        if (operand.type == form::precise) {
            const double value = odd() ? 1e300 : real();
            words_.resize(words_.size() + 2);
            std::memcpy(&words_[words_.size() - 2], &value, sizeof value);
        } else if (operand.type == form::choice || (operand.type == form::mask && !odd())) {
            words_.push_back(operand.choices[below(operand.choices.size())].value);
        } else if (operand.named()) {
            words_.push_back(below(3) == 0 ? integer() : 0);
        } else {
            words_.push_back(operand.type == form::real ? to_word(real()) : integer());
        }
    }

    void add_list(op code, const operand_spec& operand) {
        const command start = make_command(code);
        if (operand.type == operand_spec::form::bytes) {
            const image_operands image(start);
            const std::uint64_t bytes = image.usable() ? image.bytes() : 0;
            for (std::uint64_t at = 0; at < bytes; at += sizeof(word))
                words_.push_back(below(2) == 0 ? to_word(real()) : static_cast<word>(random_()));
        } else if (const operand_spec* names = opengl::find_value_choices(start);
                   names != nullptr && !odd()) {
            words_.push_back(to_word(static_cast<float>(names->choices[below(names->choices.size())].value)));
        } else {
            for (word left = opengl::get_value_count(start).value_or(below(13)); left > 0; --left)
                add_value(operand);
        }
    }

    command make_command(op code) const { return {code, static_cast<word>(words_.size()), words_.data()}; }
    command make_command(const command_spec& spec) {
        words_.clear();
        for (const operand_spec& operand : spec.operands) {
            if (operand.optional && below(3) == 0) break;
            operand.open_ended() ? add_list(spec.code, operand) : add_value(operand);
        }
        return make_command(spec.code);
    }

    const command_spec& any_command() {
        for (;;) {
            const command_spec& spec = command_table()[below(command_table().size())];
            // Four billion operations on the host are minutes of video, all of which is simulated.
            if (spec.code != op::begin && spec.code != op::end && spec.code != op::host_work &&
                spec.code != op::skip_frames)
                return spec;
        }
    }

    bool accepted(const command& next) {
        try {
            checker_.check(next);
        } catch (const input_error&) {
            return false;
        }
        return true;
    }
    void write(const command& next) override {
        if (accepted(next)) file_->write(next);
    }
    void attempt(const command_spec& spec) {
        for (int tries = 0; tries < 8; ++tries) {
            if (const command next = make_command(spec); accepted(next)) return file_->write(next);
        }
    }

    void draw() {
        attempt(*find_command(op::begin));
        for (word left = below(24); left > 0; --left) {
            attempt(*find_command(pick({op::vertex, op::vertex, op::vertex, op::vertex, op::vertex_short,
                                        op::vertex_int, op::vertex_double, op::normal, op::color, op::index,
                                        op::tex_coord, op::edge_flag, op::vertex_id, op::material})));
        }
        put(op::end);
    }

    void start_afresh(int context) {
        put(op::context, context);
        put(op::viewport, 0, 0, 48, 48);
        put(op::tex_parameter, GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, float{GL_LINEAR});
        if (below(2) == 0) put(op::enable, GL_TEXTURE_2D);
    }

    /// A command that is too short or has a wrong enumerant.
    bool write_malformed() {
        command next = make_command(any_command());
        if (next.size == 0) return false;
        below(2) == 0 ? next.size = below(next.size) : words_[0] = 0xBAD;
        if (accepted(next)) return false;
        file_->write(next);
        return true;
    }

    std::mt19937 random_;
    word odd_one_in_;
    std::unique_ptr<trace_writer> file_;
    planes_config planes_;
    stream_checker checker_{planes_};
    std::vector<word> words_;
};

using hostile_traces = program_test;

// --gtest_random_seed=N tries other traces.
TEST_F(hostile_traces, run_to_their_end_or_are_refused_by_name) {
    const std::vector<std::string> designs{
        "",
        "--machine extreme",
        "--set raster.engines=3 --set raster.early_z=true --set raster.hierarchical_z=true",
        "--set=raster.{fast_clear,depth_compression}=true --set geometry.vertex_cache_entries=8",
        "--set={color,depth,texture}_cache.size_bytes=4096",
        "--set geometry.location=host",
        "--set raster.subpixel_correction=false --vcd waves.vcd --vcd-to 2ms"};
    const auto count = static_cast<word>(designs.size());
    const word first = count * GTEST_FLAG_GET(random_seed);
    for (word seed = first; seed < first + count; ++seed) {
        const std::string file = "seed-" + std::to_string(seed) + ".cmdz";
        const bool malformed = seed % 5 == 4;
        hostile_trace(file, seed).make(1500, malformed);
        const std::string said = shell(
            "timeout -s KILL 300 rastersim run " + file + " " + designs[seed % count], malformed ? 2 : 0);
        if (malformed) {
            EXPECT_THAT(said, HasSubstr(file + ": "));
        } else {
            EXPECT_GT(record_in("rastersim-out").counters.at("raster.fragments").total, 0U) << file;
        }
    }
}

TEST_F(hostile_traces, what_the_display_cannot_show_is_refused_at_its_line) {
    write("fast.cmds", scene(0) + "video_mode 1280x1024_72\nswap_buffers\n");
    EXPECT_THAT(shell("rastersim run fast.cmds --set display.pipe_clock_mhz=22", 2),
                testing::StartsWith("fast.cmds:4: the video mode's pixel clock"));
    std::string windows = "rastersim-trace 1\n";
    for (int id = 0; id < 32; ++id) {
        const std::string number = std::to_string(id);
        windows +=
            "window 8 8 index double id=" + number + "\nwindow_map_base " + number + " " + number + "\n";
    }
    write("modes.cmds", windows + "window 8 8 id=32\nswap_buffers\n");
    EXPECT_THAT(shell("rastersim run modes.cmds", 2), testing::StartsWith("modes.cmds:66: window 32 needs"));
    // It shares the mode of window 0 until it shows its other buffer.
    write("swap.cmds", windows + "window 8 8 index double id=32\nswap_buffers\n");
    EXPECT_THAT(shell("rastersim run swap.cmds", 2), testing::StartsWith("swap.cmds:67: window 32 needs"));
}

}  // namespace
}  // namespace rastersim
