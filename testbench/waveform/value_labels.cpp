#include "testbench/waveform/value_labels.h"

#include "models/core/text.h"
#include "models/protocol/command_table.h"
#include "models/protocol/message_table.h"

namespace rastersim {

const value_labels& get_tag_labels() {
    static const value_labels all_labels = [] {
        constexpr word code_mask = 0xffff;  // the probe omits a message's version
        value_labels labels{{0, "none"}};
        for (const message_spec& spec : get_message_table())
            labels.emplace(tag_of(spec.code) & code_mask, spec.name);
        for (const command_spec& spec : command_table()) labels.emplace(tag_of(spec.code), spec.name);
        return labels;
    }();
    return all_labels;
}

value_labels get_value_labels(const probe& signal) {
    if (*signal.labels() == '\0') return signal.name().ends_with("_tag") ? get_tag_labels() : value_labels();
    value_labels labels;
    for (const std::string& label : split(signal.labels(), ' ')) labels.emplace(labels.size(), label);
    return labels;
}

}  // namespace rastersim
