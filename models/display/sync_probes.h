#pragma once

#include "models/core/component.h"
#include "models/core/probe.h"
#include "models/display/field_timing.h"

namespace rastersim {

/// The signals on the monitor cable, for waveforms. Syncs are active high.
class sync_probes {
public:
    explicit sync_probes(component* owner)
        : hsync_(owner, "hsync", 1),
          vsync_(owner, "vsync", 1),
          visible_(owner, "visible", 1),
          line_(owner, "line", 14),
          field_(owner, "field", 1),
          shutter_(owner, "shutter", 2, "open left right") {}

    /// Records the start of a field and its first line, which do not depend on the length of its blanking.
    void show_start(const video_mode& mode, const field_timing& beam, int field, ps now) {
        field_.set(std::max(beam.start(), now), field);
        shutter_.set(std::max(beam.start(), now), mode.is_stereo() ? 1 + field : 0);
        show_hsync(mode, beam, -count_blank_lines(beam), now);
    }

    /// Records the rest of the field ahead of time. What lies before `now` happens then.
    void show_rest(const video_mode& mode, const field_timing& beam, ps now) {
        vsync_.set(std::max(beam.sync(), now), 1);
        vsync_.set(std::max(beam.sync() + mode.vertical.sync * beam.line_period(), now), 0);
        if (!hsync_.recording() && !visible_.recording() && !line_.recording()) return;
        for (int line = 1 - count_blank_lines(beam); line < beam.lines(); ++line) {
            show_hsync(mode, beam, line, now);
            if (line < 0) continue;
            line_.set(std::max(beam.line_start(line), now), line);
            visible_.set(std::max(beam.get_time(line, 0), now), 1);
            visible_.set(std::max(beam.line_start(line + 1), now), 0);
        }
    }

private:
    static int count_blank_lines(const field_timing& beam) {
        return static_cast<int>((beam.line_start(0) - beam.start()) / beam.line_period());
    }

    void show_hsync(const video_mode& mode, const field_timing& beam, int line, ps now) {
        const raster_axis& axis = mode.horizontal;
        hsync_.set(std::max(beam.line_start(line) + beam.get_duration(axis.front_porch), now), 1);
        hsync_.set(std::max(beam.line_start(line) + beam.get_duration(axis.front_porch + axis.sync), now), 0);
    }

    probe hsync_;
    probe vsync_;
    probe visible_;
    probe line_;
    probe field_;
    probe shutter_;
};

}  // namespace rastersim
