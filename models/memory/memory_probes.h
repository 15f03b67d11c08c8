#pragma once

#include "models/core/probe.h"
#include "models/memory/timing/memory_scheduler.h"

namespace rastersim {

/// A memory's waveform signals.
class memory_probes {
public:
    memory_probes(component* owner, const memory_device& device);

    bool is_recording() const {
        return activity_.recording() || client_.recording() || address_.recording() || page_.recording() ||
               lanes_.recording();
    }
    void add_client(const std::string& label) { client_.add_label(label); }
    void show_client(ps time, std::size_t index) { client_.set(time, index); }
    void show_transfer(memory_cycle cycle, const page_segment& segment, const bus_usage& usage);
    void show_refresh(ps from, ps until);

private:
    void show_activity(ps from, ps until, int activity);

    word word_bytes_;
    word lane_count_;
    probe activity_;
    probe client_;
    probe address_;
    probe page_;
    probe lanes_;
};

}  // namespace rastersim
