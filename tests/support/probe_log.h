#pragma once

#include <format>
#include <stdexcept>

#include "models/core/probe.h"
#include "models/core/rgb_image.h"

namespace rastersim::testing_support {

/// Sums up every probe to the end of the last frame, and throws if a change comes too late to be written.
class probe_log : public probe_sink {
public:
    void open(const std::vector<probe*>& probes) override {
        probes_ = probes;
        sums_.resize(probes.size());
        for (probe* signal : probes) signal->start_recording();
    }
    void take_before(ps time) override {
        for (std::size_t i = 0; i < probes_.size(); ++i) {
            std::vector<probe::change>& changes = probes_[i]->changes();
            auto next = changes.begin();
            for (ps earliest = taken_; next != changes.end() && next->time < time; earliest = next++->time) {
                if (next->time < earliest) throw std::logic_error(name(i) + " changed in the past");
                sums_[i] = extend_crc32(sums_[i], &*next, sizeof *next);
            }
            changes.erase(changes.begin(), next);
        }
        taken_ = time;
    }
    void end_frame(ps) override {
        checksums_.clear();
        for (std::size_t i = 0; i < probes_.size(); ++i)
            checksums_ += std::format("{} {:08x}\n", name(i), sums_[i]);
    }
    void close() override {}

    const std::string& checksums() const { return checksums_; }

private:
    std::string name(std::size_t i) const { return probes_[i]->scope() + "." + probes_[i]->name(); }

    std::vector<probe*> probes_;
    std::vector<word> sums_;
    ps taken_ = 0;
    std::string checksums_;
};

}  // namespace rastersim::testing_support
