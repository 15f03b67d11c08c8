
#include <algorithm>
#include <filesystem>
#include <format>

#include "models/core/error.h"
#include "models/core/text.h"
#include "platform/machine_file.h"
#include "platform/toml_file.h"
#include "testbench/study/sweep/sweep_plan.h"

namespace rastersim {
namespace {

std::uint64_t count_in(const toml_entry& entry, std::uint64_t minimum) {
    const std::string text = entry.text();
    return located_at(entry.where, [&] { return parse_count(entry.key, text, minimum); });
}

/// Files are named from the study's own directory.
std::vector<std::string> named_in_study(const toml_entry& entry, const std::string& study) {
    std::vector<std::string> names = entry.texts();
    for (std::string& name : names)
        if (!is_preset(name) && !lower_case(name).starts_with("synthetic:"))
            name = std::filesystem::path(study).parent_path() / name;
    return names;
}

sweep_axis study_axis(const toml_entry& entry, const std::string& study) {
    sweep_axis axis{entry.key.substr(entry.key.find('.') + 1), {}, entry.where};
    if (axis.key == "machine" || axis.key == "workload")
        axis.values = named_in_study(entry, study);
    else
        for (const std::string& text : entry.texts())
            for (const std::string& value : split(text, ',')) axis.add(value);
    return axis;
}

sweep_plan read_study(const std::string& path) {
    const toml_file file(path);
    sweep_plan study;
    for (const toml_entry& entry : file.entries()) {
        const std::string& key = entry.key;
        if (key == "workloads" || key == "workload") {
            study.workloads = named_in_study(entry, path);
        } else if (key == "machines" || key == "machine") {
            study.machines = named_in_study(entry, path);
        } else if (key == "frames") {
            study.frames = count_in(entry, 1);
        } else if (key == "skip_frames") {
            study.skipped_frames = count_in(entry, 0);
        } else if (key == "sample") {
            study.sample = count_in(entry, 1);
        } else if (key == "seed") {
            study.seed = count_in(entry, 0);
        } else if (key == "require") {
            study.requirements = entry.texts();
        } else if (key == "pareto") {
            study.pareto_axes = entry.texts();
        } else if (key == "cost") {
            study.cost_file = std::filesystem::path(path).parent_path() / entry.text();
        } else if (key.starts_with("set.")) {
            study.overrides.push_back(key.substr(4) + "=" + entry.text());
        } else if (key.starts_with("vary.")) {
            study.axes.push_back(study_axis(entry, path));
        } else if (key != "description") {
            throw input_error(entry.where,
                              std::format("unknown key '{}'; expected one of workloads, machine, frames, "
                                          "skip_frames, sample, seed, require, pareto, cost, [set] or [vary]",
                                          key));
        }
    }
    return study;
}

}  // namespace

void sweep_plan::add_study(const std::string& path) {
    const sweep_plan study = read_study(path);
    if (workloads.empty()) workloads = study.workloads;
    if (cost_file.empty()) cost_file = study.cost_file;
    if (requirements.empty()) requirements = study.requirements;
    if (pareto_axes.empty()) pareto_axes = study.pareto_axes;
    if (!frames) frames = study.frames;
    if (!skipped_frames) skipped_frames = study.skipped_frames;
    if (!sample) sample = study.sample;
    if (!seed) seed = study.seed;

    std::vector<std::string> overridden_keys;
    for (const sweep_axis& axis : axes) overridden_keys.push_back(axis.key);
    for (const std::string& setting : overrides)
        overridden_keys.push_back(split_setting(setting, "--set").first);
    if (!machines.empty()) overridden_keys.emplace_back("machine");
    if (workloads != study.workloads) overridden_keys.emplace_back("workload");
    const auto is_overridden = [&](const std::string& key) {
        return std::count(overridden_keys.begin(), overridden_keys.end(), key) != 0;
    };

    if (!is_overridden("machine")) machines = study.machines;
    for (auto setting = study.overrides.rbegin(); setting != study.overrides.rend(); ++setting)
        if (!is_overridden(split_setting(*setting, "[set]").first))
            overrides.insert(overrides.begin(), *setting);
    for (auto axis = study.axes.rbegin(); axis != study.axes.rend(); ++axis)
        if (!is_overridden(axis->key)) axes.insert(axes.begin(), *axis);
}

}  // namespace rastersim
