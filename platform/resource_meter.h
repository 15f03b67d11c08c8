#pragma once

#include "models/core/component.h"
#include "platform/pipeline_config.h"

namespace rastersim {

/// Derives a pipeline's on-chip storage and its blocks' energy from the record. It takes no part in the
/// simulation, and must be built after the blocks, so that it reports after them.
class resource_meter : public component {
public:
    resource_meter(const sc_core::sc_module_name& name, const pipeline_config& config)
        : component(name, "energy"), config_(config) {}

    void report(run_record& record) const override {
        add_storage_ratings(record);
        add_energy_counters(record);
    }

private:
    void add_storage_ratings(run_record& record) const;
    void add_energy_counters(run_record& record) const;

    const pipeline_config& config_;
};

}  // namespace rastersim
