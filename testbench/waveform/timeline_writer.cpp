
#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "models/core/text.h"
#include "testbench/waveform/signal_names.h"
#include "testbench/waveform/wave_writer.h"

namespace rastersim {
namespace {

/// Each block has a track of states and one of draws; each queue has a counter; one track holds the frames.
class timeline_writer : public wave_writer {
public:
    using wave_writer::wave_writer;

    void declare(const std::vector<probe*>& probes) override {
        put(R"({"displayTimeUnit":"ns","traceEvents":[)"
            "\n"
            R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"rastersim"}})");
        name_track(frames_track, "frames");
        std::map<std::string, std::size_t> draws_of_block;
        for (probe* signal : probes) {
            const std::string owner = block_name(*signal);
            lane& added = lanes_.emplace_back();
            slice& open = slices_.emplace_back();
            if (signal->name() == "state" && *signal->labels()) {
                added = {role::state, owner, split(signal->labels(), ' ')};
                name_track(get_track(lanes_.size() - 1), owner);
            } else if (signal->name() == "draw") {
                added = {role::draw, owner + " draws", {}};
                draws_of_block[signal->scope()] = lanes_.size() - 1;
                open.in_use = is_raster_engine(*signal);
            } else if (signal->name() == "frame" && draws_of_block.count(signal->scope())) {
                added = {role::frame, owner, {}, draws_of_block[signal->scope()]};
            } else if (is_queue_level(*signal)) {
                added = {role::level, owner + "." + signal_path(*signal).back(), {}};
            }
            if (added.shows != role::nothing) signal->start_recording();
        }
    }

    void begin(ps time, const std::vector<std::uint64_t>& values) override {
        for (std::size_t i = 0; i < lanes_.size(); ++i) {
            slices_[i].start = time;
            slices_[i].value = values[i];
            slices_[i].in_use |= values[i] != 0;
            if (lanes_[i].shows == role::level) put_level(i, time, values[i]);
        }
    }

    void write(const std::vector<signal_change>& changes) override {
        for (const auto& [time, value, signal] : changes) {
            switch (lanes_[signal].shows) {
                case role::level: put_level(signal, time, value); break;
                case role::frame: end_slice(lanes_[signal].draws, time); break;
                case role::nothing: break;
                default:
                    slices_[signal].in_use = true;
                    end_slice(signal, time);
                    slices_[signal].start = time;
                    slices_[signal].value = value;
            }
        }
    }

    void add_frame(std::uint64_t number, ps start, ps end) override {
        put_slice(frames_track, std::format("frame {}", number), start, end);
    }

    void end(ps time) override {
        for (std::size_t i = 0; i < lanes_.size(); ++i) end_slice(i, time);
        put("\n]}\n");
    }

    void mark() override {
        wave_writer::mark();
        slices_at_mark_ = slices_;
    }
    void rewind() override {
        wave_writer::rewind();
        slices_ = slices_at_mark_;
    }

private:
    enum class role { nothing, state, draw, frame, level };
    struct lane {
        role shows = role::nothing;
        std::string name;
        std::vector<std::string> labels;
        std::size_t draws = 0;  ///< for a block's frame number: the lane of the draws that it ends
    };
    struct slice {
        ps start = never;
        std::uint64_t value = 0;
        bool in_use = false;  ///< a block that never sees a draw also shows draw 0
        bool track_named = false;
    };

    static constexpr std::size_t frames_track = 1;
    static std::size_t get_track(std::size_t signal) { return signal + 2; }

    void name_track(std::size_t track, const std::string& name) {
        put(
            std::format(",\n"
                        R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"{}"}}}})",
                        track, name));
    }

    void end_slice(std::size_t signal, ps time) {
        const lane& shown = lanes_[signal];
        slice& open = slices_[signal];
        if (open.start >= time) return;
        if (shown.shows == role::state) {
            if (round_to_ns(time) > round_to_ns(open.start))
                put_slice(get_track(signal), shown.labels[std::min(open.value, shown.labels.size() - 1)],
                          open.start, time);
        } else if (shown.shows == role::draw && open.in_use) {
            if (!std::exchange(open.track_named, true)) name_track(get_track(signal), shown.name);
            put_slice(get_track(signal), std::format("draw {}", open.value), open.start, time);
        }
        open.start = never;
    }

    /// Perfetto rounds `ts` and `dur` to nanoseconds separately, which would make adjacent slices overlap.
    static std::uint64_t round_to_ns(ps time) { return (time + ps_per_ns / 2) / ps_per_ns; }

    // Times in the file are in microseconds.
    void put_slice(std::size_t track, std::string_view name, ps start, ps end) {
        const std::uint64_t start_ns = round_to_ns(start);
        const std::uint64_t duration_ns = round_to_ns(end) - start_ns;
        advance_to(std::format_to(reserve(name.size() + 160),
                                  ",\n"
                                  R"({{"ph":"X","pid":1,"tid":{},"name":"{}","ts":{}.{:03},"dur":{}.{:03}}})",
                                  track, name, start_ns / 1000, start_ns % 1000, duration_ns / 1000,
                                  duration_ns % 1000));
    }

    void put_level(std::size_t signal, ps time, std::uint64_t level) {
        const std::string& name = lanes_[signal].name;
        advance_to(std::format_to(reserve(name.size() + 160),
                                  ",\n"
                                  R"({{"ph":"C","pid":1,"name":"{}","ts":{}.{:03},"args":{{"level":{}}}}})",
                                  name, round_to_ns(time) / 1000, round_to_ns(time) % 1000, level));
    }

    std::vector<lane> lanes_;
    std::vector<slice> slices_;
    std::vector<slice> slices_at_mark_;
};

}  // namespace

std::unique_ptr<wave_writer> make_timeline_writer(output_file& file) {
    return std::make_unique<timeline_writer>(file);
}

}  // namespace rastersim
