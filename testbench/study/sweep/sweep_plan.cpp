#include "testbench/study/sweep/sweep_plan.h"

#include <algorithm>
#include <format>
#include <map>
#include <random>
#include <set>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/run/inactive_overrides.h"
#include "testbench/run/pipeline_harness.h"

namespace rastersim {
namespace {

constexpr std::string_view generator_argument = "workload.";

using grid_indices = std::vector<std::size_t>;

/// The generator with one argument replaced. `true` and `false` add and remove a word such as "lit".
std::string with_argument(const std::string& generator, const std::string& name, const std::string& value) {
    std::vector<std::string> parts = split(generator, ',');
    const auto is_named = [&](const std::string& part) {
        return lower_case(trimmed(split(part, '=')[0])) == name;
    };
    parts.erase(std::remove_if(parts.begin() + 1, parts.end(), is_named), parts.end());
    if (lower_case(value) != "false")
        parts.push_back(lower_case(value) == "true" ? name : name + "=" + value);
    return join(parts, ",");
}

/// Every axis, with the workloads and the machines first, even if there is only one of each.
std::vector<sweep_axis> all_axes(const sweep_plan& plan) {
    std::vector<sweep_axis> axes{{"workload", plan.workloads, ""}, {"machine", plan.machines, ""}};
    std::set<std::string> keys;
    for (const sweep_axis& axis : plan.axes) {
        if (axis.values.empty())
            throw input_error(axis.where, axis.key + ": the value list must not be empty");
        if (!keys.insert(axis.key).second)
            throw input_error(axis.where, axis.key + ": duplicate axis; put all its values in one list");
        if (axis.key != "workload" && axis.key != "machine") {
            axes.push_back(axis);
            continue;
        }
        sweep_axis& target_axis = axes[axis.key == "machine" ? 1 : 0];
        if (!target_axis.values.empty())
            throw input_error(axis.where, std::format("{}: cannot be varied, because it is also set to '{}'",
                                                      axis.key, join(target_axis.values, "', '")));
        target_axis = axis;
    }
    if (axes[0].values.empty())
        throw input_error("sweep: missing WORKLOAD argument; see rastersim sweep --help");
    if (axes[1].values.empty()) axes[1].values = {run_request().machine};
    return axes;
}

/// A bad value only fails its own points, but a key that no machine knows is a slip of the hand.
void check_keys(const std::vector<sweep_axis>& axes) {
    std::vector<std::unique_ptr<machine_config>> configs;
    for (const std::string& name : axes[1].values) configs.push_back(machine(name).config);
    for (auto axis = axes.begin() + 2; axis != axes.end(); ++axis) {
        if (axis->key.starts_with(generator_argument)) {
            for (const std::string& workload : axes[0].values)
                if (is_trace_name(workload))
                    throw input_error(
                        axis->where,
                        std::format("{}: WORKLOAD must be a generator or a model file, got the trace '{}'",
                                    axis->key, workload));
            continue;
        }
        for (const auto& config : configs) {
            try {
                config->at(axis->key);
                break;
            } catch (const input_error& unknown) {
                if (config == configs.back()) throw input_error(axis->where, unknown.what());
            }
        }
    }
}

std::set<grid_indices> choose_places(const std::vector<sweep_axis>& axes, const sweep_plan& plan) {
    double grid = 1;
    for (const sweep_axis& axis : axes) grid *= static_cast<double>(axis.values.size());
    const double point_count = plan.sample ? std::min(grid, static_cast<double>(*plan.sample)) : grid;
    if (point_count > max_sweep_points)
        throw input_error(
            std::format("sweep: point count must be at most {}, got {:.0f}; --sample N runs N of them",
                        max_sweep_points, point_count));

    std::mt19937_64 random(plan.seed.value_or(1));
    std::set<grid_indices> places;
    while (static_cast<double>(places.size()) < point_count) {
        grid_indices indices(axes.size());
        std::size_t number = places.size();
        for (std::size_t i = 0; i < axes.size(); number /= axes[i++].values.size())
            indices[i] = (point_count == grid ? number : random()) % axes[i].values.size();
        places.insert(indices);
    }
    return places;
}

/// Removes from each request the overrides that cannot affect it, so that it runs alone as it stands. Throws
/// input_error for a key that affects no request.
void remove_inactive_overrides(std::vector<run_request>& requests) {
    std::map<std::string, machine_file> files;
    std::map<std::string, std::string> errors;
    std::set<std::string> active_keys;
    for (run_request& request : requests) {
        if (!files.contains(request.machine)) files[request.machine] = read_machine_file(request.machine);
        try {
            const machine board(files[request.machine], request.overrides);
            for (const inactive_override& inactive : find_inactive_overrides(request, board)) {
                std::erase(request.overrides, inactive.text);
                errors.emplace(inactive.key, inactive.describe(request.machine));
            }
        } catch (const input_error&) {
            // A bad value fails only its own points, when they run.
        }
        for (const std::string& text : request.overrides)
            active_keys.insert(split_setting(text, "--set").first);
    }
    for (const auto& [key, message] : errors) {
        if (!active_keys.contains(key)) throw input_error(message + ", which no point of the sweep has");
    }
}

}  // namespace

sweep_points plan_points(const sweep_plan& plan) {
    const std::vector<sweep_axis> axes = all_axes(plan);
    check_keys(axes);
    const auto is_column = [](const sweep_axis& axis) {
        return axis.values.size() > 1 || !axis.where.empty();
    };

    sweep_points points;
    for (const sweep_axis& axis : axes)
        if (is_column(axis)) points.keys.push_back(axis.key);
    for (const grid_indices& indices : choose_places(axes, plan)) {
        run_request request{
            axes[0].values[indices[0]],     {}, axes[1].values[indices[1]], plan.overrides, plan.frames,
            plan.skipped_frames.value_or(0)};
        std::vector<std::string>& row = points.values.emplace_back();
        for (std::size_t i = 0; i < axes.size(); ++i) {
            const std::string& key = axes[i].key;
            const std::string& value = axes[i].values[indices[i]];
            if (is_column(axes[i])) row.push_back(value);
            if (key.starts_with(generator_argument))
                request.workload =
                    with_argument(request.workload, key.substr(generator_argument.size()), value);
            else if (i >= 2)
                request.overrides.push_back(key + "=" + value);
        }
        points.requests.push_back(std::move(request));
    }
    remove_inactive_overrides(points.requests);
    return points;
}

}  // namespace rastersim
