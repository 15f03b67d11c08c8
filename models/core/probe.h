#pragma once

#include <string>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

class component;

/// A signal for waveforms. Blocks run ahead of the kernel, so each change carries its own time.
class probe {
public:
    struct change {
        ps time;
        std::uint64_t value;
    };

    /// `labels` names the values of an enumerated signal, separated by spaces.
    probe(component* owner, std::string name, int bits, const char* labels = "");
    probe(std::string scope, std::string name, int bits, const char* labels = "");
    probe(const probe&) = delete;
    probe& operator=(const probe&) = delete;

    /// A probe starts at 0. Times must not decrease or lie before kernel time. At equal times the last wins.
    void set(ps time, std::uint64_t value) {
        if (recording_) [[unlikely]]
            record(time, value);
    }
    bool recording() const { return recording_; }
    /// Names the lowest value that has no label yet. `label` is one word.
    void add_label(const std::string& label) { labels_ += (labels_.empty() ? "" : " ") + label; }

    // The rest is for the probe_sink.
    void start_recording() { recording_ = true; }
    void stop_recording() { recording_ = false; }
    /// In time order. The sink removes what it has written.
    std::vector<change>& changes() { return changes_; }
    /// The owner's hierarchical SystemC name.
    const std::string& scope() const { return scope_; }
    const std::string& name() const { return name_; }
    int bits() const { return bits_; }
    const char* labels() const { return labels_.c_str(); }

private:
    void record(ps time, std::uint64_t value);

    bool recording_ = false;
    std::uint64_t last_value_ = 0;
    std::uint64_t value_before_last_ = 0;
    std::vector<change> changes_;
    std::string scope_;
    std::string name_;
    int bits_;
    std::string labels_;
};

/// Takes the changes of all probes as kernel time passes them.
class probe_sink {
public:
    virtual ~probe_sink() = default;
    /// Called before time 0. Start the probes of interest.
    virtual void open(const std::vector<probe*>& probes) = 0;
    /// Every change before `time` is now known, and lies inside the simulated time if a frame ends after it.
    virtual void take_before(ps time) = 0;
    /// A frame ended at `time`. The last such time is the end of the run.
    virtual void end_frame(ps time) = 0;
    virtual void close() = 0;
};

}  // namespace rastersim
