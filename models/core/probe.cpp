#include "models/core/probe.h"

#include "models/core/component.h"
#include "models/core/simulation.h"

namespace rastersim {

probe::probe(component* owner, std::string name, int bits, const char* labels)
    : probe(std::string(owner->name()), std::move(name), bits, labels) {}

probe::probe(std::string scope, std::string name, int bits, const char* labels)
    : scope_(std::move(scope)), name_(std::move(name)), bits_(bits), labels_(labels) {
    simulation::current().probes_.push_back(this);
}

void probe::record(ps time, std::uint64_t value) {
    if (!changes_.empty() && changes_.back().time == time) {
        changes_.pop_back();
        last_value_ = value_before_last_;
    }
    if (value == last_value_) return;
    value_before_last_ = last_value_;
    last_value_ = value;
    changes_.push_back({time, value});
}

}  // namespace rastersim
